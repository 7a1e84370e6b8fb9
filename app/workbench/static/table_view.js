// One page's place at one table: following the game, answering, and passing the screen around.

import { ask, download } from "./api.js";
import { Board, standings } from "./board.js";
import { dialog, fill, fillSelect, h, notify, pause, reporting, showPaper, worded } from "./dom.js";
import { Journal, showCause } from "./journal.js";
import { question, replayControls } from "./question.js";

export const PERSON = "you";
const ONLOOKER = 0;
const DOUBLE_CLICK = 350;

export class TableView {
  state = null;
  hinted = null;
  /** The number of the first log entry since this reader last acted. */
  newFrom = Infinity;
  #seat = ONLOOKER;
  #step = null;
  #wholeLog = false;
  #busy = false;
  #lastClick = 0;
  #lastMover = null;
  #watching = null;
  #unfolded = new Set();
  #life = new AbortController();

  constructor(root, path, linkHost) {
    Object.assign(this, { root, path, linkHost });
    this.heading = h("div.heading");
    this.tools = h("div.toolbar");
    this.board = h("div.board");
    this.panel = h("div.question", { "aria-live": "polite" });
    this.replay = replayControls(this);
    this.journal = new Journal(reporting((entry) => this.#explain(entry)), () => { this.#wholeLog = true; this.watch(); });
    fill(root, h("p.muted.lone", "Setting the table…"));
    const { signal } = this.#life;
    root.addEventListener("click", (event) => this.#click(event), { signal });
    for (const name of ["pointerover", "focusin"]) root.addEventListener(name, (event) => this.#point(event), { signal });
    addEventListener("keydown", (event) => this.#key(event), { signal });
  }

  leave() {
    this.#life.abort();
    this.#watching?.abort();
    document.title = "Rulewright";
  }

  /** Follows the game until something else is wanted. If the server goes, it waits for its return. */
  async watch(stamp = "") {
    this.#watching?.abort();
    if (this.#life.signal.aborted) return;
    const { signal } = (this.#watching = new AbortController());
    let lost = false;
    while (!signal.aborted) {
      try {
        const state = await ask("GET", this.#address("state", { after: lost ? "" : stamp }), null, signal);
        if (signal.aborted) return;
        if (lost) notify();
        lost = false;
        ({ stamp } = state);
        if (this.#show(state) || state.replay) return;
      } catch (error) {
        if (signal.aborted) return;
        const hopeless = [401, 404].includes(error.status) || (error.status === 422 && !this.state);
        if (hopeless) return fill(this.root, h("p.panel.lone.message", worded(error.message)));
        lost = true;
        notify(error.status ? error.message : "The server does not answer. The game is safe, and goes on when it is back.");
        await pause(1000);
      }
    }
  }

  sit(seat) {
    this.#seat = seat;
    this.watch();
  }

  rewind(step) {
    this.#step = step;
    if (step === null && this.#seat === "all" && !this.state.host.over) this.#seat = ONLOOKER;
    this.watch();
  }

  /** Who should have this screen now, if it is shared and they do not. */
  nextPerson({ host, decision, replay } = this.state) {
    const here = host && !replay && !decision && !Object.keys(host.links).length;
    return (here && host.waiting.find((seat) => seat !== this.#seat)) || null;
  }

  #address(action, more = {}) {
    const query = new URLSearchParams({ seat: this.#seat, ...more });
    if (this.#step !== null) query.set("step", this.#step);
    if (this.#wholeLog) query.set("log", "all");
    return `${this.path}/${action}?${query}`;
  }

  /** Draws a state, or else turns to the seat that should be shown, and is then true. */
  #show(state) {
    const people = state.seating.flatMap((player, at) => (player === PERSON ? [at + 1] : []));
    const alone = state.host && !this.state && people.length === 1 && !Object.keys(state.host.links).length;
    const seat = alone ? people[0] : !state.host?.secrets && this.nextPerson(state);
    if (seat && seat !== this.#seat) {
      this.sit(seat);
      return true;
    }
    const before = this.state;
    if (before?.stamp === state.stamp) return false;
    if (before?.ticket !== state.ticket) this.hinted = null;
    if (state.replay) this.newFrom = before.log_start + before.log.length;
    this.state = state;
    this.#draw();
    if (state.decision && (before?.ticket !== state.ticket || !before.decision)) this.#revealOffers();
    if (state.replay && !before.replay) this.replay.slider.focus();
    if (!before && state.host && Object.keys(state.host.links).length && !state.result) this.#showLinks();
    return false;
  }

  #draw() {
    const { state, root } = this;
    const focused = document.activeElement;
    const { focus: place, option } = focused.dataset;
    const keepFocus = focused !== document.body && !this.panel.contains(focused) && option === undefined;
    if (!root.contains(this.board)) {
      fill(root, h("header.table-top", this.heading, this.tools), this.board,
        h("aside.side", h("section.asking", { "aria-label": "Your move" }, this.replay.element, this.panel), this.journal.element));
    }
    fill(this.heading, h("h1", state.title), h("span.muted", state.result ? "Game over" : `Phase: ${state.table.phase}`),
      state.notices.map((text) => h("details.caution", h("summary", text))));
    fill(this.tools, standings(state), this.#tools());
    const frames = () => [...root.querySelectorAll("[data-scroll]")];
    const scrolled = new Map(frames().map((frame) => [frame.dataset.scroll, frame.scrollLeft]));
    fill(this.board, new Board(state, this.#unfolded, () => this.#draw()).drawn());
    for (const frame of frames()) frame.scrollLeft = scrolled.get(frame.dataset.scroll) ?? 0;
    fill(this.panel, question(state, this));
    this.replay.draw(state.replay);
    this.journal.draw(state, this.newFrom);
    for (const element of this.#offered(this.hinted)) element.classList.add("hinted");
    document.title = `${state.decision ? "Your move: " : ""}${state.title}`;
    const again = [...root.querySelectorAll("[data-focus]")].find((element) => element.dataset.focus === place);
    if (again && place !== "Hint") again.focus({ preventScroll: true });
    else if (again || !keepFocus) (this.panel.querySelector(".hinted") ?? this.panel.querySelector("button"))?.focus({ preventScroll: true });
  }

  #tools() {
    const { host, ticket, decision, replay, table: { players } } = this.state;
    const tool = (label, action, enabled = true) =>
      h("button", { onclick: reporting(action), disabled: !enabled, "data-focus": label }, label);
    const views = [[ONLOOKER, "An onlooker's view"], ...players.map(({ seat, name }) => [seat, `${name}'s view`]), ["all", "Everything"]];
    const onchange = ({ target }) => this.sit(target.value === "all" ? "all" : Number(target.value));
    return [
      host?.over && fillSelect(h("select", { onchange, "aria-label": "Whose view", "data-focus": "view" }), views, this.#seat),
      tool("Undo", () => this.#undo(), ticket && !replay),
      tool("Hint", () => this.#hint(), decision),
      tool("Replay", () => this.rewind(0), !replay),
      tool("Rules", () => this.#showRules()),
      host && tool("Save", () => download("GET", `${this.path}/save`)),
      host && Object.keys(host.links).length > 0 && tool("Links", () => this.#showLinks()),
    ];
  }

  #offered(option) {
    return [...this.root.querySelectorAll("[data-option]")].filter((element) => element.dataset.option === option);
  }

  /** An option and its pieces light up together, whichever is pointed at. */
  #point({ target, type, pointerType }) {
    const meant = type === "focusin" ? target.matches(":focus-visible") : pointerType === "mouse";
    const option = meant ? target.closest("[data-option]")?.dataset.option : undefined;
    for (const element of this.root.querySelectorAll("[data-option]")) {
      element.classList.toggle("pointed", element.dataset.option === option);
    }
  }

  /** Scrolls to the pieces on offer, if none is in sight. */
  #revealOffers() {
    const offers = [...this.board.querySelectorAll("[data-option]")];
    const [board, asking] = [this.board, this.panel.parentNode].map((element) => element.getBoundingClientRect());
    const top = Math.max(0, board.top);
    const bottom = Math.min(board.bottom, asking.left < board.right ? asking.top : innerHeight);
    const inSight = (offer) => {
      const box = offer.getBoundingClientRect();
      return box.top >= top && box.top + Math.min(box.height, 60) <= bottom;
    };
    if (offers.length && !offers.some(inSight)) offers[0].scrollIntoView({ block: "nearest" });
  }

  /** The second half of a double click would land on the next question's options. */
  #click(event) {
    const piece = event.target.closest("[data-option], button");
    if (piece?.dataset.option === undefined) return;
    const doubled = event.detail > 1 && event.timeStamp - this.#lastClick < DOUBLE_CLICK;
    this.#lastClick = event.timeStamp;
    if (!doubled) this.#answer(piece.dataset.option);
  }

  #key(event) {
    const { key, target } = event;
    const typing = target.closest("input, select, textarea, dialog");
    if (typing || event.ctrlKey || event.metaKey || event.altKey || !this.state) return;
    const options = [...this.panel.querySelectorAll(".option")];
    const move = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 }[key];
    const numbered = options.find((option) => option.dataset.key === key);
    if (move && options.includes(target)) options.at((options.indexOf(target) + move) % options.length).focus();
    else if (numbered) numbered.focus();
    else if (["Enter", " "].includes(key) && target.dataset.option !== undefined) {
      if (!event.repeat) this.#answer(target.dataset.option);
    } else if (key === "u" && !event.repeat && this.state.ticket && !this.state.replay) this.#undo();
    else if (key === "h" && !event.repeat && this.state.decision) reporting(() => this.#hint())();
    else return;
    event.preventDefault();
  }

  async #answer(option) {
    const mover = this.#seat;
    if (await this.#send("answer", { ticket: this.state.ticket, option })) this.#lastMover = mover;
  }

  /** At an open screen, the answer to take back is the last one given, whoever gave it. */
  async #undo() {
    const { host } = this.state;
    let { ticket } = this.state;
    if (host && !host.secrets && this.#lastMover && this.#lastMover !== this.#seat) {
      this.#watching.abort();
      this.#seat = this.#lastMover;
      ({ ticket } = await ask("GET", this.#address("state")).catch(() => this.state));
    }
    if (await this.#send("undo", { ticket })) this.#lastMover = null;
  }

  async #send(action, click) {
    if (this.#busy) return false;
    this.#busy = true;
    this.root.setAttribute("aria-busy", true);
    this.#watching.abort();
    try {
      const state = await ask("POST", this.#address(action), click, this.#life.signal);
      notify();
      this.newFrom = this.state.log_start + this.state.log.length;
      if (!this.#show(state)) this.watch(state.stamp);
      return true;
    } catch (error) {
      if (error.name !== "AbortError") notify(error.message);
      this.watch();
      return false;
    } finally {
      this.#busy = false;
      this.root.removeAttribute("aria-busy");
    }
  }

  async #hint() {
    const { ticket } = this.state;
    const { option } = await ask("POST", this.#address("hint"));
    if (ticket !== this.state.ticket) return;
    this.hinted = option;
    this.#draw();
    this.panel.querySelector(".hinted")?.scrollIntoView({ block: "nearest" });
  }

  async #explain(entry) {
    const { text } = this.state.log[entry - this.state.log_start];
    showCause(text, await ask("GET", this.#address("cause", { entry })));
  }

  async #showRules() {
    const { html } = await ask("GET", this.#address("rulebook"));
    dialog("The rules", showPaper(h("div.paper"), html, "rulebook"), undefined, "wide");
  }

  #showLinks() {
    const { host, table: { players } } = this.state;
    const origin = this.linkHost ? `${location.protocol}//${this.linkHost}:${location.port}` : location.origin;
    const row = ([seat, token]) => {
      const [{ name }, address] = [players[seat - 1], `${origin}/seat#${token}`];
      const field = h("input", { readonly: true, value: address, onfocus: () => field.select() });
      return h("div.seat-link", h("label", name, field),
        h("a", { href: `/seat#${token}`, target: "_blank", rel: "noopener" }, "Open"));
    };
    dialog("A private link for each seat", [
      h("p", "Send each player their own. A link shows that seat's cards, and can do nothing but play them."),
      Object.entries(host.links).map(row),
      !this.linkHost && h("p.muted", worded("These work on this machine only. For others, start with `rulewright serve --host 0.0.0.0`.")),
    ]);
  }
}
