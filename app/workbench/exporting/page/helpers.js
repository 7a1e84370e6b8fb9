// More Pythons, for `web_workers.py`. Each is a `helper-worker.js`, which takes its calls in turn.

import { lowerFlag, raiseFlag } from "./flags.js";

export const helpers = { cores: 1, disk: null, start };

function start() {
  const { port1: worker, port2 } = new MessageChannel();
  postMessage(null, [port2]); // to `workers.js`
  const calls = [];
  const flag = raiseFlag(); // up until it is asked to stop
  let failure = "";
  const fail = (reason) => {
    failure = reason;
    for (const { end } of calls.splice(0)) end({ failure });
  };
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
    worker.postMessage({ sort: "kill" });
    worker.close();
    lowerFlag(flag);
  }

  return { call, stop: () => lowerFlag(flag), kill };
}
