// Completion, help under the pointer, and going to a definition.

import { askEditor } from "../bench.js";
import { dialog, h, notify, reporting } from "../dom.js";
import { acceptCompletion, autocompletion, completionKeymap, EditorView, hoverTooltip, keymap, Prec } from "../vendor/codemirror.js";
import { offsetOf, placeAt } from "./places.js";

const WORD = /[\p{L}\p{N}_]*/u;
// Longer than the pause before mistakes are asked for, so that those never wait behind a list.
const PAUSE = 200;

const askAt = (request, state, offset) => askEditor(request, placeAt(state.doc.toString(), offset));
const told = (lines) => lines.map(({ title, text, lines: inner }) => h("div.line", title && h("strong", `${title} `), text, told(inner)));
const described = ({ code, lines }) => (code || lines.length ? h("div.described", code && h("code", code), told(lines)) : null);

async function completions(context) {
  const typed = context.matchBefore(WORD);
  if (!context.explicit && (/^\d/.test(typed.text) || !(typed.text || context.matchBefore(/[^\d\s]\.|\{/)))) return null;
  const { options } = await askAt("completions", context.state, context.pos).catch(() => ({ options: [] }));
  const option = (found) => ({ label: found.name, detail: found.sort, boost: -found.rank, info: () => described(found) });
  return { from: typed.from, options: options.map(option), validFor: new RegExp(`^${WORD.source}$`, "u") };
}

export function assistance(reading) {
  const goToDefinition = reporting(async (view, offset) => {
    const { line, column, file, text } = await askAt("definition", view.state, offset);
    if (!line) return notify("The rules do not declare that. Put the cursor on a name of theirs.");
    if (file) return dialog(`${file}, line ${line}`, reading(text, line), undefined, "wide");
    view.dispatch({ selection: { anchor: offsetOf(view.state.doc.toString(), line, column) }, scrollIntoView: true });
    return view.focus();
  });

  async function help(view, offset) {
    const word = view.state.wordAt(offset);
    const dom = word && described(await askAt("description", view.state, offset).catch(() => ({ lines: [] })));
    if (dom?.querySelector("code")) dom.append(h("button.link", { onclick: () => goToDefinition(view, offset) }, "Show where it is written"));
    return dom && { pos: word.from, end: word.to, create: () => ({ dom }) };
  }

  /** Enter on a word that is already whole starts a new line, as it would with no list. */
  const isTyped = ({ state }) => {
    const word = state.wordAt(state.selection.main.head);
    return word && state.sliceDoc(word.from, word.to) === document.querySelector(".cm-tooltip-autocomplete [aria-selected] .cm-completionLabel")?.textContent;
  };

  return [
    autocompletion({ override: [completions], icons: false, activateOnTypingDelay: PAUSE, defaultKeymap: false }),
    hoverTooltip(help, { hideOnChange: true }),
    Prec.highest(keymap.of([
      ...completionKeymap.filter(({ key }) => key !== "Enter"),
      { key: "Enter", run: (view) => !isTyped(view) && acceptCompletion(view) },
      { key: "Tab", run: acceptCompletion },
      { key: "F12", run: (view) => Boolean(goToDefinition(view, view.state.selection.main.head)) },
    ])),
    EditorView.domEventHandlers({
      mousedown: (event, view) => (event.ctrlKey || event.metaKey) && Boolean(goToDefinition(view, view.posAtCoords(event, false))),
    }),
  ];
}
