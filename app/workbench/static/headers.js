// The first line of a rules file: reading it, and making one from a file's name.

const HEADER = /^(game|variant)[ \t]+([\p{L}\p{N}_]+)(?:[ \t]+["“](.*?)["”])?(?=(?:\s+of\s+(?:"(.*?)"|([\p{L}\p{N}_]+)))?)/mu;
const UNTITLED = "My house rule";

export function headerOf(text) {
  const [, sort, name, title, file, base] = HEADER.exec(text) ?? [];
  return { sort, name, title: title ?? name, base: file ?? base };
}

function namesFor(file) {
  const word = file.split("/").pop().replace(/\.rules$/, "").toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "_");
  return [word.replace(/^\d/, "rule_$&"), word.charAt(0).toUpperCase() + word.slice(1).replaceAll("_", " ")];
}

export function starter(file, { name: game, own }) {
  const [name, title] = namesFor(file);
  return `language 1\nvariant ${name} "${name.startsWith("my_") ? UNTITLED : title}" of ${own ? `"${game}"` : game}\n\n`;
}

/** A house rule that has no title yet takes the name of its first rule. */
export function titled(text, name) {
  const title = name.replace(/["“”{}\\]/g, "").trim().replace(/^./u, (first) => first.toUpperCase());
  return title ? text.replace(HEADER, (whole, sort, word, old) => (old === UNTITLED ? `${sort} ${word} "${title}"` : whole)) : text;
}

/** Two files with one name could not be played together, nor be told apart if they had one title. */
export function renamed(text, file, { keepTitle = false } = {}) {
  const [name, title] = namesFor(file);
  return text.replace(HEADER, (_, sort, _name, old) => `${sort} ${name} "${keepTitle && old && old !== UNTITLED ? old : title}"`);
}
