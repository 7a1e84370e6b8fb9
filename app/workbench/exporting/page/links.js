// A house rule in a link's fragment, which no server is sent: JSON, deflated, in base64url.

import { ask } from "../static/api.js";
import { announce, bench, changed, chooseGame, listing, openFile, readShelf, selection, unsavedFiles } from "../static/bench.js";
import { dialog, h, reporting, showPaper, worded } from "../static/dom.js";
import settings from "./settings.js";

const PREFIX = "#rule=";
const LARGEST = 200_000;

export const site = { address: new URL("..", import.meta.url).href, holds: settings.holds };

async function unpacked(text) {
  let size = 0;
  const limit = new TransformStream({
    transform: (chunk, stream) => ((size += chunk.length) > LARGEST ? stream.error() : stream.enqueue(chunk)),
  });
  try {
    const bytes = Uint8Array.from(atob(text.replaceAll("-", "+").replaceAll("_", "/")), (letter) => letter.charCodeAt(0));
    return await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")).pipeThrough(limit)).json();
  } catch {
    throw new Error(size > LARGEST ? "It holds too much to be a house rule." : "It is cut off or damaged. Ask for it again.");
  }
}

export async function share() {
  const value = await ask("POST", "/site/share", { selection: selection(), site });
  await ask("POST", "/site/link", await unpacked(value.split(PREFIX)[1])); // so that a link that could not be opened is never sent
  const field = h("input", { value, readonly: true, autofocus: true, onfocus: () => field.select() });
  const content = h("label", "Whoever opens this link sees what your house rule changes, and can play it.", field);
  if (await dialog("Share these rules", content, [["yes", "Copy the link"], ["", "Close"]])) await navigator.clipboard.writeText(value);
}

function freeName(text) {
  const taken = [...bench.shelf.files, ...unsavedFiles(), bench.draft.name];
  const word = text.match(/^variant +(\w{1,60})/m)?.[1] ?? "house_rule";
  for (let number = 1; ; number += 1) {
    const name = `${word}${number > 1 ? `_${number}` : ""}.rules`;
    if (!taken.includes(name)) return name;
  }
}

async function keep({ game, variants, text, ...linked }) {
  await readShelf();
  await chooseGame(game);
  if (text) {
    const name = freeName(text);
    await ask("PUT", "/file", { name, text, version: null });
    await readShelf();
    await openFile(name);
  }
  Object.assign(bench.picks, { variants: variants.filter(listing), settings: linked.settings, use: Boolean(text) });
  announce("opened");
  changed();
  location.hash = "play";
}

/** Rules may take long to read, on purpose or not, so the wait can be ended. */
async function changesIn(linked) {
  const control = new AbortController();
  const bar = h("progress");
  dialog("Opening the link", bar, [["", "Stop"]]).then(() => control.abort());
  return ask("POST", "/site/link", linked, control.signal).finally(() => bar.closest("dialog").close());
}

const follow = reporting(async () => {
  if (!location.hash.startsWith(PREFIX)) return;
  const text = location.hash.slice(PREFIX.length);
  location.replace("#write");
  let linked, found;
  try {
    found = await changesIn(linked = await unpacked(text));
    if (!listing(linked.game)) throw new Error("Its game is not on this site.");
  } catch (error) {
    return error.name === "AbortError" || dialog("This link cannot be opened", h("p.message", worded(error.message)));
  }
  const content = h("div.site-dialog", h("p", "Someone sent you these rules. Nothing has been saved yet."), showPaper(h("div"), found.html, "changes"));
  if (await dialog(found.title, content, [["yes", "Keep and play"], ["", "No thanks"]])) await keep(linked);
});

addEventListener("hashchange", follow);
follow();
