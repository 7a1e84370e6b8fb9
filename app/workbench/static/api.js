// Every request to the server. No other module knows how it is reached.

import { saveFile } from "./dom.js";

let token = "";
let transport = (path, options) => fetch(`/api${path}`, options);

/** An exported site has no server, and gives a function like `fetch` in its place. */
export const useTransport = (value) => { transport = value; };

export const useToken = (value) => { token = value ?? ""; };

/** `status` is 0 if the server could not be reached. */
export class Refusal extends Error {
  constructor(status, details) {
    super(details.error);
    Object.assign(this, { status, details });
  }
}

export async function send(method, path, body, signal) {
  const headers = { authorization: `Bearer ${encodeURIComponent(token)}`, "content-type": "application/json" };
  let response;
  try {
    response = await transport(path, { method, headers, signal, body: body && JSON.stringify(body) });
  } catch (error) {
    if (error.name === "AbortError") throw error;
    throw new Refusal(0, { error: "The server does not answer. Is `rulewright serve` still running?" });
  }
  if (response.ok) return response;
  const details = await response.json().catch(() => ({ error: `The server failed (${response.status}).` }));
  throw new Refusal(response.status, details);
}

export const ask = async (...request) => (await send(...request)).json();

/** Gives the warnings that came with the file, as text. */
export async function download(...request) {
  const response = await send(...request);
  const name = response.headers.get("content-disposition").split("''")[1];
  saveFile(await response.blob(), decodeURIComponent(name));
  return decodeURIComponent(response.headers.get("rulewright-warnings") ?? "");
}

const PATIENCE = 2500;

/**
 * Runs `job(signal, isLatest)` one at a time, and once more if it was asked for meanwhile.
 * A slow run is abandoned for a newer one, which makes the server stop it.
 */
export function oneAtATime(job) {
  let running = null;
  let wanted = false;
  return async function run() {
    wanted = true;
    if (running) {
      const { control, began } = running;
      setTimeout(() => control.abort(), began + PATIENCE - Date.now());
      return;
    }
    while (wanted) {
      wanted = false;
      running = { control: new AbortController(), began: Date.now() };
      try {
        await job(running.control.signal, () => !wanted);
      } finally {
        running = null;
      }
    }
  };
}

const BETWEEN_GLANCES = { eager: 150, idle: 1000 };

/** All that a page can ask of one table, as one seat. `step` is a past position, or null. */
export class TableLine {
  seat = 0;
  step = null;
  wholeLog = false;

  /** With no `id`, it is the table of a seat's link. */
  constructor(id) {
    this.path = id ? `/tables/${encodeURIComponent(id)}` : "/seat";
  }

  #address(action, more = {}) {
    const query = new URLSearchParams({ seat: this.seat, ...more });
    if (this.step !== null) query.set("step", this.step);
    if (this.wholeLog) query.set("log", "all");
    return `${this.path}/${action}?${query}`;
  }

  #get = (action, more, signal) => ask("GET", this.#address(action, more), null, signal);

  #post = (action, body, signal) => ask("POST", this.#address(action), body, signal);

  /**
   * The state, once its stamp is another. No request waits for that, since a browser has only six
   * connections to a server for all its tabs.
   */
  async state(stamp, isIdle, signal) {
    if (!stamp) return this.#get("state", {}, signal);
    for (let glances = 0; ; glances += 1) {
      if (glances || isIdle()) await rest(BETWEEN_GLANCES[isIdle() || document.hidden ? "idle" : "eager"]);
      const found = await this.#get("glance", { after: stamp }, signal);
      if (found.stamp !== stamp) return found;
    }
  }

  answer = (ticket, option, signal) => this.#post("answer", { ticket, option }, signal);
  undo = (ticket, signal) => this.#post("undo", { ticket, anyones: true }, signal);
  hint = () => this.#post("hint");
  lore = (signal) => this.#get("lore", {}, signal);
  picture = async (name) => (await this.#get("picture", { name })).data;
  moments = async (entry, signal) => (await this.#get("moments", { entry }, signal)).moments;
  previews = (signal) => this.#get("previews", {}, signal);
  cause = (entry) => this.#get("cause", entry === null ? {} : { entry });
  rulebook = () => this.#get("rulebook");
  outdated = async (drafts) => (await this.#post("outdated", { drafts })).files;
  update = (selection, drafts) => this.#post("update", { selection, drafts });
  save = () => download("GET", `${this.path}/save`);
}

/** A hidden tab's timers may be held up for a minute, so it also ends when the tab is shown. */
function rest(milliseconds) {
  return new Promise((resolve) => {
    const wake = () => resolve(document.removeEventListener("visibilitychange", wake));
    document.addEventListener("visibilitychange", wake);
    setTimeout(wake, milliseconds);
  });
}
