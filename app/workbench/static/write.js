// The Write tab: the editor, its problems, and the outline or sheet beside it.

import { ask } from "./api.js";
import { bench, changed, keepDraft, selection, usesDraft } from "./bench.js";
import "./builder/rules.js";
import "./choices.js";
import { byId, classes, counted, dialog, fill, h, reporting, worded } from "./dom.js";
import { Editor } from "./editor.js";
import "./files.js";
import { livePreview } from "./preview.js";

const TYPING_PAUSE = 250;
let beside = "rulebook";
let outlineShown = "";

const editor = new Editor(byId("editor"), (text) => {
  bench.draft.text = text;
  bench.picks.use = true;
  keepDraft();
  changed(TYPING_PAUSE);
});
const refreshPreview = livePreview(byId("preview"), () => beside);

export function showWrite() {
  byId("outline-pane").hidden = beside !== "outline";
  byId("preview").hidden = beside === "outline";
  for (const tab of byId("beside-tabs").children) tab.setAttribute("aria-pressed", tab.dataset.show === beside);
  refreshPreview();
}

function placeOf({ file, line, column }) {
  if (file === bench.draft.name) return h("button.link", { onclick: () => editor.goTo(line, column) }, `Line ${line}`);
  return file && h("strong", file.startsWith("setting ") ? file : `${file}:${line}`);
}

function problemItem(problem) {
  return h("li", { class: problem.severity }, placeOf(problem), " ", worded(problem.message),
    problem.excerpt && problem.file !== bench.draft.name ? h("pre", problem.excerpt) : null,
    problem.related.map((other) => h("div", placeOf(other), " ", worded(other.label))),
    problem.hint ? h("div.message", worded(problem.hint)) : null);
}

function drawProblems() {
  const { ok, problems } = bench.checked;
  const count = (severity) => problems.filter((problem) => problem.severity === severity).length;
  const warnings = count("warning") ? `, ${counted(count("warning"), "warning")}` : "";
  fill(byId("verdict"), (ok ? "No mistakes" : counted(count("error"), "mistake")) + warnings);
  byId("verdict").className = ok ? "good" : "bad";
  editor.problems = problems.filter(({ file }) => file === bench.draft.name);
  fill(byId("problems"), problems.map(problemItem));
}

function insert(text) {
  const taken = (name) => new RegExp(`\\b${name}\\b`).test(bench.draft.text);
  const fresh = (name) => {
    let number = 1;
    while (taken(number > 1 ? `${name}_${number}` : name)) number += 1;
    return number > 1 ? `${name}_${number}` : name;
  };
  editor.append(/^(replace|remove|set) /.test(text) ? text : text.replace(/\bmy_\w+/, fresh));
}

function hookItem({ sort, name, inside, detail, scope, edits }) {
  const title = [detail, scope.length && `Names to use here: ${scope.join(", ")}`].filter(Boolean).join("\n");
  const button = ([word, text]) =>
    h("button.small", { onclick: () => insert(text), title: text, "aria-label": `${word} ${name}` }, word);
  return h("li", { class: classes(inside && "inside") },
    h("span.sort", sort), h("button.link.hook", { onclick: () => insert(edits[0][1]), title }, name),
    h("span.edits", edits.map(button)), detail && h("small.about", detail));
}

function drawOutline() {
  const word = byId("outline-filter").value.trim().toLowerCase();
  const fits = (hook) => `${hook.sort} ${hook.name} ${hook.detail}`.toLowerCase().includes(word);
  const sections = (bench.checked.rules?.outline ?? [])
    .map(({ title, hooks }) => [title, hooks.filter(fits)]).filter(([, hooks]) => hooks.length);
  const shape = JSON.stringify(sections);
  if (shape === outlineShown) return;
  outlineShown = shape;
  const parts = sections.map(([title, hooks]) => [h("h3", title), h("ul", hooks.map(hookItem))]);
  fill(byId("outline"), parts.length ? parts : h("p.muted", "Nothing to show."));
}

async function runExamples() {
  const { examples } = await ask("POST", "/examples", selection());
  const failed = examples.filter((example) => !example.passed);
  dialog(`${examples.length - failed.length} of ${counted(examples.length, "example")} passed`,
    failed.map(({ name, problems }) => [h("h3", name), h("pre.source", problems.join("\n\n"))]));
}

bench.addEventListener("opened", () => { editor.text = bench.draft.text; });
bench.addEventListener("changed", () => {
  byId("use-draft").checked = usesDraft();
  byId("use-draft").disabled = bench.picks.use && !usesDraft();
  byId("verdict").className = "muted";
  fill(byId("verdict"), "Checking…");
});
bench.addEventListener("checked", () => { drawProblems(); drawOutline(); });
byId("use-draft").addEventListener("change", ({ target }) => { bench.picks.use = target.checked; changed(); });
byId("outline-filter").addEventListener("input", drawOutline);
byId("run-examples").addEventListener("click", reporting(runExamples));
for (const tab of byId("beside-tabs").children) {
  tab.addEventListener("click", () => { beside = tab.dataset.show; showWrite(); });
}
