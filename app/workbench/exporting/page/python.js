// Starts Python in this worker, and lends it the browser as the module `rulewright_browser`.

import { loadPyodide } from "../vendor/pyodide/pyodide.mjs";
import { CACHE, Disk } from "./disk.js";
import { loadEngine } from "./engine.js";
import { watchFlag } from "./flags.js";
import { helpers } from "./helpers.js";
import settings from "./settings.js";
import { typesetter } from "./typesetter.js";

const SIGINT = 2;
const WORTH_FINISHING = 1000; // milliseconds: what short work has cached will be wanted again
const ICONS = "/packages/rulewright/dsl/vendor/game-icons/icons.json";
const at = (place) => new URL(`../${place}`, import.meta.url).href;

export async function startPython(progress) {
  const plainFetch = fetch;
  if (progress) self.fetch = counting(plainFetch, progress); // Pyodide tells of no progress itself
  const [python, packages, icons, engine] = await Promise.all([
    unzipped("python/stdlib.bin").then(async (stdlib) => loadPyodide({
      stdLibURL: URL.createObjectURL(await stdlib.blob()),
      env: { XDG_CACHE_HOME: CACHE, PYDANTIC_DISABLE_PLUGINS: "__all__" },
    })),
    unzipped("python/packages.bin").then((packages) => packages.arrayBuffer()),
    settings.hasIcons && fetch(at("python/some-icons.json")).then((response) => response.text()),
    loadEngine(),
  ]);
  self.fetch = plainFetch;
  const disk = (helpers.disk = new Disk(python.FS));
  python.unpackArchive(packages, "zip", { extractDir: "/" });
  if (icons) disk.write([[ICONS, { data: icons }]]);
  python.registerJsModule("rulewright_browser", { alarm: alarmOf(python), engine, fetchNow, helpers, typesetter });
  // The user's folder must not be a place to import from.
  python.runPython("import sys; sys.path[:] = [*filter(None, sys.path), '/packages']");
  python.pyimport("rulewright.workbench.exporting.rare_modules").install();
  return { python, disk };
}

const unzipped = async (place) => new Response((await fetch(at(place))).body.pipeThrough(new DecompressionStream("gzip")));

/** For plain Python, which cannot wait for a promise. Only a worker may ask in this way. */
function fetchNow(place) {
  const request = Object.assign(new XMLHttpRequest(), { responseType: "arraybuffer" });
  request.open("GET", at(place), false);
  request.send();
  if (request.status !== 200) throw new Error(`${place} is missing.`);
  return request.response;
}

/** Pyodide keeps looking at this buffer for a signal. With no shared memory, it reads the clock. */
function alarmOf(python) {
  let deadline = Infinity;
  let isWithdrawn = null;
  python.setInterruptBuffer({
    get 0() {
      if (deadline === Infinity || (Date.now() < deadline && !isWithdrawn?.())) return 0;
      deadline = Infinity;
      return SIGINT;
    },
    set 0(_) {},
  });
  return {
    set(seconds, flag) {
      isWithdrawn = flag ? watchFlag(flag, WORTH_FINISHING) : null;
      deadline = Date.now() + 1000 * seconds;
    },
    clear: () => { deadline = Infinity; },
  };
}

function counting(plainFetch, progress) {
  let bytes = 0;
  const write = ({ length }) => progress(0.9 * Math.min(1, (bytes += length) / settings.bytesAtStart));
  return async (...request) => {
    const response = await plainFetch(...request);
    if (!response.ok) throw new Error(`${response.url} is missing.`);
    if (!response.url.startsWith("blob:")) response.clone().body.pipeTo(new WritableStream({ write })).catch(() => {});
    return response;
  };
}
