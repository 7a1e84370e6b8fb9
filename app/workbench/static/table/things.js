// What every drawing of the table shares: players' signs, facts, and things that can be read.

import { classes, grouped, h } from "../dom.js";

const things = new WeakMap();

/** What an element of class `thing` stands for: a piece, a place or a player, as the server sent it. */
export const thingOf = (element) => things.get(element);

/** A player's colour never stands alone: it has their letter on it. */
export const badge = ({ colour, letter, name }) => h("span.badge", { class: colour, role: "img", "aria-label": name, title: name }, letter);

export const factInWords = ({ label, value, of, seat }, players) =>
  [seat && `${players[seat - 1].name}'s`, label, value, of && `of ${of}`].filter(Boolean).join(" ");

/** The short name by which a piece too small for its label is known, on the board and on its card. */
export const monogram = (label) => /\d+$/.exec(label)?.[0] ?? (label.match(/(?<!\S)\p{L}/gu) ?? []).slice(0, 2).join("").toUpperCase();

export class Kit {
  constructor(faces, players) {
    Object.assign(this, { faces, players });
  }

  /** All that can be said of how a piece lies, in words. */
  remarks({ owner, by, seat, down, remembered, last, chosen, clues = [], highlights = [] }) {
    const name = (number) => this.players[number - 1].name;
    return [
      (owner || seat) && `${name(owner || seat)}'s`, by && `played by ${name(by)}`,
      down && "face down", remembered && "remembered, not in sight", last && "last move", chosen && "chosen",
      ...clues, ...highlights.filter(({ radius }) => !radius).map(({ label }) => label.toLowerCase()),
    ].filter(Boolean);
  }

  /** Makes an element stand for a thing. `track` says what it is from one moment to the next. */
  readable(element, thing, track) {
    const { id, option, label, row, kind, count, facts = [], last, chosen, highlights = [] } = thing;
    const face = this.faces.of(row);
    const words = [
      kind && !row ? `${label ?? kind}, face down` : label ?? face?.label, count && `${count} of them`, ...(thing.told ?? []),
      ...this.remarks(thing), ...facts.map((fact) => factInWords(fact, this.players)),
    ];
    const attributes = { role: "button", tabindex: -1, "aria-label": words.filter(Boolean).join(", "), "data-id": id, "data-option": option, "data-track": track };
    for (const [name, value] of Object.entries(attributes)) if (value != null) element.setAttribute(name, value);
    const marked = highlights.some(({ radius, icon }) => !radius && !this.faces.hasIcon(icon));
    element.classList.add(...classes("thing", option != null && "offered", last && "last", chosen && "chosen", marked && "marked").split(" "));
    things.set(element, thing);
    return element;
  }

  /** States and figures. One with an icon can do without its label where it is `brief`. */
  facts(facts = [], { brief = false } = {}) {
    const amount = ({ value, of, seat, seats, sign }) => (seats?.length > 1 ? seats.map((each) => badge(this.players[each - 1])) : [
      seat && badge(this.players[seat - 1]), sign && this.faces.icon(sign.icon, sign.colour), value && h("b", value, of && h("span.of", ` of ${of}`)),
      of && h("meter", { value, max: of, "aria-hidden": "true" }),
    ]);
    // A figure for each player has its label once.
    const fact = (alike) => {
      const [{ label, value, icon, colour, figure }] = alike;
      const drawn = this.faces.icon(icon, colour);
      return h("span.fact", { class: classes(!value && "flag", figure && "figure"), title: alike.map((one) => factInWords(one, this.players)).join(", ") },
        drawn, h("span", { class: classes(brief && value && drawn && "unseen") }, label, " "), alike.map(amount));
    };
    return facts.length > 0 && h("span.facts", [...grouped(facts, (one) => (one.seat ? one.label : one)).values()].map(fact));
  }
}
