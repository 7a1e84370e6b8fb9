// Colours and indentation. The words come from the grammar, by way of the server.

import { bench } from "../bench.js";
import { HighlightStyle, indentService, indentUnit, StreamLanguage, syntaxHighlighting, tags } from "../vendor/codemirror.js";

const OPENS_BLOCK = /^\s*[^\s>#|].*:\s*(#.*)?$/;

function token(stream) {
  if (stream.eatSpace()) return null;
  const before = stream.string.slice(0, stream.pos).trim();
  if (!before && stream.match(/^>.*/)) return "docComment";
  if (!before && stream.match(/^\|.*/)) return null;
  if (stream.match(/^#.*/)) return "comment";
  if (stream.match(/^"(\\"|[^"])*"?/)) return "string";
  if (stream.match(/^\d+/)) return "number";
  const [word] = stream.match(/^[\p{L}\p{N}_]+/u) ?? [void stream.next()];
  if (!word || before.endsWith(".") || stream.peek() === ".") return null;
  const { opening, joining, built_in: builtIn } = bench.shelf.words;
  if (/^(|add|replace|remove|move|change)$/.test(before) && opening.includes(word)) return "keyword";
  if (builtIn.includes(word)) return "atom";
  return joining.includes(word) ? "operatorKeyword" : null;
}

function indentation(context, at) {
  const { text } = context.lineAt(Math.max(0, at - (context.simulatedBreak === at ? 0 : 1)), -1);
  return text.trim() ? text.search(/\S/) + (OPENS_BLOCK.test(text) ? context.unit : 0) : 0;
}

export const rulesLanguage = [
  StreamLanguage.define({ token, languageData: { commentTokens: { line: "#" } } }),
  indentUnit.of("  "),
  indentService.of(indentation),
  syntaxHighlighting(HighlightStyle.define([
    { tag: tags.keyword, color: "#7b2f9e", fontWeight: "600" },
    { tag: tags.operatorKeyword, color: "#7b2f9e" },
    { tag: tags.docComment, color: "#1f6b45" },
    { tag: tags.comment, color: "#6f777a" },
    { tag: [tags.string, tags.number], color: "#9a4b00" },
    { tag: tags.atom, color: "#1d5a9e" },
  ])),
];
