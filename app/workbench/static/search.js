// Searching the rules in use, the variants, the manual and the other games.

import { ask, oneAtATime } from "./api.js";
import { bench, chooseGame, listing, selection } from "./bench.js";
import { editCards } from "./builder/cards.js";
import { isHouseRule, sitting } from "./builder/draft.js";
import { byId, fill, h, reporting, worded } from "./dom.js";
import { readVariant } from "./variants.js";

const MOST_VARIANTS = 6;

/** Gives the function that searches again. `editsOf` gives the buttons for a part of the rules. */
export function liveSearch({ editsOf, openHelp }) {
  const link = (words, action) => h("button.link", { onclick: reporting(action) }, words);
  const group = (title, items) => (items.length ? [h("h3", title), h("ul", items)] : []);

  const ruleItem = (hit) => h("li", h("strong", hit.title), h("span.sort", `${hit.sort} ${hit.name}`),
    h("span.edits", editsOf(hit), hit.kind && isHouseRule() ? h("button.small", { onclick: reporting(() => editCards(sitting(), hit.kind, hit.name)) }, "edit") : null),
    hit.detail ? h("small.told", hit.detail) : null);

  function groups({ rules, manual, shelf }) {
    const listed = shelf.map(listing);
    const variants = listed.filter(({ base, game }) => base && game === bench.game).slice(0, MOST_VARIANTS);
    const games = [...new Set(listed.filter(({ base }) => !base || !rules.length).map(({ game }) => game))].filter((game) => game !== bench.game);
    return [
      ...group(`In ${listing(bench.game).title}`, rules.map(ruleItem)),
      ...group("Variants", variants.map(({ name, title, summary }) => h("li", link(title, () => readVariant(name)), h("small.told", summary)))),
      ...group("Help", manual.map(({ page, anchor, title }) => h("li", link(title, () => openHelp(page, anchor))))),
      ...group("In other games", games.map((game) => h("li", link(`Go to ${listing(game).title}`, () => chooseGame(game))))),
    ];
  }

  return oneAtATime(async (signal, isLatest) => {
    const words = byId("search").value.trim();
    if (!words) return;
    byId("found").setAttribute("aria-busy", true);
    const parts = await ask("POST", "/search", { selection: selection(), words }, signal)
      .then(groups, (error) => [h("p.message", worded(error.message))]);
    if (!isLatest()) return;
    fill(byId("found"), parts.length ? parts : h("p.muted", "Nothing has all those words. Try fewer.")).removeAttribute("aria-busy");
  });
}
