// Opening and saving the editor's file.

import { ask } from "./api.js";
import { announce, bench, changed, forgetDraft, isUnsaved, keepDraft, openFile, readShelf, unsavedFiles } from "./bench.js";
import { byId, dialog, fill, fillSelect, h, reporting } from "./dom.js";
import { renamed } from "./headers.js";

function drawFiles() {
  const { name, version, isGone } = bench.draft;
  const names = [...new Set([name, ...bench.shelf.files, ...unsavedFiles()])].sort();
  fillSelect(byId("file"), names.map((file) => [file, file]), name);
  fill(byId("file-state"), isGone && !version ? "Not saved: its file is gone" : isUnsaved() ? "Not saved" : version ? "Saved" : "");
  byId("revert").disabled = !isUnsaved();
}

async function askName(title, value, action) {
  const field = h("input", { value, autofocus: true, autocomplete: "off" });
  const content = h("label", `A file in ${bench.shelf.folder}`, field);
  const name = (await dialog(title, content, [["yes", action], ["", "Cancel"]])) && field.value.trim();
  return name && `${name.replace(/\.rules$/, "")}.rules`;
}

async function save(name, version) {
  const { draft } = bench;
  const { text: typed, name: old } = draft;
  const text = name === old ? typed : renamed(typed, name, { keepTitle: draft.version === null });
  let saved;
  try {
    saved = await ask("PUT", "/file", { name, text, version });
  } catch (error) {
    if (!error.details?.theirs) throw error;
    return settleConflict(error.message, error.details.theirs);
  }
  if (bench.draft !== draft) return;
  forgetDraft();
  Object.assign(draft, { name, base: text, version: saved.version, isGone: false });
  if (name !== old) draft.text = text;
  keepDraft();
  if (name !== old) return openFile(name);
  await readShelf();
  announce("opened");
  changed();
}

async function settleConflict(message, theirs) {
  const content = [h("p", message, " This is what it holds now:"), h("pre.source", theirs.text)];
  const choice = await dialog("The file is different", content,
    [["copy", "Save mine under another name"], ["replace", "Replace it with mine"], ["", "Cancel"]]);
  if (choice === "replace") await save(theirs.name, theirs.version);
  if (choice === "copy") await saveAs();
}

async function saveAs() {
  const name = await askName("Save as", bench.draft.name, "Save");
  if (name) await save(name, name === bench.draft.name ? bench.draft.version : null);
}

async function startFile() {
  const name = await askName("A new house rule", "", "Start");
  if (!name) return;
  await ask("GET", `/file?name=${encodeURIComponent(name)}`).catch((error) => {
    if (error.status !== 404) throw error;
  });
  await openFile(name);
}

async function discard() {
  const question = h("p", `What you typed in ${bench.draft.name} since it was last saved will be lost.`);
  if (!(await dialog("Discard your changes?", question, [["", "Keep them"], ["yes", "Discard"]]))) return;
  forgetDraft();
  await openFile(bench.draft.name);
}

const saveHere = reporting(() => save(bench.draft.name, bench.draft.version));

byId("save").addEventListener("click", saveHere);
byId("save-as").addEventListener("click", reporting(saveAs));
byId("new-file").addEventListener("click", reporting(startFile));
byId("revert").addEventListener("click", reporting(discard));
byId("file").addEventListener("change", reporting(({ target }) => openFile(target.value)));
byId("desk").addEventListener("keydown", (event) => {
  if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  saveHere();
});
for (const event of ["opened", "changed"]) bench.addEventListener(event, drawFiles);
