// A bare text box with the methods of `RichEditor`, for an installation without CodeMirror.

import { fill, h } from "../dom.js";
import { offsetOf } from "./places.js";

const MISSING = "This is a plain editor, as npm could not be reached when Rulewright was installed. Install it again for colours and suggestions.";

export class PlainEditor {
  static reading = (text) => h("pre.source", text);

  constructor(holder, { onInput, onFocus }) {
    this.area = h("textarea", { "aria-label": "Rules text", spellcheck: "false", autocapitalize: "off", onfocus: onFocus });
    this.area.addEventListener("input", () => onInput(this.area.value));
    fill(holder, h("p.caution", MISSING), this.area);
  }

  open(_name, text) {
    if (text !== this.area.value) this.area.value = text;
  }

  mark() {}

  goTo(line, column) {
    const at = offsetOf(this.area.value, line, column);
    this.area.focus();
    this.area.setSelectionRange(at, at);
  }

  rewrite(text) {
    this.area.value = text;
    this.area.dispatchEvent(new Event("input"));
  }
}
