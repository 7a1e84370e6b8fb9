// The Write tab: the editor, its problems, and the sheet, outline, help or search beside it.

import { askEditor, bench, changed, keepDraft, usesDraft } from "./bench.js";
import { showRules } from "./builder/rules.js";
import "./choices.js";
import { byId, classes, fill, h, reporting } from "./dom.js";
import { Editor } from "./editor/editor.js";
import { withAppended } from "./editor/places.js";
import "./files.js";
import { showHelp } from "./help.js";
import { livePreview } from "./preview.js";
import { liveSearch } from "./search.js";
import { glanceSoon, judgeTextOf } from "./verdict.js";

const TYPING_PAUSE = 400;
let beside = "rulebook";
let outlineShown = "";

const editor = new Editor(byId("editor"), {
  onInput(text) {
    bench.draft.text = text;
    bench.picks.use = true;
    keepDraft();
    changed(TYPING_PAUSE);
    glanceSoon();
  },
  onFocus: glanceSoon, // so that the editor's worker has read the game by the first keystroke
});
const refreshPreview = livePreview(byId("preview"), () => ({ sheet: beside }));

const search = liveSearch({ editsOf: editButtons, openHelp: (...place) => { show("help"); return showHelp(...place); } });
const tabs = byId("beside-tabs").querySelectorAll("[data-show]");

function show(tab) {
  beside = tab;
  byId("search").value = "";
  showWrite();
}

export function showWrite() {
  const shown = byId("search").value.trim() ? "found" : beside;
  const pane = { found: "found", outline: "outline", help: "help-pane" }[shown] ?? "preview";
  for (const id of ["found", "outline", "help-pane", "preview"]) byId(id).hidden = id !== pane;
  for (const tab of tabs) tab.setAttribute("aria-pressed", tab.dataset.show === shown);
  if (shown === "help") reporting(showHelp)();
  search();
  showRules();
  refreshPreview();
}

function insert(text) {
  const taken = (name) => new RegExp(`\\b${name}\\b`).test(bench.draft.text);
  const fresh = (name) => {
    let number = 1;
    while (taken(number > 1 ? `${name}_${number}` : name)) number += 1;
    return number > 1 ? `${name}_${number}` : name;
  };
  editor.rewrite(withAppended(bench.draft.text, /^(replace|remove|set) /.test(text) ? text : text.replace(/\bmy_\w+/, fresh)));
  editor.goTo(bench.draft.text.split("\n").length - 1, Infinity);
}

function editButtons({ name, edits }) {
  return edits.map(([word, text]) => h("button.small", { onclick: () => insert(text), title: text, "aria-label": `${word} ${name}` }, word));
}

function hookItem(hook) {
  const { sort, name, inside, detail, scope, edits } = hook;
  const title = [detail, scope.length && `Names to use here: ${scope.join(", ")}`].filter(Boolean).join("\n");
  return h("li", { class: classes(inside && "inside") },
    h("span.sort", sort), h("button.link.hook", { onclick: () => insert(edits[0][1]), title }, name),
    h("span.edits", editButtons(hook)), detail && h("small.about", detail));
}

function drawOutline() {
  const sections = bench.checked.rules?.outline ?? [];
  const shape = JSON.stringify(sections);
  if (shape === outlineShown) return;
  outlineShown = shape;
  const parts = sections.map(({ title, hooks }) => [h("h3", title), h("ul", hooks.map(hookItem))]);
  fill(byId("outline"), parts.length ? parts : h("p.muted", "Nothing to show."));
}

async function tidy() {
  const { draft: { text: typed } } = bench;
  const { text } = await askEditor("tidied");
  if (bench.draft.text === typed) editor.rewrite(text);
}

judgeTextOf(editor);
bench.addEventListener("opened", () => editor.open(bench.draft.name, bench.draft.text));
bench.addEventListener("changed", () => {
  byId("use-draft").checked = usesDraft();
  byId("use-draft").disabled = bench.picks.use && (!usesDraft() || (bench.draft.name === bench.game && !bench.draft.version));
});
bench.addEventListener("checked", () => { drawOutline(); search(); });
byId("use-draft").addEventListener("change", ({ target }) => { bench.picks.use = target.checked; changed(); });
byId("search").addEventListener("input", showWrite);
byId("tidy").addEventListener("click", reporting(tidy));
for (const tab of tabs) tab.addEventListener("click", () => show(tab.dataset.show));
