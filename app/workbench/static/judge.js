// The Judge tab: the same games with and without a change.

import { ask } from "./api.js";
import { bench, bindPlayers, bots, isUnsaved, listing, selection } from "./bench.js";
import { byId, counted, fill, fillSelect, h, reporting, saveFile, showPaper, worded } from "./dom.js";

let state = { status: "none" };
let timer;

/** Each part of the rules that could be left out, with how to leave it out. */
function differences() {
  const { variants, settings, draft } = selection();
  return [
    ...variants.map((name) => [listing(name).title, (rules) => { rules.variants = rules.variants.filter((v) => v !== name); }]),
    ...Object.entries(settings).map(([name, value]) => [`${name} = ${value}`, (rules) => { delete rules.settings[name]; }]),
    ...(draft && (draft.name !== bench.game || isUnsaved()) ? [[draft.name === bench.game ? `Unsaved changes to ${draft.name}` : draft.name, (rules) => { rules.draft = null; }]] : []),
  ];
}

function drawDifferences() {
  const unticked = [...byId("differences").querySelectorAll("input:not(:checked)")].map((box) => box.value);
  const ticks = differences().map(([label]) =>
    h("label.tick", h("input", { type: "checkbox", value: label, checked: !unticked.includes(label) }), label));
  fill(byId("differences"), ticks.length ? ticks
    : h("p.muted", "Nothing yet. Under Write, tick a variant, change a setting or write a house rule."));
}

function draw(found) {
  state = found;
  const { status, done, total, learned, error, html } = state;
  const running = status === "running";
  byId("compare").disabled = running;
  byId("cancel").hidden = byId("progress").hidden = !running;
  byId("save-report").hidden = !html;
  const learning = running && !done && learned < 1;
  if (learning) Object.assign(byId("progress"), { max: 1, value: learned });
  else if (total) Object.assign(byId("progress"), { max: total, value: done });
  else byId("progress").removeAttribute("value");
  const played = total ? `${done.toLocaleString("en")} of ${counted(total, "game")}` : "";
  const words = { done: `Played ${played}.`, running: learning ? "The bots are learning the rules. That is needed only once." : played || "Getting ready…", cancelled: `Cancelled${played && ` after ${played}`}.`, failed: error };
  fill(byId("trial-state"), worded(words[status] ?? "")).classList.toggle("bad", status === "failed");
  if (html) showPaper(byId("report"), html, "report");
  else fill(byId("report"), h("p.muted.lone", "The report will appear here."));
  clearTimeout(timer);
  if (running) timer = setTimeout(poll, 300);
}

/** An answer that was overtaken by Compare or Cancel is dropped. */
const poll = reporting(async () => {
  const before = state;
  const found = await ask("GET", "/comparison");
  if (state === before) draw(found);
});

export function showJudge() {
  poll();
  return () => clearTimeout(timer);
}

async function compare(event) {
  event.preventDefault();
  const after = { ...selection(), players: Number(byId("judge-players").value) || null };
  const before = structuredClone(after);
  const ticked = [...byId("differences").querySelectorAll(":checked")].map((box) => box.value);
  if (!ticked.length) throw new Error("There is nothing to compare. Tick a change to play with and without.");
  for (const [label, leaveOut] of differences()) if (ticked.includes(label)) leaveOut(before);
  const seed = byId("trial-seed").value ? byId("trial-seed").valueAsNumber : null;
  const games = byId("trial-games").valueAsNumber;
  draw(await ask("POST", "/comparison", { before, after, games, seed, bot: byId("trial-bot").value }));
}

function drawBots() {
  const select = byId("trial-bot");
  fillSelect(select, bots(), bots().some(([name]) => name === select.value) ? select.value : "trained");
}

drawBots();
bench.addEventListener("checked", drawBots);
bindPlayers(byId("judge-players"));
bench.addEventListener("changed", drawDifferences);
byId("trial").addEventListener("submit", reporting(compare));
byId("cancel").addEventListener("click", reporting(async ({ target }) => {
  target.disabled = true;
  draw(await ask("DELETE", "/comparison").finally(() => { target.disabled = false; }));
}));
byId("save-report").addEventListener("click", () => saveFile(new Blob([state.html], { type: "text/html" }), "comparison.html"));
