// The Judge tab: comparing rules, studying their balance, and tuning their numbers.

import { ask } from "./api.js";
import { bench, bots, changed, checked, isUnsaved, listing, selection } from "./bench.js";
import { byId, counted, fill, fillSelect, h, reporting, saveFile, showPaper, worded } from "./dom.js";
import { tuning } from "./tuning.js";

const BETWEEN_POLLS = { answered: 300, unanswered: 1500 };
const LOST = "The server was started again, so that run was lost. Start another.";
const form = byId("trial");
const question = () => form.elements.question.value;
let state = { status: "none" };
let timer;
let isShowing = false;
/** Judge's own number of players, once one is picked here. */
let ownPlayers = null;

/** Each part of the rules that could be left out, with how to leave it out. */
function differences() {
  const { variants, settings, draft } = selection();
  const isGame = draft?.name === bench.game;
  const hasEarlier = draft && (!isGame || (isUnsaved() && bench.draft.version !== null));
  const labelOf = (name) => bench.checked.rules?.settings.find((setting) => setting.name === name)?.label ?? name;
  return [
    ...variants.map((name) => [listing(name).title, (rules) => { rules.variants = rules.variants.filter((v) => v !== name); }]),
    ...Object.entries(settings).map(([name, value]) => [`${labelOf(name)} = ${value}`, (rules) => { delete rules.settings[name]; }]),
    ...(hasEarlier ? [[isGame ? `Unsaved changes to ${draft.name}` : draft.name, (rules) => { rules.draft = null; }]] : []),
  ];
}

function drawForm() {
  const unticked = [...byId("differences").querySelectorAll("input:not(:checked)")].map((box) => box.value);
  const ticks = differences().map(([label]) =>
    h("label.tick", h("input", { type: "checkbox", value: label, checked: !unticked.includes(label) }), label));
  fill(byId("differences"), ticks.length ? ticks
    : h("p.muted", "Nothing yet. Under Write, tick a variant, change a setting or write a house rule."));
  for (const part of form.querySelectorAll("[data-for]")) part.hidden = part.disabled = part.dataset.for !== question();
  fill(byId("compare"), { compare: "Compare", balance: "Study the balance", tune: "Tune" }[question()]);

  // The worth of a piece is found only by the bots that live inside the engine.
  const offered = bots().filter(([name]) => question() !== "balance" || ["trained", "random"].includes(name));
  const [bot, players, { rules }] = [byId("trial-bot"), byId("judge-players"), bench.checked];
  fillSelect(bot, offered, offered.some(([name]) => name === bot.value) ? bot.value : "trained");
  fillSelect(players, (rules?.counts ?? []).map((count) => [count, count]), rules?.counts.includes(ownPlayers) ? ownPlayers : rules?.players);
}

function progressWords({ done, learned, seconds_left: left }) {
  const time = left > 90 ? counted(Math.round(left / 60), "minute") : counted(left ?? 0, "second");
  if (!done && learned < 1) return `The bots are learning the rules, which they do only once.${left ? ` At least ${time} left.` : ""}`;
  return `${done ? `${counted(done, "game")} so far.` : "Getting ready…"} ${left ? `About ${time} left.` : done ? "Nearly done." : ""}`;
}

function drawReport() {
  const { html, title, edition, best } = state;
  const isOld = Boolean(html) && !(bench.checked.ok && bench.checked.rules.edition === edition);
  fill(byId("report-age"), isOld && `This report is out of date. It is of ${title}, as the rules were then.`).hidden = !isOld;
  byId("report").classList.toggle("stale", isOld);
  byId("save-report").hidden = !html;
  byId("use-best").hidden = !best || isOld || Object.keys(best).some((name) => name.includes(".")) && !tuning.canWrite();
  if (html) showPaper(byId("report"), html, "report");
  else fill(byId("report"), h("p.muted.lone", "The report will appear here."));
}

function draw(found) {
  const isLost = found.status === "none" && (state.status === "running" || state.error === LOST);
  state = isLost ? { status: "failed", error: LOST } : found;
  const { status, done, total, learned, error } = state;
  const running = status === "running";
  byId("compare").disabled = running;
  byId("cancel").hidden = byId("progress").hidden = !running;
  if (running && !done && learned < 1) Object.assign(byId("progress"), { max: 1, value: learned });
  else if (done) Object.assign(byId("progress"), { max: total, value: done });
  else byId("progress").removeAttribute("value");
  const played = counted(done ?? 0, "game");
  const words = { done: `Played ${played}.`, running: progressWords(state), cancelled: `Cancelled after ${played}.`, failed: error };
  tell(words[status] ?? "", status === "failed");
  drawReport();
  pollIn(running && BETWEEN_POLLS.answered);
}

const tell = (words, isBad) => fill(byId("trial-state"), worded(words)).classList.toggle("bad", isBad);

function pollIn(milliseconds) {
  clearTimeout(timer);
  if (milliseconds && isShowing) timer = setTimeout(poll, milliseconds);
}

/** An answer that was overtaken by a start or a Cancel is dropped. */
async function poll() {
  const before = state;
  try {
    const found = await ask("GET", "/comparison");
    if (state === before) draw(found);
  } catch (error) {
    tell(error.message, true);
    pollIn(BETWEEN_POLLS.unanswered);
  }
}

export function showJudge() {
  isShowing = true;
  poll();
  return () => { isShowing = false; };
}

function comparing(after) {
  const before = structuredClone(after);
  const ticked = [...byId("differences").querySelectorAll(":checked")].map((box) => box.value);
  if (!ticked.length) throw new Error("There is nothing to compare. Tick a change to play with and without.");
  for (const [label, leaveOut] of differences()) if (ticked.includes(label)) leaveOut(before);
  return { before, after };
}

async function start(event) {
  event.preventDefault();
  await checked();
  const rules = { ...selection(), players: Number(byId("judge-players").value) || null };
  const [path, order] = {
    compare: () => ["/comparison", comparing(rules)],
    balance: () => ["/comparison/balance", { selection: rules }],
    tune: () => ["/comparison/tuning", { selection: rules, ...tuning.order() }],
  }[question()]();
  const seed = byId("trial-seed").value ? byId("trial-seed").valueAsNumber : null;
  draw(await ask("POST", path, { ...order, seconds: Number(byId("trial-time").value), seed, bot: byId("trial-bot").value }));
}

bench.addEventListener("changed", drawForm);
bench.addEventListener("checked", () => { drawForm(); drawReport(); });
for (const radio of form.elements.question) radio.addEventListener("change", drawForm);
byId("judge-players").addEventListener("change", ({ target }) => { ownPlayers = Number(target.value); });
form.addEventListener("submit", reporting(start));
byId("cancel").addEventListener("click", reporting(async ({ target }) => {
  target.disabled = true;
  draw(await ask("DELETE", "/comparison").finally(() => { target.disabled = false; }));
}));
byId("use-best").addEventListener("click", reporting(async () => {
  await tuning.adopt(state.best);
  changed();
  location.hash = "write";
}));
byId("save-report").addEventListener("click", () => saveFile(new Blob([state.html], { type: "text/html" }), "report.html"));
