// More Pythons, for `web_workers.py`. Each is a `helper-worker.js`, which takes its calls in turn.

import { lowerFlag, raiseFlag } from "./flags.js";

export const helpers = { cores: 1, disk: null, start };

function start() {
  const worker = new Worker(new URL("helper-worker.js", import.meta.url), { type: "module" });
  const calls = [];
  const flag = raiseFlag(); // up until it is asked to stop
  let failure = "";
  const fail = (reason) => {
    failure = reason;
    for (const { end } of calls.splice(0)) end({ failure });
  };
  worker.onerror = (event) => { event.preventDefault(); fail(event.message || "it did not start"); };
  worker.onmessage = ({ data }) => {
    if (data.sort === "report") calls[0].report(data.value);
    if (data.sort === "failed") fail(data.error);
    if (data.sort === "reply") {
      helpers.disk.write(data.cached);
      calls.shift().end({ reply: data.reply });
    }
  };
  worker.postMessage({ sort: "start", files: helpers.disk.read(), cores: helpers.cores, flag });

  /** `wait` tells whether the call has ended, with a `reply` or a `failure`. */
  function call(request, report) {
    const asked = { failure: "" };
    const ended = new Promise((resolve) => calls.push({ report, end: (how) => resolve(Boolean(Object.assign(asked, how))) }));
    const late = (seconds) => new Promise((resolve) => setTimeout(resolve, 1000 * seconds, false));
    asked.wait = (seconds) => (seconds ? Promise.race([ended, late(seconds)]) : ended);
    if (failure) fail(failure);
    else worker.postMessage({ sort: "call", request });
    return asked;
  }

  function kill() {
    worker.terminate();
    lowerFlag(flag);
  }

  return { call, stop: () => lowerFlag(flag), kill };
}
