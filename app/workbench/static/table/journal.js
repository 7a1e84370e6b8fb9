// The log.

import { classes, fill, h } from "../dom.js";

/** A sentence with each player's name in their colour. */
export function tinted(text, players) {
  const names = players.map(({ name }) => name.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&")).sort((a, b) => b.length - a.length);
  const parts = text.split(new RegExp(`(?<![\\p{L}\\p{N}])(${names.join("|")})(?![\\p{L}\\p{N}])`, "u"));
  return parts.map((part, at) => (at % 2 ? h("b.who", { class: players.find((p) => p.name === part).colour }, part) : part));
}

export class Journal {
  #drawn = [];
  #start = 0;
  #cast = "";

  constructor(onEntry, onEarlier) {
    this.earlier = h("button.link", { onclick: onEarlier }, "Show the whole log");
    this.list = h("ol", {
      onclick: ({ target }) => target.closest("button") && onEntry(Number(target.closest("button").value)),
      onkeydown: (event) => this.#walk(event),
    });
    this.scroller = h("div.entries", { role: "log" }, this.earlier, this.list);
    this.element = h("section.journal", h("h3", "Log", h("span.muted", " · click a line for its rule")), this.scroller);
  }

  /** Lines that are already there stay, so that a screen reader announces only the new ones. */
  draw({ log, log_start: start, seat, table: { players } }, newFrom) {
    const cast = JSON.stringify([seat, players.map(({ colour }) => colour)]);
    const gone = start - this.#start;
    const kept = cast === this.#cast && gone >= 0 ? this.#drawn.slice(gone) : [];
    const same = kept.length > 0 && kept.every((entry, at) => entry.text === log[at]?.text);
    if (same) for (let n = 0; n < gone; n += 1) this.list.firstChild.remove();
    else fill(this.list);
    const from = same ? kept.length : 0;
    for (const [at, { text, event, variant, scores }] of log.slice(from).entries()) {
      this.list.append(h("li", { class: classes((event === "phase" || scores) && "phase") },
        h("button", { value: start + from + at }, tinted(text, players), variant && h("span.tag", variant))));
    }
    for (const [at, item] of [...this.list.children].entries()) {
      item.classList.toggle("new", start + at >= newFrom);
      item.firstChild.tabIndex = at === log.length - 1 ? 0 : -1;
    }
    this.earlier.hidden = !start;
    if (from < log.length && gone >= 0) this.scroller.scrollTop = this.scroller.scrollHeight;
    [this.#drawn, this.#start, this.#cast] = [log, start, cast];
  }

  clear() {
    fill(this.list);
    this.#drawn = [];
  }

  #walk(event) {
    const sibling = { ArrowUp: "previousSibling", ArrowDown: "nextSibling" }[event.key];
    if (!sibling) return;
    event.preventDefault();
    event.target.parentNode[sibling]?.firstChild.focus();
  }
}
