// The card that says what a piece, a place or an option is and does.

import { classes, fill, h } from "../dom.js";
import { narrow } from "./stage.js";
import { piece } from "./zones.js";

const GAP = 10;

export class Reader {
  element = h("aside.reader", { role: "status", hidden: true });
  /** The element that it stays open on. Otherwise it follows the pointer or the focus. */
  pinned = null;

  /** Whether there is more to a thing than the name that its button already has. */
  static hasWords(thing, option) {
    return Boolean(thing?.kind ? !thing.plain : option?.row || option?.about || option?.path);
  }

  close() {
    this.pinned = null;
    this.element.hidden = true;
    fill(this.element);
  }

  /** It is about `thing`, `option` or both. With `actions`, it is pinned, and has their buttons. */
  open(kit, beside, thing, option, actions) {
    const { faces } = kit;
    const row = thing?.row ?? option?.row;
    const face = faces.of(row);
    const subject = thing?.kind ? thing : face && { row, kind: face.kind };
    const title = thing?.label ?? face?.label ?? option?.label;
    const rules = option?.path && Object.hasOwn(faces.lore.options, option.path) ? faces.lore.options[option.path] : [];
    const remarks = thing ? [thing.count && `${thing.count} here`, thing.kind && !row && "face down", ...(thing.told ?? []), ...kit.remarks(thing)].filter(Boolean) : [];
    const contents = (label, pieces) => pieces.length > 0 && [h("h4", label),
      h("div.pieces", pieces.map((one) => piece(kit, { ...one, option: null, id: null }, "reader")))];
    this.pinned = actions ? beside : null;
    fill(this.element,
      subject && !thing?.plain && h("div.spot", faces.face(subject)),
      h("div.reading", h("h3", title), face?.subtitle && h("p.muted", face.subtitle), remarks.length > 0 && h("p.muted", remarks.join(" · ")),
        face && h("div.facts", faces.factsOf(face).map((fact) => faces.fact(fact, "always"))), kit.facts(thing?.facts),
        face?.text.map((runs) => h("p", faces.runs(runs))), face && faces.lines(face.rules), faces.lines(rules),
        option && option.label.toLowerCase() !== title.toLowerCase() && h("p.outcome", option.label),
        thing?.under && contents("From the top", thing.under.toReversed()), thing?.zones?.map(({ label, pieces }) => contents(label, pieces))),
      actions && h("div.toolbar", actions));
    for (const inner of this.element.querySelectorAll(".thing")) inner.tabIndex = actions ? 0 : -1;
    this.element.className = classes("reader", actions && "pinned");
    this.element.hidden = false;
    this.#place(beside.getBoundingClientRect(), thing?.previewed && beside.closest(".frame").getBoundingClientRect());
  }

  /** Beside its subject, and never over it. A preview needs the room around it, so that goes in the `frame`'s corner. */
  #place(box, frame) {
    const { style, offsetWidth: width, offsetHeight: height } = this.element;
    const within = (value, most) => `${Math.max(4, Math.min(value, most - 4))}px`;
    const isAbove = box.top > height + GAP;
    if (narrow.matches) {
      Object.assign(style, { left: "4px", top: box.bottom < innerHeight - height || !isAbove ? within(innerHeight, innerHeight - height) : within(box.top - height - GAP, innerHeight) });
    } else if (frame) {
      Object.assign(style, { left: `${frame.left + GAP}px`, top: `${frame.top + GAP}px` });
    } else if (isAbove && box.right < innerWidth * 0.75) {
      Object.assign(style, { left: within(box.x + box.width / 2 - width / 2, innerWidth - width), top: within(box.top - height - GAP, innerHeight) });
    } else {
      const left = box.right + GAP + width < innerWidth ? box.right + GAP : box.left - GAP - width;
      Object.assign(style, { left: within(left, innerWidth - width), top: within(box.top, innerHeight - height) });
    }
  }
}
