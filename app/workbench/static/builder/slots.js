// A sentence as a row of menus and fields. The server says what each slot may hold.

import { classes, h } from "../dom.js";

const LINES = ["action", "otherwise"];
const BOTH = "<yes/no> and <yes/no>";

/** What has been chosen, in the form that the server takes back. */
export const phraseOf = (slot) => ("text" in slot ? { text: slot.text } : { form: slot.form, parts: slot.parts.map(phraseOf) });

/** `path` tells a slot from the others, so that it can have the focus again once it is redrawn. */
export function drawSlot(slot, onChange, path = "0", isJoined = false) {
  if ("text" in slot) return field(slot, onChange, path);
  const choose = (form) => {
    // What was there moves inside the new form, as when "and" is added to a test.
    const wraps = slot.form && /^(not )?<(yes\/no|number)>( (and|or|[-+*/]) |$)/.test(form);
    Object.assign(slot, { form, parts: wraps ? [{ ...slot }] : [] });
    onChange(path);
  };
  if (slot.optional && !slot.form) {
    return h("button.small.more", { type: "button", "data-path": path, onclick: () => choose(slot.options[1][0]) }, `+ ${slot.hint}`);
  }
  const canJoin = slot.form && !isJoined && slot.options.some(([id]) => id === BOTH);
  const join = canJoin && h("button.small.more", { type: "button", onclick: () => choose(BOTH) }, "+ and…");
  if (!slot.parts.length) return [menu(slot, choose, path, false), join];
  const isTest = /^(not )?<yes\/no>/.test(slot.form);
  const inner = slot.words.map((word) => (typeof word === "number" ? drawSlot(slot.parts[word], onChange, `${path}.${word}`, isTest) : words(word)));
  const drop = h("button.small.drop", { type: "button", "aria-label": "Take this out", title: "Take this out", onclick: () => {
    Object.assign(slot, slot.role === "more" ? slot.parts[1] : { form: "", parts: [] });
    onChange(path);
  } }, "×");
  const handle = slot.optional ? drop : slot.options.length > 1 && slot.role !== "sentence" && menu(slot, choose, path, true);
  if (slot.role === "more") return h("div.sequel", h("div.then", h("span.muted", "and then"), handle), inner);
  const isBlock = LINES.includes(slot.role) || ["actions", "sentence"].includes(slot.role);
  return h(isBlock ? "div" : "span", { class: classes("phrase", slot.role, handle && !slot.optional && "boxed") }, inner, handle, join);
}

const words = (text) => text.split("\n").map((line, at) => [at ? h("span.break") : null, line.trim() && h("span.words", line.trim())]);

function menu(slot, choose, path, isHandle) {
  const option = ([id, label]) => h("option", { value: `=${id}`, selected: id === slot.form }, label);
  const groups = [...Map.groupBy(slot.options, ([, , group]) => group)];
  const select = h("select", {
    "data-path": path, "aria-label": isHandle ? `Change: ${slot.hint}` : slot.hint, title: isHandle && "Say something else here",
    onchange: ({ target }) => choose(target.value.slice(1)),
  },
  slot.form === null && h("option", { value: "", disabled: true, selected: true }, `${slot.hint}…`),
  groups.map(([label, options]) => (label ? h("optgroup", { label }, options.map(option)) : options.map(option))),
  slot.note && h("option", { disabled: true }, `(${slot.note})`));
  // The menu lies unseen over its own words, so that it is only as wide as they are.
  const shown = isHandle ? "" : slot.form === null ? `${slot.hint}…` : slot.words.join("");
  return h("span", { class: classes("menu", isHandle && "handle", slot.form === null && "empty") }, h("span", { "aria-hidden": "true" }, shown), select);
}

function field(slot, onChange, path) {
  const isNumber = slot.role === "integer";
  return h("input", {
    class: classes(slot.role, !slot.text && "empty"), type: isNumber ? "number" : "text", value: slot.text, maxlength: 200,
    "data-path": path, "aria-label": isNumber ? "A number" : slot.role === "name" ? "Its name" : "The question",
    placeholder: isNumber ? null : slot.hint, autocomplete: "off",
    oninput: ({ target }) => {
      slot.text = target.value;
      onChange(null);
    },
  });
}

/** What the rule is called, unless that is still the name that it was given to start with. */
export const nameIn = ({ parts }) => parts.find(({ role, text, hint }) => role === "name" && !text.startsWith(hint))?.text ?? "";

/** The notes of the slots that are still empty. */
export const notesOf = (slot) => ("text" in slot ? [] : slot.form === null ? [slot.note].filter(Boolean) : slot.parts.flatMap(notesOf));
