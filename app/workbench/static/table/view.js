// One page's place at one table: following the game, answering, and passing the screen around.

import { fill, h, notify, pause, reporting, worded } from "../dom.js";
import { showCause, showLinks, showScores } from "./dialogs.js";
import { Faces } from "./faces.js";
import { Hands } from "./hands.js";
import { Journal } from "./journal.js";
import { endOf, pace, Playback, preferences } from "./playback.js";
import { curtain, interlude, playing, question, replayControls } from "./question.js";
import { narrow, Stage } from "./stage.js";
import { hasLinks, heading, ONLOOKER, RulesWatch, tools } from "./toolbar.js";

export const PERSON = "you";
const HANDOVER = 600;
const GLIDE = 0.6;

export class TableView {
  state = null;
  faces = null;
  hinted = null;
  /** The number of the first log entry since this reader last acted. */
  newFrom = Infinity;
  preferences = preferences;
  #life = new AbortController();
  #watching = new AbortController();
  /** Aborted when the screen stops being this seat's, or turns to the past. */
  #sitting = new AbortController();
  #playback = null;
  /** How much of its log each seat has been shown. */
  #told = new Map();
  #seenAt = 0;
  #busy = false;
  #undone = false;
  #handedOver = false;

  /** `line` reaches the table. A host also has a `desk`: its `linkHost`, `drafts()` and `rulesFor(game)`. */
  constructor(root, line, desk) {
    Object.assign(this, { root, line, desk });
    this.heading = h("div.heading");
    this.tools = h("div.toolbar");
    this.panel = h("div.question", { "aria-live": "polite", tabindex: -1 });
    this.stage = new Stage();
    this.replay = replayControls(this);
    this.rulesWatch = new RulesWatch(this);
    this.journal = new Journal((entry) => this.explain(entry), () => { line.wholeLog = true; this.watch(); });
    this.hands = new Hands(this, this.#life.signal);
    fill(root, h("p.muted.lone", { role: "status" }, "Setting the table…"));
    addEventListener("focus", () => this.rulesWatch.look(), { signal: this.#life.signal });
  }

  leave() {
    for (const control of [this.#life, this.#watching, this.#sitting]) control.abort();
    document.title = "Rulewright";
  }

  /** Follows the game until something else is wanted. If the server goes, it waits for its return. */
  async watch(stamp = "") {
    this.#watching.abort();
    if (this.#life.signal.aborted) return;
    const { signal } = (this.#watching = new AbortController());
    let lost = false;
    while (!signal.aborted) {
      try {
        const isIdle = () => Boolean(this.state?.decision || this.state?.result);
        const state = await this.line.state(lost ? "" : stamp, isIdle, signal);
        await this.#learn(state, signal);
        if (signal.aborted) return;
        if (lost) notify();
        [lost, stamp] = [false, state.stamp];
        if (this.#show(state) || state.replay) return;
      } catch (error) {
        if (signal.aborted) return;
        if (error.status === undefined) throw error;
        const hopeless = [401, 404].includes(error.status) || (error.status === 422 && !this.state);
        if (hopeless) return fill(this.root, h("p.panel.lone.message", worded(error.message)));
        lost = true;
        notify(error.status ? error.message : "The server does not answer. The game is safe, and goes on when it is back.");
        await pause(1000);
      }
    }
  }

  // ---- Whose screen it is

  sit(seat) {
    this.#stopPlayback();
    this.line.seat = seat;
    this.watch();
  }

  /** Whatever this seat alone may see leaves the page before the server is asked for anything. */
  hide(next) {
    const { players } = this.state.table;
    this.state = { ...this.state, stamp: "", seat: ONLOOKER, ticket: null, decision: null, log: [], log_start: 0 };
    this.hands.rest();
    this.hands.deafen(HANDOVER);
    this.journal.clear();
    fill(this.stage.element);
    fill(this.tools);
    fill(this.heading, h("h1", this.state.title));
    this.#ask(curtain(next, players, this));
    this.sit(ONLOOKER);
  }

  reveal(seat) {
    this.#handedOver = true;
    this.hands.deafen(HANDOVER);
    this.sit(seat);
  }

  rewind(step) {
    this.line.step = step;
    this.sit(step === null && this.line.seat === "all" && !this.state.host.over ? ONLOOKER : this.line.seat);
  }

  /** Who should have this screen now, if it is shared and they do not. */
  nextPerson(state = this.state) {
    const here = state.host && !state.replay && !state.decision && !hasLinks(state);
    return (here && state.host.waiting.find((seat) => seat !== this.line.seat)) || null;
  }

  // ---- Showing

  /** Faces and printed words are fetched once for each edition of the rules. */
  async #learn({ edition }, signal) {
    if (this.edition === edition) return;
    const faces = new Faces(await this.line.lore(signal), (name) => this.line.picture(name));
    this.faces?.sprites.replaceWith(faces.sprites);
    Object.assign(this, { faces, edition });
  }

  /** Takes a state, or else turns to the seat that should be shown, and is then true. */
  #show(state) {
    const people = state.seating.flatMap((player, at) => (player === PERSON ? [at + 1] : []));
    const alone = state.host && !this.state && people.length === 1 && !hasLinks(state);
    const seat = alone ? people[0] : !state.host?.secrets && this.nextPerson(state);
    if (seat && seat !== this.line.seat) {
      this.#told.set(seat, this.#playback?.told ?? this.#told.get(this.line.seat));
      this.sit(seat);
      return true;
    }
    const before = this.state;
    if (before?.stamp === state.stamp && this.#playback !== undefined) return false;
    if (before?.ticket !== state.ticket) this.hinted = null;
    if (state.replay) this.newFrom = endOf(before);
    this.state = state;
    if (!before) this.#layTable();
    if (!before || before.fault !== state.fault || before.edition !== state.edition) this.rulesWatch.look();
    if (this.#handedOver) this.hands.deafen(HANDOVER / 2);
    this.#handedOver = false;
    if (!this.#playback) this.#play(before);
    if (state.replay && !before.replay) this.replay.slider.focus();
    if (!before && hasLinks(state) && !state.result) showLinks(state, this.desk.linkHost);
    return false;
  }

  #layTable() {
    fill(this.root, this.faces.sprites, h("header.table-top", this.heading, this.tools, this.rulesWatch.element),
      h("aside.side", h("section.asking", { "aria-label": "Your move" }, this.replay.element, this.panel), this.journal.element),
      this.stage.element, this.hands.reader.element);
  }

  #stopPlayback() {
    this.#sitting.abort();
    this.#sitting = new AbortController();
    this.#playback = undefined; // whatever comes next is drawn, though its stamp be the same
  }

  async #play(before) {
    const { seat } = this.line;
    const { signal } = this.#sitting;
    const isCurtain = seat === ONLOOKER && this.nextPerson();
    const told = this.state.replay || before?.replay || isCurtain ? undefined : this.#told.get(seat);
    if (told < endOf(this.state)) {
      await (this.#playback = new Playback(this, told, signal)).run(this.#seenAt);
      if (signal.aborted) return;
    }
    this.#playback = null;
    this.#told.set(seat, endOf(this.state));
    this.#seenAt = this.state.decision ? 0 : performance.now() + pace();
    this.#draw(before && (before.seat === this.state.seat || !this.state.host?.secrets) ? pace() * GLIDE : 0);
    this.#offer();
  }

  skip() {
    this.#playback?.skip();
  }

  drawMoment(entry, table, time) {
    const past = { ...this.state, asked: [], result: null, log: this.state.log.slice(0, entry + 1 - this.state.log_start) };
    this.#drawTable(past, table, time * GLIDE);
    const caption = playing(past.log.at(-1).text, table.players, () => this.skip());
    const showing = this.panel.querySelector(".playing p");
    if (showing) showing.replaceWith(caption.firstChild);
    else this.#ask(caption, this.panel);
  }

  drawInterlude(entry, table, scores, goOn) {
    if (table) this.drawMoment(entry, table, 0);
    this.#ask(interlude(scores, this.state.table.players, goOn));
  }

  #drawTable(state, table, glideTime) {
    this.hands.rest();
    fill(this.heading, heading(state, table));
    this.journal.draw(state, this.newFrom);
    this.stage.draw(this.faces, state, table, glideTime);
  }

  #draw(glideTime = 0) {
    const { state, root } = this;
    const { focus: place } = document.activeElement.dataset;
    const wasOnTable = this.stage.element.contains(document.activeElement) && !place;
    this.#drawTable(state, state.table, glideTime);
    fill(this.tools, tools(this));
    this.replay.draw(state.replay);
    document.title = `${state.decision ? "Your move: " : ""}${state.title}`;
    const again = place !== "Hint" && [...root.querySelectorAll("[data-focus]:enabled")].find((element) => element.dataset.focus === place);
    if (again && !wasOnTable) again.focus({ preventScroll: true });
    this.#ask(question(state, this));
  }

  /** Fills the panel. The focus goes to its first button, unless the reader has put it elsewhere. */
  #ask(contents, target) {
    const isFree = document.activeElement === document.body || this.panel.contains(document.activeElement);
    fill(this.panel, contents);
    for (const element of this.root.querySelectorAll("[data-option]")) element.classList.toggle("hinted", element.dataset.option === this.hinted);
    const first = target ?? this.panel.querySelector(".hinted") ?? this.panel.querySelector(".options button") ?? this.panel;
    if (isFree) first.focus({ preventScroll: true });
  }

  /** Once a decision is on the table: its previews, or its one answer if that is given unasked. */
  async #offer() {
    const { state } = this;
    const { decision, ticket, table } = state;
    if (decision?.passable && preferences.get("passing") && !this.#undone) return this.answer(decision.options[0].name);
    if (narrow.matches) this.#scrollToOffers();
    const found = decision && table.boards.length > 0 && await this.line.previews(this.#sitting.signal).catch(() => null);
    if (this.state !== state || this.#playback) return;
    this.stage.haunt(found?.ticket === ticket ? found.previews : {}, (name) => decision.options.find((option) => option.name === name).label);
  }

  #scrollToOffers() {
    const offers = [...this.stage.element.querySelectorAll("[data-option]")];
    const bottom = this.panel.parentNode.getBoundingClientRect().top;
    const inSight = (offer) => offer.getBoundingClientRect().top >= 0 && offer.getBoundingClientRect().bottom <= bottom;
    if (offers.length && !offers.some(inSight)) scrollBy(0, offers[0].getBoundingClientRect().bottom - bottom + 40);
  }

  // ---- What the reader does

  /** Whether the key is one. */
  shortcut(key) {
    const { ticket, replay, decision } = this.state;
    const action = { u: ticket && !replay && this.undo, h: decision && this.hint }[key];
    if (action) reporting(() => action.call(this))();
    return Boolean(action);
  }

  answer(option) {
    if (this.#playback) return;
    this.#undone = false;
    for (const element of this.root.querySelectorAll("[data-option]")) element.classList.toggle("sent", element.dataset.option === option);
    return this.#send((signal) => this.line.answer(this.state.ticket, option, signal));
  }

  /** At an open screen, the answer to take back is the last one given, whoever gave it. */
  undo() {
    this.#undone = true;
    return this.#send((signal) => this.line.undo(this.state.ticket, signal));
  }

  passAlways(wanted) {
    preferences.set("passing", wanted);
    this.#undone = false;
    fill(this.tools, tools(this));
    if (wanted) this.#offer();
  }

  async #send(request) {
    if (this.#busy) return;
    this.#busy = true;
    this.root.setAttribute("aria-busy", true);
    this.#watching.abort();
    const { signal } = this.#sitting;
    let state;
    try {
      state = await request(signal);
      notify();
    } catch (error) {
      if (!signal.aborted) notify(error.message);
    }
    this.#busy = false;
    this.root.removeAttribute("aria-busy");
    if (signal.aborted) return;
    [this.newFrom, this.#seenAt] = [endOf(this.state), 0];
    this.#stopPlayback();
    if (!state || !this.#show(state)) this.watch(state?.stamp);
  }

  async hint() {
    const { ticket } = this.state;
    const { option } = await this.line.hint();
    if (ticket !== this.state.ticket) return;
    this.hinted = option;
    if (this.#playback) return this.skip();
    this.panel.focus({ preventScroll: true });
    this.#ask(question(this.state, this));
    this.panel.querySelector(".hinted")?.scrollIntoView({ block: "nearest" });
  }

  /** The rule behind an entry of the log, or with none, behind the question. */
  explain(entry, title) {
    const { text, scores } = this.state.log[entry - this.state.log_start] ?? {};
    if (entry !== null && scores) return showScores(scores, this.state.table.players);
    return showCause(title ?? text, this.faces, () => this.line.cause(entry));
  }
}
