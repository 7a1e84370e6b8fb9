// "Show me": a moment from a bots' game, with and without a house rule.

import { counted, dialog, fill, h, reporting } from "../dom.js";
import { rewrite, sitting } from "./draft.js";

/** A first line that the `other` game lacks is what the rule is about. */
const log = (lines, other = lines) => h("ul.told", lines.map((line, at) => h("li", at || other.includes(line) ? line : h("mark", line))));

export async function showMe(line) {
  const ask = sitting(line);
  const holder = h("div.moment", { role: "status" });
  const busy = (words, action) => reporting(async () => {
    const before = [...holder.children];
    fill(holder, h("p.muted", { "aria-busy": true }, words));
    try {
      await action();
    } catch (error) {
      fill(holder, before, h("p.bad.message", error.message));
    }
  });

  const look = (seed) => busy("The bots are playing, to find a moment when it matters…", async () => {
    const { moment, games, players, fault } = await ask("show", { seed });
    if (fault) return fill(holder, h("p.bad", "A game with your rule was stopped by a fault."), h("pre.source", fault));
    if (!moment) {
      const { account, doubt } = await ask("doubts");
      return fill(holder, h("p", `It never came up in ${counted(games, "game")} between ${players} random players.`),
        account && h(doubt ? "p.caution" : "p", account),
        !doubt && h("p.muted", "It may only be rare, or need players who have a plan."),
        h("div.toolbar", h("button", { type: "button", onclick: look(seed + games) }, "Keep looking")));
    }
    const keep = busy("Setting the moment up as an example…", async () => {
      rewrite((await ask("keep", { seed: moment.seed })).text);
      holder.closest("dialog").close();
    });
    return fill(holder,
      h("p.muted", games > 1 ? `It first came up in game ${games}.` : "It came up in the first game."), log(moment.before),
      h("div.both", h("div.panel", h("h3", "With your rule"), log(moment.with_it, moment.without_it)), h("div.panel", h("h3", "Without it"), log(moment.without_it, moment.with_it))),
      h("div.toolbar", h("button", { type: "button", onclick: keep }, "Keep it as an example"),
        h("button", { type: "button", onclick: look(moment.seed + 1) }, "Another moment")));
  });

  const closed = dialog("Show me", holder, undefined, "wide builder");
  look(1)();
  await closed;
}
