// The workbench page: its key, and which tab is showing.

import { ask, useToken } from "./api.js";
import { begin, bench, bindGame, followDisk, keepWatch } from "./bench.js";
import { byId, fill, h, worded } from "./dom.js";
import { showHome } from "./home.js";
import { showJudge } from "./judge.js";
import { showGame, showLobby } from "./lobby.js";
import { showPrint } from "./print.js";
import { showWrite } from "./write.js";

const KEY = "rulewright:key";
const TABS = { home: showHome, write: showWrite, play: showLobby, table: showGame, judge: showJudge, print: showPrint };
let leave;

/** The key leaves the address at once, so that it is not shared along with a screen. */
async function takeKey() {
  const given = new URLSearchParams(location.hash.slice(1));
  if (given.has("voucher")) {
    useToken(given.get("voucher"));
    await ask("POST", "/key").then(({ key }) => localStorage.setItem(KEY, key), () => {});
  }
  if (given.has("key")) localStorage.setItem(KEY, given.get("key"));
  if (given.has("key") || given.has("voucher")) history.replaceState(null, "", "/");
  useToken(localStorage.getItem(KEY));
}

/** Not at a table, where checking the rules would take the worker from under a click. */
function refresh() {
  if (byId("table").hidden) followDisk().catch(() => {}); // a server that is away is reported at the next action
}

function route() {
  const wasAtTable = !byId("table").hidden;
  const [wanted, argument] = location.hash.slice(1).split("/");
  const tab = Object.hasOwn(TABS, wanted) ? wanted : bench.shelf.start ? "write" : "home";
  leave?.();
  for (const main of document.querySelectorAll("main")) main.hidden = main.id !== tab;
  for (const link of document.querySelectorAll("nav a")) {
    link.setAttribute("aria-current", link.hash === `#${tab === "table" ? "play" : tab}` ? "page" : "false");
  }
  byId("rules-title").hidden = ["table", "home"].includes(tab);
  leave = TABS[tab](argument);
  if (wasAtTable) refresh();
}

for (const select of document.querySelectorAll("select.game")) bindGame(select);

bench.addEventListener("checked", () => {
  const { ok, rules, failure } = bench.checked;
  fill(byId("rules-title"), rules?.title);
  for (const line of document.querySelectorAll(".current-rules")) {
    fill(line, h("strong", { class: ok ? null : "bad" }, ok ? rules.title : worded(failure ?? "The rules have mistakes")),
      h("a", { href: "#write" }, ok || failure ? "Change the rules" : "Mend them"));
  }
});

addEventListener("hashchange", () => {
  if (/^#(key|voucher)=/.test(location.hash)) location.reload();
  else if (bench.game) route();
});

try {
  await takeKey();
  await begin();
  route();
  addEventListener("focus", refresh);
  keepWatch();
} catch (error) {
  document.body.append(h("p.panel.lone", worded(error.message)));
}
