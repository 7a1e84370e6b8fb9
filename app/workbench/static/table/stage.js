// The table itself: boards, felt and players' areas, with pieces as large as the screen allows.

import { classes, fill, h } from "../dom.js";
import { BoardDrawing } from "./board.js";
import { styled } from "./faces.js";
import { glide, survey } from "./gliding.js";
import { Camera } from "./panning.js";
import { Kit } from "./things.js";
import { dice, player, zone } from "./zones.js";

/** The widths of a card, in pixels, from which each area takes the largest that fits. */
const WIDTHS = [30, 36, 42, 48, 56, 64, 74, 84, 96, 108, 122, 136];
/** With less than this on the felt, the players' areas give up some room. */
const CRAMPED = 60;
export const narrow = matchMedia("(max-width: 860px)");

const whole = (area) => area.scrollHeight <= area.clientHeight + 1 && area.scrollWidth <= area.clientWidth + 1;

export class Stage {
  element = h("div.stage");
  #cameras = new Map();
  #drawings = [];
  #sizes = new Map();
  #fitted = null;
  #dice = "";

  constructor() {
    new ResizeObserver(() => this.#fit()).observe(this.element);
  }

  /** `table` is the state's own, or that of an earlier moment. */
  draw(faces, { seat, seating, asked, result }, table, glideTime) {
    const before = glideTime && survey(this.element);
    const kit = (this.kit = new Kit(faces, table.players));
    const area = (one) => player(kit, one,
      { own: one.seat === seat, bot: seating[one.seat - 1] !== "you", asked: asked.includes(one.seat), winner: result?.winners.includes(one.seat) });
    const after = table.players.findIndex((one) => one.seat === seat) + 1;
    const others = [...table.players.slice(after), ...table.players.slice(0, Math.max(0, after - 1))];
    const own = after > 0 && area(table.players[after - 1]);
    const rolled = JSON.stringify(table.dice.map((each) => [each.seat, each.dice]));
    const hasFelt = table.zones.length || table.facts.length || table.dice.length || !table.boards.length;
    const felt = hasFelt && h("section.felt", { "aria-label": "The table", class: classes(glideTime && rolled !== this.#dice && "rolling") },
      h("div.tally", kit.facts(table.facts), dice(kit, table.dice)), h("div.zones", table.zones.map((each) => zone(kit, each, ""))));
    this.#dice = rolled;
    this.#drawings = table.boards.map((board) => new BoardDrawing(kit, board));
    const rivals = h("div.others", others.map(area));
    const holdsCards = table.players[after - 1]?.zones.length > 0;
    this.element.classList.toggle("with-board", table.boards.length > 0);
    fill(this.element, table.boards.length
      ? [h("div.middle", h("div.boards", this.#drawings.map((drawing) => this.#figure(drawing))), h("div.aside", felt || null, !holdsCards && own, rivals)), holdsCards && own]
      : [rivals, felt, own]);
    for (const region of this.element.querySelectorAll(".boards, .felt, .others, .own")) region.querySelector(".thing")?.setAttribute("tabindex", 0);
    if (!this.#keepsFit()) this.#fit();
    if (before) glide(this.element, before, glideTime);
  }

  /** `previews` has the ghosts of each option. With none, any board that closed in draws back. */
  haunt(previews, labelOf) {
    for (const [number, drawing] of this.#drawings.entries()) {
      const ghosts = Object.entries(previews).map(([option, all]) => [option, all.filter(({ board }) => board === number)]);
      const reached = drawing.haunt(ghosts.filter(([, some]) => some.length), labelOf);
      const { name, size } = drawing.board;
      this.#cameras.get(name).lead(reached.filter(({ square }) => size || square), Boolean(size));
    }
  }

  #figure(drawing) {
    const { name, label, box, ground, size } = drawing.board;
    const camera = this.#cameras.get(name) ?? new Camera();
    this.#cameras.set(name, camera);
    return h("figure.board", { class: classes(size && "measured"), style: styled({ ground, aspect: size ? 1.1 : Math.max(0.75, box[2] / box[3]).toFixed(3) }) },
      camera.frame(drawing.svg, box), h("figcaption", h("div", h("strong", label), drawing.key()), camera.buttons()));
  }

  #areas = () => [":scope > .own", ":scope > .others", ":scope > .felt", ".aside", ".boards"].map((part) => this.element.querySelector(part));

  /** Trying other sizes costs a layout each. So the last ones stay, while all is in sight with them
   * and no area has come to hold much more or much less. */
  #keepsFit() {
    const areas = this.#areas();
    const isAlike = (area, at) => {
      const [was, things] = [this.#fitted[at], area?.querySelectorAll(".thing").length];
      return area && was ? Math.abs(things - was.things) <= 1 + was.things / 5 : !area && !was;
    };
    if (!this.#fitted || !areas.every(isAlike)) return false;
    for (const [at, area] of areas.entries()) area?.setAttribute("style", this.#fitted[at].style);
    return narrow.matches || areas.every((area, at) => !area || !this.#fitted[at].whole || whole(area));
  }

  #fit() {
    this.#size();
    this.#fitted = this.#areas().map((area) =>
      area && { style: area.getAttribute("style") ?? "", things: area.querySelectorAll(".thing").length, whole: whole(area) });
  }

  /** Each area starts from the size that it had, so it is usually measured only twice. */
  #size() {
    const stage = this.element;
    const [own, others, felt, aside, boards] = this.#areas();
    const size = (name, area, largest, fits) => {
      if (!area) return;
      const set = (step) => area.style.setProperty("--u", `${WIDTHS[step]}px`) || step;
      const most = WIDTHS.findLastIndex((width) => width <= largest);
      let step = set(Math.min(most, this.#sizes.get(name) ?? most));
      if (fits()) while (step < most && (set(step + 1), fits())) step += 1;
      else while (step > 0 && (set(step -= 1), !fits()));
      this.#sizes.set(name, set(step));
      return WIDTHS[step];
    };
    const height = stage.clientHeight;
    if (narrow.matches) {
      for (const [area, width] of [[own, 78], [others, 42], [felt, 62], [aside, 56]]) area?.style.setProperty("--u", `${width}px`);
      return boards?.style.removeProperty("width");
    }
    for (const share of [1, 0.75]) {
      size(`own ${share}`, own, boards ? 96 : 122, () => whole(own) && own.offsetHeight <= height * share * (boards ? 0.25 : 0.33));
      size(`others ${share}`, others, 56 * share, () => whole(others) && others.offsetHeight <= height * share * 0.25);
      if (!(size(`felt ${share}`, felt, 136, () => whole(felt)) < CRAMPED)) break;
    }
    if (!boards) return;
    const aspect = Math.max(...[...boards.children].map((figure) => figure.style.getPropertyValue("--aspect")));
    const isCrowded = aside.querySelectorAll(".thing").length > 12;
    const wanted = boards.querySelector(".measured, .open") ? Infinity : (boards.clientHeight / boards.children.length - 32) * aspect;
    boards.style.width = `${Math.min(Math.max(wanted, stage.clientWidth * 0.45), stage.clientWidth * (isCrowded ? 0.58 : aside.querySelector(".player .zone") ? 0.66 : 0.76))}px`;
    size("aside", aside, 96, () => whole(aside));
  }
}
