// The file that the builder writes in. Its text is the only record of a house rule.

import { ask } from "../api.js";
import { announce, bench, changed, keepDraft, selection } from "../bench.js";

/** Gives a function that asks the server about the file as it now stands, or with that text. */
export function sitting(line = null, text = bench.draft.text) {
  const { name } = bench.draft;
  const work = { selection: { ...selection(), draft: { name, text } }, line, sitting: `${Math.random()}` };
  return (what, more, signal) => ask("POST", `/builder/${what}`, { ...work, ...more }, signal);
}

/** A value on trial would hide one that has just been written, so it goes. */
export function rewrite(text) {
  announce("built");
  const old = bench.draft.text.split("\n");
  for (const [line, name] of text.matchAll(/^set (\w+) =.*/gm)) if (!old.includes(line)) delete bench.picks.settings[name];
  bench.draft.text = text;
  bench.picks.use = true;
  keepDraft();
  announce("opened");
  changed();
}

/** A game's own file is written by hand. The builder writes house rules. */
export const isHouseRule = () => /^variant\s/m.test(bench.draft.text);
