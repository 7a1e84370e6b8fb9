// Showing what has happened line by line, at a pace that a person can follow.

import { pause } from "../dom.js";
import { prefersStillness } from "./gliding.js";

export const PACES = [[0, "No pauses"], [350, "Quick"], [800, "Steady"], [1500, "Slow"]];
const BACKLOG = 10;
const LINGER = 2.2;

/** What a reader has chosen lasts from game to game, if the browser will keep it. */
export const preferences = {
  chosen: new Map(),
  get(name) {
    try {
      return this.chosen.get(name) ?? JSON.parse(localStorage.getItem(`rulewright:${name}`));
    } catch {
      return null;
    }
  },
  set(name, value) {
    this.chosen.set(name, value);
    try {
      localStorage.setItem(`rulewright:${name}`, JSON.stringify(value));
    } catch { /* it then lasts as long as the page */ }
  },
};

export const pace = () => preferences.get("pace") ?? (prefersStillness() ? 0 : 800);

export const endOf = (state) => state.log_start + state.log.length;

/**
 * Goes from the line `told` to the end of `view.state`, which may move on meanwhile.
 * It ends early once `signal` is aborted, and then draws nothing more.
 */
export class Playback {
  #skipping = false;
  #wake = () => {};
  #moments = [];

  constructor(view, told, signal) {
    Object.assign(this, { view, told, signal });
  }

  skip() {
    this.#skipping = true;
    this.#wake();
  }

  /** `notBefore` is when the move that is already on the table will have been seen. */
  async run(notBefore) {
    const { view, signal } = this;
    await this.#wait(notBefore - performance.now());
    while (!signal.aborted && (this.told = Math.max(this.told, view.state.log_start)) < endOf(view.state)) {
      const [number, left] = [this.told, endOf(view.state) - this.told];
      const { scores } = view.state.log[number - view.state.log_start];
      const isPaced = () => pace() > 0 && !this.#skipping && !document.hidden;
      const moment = (scores || (isPaced() && left > 1)) && await this.#moment(number);
      if (signal.aborted) return;
      const time = pace() / (left > BACKLOG ? 2 : 1);
      if (scores) await new Promise((goOn) => view.drawInterlude(number, moment?.table, scores, goOn));
      else if (moment && isPaced()) {
        view.drawMoment(number, moment.table, time);
        await this.#wait(moment.lingers ? pace() * LINGER : time);
      }
      this.told = number + 1;
    }
  }

  /** A line whose moment is no longer kept, or cannot be had, is passed over. */
  async #moment(number) {
    this.#moments = this.#moments.filter(({ entry }) => entry >= number);
    if (!this.#moments.length) this.#moments = await this.view.line.moments(number, this.signal).catch(() => []);
    return this.#moments.find(({ entry }) => entry === number);
  }

  #wait(milliseconds) {
    return milliseconds > 0 && !this.#skipping && Promise.race([pause(milliseconds), new Promise((wake) => { this.#wake = wake; })]);
  }
}
