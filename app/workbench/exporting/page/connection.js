// The transport. One tab runs Python, and every other asks that one, as they would ask one server.
// So no two tabs write over each other. When that tab is closed, the next in line takes over.

import { lowerFlag, raiseFlag } from "./flags.js";
import { startWorker } from "./workers.js";

const SITE = `rulewright:${new URL("..", import.meta.url).pathname}`;

/** A browser that forbids storage may forbid this too, and each tab is then on its own. */
function openChannel() {
  try {
    return new BroadcastChannel(SITE);
  } catch {
    return { postMessage() {} };
  }
}

/** Gives `ready`, and a `transport` like `fetch`. `on` hears of `progress` and of `storage`. */
export function connect(on) {
  const channel = openChannel();
  const unanswered = new Map();
  const tab = Math.random().toString(36).slice(2);
  let asked = 0;
  let worker = null;
  let python = null; // which start of Python is answering
  let settle;
  const ready = new Promise((resolve, reject) => { settle = { resolve, reject }; });
  const tell = (message) => (worker ?? channel).postMessage(message);

  function hear(message) {
    if (message.sort === "progress") on.progress(message.part);
    if (message.sort === "storage") on.storage(message.trouble);
    if (message.sort === "answer") unanswered.get(message.id)?.resolve(message);
    if (message.sort === "failed") settle.reject(new Error(message.error));
    if (message.sort === "ready" && message.python !== python) {
      python = message.python;
      settle.resolve();
      for (const { request } of unanswered.values()) tell({ ...request, python });
    }
  }

  function lead() {
    python = null;
    worker = startWorker("host-worker.js", (data) => {
      if (data.sort === "crashed") return worker.terminate(), lead();
      if (!unanswered.has(data.id)) channel.postMessage(data);
      hear(data);
    });
    worker.postMessage({ sort: "start", site: SITE, cores: navigator.hardwareConcurrency });
    return new Promise(() => {}); // the lock is held for as long as the tab lives
  }

  channel.onmessage = ({ data }) => (worker ? worker.postMessage(data) : hear(data));
  channel.postMessage({ sort: "hello" });
  // There are no locks where storage is forbidden, or without HTTPS.
  (navigator.locks?.request(SITE, lead) ?? Promise.reject()).catch(lead);

  async function transport(path, { method, body, signal }) {
    signal?.throwIfAborted();
    const flag = raiseFlag(); // up for as long as the answer is wanted
    const request = { sort: "request", id: `${tab}-${asked += 1}`, method, path, body: body ?? "", flag };
    const answer = await new Promise((resolve, reject) => {
      unanswered.set(request.id, { request, resolve });
      signal?.addEventListener("abort", () => reject(signal.reason), { once: true });
      if (python) tell({ ...request, python });
    }).finally(() => {
      unanswered.delete(request.id);
      lowerFlag(flag);
    });
    return new Response(answer.body, answer);
  }

  return { ready, transport };
}
