// Typst, for `codegen/printing/browser_pdf.py`. It is loaded when the first PDF is wanted.

import settings from "./settings.js";

const PAGED = 0;
const PDF = 1;
const FULL_DIAGNOSTICS = 3;
let compiler, world;

async function bytesOf(place) {
  const response = await fetch(new URL(`../${place}`, import.meta.url));
  if (!response.ok) throw new Error(`${place} is missing.`);
  return new Uint8Array(await response.arrayBuffer());
}

export const typesetter = {
  isLoaded: () => Boolean(compiler),

  async load() {
    const [code, ...fonts] = await Promise.all(["vendor/typst/typst.wasm", ...settings.fonts].map(bytesOf));
    const typst = await import("../vendor/typst/typst.mjs");
    await typst.default({ module_or_path: code });
    const builder = new typst.TypstCompilerBuilder();
    builder.set_dummy_access_model();
    for (const font of fonts) await builder.add_raw_font(font);
    compiler = await builder.build();
  },

  /** `pdf` gives bytes, or what is wrong as text. A document lasts until the next is opened. */
  open(files) {
    world?.free();
    compiler.reset_shadow();
    for (const [name, data] of files) compiler.map_shadow(`/${name}`, data);
    world = compiler.snapshot("/", "/sheet.typ");
    return {
      pdf() {
        const { result, diagnostics } = world.get_artifact(PDF, FULL_DIAGNOSTICS);
        return result ?? diagnostics.map(({ message }) => message).join("; ");
      },
      query: (label, field) => world.query(PAGED, label, field),
    };
  },
};
