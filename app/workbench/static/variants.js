// Reading a variant, and copying it into a file of one's own.

import { ask, send } from "./api.js";
import { bench, freeName, listing, startDraft } from "./bench.js";
import { dialog, fill, h, showPaper, worded } from "./dom.js";
import { reading } from "./editor/editor.js";
import { headerOf, renamed, starter } from "./headers.js";

/** A copy cannot read the files that lie beside the variant, so then it builds on the variant. */
function copy(variant, text) {
  const file = freeName(`my_${headerOf(text).name}`);
  const readsFiles = /^include\b|^(\w+ )?pieces .* from "/m.test(text) && (!variant.own || variant.name.includes("/"));
  return startDraft(file, readsFiles ? `${starter(file, variant)}# All of ${variant.title} applies. Write here what you change.\n` : renamed(text, file), variant);
}

export async function readVariant(name) {
  const variant = listing(name);
  const { text } = await ask("GET", `/shelf/text?name=${encodeURIComponent(name)}`);
  const paper = h("div.paper.brief");
  send("POST", "/sheet", { selection: { game: name }, sheet: "changes", format: "html" })
    .then(async (response) => showPaper(paper, await response.text(), "changes"))
    .catch((error) => fill(paper, h("p.message.lone", worded(error.message))));
  const content = [paper, h("details", { open: true }, h("summary", "How it is written"), reading(text))];
  const title = variant.game === bench.game ? variant.title : `${variant.title}, for ${listing(variant.game)?.title}`;
  if (await dialog(title, content, [["", "Close"], ["copy", "Copy it, to change it"]], "wide")) await copy(variant, text);
}
