// Runs `precompile.py` in Pyodide, since only the browser's version of Python can write its bytecode.

import { pathToFileURL } from "node:url";

const [modules, packages, output] = process.argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(`${modules}/pyodide/pyodide.mjs`));
const python = await loadPyodide({ env: { XDG_CACHE_HOME: "/cache" } });
python.mountNodeFS("/packages", packages);
python.mountNodeFS("/output", output);
try {
  python.runPython(`
import sys
sys.path.append("/packages")
from rulewright.workbench.exporting.precompile import pack
pack()`);
} catch (error) {
  console.error(error.message);
  process.exit(1);
}
