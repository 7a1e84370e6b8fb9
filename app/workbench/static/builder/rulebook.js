// Starting a house rule from a sentence, number or card of the live sheet.

import { bench } from "../bench.js";
import { dialog, fill, h, reporting } from "../dom.js";
import { editCards } from "./cards.js";
import { isHouseRule, sitting } from "./draft.js";
import { buildSentence } from "./sentence.js";

const POINTING = `
  [data-about] { cursor: pointer; border-radius: 3px; }
  [data-about]:not(section):hover:not(:has([data-about]:hover)), [data-about]:not(section):focus-visible,
  section[data-about]:hover:not(:has([data-about]:hover)) > :first-child { background: #fff4d6; outline: 2px solid #f2b01e; }`;

/** Each sheet that is loaded into the holder becomes one to click, and shows a rule just built. */
export function makeClickable(holder) {
  let [marked, isBuilt] = [new Set(), false];
  bench.addEventListener("built", () => { isBuilt = true; });
  holder.addEventListener("load", ({ target: { contentDocument: sheet } }) => {
    if (!isHouseRule()) return;
    const marks = [...sheet.querySelectorAll(".house, .changed")];
    const fresh = isBuilt && marks.findLast((mark) => !marked.has(mark.textContent));
    // After the frame has gone back to where the last sheet was being read.
    if (fresh) setTimeout(() => sheet.defaultView?.scrollBy(0, fresh.getBoundingClientRect().top - sheet.defaultView.innerHeight / 3));
    [marked, isBuilt] = [new Set(marks.map((mark) => mark.textContent)), false];
    const style = new sheet.defaultView.CSSStyleSheet();
    style.replaceSync(POINTING);
    sheet.adoptedStyleSheets = [style];
    for (const part of sheet.querySelectorAll("[data-about]")) part.tabIndex = 0;
    sheet.addEventListener("click", reporting(({ target }) => !target.closest("a") && offer(target)));
    sheet.addEventListener("keydown", reporting(({ key, target }) => key === "Enter" && target.matches("[data-about]") && offer(target)));
  }, true);
}

async function offer(target) {
  const part = target.closest("[data-about]");
  if (!part) return;
  const ask = sitting();
  const number = /^\s*(\d+)\s*$/.exec(target.textContent)?.[1] ?? "";
  const list = h("div.offers", h("p.muted", { "aria-busy": true }, "Looking…"));
  const words = part.matches("section") ? part.firstElementChild.textContent : part.innerText.replace(/\s+/g, " ");
  let chosen;
  const closed = dialog("What would you like to change?", [h("blockquote", words.length > 240 ? `${words.slice(0, 240)}…` : words), list], [["", "Cancel"]], "builder");
  const choose = (one) => {
    chosen = one;
    list.closest("dialog").close();
  };
  try {
    const { offers } = await ask("offers", { about: part.dataset.about, number });
    fill(list, [...offers, { words: "Something else…", phrase: null }].map((one) => h("button", { type: "button", onclick: () => choose(one) }, one.words)));
    list.firstElementChild.focus();
  } catch (error) {
    fill(list, h("p.bad.message", error.message));
  }
  await closed;
  if (chosen) await (chosen.kind ? editCards(ask, chosen.kind, chosen.row) : buildSentence({ phrase: chosen.phrase, ask }));
}
