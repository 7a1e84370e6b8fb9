// Panning and zooming a board by wheel, drag, pinch or buttons. It lasts while the board is redrawn.

import { h } from "../dom.js";

const CLOSEST = 12;
const DRAG = 6;

export class Camera {
  #zoom = 1;
  #centre = null;
  /** Whether the table moved it, to show what is on offer. It then goes back by itself. */
  #led = false;
  #fingers = new Map();
  #dragged = false;

  /** Gives the frame to put it in. `box` is the whole board. */
  frame(drawing, box) {
    Object.assign(this, { drawing, box });
    const frame = h("div.frame", {
      onpointerdown: (event) => this.#press(event), onpointermove: (event) => this.#move(event),
      onpointerup: (event) => this.#lift(event), onpointercancel: (event) => this.#lift(event), onpointerleave: (event) => this.#lift(event),
      onfocusin: ({ target }) => target.matches(".thing:focus-visible") && this.#bring(target),
    }, drawing);
    frame.addEventListener("wheel", (event) => {
      event.preventDefault();
      this.#scale(Math.exp(-Math.sign(event.deltaY) * 0.15), event);
    }, { passive: false });
    frame.addEventListener("click", (event) => {
      if (this.#dragged && event.detail) event.stopPropagation(); // the end of a drag chooses nothing
    }, true);
    this.#apply();
    return frame;
  }

  buttons() {
    const button = (label, sign, factor) => h("button", { onclick: () => this.#scale(factor), "aria-label": label, title: label, "data-focus": label }, sign);
    return h("div.zoom", button("Zoom in", "+", 1.5), button("Zoom out", "−", 1 / 1.5), button("Show the whole board", "Fit", 0));
  }

  /** Brings some things into sight, and if they are `small`, closes in on them, unless the reader
   * has set the view. With none, it draws back. */
  lead(things, small) {
    if (!this.#led && this.#zoom > 1) return;
    const margin = small ? 2 : 0.7;
    const ends = (axis) => [Math.min(...things.map((one) => one[axis] - margin * one.size)), Math.max(...things.map((one) => one[axis] + margin * one.size))];
    const [[left, right], [top, bottom], [x, y, width, height]] = [ends("x"), ends("y"), this.box];
    const zoom = things.length && small ? Math.min(2.4, width / (right - left), height / (bottom - top)) : 1;
    this.#led = things.length > 0;
    [this.#zoom, this.#centre] = zoom > 1.3 ? [zoom, [(left + right) / 2, (top + bottom) / 2]] : [1, null];
    if (this.#zoom === 1) {
      const corner = [Math.min(left, x), Math.min(top, y)];
      this.box = [...corner, Math.max(right, x + width) - corner[0], Math.max(bottom, y + height) - corner[1]];
    }
    this.#apply();
  }

  #apply() {
    const [left, top, width, height] = this.box;
    const within = (value, from, length) => Math.min(from + length, Math.max(from, value));
    const [x, y] = this.#zoom > 1 ? this.#centre : [left + width / 2, top + height / 2];
    this.#centre = this.#led ? [x, y] : [within(x, left, width), within(y, top, height)];
    const [wide, high] = [width / this.#zoom, height / this.#zoom];
    this.drawing.setAttribute("viewBox", [this.#centre[0] - wide / 2, this.#centre[1] - high / 2, wide, high].join(" "));
    this.drawing.classList.toggle("zoomed", this.#zoom > 1);
  }

  #onBoard({ clientX, clientY }) {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(this.drawing.getScreenCTM().inverse());
    return [x, y];
  }

  /** What is under `pointer` stays there. */
  #scale(factor, pointer) {
    const [before, fixed] = [this.#zoom, pointer ? this.#onBoard(pointer) : this.#centre];
    [this.#zoom, this.#led] = [Math.min(CLOSEST, Math.max(1, before * factor)), false];
    this.#centre = this.#centre.map((middle, axis) => fixed[axis] + ((middle - fixed[axis]) * before) / this.#zoom);
    this.#apply();
  }

  #bring(element) {
    const [inner, outer] = [element, this.drawing].map((each) => each.getBoundingClientRect());
    if (inner.left >= outer.left && inner.right <= outer.right && inner.top >= outer.top && inner.bottom <= outer.bottom) return;
    this.#centre = this.#onBoard({ clientX: inner.x + inner.width / 2, clientY: inner.y + inner.height / 2 });
    this.#apply();
  }

  #press(event) {
    if (event.isPrimary) this.#fingers.clear();
    this.#fingers.set(event.pointerId, event);
    this.#dragged = this.#fingers.size > 1;
  }

  #lift({ pointerId }) {
    this.#fingers.delete(pointerId);
  }

  #move(event) {
    const before = this.#fingers.get(event.pointerId);
    if (!before) return;
    const apart = (one, other) => Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY);
    const other = [...this.#fingers.values()].find((finger) => finger !== before);
    if (other) this.#scale(apart(event, other) / (apart(before, other) || 1), other);
    else if (this.#zoom === 1 || (!this.#dragged && apart(event, before) < DRAG)) return;
    else {
      const [from, to] = [this.#onBoard(before), this.#onBoard(event)];
      this.#centre = this.#centre.map((middle, axis) => middle + from[axis] - to[axis]);
      this.#dragged = true;
      this.#apply();
    }
    this.#fingers.set(event.pointerId, event);
  }
}
