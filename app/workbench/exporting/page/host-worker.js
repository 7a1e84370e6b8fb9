// The worker that stands in for the server. A change is stored before anyone is told of it.

import { helpers } from "./helpers.js";
import { startPython } from "./python.js";
import settings from "./settings.js";
import { Store } from "./store.js";

const PATIENCE = 60; // seconds: twice a server's, since this may be a phone
const name = Math.random().toString(36).slice(2);
let site, store;

async function start({ site: storeName, cores }) {
  helpers.cores = cores;
  store = new Store(storeName, (trouble) => postMessage({ sort: "storage", trouble }));
  const [{ python, disk }, shipped, stored] = await Promise.all([
    startPython((part) => postMessage({ sort: "progress", part })),
    Promise.all(Object.entries(settings.shipped).map(fetchShipped)),
    store.read(),
  ]);
  disk.write(shipped.map(([path, data]) => [`${disk.folder}/${path}`, { data }]));
  disk.write(stored);
  store.follow(disk);
  site = python.pyimport("rulewright.workbench.exporting.in_browser").Site(settings.start, Object.keys(settings.shipped), PATIENCE);
  greet();
}

async function fetchShipped([path, place]) {
  const response = await fetch(new URL(`../${place}`, import.meta.url));
  if (!response.ok) throw new Error(`${path} is missing.`);
  return [path, new Uint8Array(await response.arrayBuffer())];
}

function greet() {
  postMessage({ sort: "storage", trouble: store.trouble });
  postMessage({ sort: "ready", python: name });
}

async function answer({ id, method, path, body, flag }) {
  try {
    const [status, headers, data] = await site.respond(method, path, body, flag);
    await store.catchUp();
    postMessage({ sort: "answer", id, status, headers, body: data });
  } catch (error) {
    console.error(error);
    fail(id);
  }
}

function fail(id) {
  const error = "Rulewright itself went wrong. The details are in the browser's console.";
  postMessage({ sort: "answer", id, status: 500, body: JSON.stringify({ error }) });
}

const underWay = new Set();

onmessage = async ({ data }) => {
  if (data.sort === "start") start(data).catch((error) => postMessage({ sort: "failed", error: error.message }));
  if (data.sort === "hello" && site) greet();
  if (data.sort !== "request" || data.python !== name) return;
  underWay.add(data.id);
  await answer(data);
  underWay.delete(data.id);
};

// Python cannot go on after such an error, so it is started again from what has been stored.
for (const sort of ["error", "unhandledrejection"]) {
  addEventListener(sort, (event) => {
    if (!site || !(event.error ?? event.reason)?.pyodide_fatal_error) return;
    underWay.forEach(fail);
    postMessage({ sort: "crashed" });
  });
}
