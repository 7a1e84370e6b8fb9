// What is wrong with the rules: the verdict, the list under the editor, and the marks in it.

import { ask, oneAtATime } from "./api.js";
import { askEditor, bench, selection, usesDraft } from "./bench.js";
import { byId, counted, dialog, fill, h, reporting, worded } from "./dom.js";
import { withAppended, withFix } from "./editor/places.js";

const GLANCE_PAUSE = 40;
let editor;
let glancing;
/** Counts the changes, so that an answer about earlier rules is known for one. */
let changes = 0;

const isHere = ({ file }) => file === bench.draft.name;

function say(words, look) {
  fill(byId("verdict"), words).className = look;
}

function placeOf({ file, line, column }) {
  if (isHere({ file })) return h("button.link", { type: "button", onclick: () => editor.goTo(line, column) }, `Line ${line}`);
  return file && h("strong", file.startsWith("setting ") ? file : `${file}:${line}`);
}

const mendButton = (title, mend) => h("button.small", { type: "button", onclick: () => editor.rewrite(mend(bench.draft.text)) }, worded(title));

const problemParts = (problem) => [
  placeOf(problem), " ", worded(problem.message),
  problem.excerpt && !isHere(problem) ? h("pre", problem.excerpt) : null,
  problem.related.map((other) => h("div", placeOf(other), " ", worded(other.label))),
  problem.hint ? h("div.message", worded(problem.hint)) : null,
  problem.fixes.filter(isHere).map((fix) => mendButton(fix.title, (text) => withFix(text, fix))),
];

/** The variant that the editor holds, and the line that says so. */
function ownHeader() {
  const lines = bench.draft.text.split("\n");
  const at = lines.findIndex((line) => /^(variant|game)\s/.test(line));
  return at < 0 ? null : { name: lines[at].split(/\s+/)[1], file: bench.draft.name, line: at + 1, column: 1, end: lines[at].length + 1 };
}

const isOurDoing = (example) => Boolean(example.broken_by) && example.broken_by === ownHeader()?.name;
const severityOf = (example) => (example.broken_by ? "warning" : "error");

const faultsOf = ({ faults, advice }) => [faults.map((fault) => h("div", problemParts(fault))), advice && h("div", worded(advice))];
const storyOf = ({ story }) => story.length > 0 && h("ol", story.map((line) => h("li", line)));

function failureItem(example) {
  const story = storyOf(example);
  return h("li", { class: severityOf(example) },
    h("strong", `The example “${example.title}” fails. `), faultsOf(example), story && h("details", h("summary", "What happened"), story));
}

/** The game's examples that a house rule changes are mostly no fault, so they are told as one. */
function changedItem(changed) {
  const removals = changed.map(({ name }) => `remove example ${name}`).join("\n");
  return h("li.warning",
    `Your rule changes ${changed.length} of the game's worked examples, which the rulebook now leaves out. That is usual for a house rule. `,
    mendButton("That is on purpose", (text) => withAppended(text, removals)),
    changed.map((example) => h("details", h("summary", example.title), storyOf(example), faultsOf(example))));
}

function exampleItems(failed) {
  const changed = failed.filter(isOurDoing);
  return [...failed.filter((example) => !isOurDoing(example)).map(failureItem), ...(changed.length ? [changedItem(changed)] : [])];
}

/** An example in another file is marked at the first line of the house rule that breaks it. */
function exampleMarks(example) {
  const here = example.faults.filter(isHere);
  const faults = here.length || !isOurDoing(example) ? here : [{ ...example.faults[0], ...ownHeader(), fixes: [] }];
  return faults.map((fault) => ({ ...fault, severity: severityOf(example), message: `The example “${example.title}” ${isOurDoing(example) ? "comes out differently" : "fails"}. ${fault.message}` }));
}

function list(problems, failed = []) {
  editor.mark([...problems.filter(isHere), ...failed.flatMap(exampleMarks)]);
  fill(byId("problems"),
    problems.map((problem) => h("li", { class: problem.severity }, problemParts(problem))),
    exampleItems(failed)).inert = false;
}

function draw({ problems, failure }, failed = []) {
  const errors = problems.filter(({ severity }) => severity === "error").length;
  const warnings = problems.length > errors ? `, ${counted(problems.length - errors, "warning")}` : "";
  list(problems, failed);
  if (failure) {
    say("Not checked", "bad");
    fill(byId("problems"), h("li.warning.message", worded(failure)));
  } else if (errors) say(counted(errors, "mistake") + warnings, "bad");
  else if (!bench.picks.use) say("This file is not in play, so it is not checked", "muted");
  else if (!failed.length) say(`No mistakes${warnings}`, "good");
  else if (failed.every(isOurDoing)) say(`No mistakes${warnings}, but it changes ${counted(failed.length, "example")}`, "wary");
  else {
    const look = failed.some((example) => severityOf(example) === "error") ? "bad" : "wary";
    say(`${counted(failed.length, "example")} ${failed.length > 1 ? "fail" : "fails"}${warnings}`, look);
  }
}

/** A quick check while typing. The whole one follows at the next pause. */
const glance = oneAtATime(async () => {
  const began = changes;
  const found = await askEditor("mistakes").catch(() => null);
  if (!found || began !== changes || bench.isChecked) return;
  if (found.problems.length) draw(found);
  else list([]);
});

export function glanceSoon() {
  clearTimeout(glancing);
  glancing = setTimeout(glance, GLANCE_PAUSE);
}

/** An example expects the settings that the rules have, and not those on trial in the page. */
const examples = async (signal) => (await ask("POST", "/examples", { ...selection(), settings: {} }, signal)).examples;

const rehearse = oneAtATime(async (signal) => {
  const [began, found] = [changes, bench.checked];
  if (!bench.isChecked || !usesDraft() || !found.ok) return;
  const listed = new Set(found.problems.map(({ file, line }) => `${file}:${line}`));
  const isNew = ({ passed, faults }) => !passed && !faults.every(({ file, line }) => listed.has(`${file}:${line}`));
  const failed = (await examples(signal).catch(() => [])).filter(isNew);
  if (began === changes && (failed.length || found.failed)) draw(found, found.failed = failed);
});

async function runExamples() {
  const all = await examples();
  const failed = all.filter(({ passed }) => !passed);
  const shown = dialog(all.length ? `${all.length - failed.length} of ${counted(all.length, "example")} passed` : "These rules have no examples",
    h("ul.problems", { onclick: ({ target }) => target.closest("button")?.closest("dialog").close() },
      exampleItems(failed)));
  if (failed.length && bench.isChecked) draw(bench.checked, failed);
  await shown;
}

export function judgeTextOf(shown) {
  editor = shown;
  bench.addEventListener("changed", () => {
    changes += 1;
    byId("problems").inert = true; // its fixes are for the text as it was
    say("Checking…", "muted");
  });
  bench.addEventListener("checked", () => {
    if (!bench.isChecked) return;
    draw(bench.checked, bench.checked.failed);
    rehearse();
  });
  byId("run-examples").addEventListener("click", reporting(runExamples));
}
