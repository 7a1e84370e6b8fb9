// A board of any shape as SVG: its places, tokens, walls and key, and the ghosts of moves to come.

import { classes, grouped, h, svg } from "../dom.js";
import { inWords, parsedSvg, styled } from "./faces.js";
import { monogram } from "./things.js";

const at = (x, y, more = "") => `translate(${x} ${y}) ${more}`;
const text = (look, words, x, y, size) => words && svg(`text.${look}`, { x, y, "font-size": size }, words);
const fitted = (words, size, room) => Math.min(size, room / (0.58 * Math.max(1, words.length)));

export class BoardDrawing {
  constructor(kit, board) {
    Object.assign(this, { kit, board, faces: kit.faces });
    this.unit = Math.max(board.box[2], board.box[3]) / 100;
    this.isMap = board.places.every(({ points }) => points.length < 3);
    this.counters = grouped(board.tokens, ({ on }) => on);
    this.ghosts = svg("g.ghosts");
    const { label, places, tokens, walls, rulers, wall_colour: wall } = board;
    this.svg = svg("svg", { role: "group", "aria-label": label, style: styled({ wall }), class: classes(places.filter(({ option }) => option).length < places.length / 3 && "few") },
      board.size && this.#surface(), rulers.map(({ x, y, text: words }) => text("ruler", words, x, y, 22)),
      places.map((place) => this.#place(place)), walls.map((ends) => svg("path.wall", { d: `M${ends.join("L")}` })),
      svg("g.captions", this.isMap && places.map((place) => this.#caption(place))),
      tokens.map((token) => this.#rings(token)), tokens.map((token) => this.#token(token)), this.ghosts);
  }

  /** What each ground, icon and mark means. */
  key() {
    const { board, faces } = this;
    const marks = new Map([...board.places, ...board.tokens.map(({ piece }) => piece ?? {})]
      .flatMap(({ highlights = [] }) => highlights).map((mark) => [mark.label, mark]));
    const entry = (swatch, words) => h("li", swatch, words);
    return h("ul.key", { "aria-label": "Key" },
      board.key.map(({ word, icon, colour }) => entry(h("span.swatch", { style: styled({ c: colour }) }, faces.icon(icon)), word)),
      board.walls.length > 0 && entry(h("span.swatch.barrier", { style: styled({ c: board.wall_colour }) }), "no way across"),
      [...marks.values()].map(({ label, icon, colour, radius }) =>
        entry(h("span.swatch", { class: radius ? "ring" : !faces.hasIcon(icon) && "marked" }, faces.icon(icon, colour)), label)),
      board.size && h("li", `Lines are ${this.#gridStep()} apart`));
  }

  /** Each option's ghosts show while it is pointed at. If the options go to several places, each
   * has a handle there. Gives the points that those reach. */
  haunt(ghostsByOption, labelOf) {
    const goes = ({ from, x, y }) => !from || from[0] !== x || from[1] !== y;
    const standing = ghostsByOption.filter(([, ghosts]) => ghosts.some(goes)).length > 1;
    const handle = (option, { x, y, size, from, square }) => this.kit.readable(
      svg("g.handle", square ? svg("rect", { x: x - 44, y: y - 44, width: 88, height: 88, rx: 8 }) : svg("circle", { cx: x, cy: y, r: size * (from ? 0.3 : 0.45) })),
      { option, label: labelOf(option), previewed: true });
    const length = ([, [{ from, x, y }]]) => (from ? Math.hypot(x - from[0], y - from[1]) : 0);
    const handles = standing ? ghostsByOption.toSorted((a, b) => length(b) - length(a))
      .flatMap(([option, ghosts]) => (ghosts[0].range ? ghosts : ghosts.slice(0, 1)).map((ghost) => handle(option, ghost))) : [];
    const courses = standing ? ghostsByOption.flatMap(([, ghosts]) => ghosts).filter(({ from }) => from) : [];
    this.ghosts.replaceChildren(...courses.map(({ from, x, y }) => svg("path.course", { d: `M${from}L${x} ${y}` })), ...handles,
      ...ghostsByOption.map(([option, ghosts]) => svg("g.ghost", { "data-ghost": option }, ghosts.map((ghost) => this.#ghost(ghost)))));
    return standing ? ghostsByOption.flatMap(([, ghosts]) => ghosts) : [];
  }

  #ghost(ghost) {
    const { x, y, from, range, size, square, piece } = ghost;
    const distance = from && this.board.size && !range && Math.round(Math.hypot(x - from[0], y - from[1]));
    const face = square && this.faces.of(piece.row);
    return [
      from && svg("path.course", { d: `M${from}L${x} ${y}` }), !range && this.#rings(ghost),
      range && from ? svg("circle.reach", { cx: x, cy: y, r: size / 5 })
        : svg("g", { transform: at(x, y) }, square
          ? [svg("rect.land", { x: -48, y: -48, width: 96, height: 96, rx: 8, fill: face?.tint }), face && this.#terrain({ loose: true }, face, 50)]
          : this.#counter(ghost)),
      distance > 0 && text("caption", `${distance}`, x, y - size * 0.85, size * 0.45),
    ];
  }

  // ---- Places

  #gridStep = () => 10 ** Math.round(Math.log10(Math.max(...this.board.size, 10) / 10));

  #surface() {
    const [[width, height], step] = [this.board.size, this.#gridStep()];
    const lines = (whole, path) => Array.from({ length: Math.max(0, Math.ceil(whole / step)) }, (_, n) => path(n * step)).join("");
    return [svg("rect.surface", { width, height }),
      svg("path.rule", { d: lines(width, (x) => `M${x} 0V${height}`) + lines(height, (y) => `M0 ${y}H${width}`) })];
  }

  #place(place) {
    const { points, x, y, open, seat, highlights = [] } = place;
    const face = this.faces.of(place.row);
    const sort = ["dot", "link"][points.length - 1] ?? "area";
    const [wide, high] = [0, 1].map((axis) => Math.max(...points.map((p) => p[axis])) - Math.min(...points.map((p) => p[axis])));
    const r = sort === "area" ? Math.min(wide, high) / 2 : 30;
    if (open) return this.#openSpot(place, r);
    const owner = this.kit.players[seat - 1];
    const holders = (this.counters.get(place.id) ?? []).filter(({ piece }) => !piece).map((token) => this.kit.players[token.seat - 1]);
    const course = sort === "link" && `M${points[0]}L${x} ${y}L${points[1]}`;
    const shape = {
      area: () => [svg("polygon.land", { points: points.join(" "), fill: face?.tint }),
        face?.ground && this.#ground(face, place.turn, x, y, 2 * r), svg("polygon.edge", { points: points.join(" ") })],
      link: () => [svg("path.touch", { d: course }), svg("path.edge", { d: course }),
        svg("path.way", { d: course, style: styled({ way: this.isMap && face?.colour }) })],
      dot: () => [svg("circle.touch", { cx: x, cy: y, r: 24 }), svg("circle.land.edge", { cx: x, cy: y, r: this.isMap ? 27 : 11, fill: face?.tint })],
    }[sort]();
    const signs = highlights.filter(({ icon }) => this.faces.hasIcon(icon)).map(({ icon, colour }) =>
      svg("g.emblem", { transform: at(r * 0.5, -r * 0.45), style: styled({ art: colour }) }, svg("circle", { r: r * 0.42 }), this.#icon(icon, 0, 0, r * 0.66)));
    const group = svg("g.place", { class: classes(sort, !this.isMap && sort !== "area" && "between", owner && `owned ${owner.colour}`) }, shape,
      svg("g.words", { transform: at(x, y) },
        sort === "area" ? this.#terrain(place, face, r, holders.length) : sort === "dot" && this.isMap && this.#icon(face?.icon, 0, 0, 38, face?.art),
        owner && this.#counter({ seat, size: this.isMap ? 34 : 22 }), signs));
    const facts = (place.facts ?? []).filter(({ value }) => !holders.some(({ name }) => name === value));
    const plain = !facts.length && !place.zones && (!face || !(this.faces.factsOf(face).length || face.rules.length || face.text.length || face.title));
    const told = [place.text, face?.title !== place.label && face?.title, ...holders.map(({ name }) => name)];
    return place.label || place.option ? this.kit.readable(group, { ...place, facts, plain, told }) : group;
  }

  /** What is printed on a place, within `r` of its middle. Counters take its lower part. */
  #terrain(place, face, r, isTaken) {
    const said = (...slots) => slots.flatMap((slot) => face?.slots[slot] ?? []).map(({ runs, label }) => inWords(runs) || label).join(" ");
    const [middle, hasIcon] = [place.text || said("middle"), this.faces.hasIcon(face?.icon)];
    const name = (!place.loose && said("bottom")) || (face && !face.ground && !middle && (place.loose || hasIcon || this.board.key.length) && face.title) || "";
    const coordinate = !this.board.rulers.length && !place.loose && !face?.ground && !isTaken && place.label;
    const [beside, lift] = [Boolean(middle && hasIcon), isTaken ? -0.42 * r : 0];
    return [
      this.#icon(face?.icon, beside ? -0.42 * r : 0, beside ? lift : name ? -0.16 * r : lift / 2, r * (beside ? 0.85 : 0.95), face?.art),
      text("figure", middle, beside ? 0.42 * r : 0, lift, fitted(middle, r * (isTaken ? 0.7 : 0.85), r * (beside ? 0.9 : 1.7))),
      text("name", name, 0, (place.loose ? 0.74 : 0.58) * r, fitted(name, r * (place.loose ? 0.27 : 0.32), r * 1.65)),
      coordinate && text("coordinate", coordinate, 0, middle || hasIcon || name ? -0.78 * r : 0, fitted(coordinate, r * (middle || hasIcon ? 0.26 : 0.48), r * 1.6)),
      [["top left", -1, -1], ["top right", 1, -1], ["bottom left", -1, 1], ["bottom right", 1, 1]].map(([slot, across, down]) =>
        text("name", said(slot), across * 0.68 * r, (isTaken && middle ? 1 : down) * 0.68 * r, fitted(said(slot), r * (place.loose ? 0.3 : 0.46), r * 0.7))),
    ];
  }

  #caption({ points, x, y, label, row, text: written, seat }) {
    const words = written || (this.faces.of(row)?.slots.middle ?? []).map(({ runs }) => inWords(runs)).join(" ");
    if (points.length === 1) return [text("caption", label, x, y - 42, 24), text("caption", words, x, y + 44, 20)];
    return !seat && text("caption", words, x, y, 20);
  }

  #ground(face, turn, x, y, size) {
    return svg("g.tile", { transform: at(x, y, `rotate(${90 * turn}) scale(${size / 100}) translate(-50 -50)`) }, [...parsedSvg(face.ground).children]);
  }

  /** Each way that the tile in hand could lie there. */
  #openSpot({ points, x, y, ways, laying, label }, r) {
    const [face, size] = [this.faces.of(laying), ways.length > 1 ? r * 0.88 : r * 1.5];
    const way = ({ turn, option }, n) => {
      const [dx, dy] = ways.length > 1 ? [n % 2 ? 0.48 : -0.48, ways.length > 2 ? (n > 1 ? 0.48 : -0.48) : 0] : [0, 0];
      const [cx, cy] = [x + dx * r, y + dy * r];
      const square = { x: cx - size / 2, y: cy - size / 2, width: size, height: size };
      return this.kit.readable(svg("g.place.area.way-to-lay", svg("rect.land", square),
        face?.ground ? this.#ground(face, turn, cx, cy, size) : text("figure", "↑→↓←"[turn], cx, cy, size * 0.6), svg("rect.edge", square)),
      { option, label: `${label}${["", ", turned right", ", turned around", ", turned left"][turn]}`, previewed: true });
    };
    return [svg("polygon.open", { points: points.join(" ") }), ways.map(way)];
  }

  #icon(name, x, y, size, colour) {
    return this.faces.hasIcon(name) &&
      svg("use.picture", { href: `#icon-${name}`, x: x - size / 2, y: y - size / 2, width: size, height: size, style: styled({ art: colour }) });
  }

  // ---- Tokens

  #rings({ x, y, piece }) {
    return (piece?.highlights ?? []).filter(({ radius }) => radius).map(({ radius }) =>
      svg("circle.ring", { cx: x, cy: y, r: radius, "data-around": piece.id, class: classes(piece.chosen && "held") }));
  }

  #token(token) {
    const { x, y, piece, seat, option, moves, on } = token;
    const group = svg("g.token", { style: `translate:${x}px ${y}px` }, this.#counter(token));
    const track = `${this.board.name}|${piece?.label ?? ""}|${seat}|${moves ? "" : [x, y]}`;
    group.dataset.token = track;
    if (piece) return this.kit.readable(group, { ...piece, owner: seat || piece.owner });
    if (option != null || on == null) return this.kit.readable(group, { option, label: token.text ?? this.kit.players[seat - 1]?.name });
    group.classList.add("on-place");
    return group;
  }

  /** About the origin: a player's disc, or a piece with its short name on it. */
  #counter({ size, seat, piece, icon, angle, text: label, moves }) {
    const [whose, r] = [this.kit.players[seat - 1], size / 2];
    const face = piece && (this.faces.of(piece.row) ?? this.faces.lore.backs[piece.kind]);
    const letter = (x, y, radius) => svg("g.counter", { class: whose.colour }, svg("circle", { cx: x, cy: y, r: radius }), text("letter", whose.letter, x, y, radius * 1.25));
    if (!piece && !label && whose) {
      if (!this.faces.hasIcon(icon) || !(moves || size > 60)) return letter(0, 0, r);
      return [svg("g.counter", { class: whose.colour }, svg("circle", { r }), this.#icon(icon, 0, 0, r * 1.4)), letter(r * 0.75, r * 0.7, r * 0.5)];
    }
    const held = (piece?.zones ?? []).reduce((sum, { count }) => sum + (count ?? 0), 0);
    const name = monogram(piece?.label ?? label ?? "");
    const isPointed = angle != null;
    return svg("g.body", { class: classes(whose && `owned ${whose.colour}`) },
      svg("circle.edge", { r, class: classes(isPointed && "clear"), fill: face?.tint }),
      isPointed ? svg("path.hull", { d: "M1.25 0C.7 .62 .2 .7 -.85 .62L-.95 0L-.85 -.62C.2 -.7 .7 -.62 1.25 0Z", transform: `rotate(${angle}) scale(${r})` })
        : this.#icon(face?.icon, 0, -r * 0.28, r * 1.1, face?.art),
      text(isPointed ? "letter" : "figure", name, 0, isPointed || !this.faces.hasIcon(face?.icon) ? 0 : r * 0.55, r * (isPointed ? 0.8 : 0.6)),
      whose && letter(r * 0.85, -r * 0.85, Math.max(r * 0.34, Math.min(r * 0.5, this.unit * 1.2))),
      (piece?.count > 1 || (!isPointed && held > 0)) &&
        svg("g.held", svg("circle", { cx: -r * 0.8, cy: -r * 0.75, r: r * 0.36 }), text("figure", `${piece.count ?? held}`, -r * 0.8, -r * 0.75, r * 0.46)));
  }
}
