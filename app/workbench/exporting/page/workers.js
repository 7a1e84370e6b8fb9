// Only the page starts and ends workers. Firefox can deadlock when one worker starts another.

/**
 * `hear` gets the worker's messages, and a `failed` if it breaks. A worker that sends a port is
 * given a helper at the other end of it, which lasts no longer than the worker itself.
 */
export function startWorker(script, hear) {
  const worker = new Worker(new URL(script, import.meta.url), { type: "module" });
  const helpers = [];
  worker.onerror = (event) => hear({ sort: "failed", error: event.message || "Its files could not be loaded." });
  worker.onmessage = ({ data, ports: [port] }) => (port ? helpers.push(helperAt(port)) : hear(data));
  return {
    postMessage: (message) => worker.postMessage(message),
    terminate() {
      worker.onmessage = null;
      worker.terminate();
      for (const helper of helpers.splice(0)) helper.terminate();
    },
  };
}

function helperAt(port) {
  const helper = startWorker("helper-worker.js", (message) => port.postMessage(message));
  port.onmessage = ({ data }) => (data.sort === "kill" ? helper.terminate() : helper.postMessage(data));
  return helper;
}
