// Faces as they are on paper, made from the rules' `lore`: their looks, icons and printed words.

import { classes, h, svg } from "../dom.js";

const POKER_WIDTH = 63;

export const parsedSvg = (text) => document.importNode(new DOMParser().parseFromString(text, "image/svg+xml").documentElement, true);

export const styled = (properties) =>
  Object.entries(properties).filter(([, value]) => value || value === 0).map(([name, value]) => `--${name}:${value}`).join(";");

export const inWords = (runs) => runs.map((run) => run.word ?? run).join(runs.every((run) => run.word) ? ", " : "");

export class Faces {
  #drawn = new Map();
  #pictures = new Map();

  /** `fetchPicture` resolves to a picture's data, by its name. */
  constructor(lore, fetchPicture) {
    Object.assign(this, { lore, fetchPicture });
    // The icons' markup comes from their package. Nothing of an author's is ever parsed.
    const symbols = Object.entries(lore.icons).map(([name, body]) => `<symbol id="icon-${name}" viewBox="0 0 512 512">${body}</symbol>`);
    this.sprites = parsedSvg(`<svg xmlns="http://www.w3.org/2000/svg" class="sprites" aria-hidden="true">${symbols.join("")}</svg>`);
  }

  of = (row) => (row && Object.hasOwn(this.lore.faces, row) ? this.lore.faces[row] : null);

  hasIcon = (name) => Boolean(name) && Object.hasOwn(this.lore.icons, name);

  icon(name, colour) {
    return this.hasIcon(name) && svg("svg.icon", { "aria-hidden": "true", style: styled({ icon: colour }) }, svg("use", { href: `#icon-${name}` }));
  }

  /** A text whose icons are read out as their words. */
  runs(runs) {
    const sign = ({ word, icon, colour }) => (this.hasIcon(icon)
      ? h("span.sign", { role: "img", "aria-label": word }, this.icon(icon, colour))
      : h("span.word", word));
    return runs.map((run) => (typeof run === "string" ? run : sign(run)));
  }

  /** Printed lines, with those under them. */
  lines(lines) {
    return lines.length > 0 && h("ul.lines", lines.map(({ title, runs, variant, assumed, lines: under }) =>
      h("li", { class: classes(assumed && "muted") },
        title && h("b", title, " "), this.runs(runs), variant && h("span.tag", variant), this.lines(under))));
  }

  /** An attribute. Where there is no room for its label, its icon or its place says what it is. */
  fact({ label, runs, icon, colour }, labelled) {
    const named = label && (!runs.length || labelled === "always" || (labelled && !this.hasIcon(icon) && !runs[0].word));
    return h("span.printed", this.icon(icon, colour), named && h("span.name", label, " "), h("b", this.runs(runs)));
  }

  /** Every attribute that is printed on a row. */
  factsOf = (face) => [...Object.values(face.slots).flat(), ...face.facts].filter(({ name }) => name);

  /** The front of a row, or with none, the back of its kind. Its width is `--u`, scaled. */
  face({ row, kind }) {
    const [front, key] = [this.of(row), `${kind} ${row ?? ""}`];
    const look = front ?? this.lore.backs[kind];
    if (!this.#drawn.has(key)) {
      const style = styled({ c: look.colour, on: look.ink, tint: look.tint, art: look.art, ratio: look.width / look.height });
      this.#drawn.set(key, h("span.face", { class: classes(look.shape, !front && "back", front && !front.title && "untitled"), style },
        h("span.inner", { "aria-hidden": "true" }, front ? this.#front(front) : this.#back(look))));
    }
    const copy = this.#drawn.get(key).cloneNode(true);
    if (look.picture) this.#hang(look.picture, copy.querySelector(".art"));
    return copy;
  }

  /** Small things are drawn larger than life, or they could not be read. */
  scale({ row, kind }) {
    const { width } = this.of(row) ?? this.lore.backs[kind];
    return Math.min(1.25, Math.max(0.56, (width / POKER_WIDTH) ** 0.6)).toFixed(2);
  }

  #front(face) {
    const slot = (name, labelled) => face.slots[name] && h("span.slot", { class: name }, face.slots[name].map((fact) => this.fact(fact, labelled)));
    const words = [...face.text.map((runs) => h("span", this.runs(runs))),
      ...face.rules.map(({ title, runs }) => h("span", title && h("i", title, " "), this.runs(runs)))];
    const pips = Array.from({ length: face.pips }, () => this.icon(face.icon));
    const bare = !this.hasIcon(face.icon) && !face.slots.middle && !face.ground && !face.picture;
    return [
      face.ground && h("span.ground", parsedSvg(face.ground)),
      face.title && !bare && h("span.band", { class: classes(/\S{10}/.test(face.title) && "long") }, face.title),
      h("span.body", slot("top left"), slot("top right"),
        h("span.art", { style: styled({ across: face.pips > 6 ? 3 : face.pips > 2 ? 2 : 1, down: Math.ceil(face.pips / (face.pips > 6 ? 3 : face.pips > 2 ? 2 : 1)) }) },
          slot("middle") ?? (bare ? h("span.named", face.title) : pips))),
      face.subtitle && h("span.subtitle", face.subtitle),
      face.facts.length > 0 && h("span.listed", face.facts.map((fact) => this.fact(fact, true))),
      words.length > 0 && h("span.text", words),
      ["bottom left", "bottom", "bottom right"].some((name) => face.slots[name]) &&
        h("span.foot", slot("bottom left"), slot("bottom", true), slot("bottom right")),
    ];
  }

  #back({ icon, text }) {
    return h("span.body", h("span.art", this.icon(icon) || h("span.named", text)));
  }

  async #hang(name, frame) {
    if (!this.#pictures.has(name)) this.#pictures.set(name, this.fetchPicture(name).catch(() => null)); // its icon then stays
    const data = await this.#pictures.get(name);
    if (data) frame.replaceChildren(h("img", { src: data, alt: "" }));
  }
}
