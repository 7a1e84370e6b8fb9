// The editor. CodeMirror comes from npm when Rulewright is built, so it may be missing.

import { PlainEditor } from "./plain.js";

const rich = await import("./rich.js").catch((error) => console.warn(error));

export const Editor = rich?.RichEditor ?? PlainEditor;

/** Gives a text to read, with that line marked. */
export const reading = rich?.reading ?? PlainEditor.reading;
