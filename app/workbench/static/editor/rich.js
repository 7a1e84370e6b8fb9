// CodeMirror, set up for rules.

import { h, worded } from "../dom.js";
import {
  Annotation, bracketMatching, defaultKeymap, EditorState, EditorView, highlightActiveLine, history, historyKeymap,
  indentWithTab, isolateHistory, keymap, lineNumbers, lintGutter, lintKeymap, searchKeymap, setDiagnostics,
} from "../vendor/codemirror.js";
import { assistance } from "./assistance.js";
import { rulesLanguage } from "./language.js";
import { difference, offsetOf, withFix } from "./places.js";

const LABEL = "Rules text. Tab indents; Escape, then Tab, moves on.";
const fromOutside = Annotation.define();
const common = [lineNumbers(), EditorView.lineWrapping, rulesLanguage, keymap.of(searchKeymap)];

export function reading(text, line) {
  const anchor = offsetOf(text, line ?? 1);
  const view = new EditorView({
    doc: text, selection: { anchor }, scrollTo: line && EditorView.scrollIntoView(anchor, { y: "start", yMargin: 60 }),
    extensions: [common, EditorState.readOnly.of(true), line ? highlightActiveLine() : []],
  });
  return h("div.reading", view.dom);
}

export class RichEditor {
  #name = null;

  /** `onInput` hears of every change but those made by `open`. */
  constructor(holder, { onInput, onFocus }) {
    const isTyped = (transaction) => transaction.docChanged && !transaction.annotation(fromOutside);
    this.extensions = [
      common, history(), bracketMatching(), lintGutter(), assistance(reading),
      keymap.of([...defaultKeymap, ...historyKeymap, ...lintKeymap, indentWithTab]),
      EditorView.contentAttributes.of({ "aria-label": LABEL }),
      EditorView.domEventHandlers({ focus: () => void onFocus() }),
      EditorView.updateListener.of((update) => update.transactions.some(isTyped) && onInput(this.text)),
    ];
    this.view = new EditorView({ parent: holder });
  }

  get text() {
    return this.view.state.doc.toString();
  }

  /** Another text for the file that is already open is a change like any other, which Undo takes back. */
  open(name, text) {
    if (name !== this.#name) this.view.setState(EditorState.create({ doc: text, extensions: this.extensions }));
    else this.#change(text, fromOutside.of(true));
    this.#name = name;
  }

  rewrite(text) {
    this.#change(text);
  }

  #change(text, ...annotations) {
    const changes = difference(this.text, this.view.state.toText(text).toString());
    if (changes.from === changes.to && !changes.insert) return;
    this.view.dispatch({ changes, annotations: [isolateHistory.of("full"), ...annotations] });
  }

  /** The problems must be of the text as it stands. Their fixes lapse once that changes. */
  mark(problems) {
    const { text } = this;
    const action = (fix) => ({ name: fix.title.replaceAll("`", ""), apply: () => this.text === text && this.rewrite(withFix(text, fix)) });
    const diagnostic = ({ line, column, end, severity, message, hint, fixes }) => ({
      from: offsetOf(text, line, column), to: offsetOf(text, line, Math.max(column, end)), severity, message,
      renderMessage: () => h("span.message", worded(`${message} ${hint}`)), actions: fixes.map(action),
    });
    this.view.dispatch(setDiagnostics(this.view.state, problems.map(diagnostic)));
  }

  goTo(line, column) {
    this.view.dispatch({ selection: { anchor: offsetOf(this.text, line, column) }, scrollIntoView: true });
    this.view.focus();
  }
}
