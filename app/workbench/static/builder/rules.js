// The file's house rules, one by one: the author's sentence beside what the rule really does.

import { oneAtATime } from "../api.js";
import { bench } from "../bench.js";
import { byId, dialog, fill, h, reporting } from "../dom.js";
import { editCards } from "./cards.js";
import { isHouseRule, rewrite, sitting } from "./draft.js";
import { showMe } from "./moments.js";
import { makeClickable } from "./rulebook.js";
import { buildSentence, told } from "./sentence.js";

const list = byId("my-rules");
const NOTHING_YET = "Click any sentence, number or piece in the rulebook to change it, or add a rule of your own.";

function change({ line, code }) {
  const kind = /^change pieces (\S+):/.exec(code)?.[1];
  return kind ? editCards(sitting(), kind) : buildSentence({ line });
}

async function remove({ line, code, does }) {
  const ask = sitting(line);
  if (await dialog("Take this rule out?", does.length ? told(does) : h("pre.source", code), [["yes", "Take it out"], ["", "Keep it"]])) rewrite((await ask("remove")).text);
}

async function keepSettings() {
  const { text } = await sitting()("settings");
  bench.picks.settings = {};
  rewrite(text);
}

function ruleItem(rule) {
  const button = (label, action) => h("button.small", { onclick: reporting(action) }, label);
  return h("li.panel",
    h("div.both",
      rule.sentence && h("div", h("small.muted", "You wrote"), h("p", rule.sentence)),
      h("div", h("small.muted", "What this does"), rule.does.length ? told(rule.does) : h("pre.source", rule.code))),
    h("div.toolbar", button("Show me", () => showMe(rule.line)), button("Change", () => change(rule)), button("Take out", () => remove(rule))));
}

/** Between a change and its account, the buttons would act on the wrong lines. */
const refresh = oneAtATime(async (signal, isLatest) => {
  byId("building").hidden = !isHouseRule();
  if (byId("write").hidden) list.inert = true; // an account is slow, and would hold up the start of a game
  if (byId("write").hidden || !isHouseRule() || !bench.checked.ok) return;
  const { text } = bench.draft;
  const found = await sitting()("account", {}, signal).catch(() => null);
  if (!found || !isLatest() || text !== bench.draft.text) return;
  fill(list, found.rules.length ? found.rules.map(ruleItem) : h("li.muted", NOTHING_YET));
  list.inert = false;
});

export const showRules = () => list.inert && bench.isChecked && refresh();

bench.addEventListener("changed", () => { list.inert = true; });
bench.addEventListener("checked", refresh);
bench.addEventListener("checked", () => {
  byId("on-trial").hidden = !(isHouseRule() && bench.checked.ok && Object.keys(bench.picks.settings).length);
});
byId("keep-settings").addEventListener("click", reporting(keepSettings));
byId("add-rule").addEventListener("click", reporting(() => buildSentence()));
makeClickable(byId("preview"));
