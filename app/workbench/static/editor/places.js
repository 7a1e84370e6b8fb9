// Between the compiler's places and a text's offsets. The compiler counts whole characters, from 1.

export function offsetOf(text, line, column = 1) {
  const lines = text.split("\n", line);
  const last = lines.pop() ?? "";
  return lines.reduce((sum, above) => sum + above.length + 1, [...last].slice(0, column - 1).join("").length);
}

export function placeAt(text, offset) {
  const lines = text.slice(0, offset).split("\n");
  return { line: lines.length, column: [...lines.at(-1)].length + 1 };
}

export const withAppended = (text, declaration) => `${text.trimEnd()}\n\n${declaration}\n`;

export const withFix = (text, { line, column, end, text: mended }) =>
  text.slice(0, offsetOf(text, line, column)) + mended + text.slice(offsetOf(text, line, end));

/** The one stretch in which two texts differ, so that the cursor and marks outside it stay put. */
export function difference(old, text) {
  const most = Math.min(old.length, text.length);
  let [from, same] = [0, 0];
  while (from < most && old[from] === text[from]) from += 1;
  while (from + same < most && old.at(-1 - same) === text.at(-1 - same)) same += 1;
  return { from, to: old.length - same, insert: text.slice(from, text.length - same) };
}
