// The dialog in which one house rule is put together.

import { oneAtATime } from "../api.js";
import { dialog, fill, h, pause, worded } from "../dom.js";
import { titled } from "../headers.js";
import { rewrite, sitting } from "./draft.js";
import { drawSlot, nameIn, notesOf, phraseOf } from "./slots.js";

const BEFORE_DOUBTS = 400;

export const told = (lines) => h("ul.told", lines.map(({ text, lines: inner }) => h("li", text, inner.length > 0 && told(inner))));

/** What the server made of some new rules text. */
export function outcome({ does = [], problems = [], cautions = [], code }) {
  return [
    problems.map((problem) => h("p.bad.message", worded(problem))),
    does.length > 0 && [h("h3", "What this does"), told(does)],
    cautions.map((caution) => h("p.caution", worded(caution))),
    code && h("details", h("summary.muted", "As rules text"), h("pre.source", code)),
  ];
}

/**
 * Shows `content` until it is cancelled, or a good answer is accepted and written to the file.
 * `answer(signal)` is asked again at each `update()`, and the button waits for the last of them.
 */
export function composer(title, action, answer) {
  const result = h("div.outcome", { role: "status" });
  let text = null;
  let accept;
  const run = oneAtATime(async (signal, isLatest) => {
    const found = await answer(signal, isLatest).catch((error) => ({ problems: error.name === "AbortError" ? [] : [error.message] }));
    if (!isLatest()) return;
    text = found.problems?.length ? null : found.text ?? null;
    accept.disabled = text === null;
    result.removeAttribute("aria-busy");
    fill(result, found.waiting ?? outcome(found));
    if (text !== null) voiceDoubts(found);
  });
  /** It takes a second of trial games, so the button does not wait for it. */
  const voiceDoubts = async ({ text: tried, line }) => {
    await pause(BEFORE_DOUBTS);
    if (text !== tried || !result.isConnected) return;
    const { doubt } = await sitting(line, tried)("doubts").catch(() => ({}));
    if (doubt && text === tried && !result.querySelector(".doubt")) result.prepend(h("p.caution.doubt", doubt));
  };
  const update = () => {
    accept.disabled = true;
    result.setAttribute("aria-busy", true);
    run();
  };
  const show = async (content) => {
    const closed = dialog(title, [content, result], [["yes", action], ["", "Cancel"]], "wide builder");
    accept = result.closest("dialog").querySelector(".primary");
    update();
    if (await closed && text !== null) rewrite(text);
  };
  return { update, show };
}

/** It starts from a `phrase`, or from the rule at a `line`, or else by asking what sort of rule. */
export async function buildSentence({ phrase = null, line = null, ask = sitting(line) } = {}) {
  let { slot, sentence } = await ask("build", { phrase });
  const holder = h("div.sentence");
  const own = h("input", { value: sentence, maxlength: 1000, autocomplete: "off", oninput: () => changed(null) });
  const ownRow = h("label", "In your own words, for the rulebook (leave it empty to print the words below)", own);
  let focus = "0";

  const { update, show } = composer(line ? "Change a house rule" : "A new house rule", line ? "Keep the change" : "Add this rule",
    async (signal, isLatest) => {
      const found = await ask("build", { phrase: phraseOf(slot), sentence: own.value }, signal);
      if (isLatest() && focus !== null) {
        slot = found.slot;
        draw();
      }
      const notes = [...new Set(notesOf(found.slot))].map((note) => h("p.caution", `${note}.`));
      return found.whole ? { ...found, text: titled(found.text, nameIn(found.slot)) } : { waiting: slot.form !== null && [h("p.muted", "Fill in each yellow part."), notes] };
    });

  /** Typing redraws nothing, so that the caret stays where it is. */
  function changed(path) {
    if (path !== null) focus = path;
    holder.inert = focus !== null;
    update();
  }

  function draw() {
    const start = (form) => {
      Object.assign(slot, { form, parts: [] });
      changed("0");
    };
    ownRow.hidden = slot.form === null;
    fill(holder, slot.form === null
      ? h("div.sorts", slot.options.map(([id, example, sort]) => h("button", { type: "button", onclick: () => start(id) }, h("strong", sort), h("small", example))))
      : [drawSlot(slot, changed), !line && h("button.link.back", { type: "button", onclick: () => start(null) }, "Another sort of rule")]);
    holder.inert = false;
    (holder.querySelector(".empty select, input.empty") ?? holder.querySelector(`[data-path^="${focus}"]`))?.focus();
    focus = null;
  }

  await show([holder, ownRow]);
}
