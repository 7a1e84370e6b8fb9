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

  /** Gives the frame, with its buttons. `box` is the whole board. */
  frame(drawing, box) {
    Object.assign(this, { drawing, box });
    const button = (label, sign, action) => h("button", { onclick: action, "aria-label": label, title: label, "data-focus": label }, sign);
    const frame = h("div.frame", {
      onpointerdown: (event) => this.#press(event), onpointermove: (event) => this.#move(event),
      onpointerup: (event) => this.#lift(event), onpointercancel: (event) => this.#lift(event), onpointerleave: (event) => this.#lift(event),
      onfocusin: ({ target }) => target.matches(".thing:focus-visible") && this.#bring(target),
    }, drawing, h("div.zoom", button("Zoom in", "+", () => this.#scale(1.5)), button("Zoom out", "−", () => this.#scale(1 / 1.5)),
      button("Show the whole board", "Fit", () => this.#scale(0))));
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

  /** Closes in on some points, unless the reader has set the view. With none, it draws back. */
  lead(points) {
    if (!this.#led && this.#zoom > 1) return;
    const ends = (axis) => [Math.min(...points.map((p) => p[axis] - 2 * p.size)), Math.max(...points.map((p) => p[axis] + 2 * p.size))];
    const [[left, right], [top, bottom]] = [ends("x"), ends("y")];
    const zoom = points.length ? Math.min(2.4, this.box[2] / (right - left), this.box[3] / (bottom - top)) : 1;
    this.#led = points.length > 0;
    [this.#zoom, this.#centre] = zoom > 1.3 ? [zoom, [(left + right) / 2, (top + bottom) / 2]] : [1, null];
    const [, , width, height] = this.box;
    const outside = left < this.box[0] || top < this.box[1] || right > this.box[0] + width || bottom > this.box[1] + height;
    if (zoom <= 1.3 && outside) {
      const [x, y] = [Math.min(left, this.box[0]), Math.min(top, this.box[1])];
      this.box = [x, y, Math.max(right, this.box[0] + width) - x, Math.max(bottom, this.box[1] + height) - y];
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
