// The Print tab.

import { download } from "./api.js";
import { bench, bindPlayers, recall, remember, selection } from "./bench.js";
import { byId, fill, fillSelect, h, notify, reporting } from "./dom.js";
import { livePreview } from "./preview.js";

const LABELS = {
  rulebook: "Rulebook", summary: "Summary for the table", changes: "What the house rules change",
  cards: "Cards to cut out", scorepad: "Score pad", kit: "Whole kit to print and play",
  a4: "A4", letter: "US Letter",
};
const BLEED = 3;
const form = byId("order");
const sheet = () => form.elements.sheet?.value;
let site = null;
const canLink = () => site && sheet() === "changes";
const wanted = () => ({
  sheet: sheet(), site: canLink() && byId("with-link").checked ? site : null, kit: sheet() === "kit" ? kitChoices() : {},
});
const preview = livePreview(byId("print-preview"), wanted);

function kitChoices() {
  const { backs, bleed, low_ink: lowInk, only_new: onlyNew } = form.elements;
  return { backs: backs.value, bleed: bleed.checked ? BLEED : 0, low_ink: lowInk.checked, only_new: onlyNew.checked };
}

function refresh() {
  byId("kit-choices").hidden = sheet() !== "kit";
  byId("with-link").parentElement.hidden = !canLink();
  preview();
}

/** Only an exported site has an address that others can open. */
export function offerLinkTo(value) {
  site = value;
  if (canLink()) refresh();
}

export function showPrint() {
  if (!byId("sheets").children.length) {
    const { sheets, papers } = bench.shelf;
    const last = recall("print") ?? {};
    const chosen = sheets.includes(last.sheet) ? last.sheet : sheets[0];
    fill(byId("sheets"), sheets.map((value) => h("label.tick",
      h("input", { type: "radio", name: "sheet", value, checked: value === chosen, onchange: refresh }), LABELS[value] ?? value)));
    fillSelect(byId("paper"), papers.map((paper) => [paper, LABELS[paper] ?? paper]), last.paper);
    form.elements.backs.value = last.backs ?? "long";
  }
  refresh();
}

bindPlayers(byId("print-players"), "any number");
byId("with-link").addEventListener("change", refresh);
form.elements.only_new.addEventListener("change", refresh);
form.addEventListener("change", () => remember("print", { sheet: sheet(), paper: byId("paper").value, backs: form.elements.backs.value }));
form.addEventListener("submit", reporting(async (event) => {
  event.preventDefault();
  const button = event.submitter;
  button.setAttribute("aria-busy", true);
  const order = { selection: selection(), ...wanted(), format: button.value, paper: byId("paper").value };
  notify(await download("POST", "/sheet", order).finally(() => button.removeAttribute("aria-busy")));
}));
