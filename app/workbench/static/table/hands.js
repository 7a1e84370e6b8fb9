// Mouse, fingers and keys at the table. Reading is never choosing:
//
//   mouse      pointing reads, and a click chooses what is on offer
//   touch      a tap reads, and its Choose button chooses; a large, plain square is chosen at once
//   keyboard   the arrows read, and Enter chooses

import { h } from "../dom.js";
import { Reader } from "./reader.js";
import { thingOf } from "./things.js";

const DOUBLE_CLICK = 350;
const FINGER = 44;
const WAYS = { ArrowRight: [1, 0], ArrowDown: [0, 1], ArrowLeft: [-1, 0], ArrowUp: [0, -1] };

export class Hands {
  reader = new Reader();
  #input = "mouse";
  #lastClick = { timeStamp: -Infinity };
  #deafness = 0;

  /** `view` has the state, and takes the answers. */
  constructor(view, signal) {
    this.view = view;
    const { root } = view;
    const listen = (target, name, handler, capture) => target.addEventListener(name, (event) => handler.call(this, event), { signal, capture });
    listen(root, "pointerdown", ({ pointerType }) => { this.#input = pointerType; }, true);
    listen(root, "click", this.#guard, true);
    listen(root, "click", this.#click);
    listen(root, "contextmenu", this.#longPress);
    listen(root, "pointerover", ({ pointerType, target, buttons }) => pointerType === "mouse" && !buttons && this.#point(target));
    listen(root, "pointerleave", ({ pointerType }) => pointerType === "mouse" && this.#point(root));
    listen(root, "focusin", ({ target }) => this.#input === "keys" && this.#point(target));
    listen(window, "keydown", this.#key, true);
  }

  /** For a moment after the screen changes hands, it takes no click and no Enter. */
  deafen(milliseconds) {
    this.view.root.classList.add("deaf");
    clearTimeout(this.#deafness);
    this.#deafness = setTimeout(() => this.view.root.classList.remove("deaf"), milliseconds);
  }

  #optionOf(element) {
    const name = element?.dataset.option ?? element?.dataset.reads;
    return this.view.state?.decision?.options.find((option) => option.name === name);
  }

  /** The second half of a double click would land on whatever the first half brought up. */
  #guard(event) {
    const control = event.target.closest(".stage [data-option], .asking button, .reader button");
    const { timeStamp, clientX, clientY, pointerType } = this.#lastClick;
    const isSame = event.detail > 1 || (pointerType === "touch" && Math.hypot(event.clientX - clientX, event.clientY - clientY) < 30);
    const isDoubled = event.detail > 0 && isSame && event.timeStamp - timeStamp < DOUBLE_CLICK;
    if (!control || control.closest(".replay")) return;
    this.#lastClick = { timeStamp: event.timeStamp, clientX: event.clientX, clientY: event.clientY, pointerType: this.#input };
    if (isDoubled || this.view.root.matches(".deaf")) event.stopPropagation();
  }

  #click({ target, detail }) {
    if (!target.isConnected) return; // a button that has done its work and gone
    const element = target.closest(".thing, [data-option], [data-reads]");
    if (target.closest(".reader")) return thingOf(element) && this.#pin(element, this.reader.pinned);
    const [thing, option] = [thingOf(element), this.#optionOf(element)];
    const isTouch = this.#input !== "mouse" && this.#input !== "keys" && detail > 0;
    const reads = !option || element.dataset.reads != null ||
      (isTouch && thing && (Reader.hasWords(thing, option) || thing.previewed || element.getBoundingClientRect().width < FINGER));
    if (element && !reads) this.view.answer(option.name);
    else if (element && element !== this.reader.pinned) this.#pin(element);
    else if (!element || !isTouch) this.rest();
  }

  #longPress(event) {
    const element = event.target.closest(".thing, [data-option]");
    if (!element || this.reader.element.contains(element)) return;
    event.preventDefault();
    this.#pin(element);
  }

  #pin(element, beside = element) {
    const option = this.#optionOf(element);
    this.#mark(element);
    this.reader.open(this.view.stage.kit, beside, this.#subject(element), option, [
      option && h("button.primary", { onclick: () => this.view.answer(option.name), "data-option": option.name }, "Choose"),
      h("button", { onclick: () => this.rest() }, "Close"),
    ]);
  }

  /** Nothing is being read or pointed at. */
  rest() {
    this.reader.close();
    this.#mark(null);
  }

  /** An option in the list is read as the piece on the table that stands for it. */
  #subject(element) {
    const name = this.#optionOf(element)?.name;
    const standing = [...this.view.stage.element.querySelectorAll(".thing[data-option]")].filter(({ dataset }) => dataset.option === name);
    return thingOf(element) ?? (this.#optionOf(element)?.row ? standing.map(thingOf).find(({ kind }) => kind) : undefined);
  }

  #point(target) {
    if (this.reader.pinned || this.reader.element.contains(target)) return;
    const element = target.closest(".thing, [data-option]");
    const [thing, option] = [element && this.#subject(element), this.#optionOf(element)];
    this.#mark(element);
    const isTold = !thingOf(element) && !option?.row && !this.view.stage.kit?.faces.lore.options[option?.path]?.length;
    if (element && (thing?.previewed || (!isTold && Reader.hasWords(thing, option)))) this.reader.open(this.view.stage.kit, element, thing, option);
    else this.reader.close();
  }

  /** An option, its pieces, what it concerns and its ghosts light up together. */
  #mark(pointed) {
    const option = this.#optionOf(pointed);
    const ids = [...(option?.concerns ?? []), thingOf(pointed)?.id].map(String);
    for (const element of this.view.root.querySelectorAll("[data-option], [data-id], [data-ghost], [data-around]")) {
      const { option: own, ghost, id, around } = element.dataset;
      if (option && own === option.name && id) ids.push(id);
      element.classList.toggle("pointed", Boolean(option && (own ?? ghost) === option.name) || ids.includes(id ?? around ?? ""));
    }
  }

  #key(event) {
    const { key, target } = event;
    const isPress = ["Enter", " "].includes(key);
    this.#input = "keys";
    if (event.ctrlKey || event.metaKey || event.altKey || !this.view.state || target.closest("dialog, select, textarea, input:not([type=checkbox])")) return;
    const options = [...this.view.panel.querySelectorAll(".option")];
    const numbered = options.find((option) => option.dataset.key === key);
    if (isPress && (event.repeat || this.view.root.matches(".deaf"))) event.stopPropagation();
    else if (WAYS[key] && options.includes(target)) options.at((options.indexOf(target) + WAYS[key][0] + WAYS[key][1]) % options.length).focus();
    else if (WAYS[key] && target.matches(".stage .thing")) this.#nearest(target, WAYS[key])?.focus();
    else if (isPress && target.matches(".thing")) target.dispatchEvent(new MouseEvent("click", { bubbles: true }));
    else if (numbered) numbered.focus();
    else if (key === "Escape") this.#escape();
    else if (!event.repeat && this.view.shortcut(key));
    else return;
    event.preventDefault();
  }

  #escape() {
    this.rest();
    this.view.skip();
  }

  /** The next thing in a direction, favouring those in line. */
  #nearest(from, [across, down]) {
    const centre = (element) => {
      const { x, y, width, height } = element.getBoundingClientRect();
      return [x + width / 2, y + height / 2];
    };
    const [x, y] = centre(from);
    const costs = [...this.view.stage.element.querySelectorAll(".thing")].map((element) => {
      const [dx, dy] = centre(element).map((value, axis) => value - [x, y][axis]);
      const ahead = dx * across + dy * down;
      return { element, cost: ahead > 1 ? ahead + 3 * Math.abs(dx * down + dy * across) : Infinity };
    });
    const best = costs.reduce((one, other) => (other.cost < one.cost ? other : one));
    return best.cost < Infinity ? best.element : null;
  }
}
