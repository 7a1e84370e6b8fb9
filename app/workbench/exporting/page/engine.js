// Assembles and runs the modules that Python writes, for `codegen/wasm/hosting/browser.py`.

const FEATURES = { simd: true, bulk_memory: true, multi_value: true, mutable_globals: true, sat_float_to_int: true, sign_extension: true };

export async function loadEngine() {
  const script = await (await fetch(new URL("../vendor/wabt/wabt.js", import.meta.url))).text();
  const wabt = await new Function(`${script}\nreturn WabtModule();`)(); // it is not a module

  function compile(text) {
    const parsed = wabt.parseWat("rules.wat", text, FEATURES);
    try {
      return new WebAssembly.Module(parsed.toBinary({}).buffer);
    } finally {
      parsed.destroy();
    }
  }

  return { compile, instantiate };
}

function instantiate(module) {
  const { exports } = new WebAssembly.Instance(module);
  const words = new Int32Array(exports.memory.buffer);
  return {
    get: (at) => words[at],
    set: (at, value) => { words[at] = value; },
    span: (first, last) => words.subarray(first, last),
    run(name) {
      try {
        exports[name]();
        return true;
      } catch (error) {
        if (error instanceof WebAssembly.RuntimeError && /unreachable/i.test(error.message)) return false;
        throw error;
      }
    },
  };
}
