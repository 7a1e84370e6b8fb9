// The strip above the table: its title, the scores, the tools, and word of rules that have changed.

import { classes, fill, fillSelect, h, reporting, series } from "../dom.js";
import { showAim, showBox, showLinks, showRules } from "./dialogs.js";
import { PACES, pace, preferences } from "./playback.js";
import { badge } from "./things.js";

export const ONLOOKER = 0;
export const hasLinks = ({ host }) => Boolean(host) && Object.keys(host.links).length > 0;

export function heading({ title, notices, result, asked }, { phase, players }) {
  return [
    h("h1", title), h("span.muted", result ? "Game over" : phase),
    notices.map((text) => h("details.caution", h("summary", text))),
    h("ul.standings", { "aria-label": "Scores" }, players.map((player) =>
      h("li", { class: classes(asked.includes(player.seat) && "asked") }, badge(player), `${result?.scores[player.seat - 1] ?? player.score ?? "?"}`))),
  ];
}

export function tools(view) {
  const { state, faces, line } = view;
  const { host, ticket, decision, replay, table: { players, box } } = state;
  const tool = (label, action, enabled = true) => h("button", { onclick: reporting(action), disabled: !enabled, "data-focus": label }, label);
  const choice = (label, pairs, chosen, action) =>
    fillSelect(h("select", { onchange: ({ target }) => action(target.value), "aria-label": label, title: label, "data-focus": label }), pairs, chosen);
  const views = [[ONLOOKER, "An onlooker's view"], ...players.map(({ seat, name }) => [seat, `${name}'s view`]), ["all", "Everything"]];
  return [
    host?.over && choice("Whose view", views, line.seat, (seat) => view.sit(seat === "all" ? seat : Number(seat))),
    tool("Undo", () => view.undo(), ticket && !replay),
    tool("Hint", () => view.hint(), decision),
    tool("Aim", () => showAim(faces, state.notices)),
    tool("Rules", () => showRules(line)),
    box.length > 0 && tool("Box", () => showBox(view.stage.kit, box)),
    tool("Replay", () => view.rewind(0), !replay),
    host && tool("Save", () => line.save()),
    hasLinks(state) && tool("Links", () => showLinks(state, view.desk.linkHost)),
    choice("Pace", PACES, pace(), (value) => preferences.set("pace", Number(value))),
    preferences.get("passing") && tool("Ask me always", () => view.passAlways(false)),
  ];
}

/** Tells the host when the table's rules are no longer those in the files or under Write. */
export class RulesWatch {
  element = h("div.outdated.caution", { role: "status", hidden: true });

  constructor(view) {
    this.view = view;
  }

  async look() {
    const { state, line, desk } = this.view;
    if (!state?.host || state.host.over) return;
    const files = await line.outdated(desk.drafts()).catch(() => []);
    // A game that has stopped may also be mended by a setting, or by one variant more or fewer.
    const written = state.fault ? desk.rulesFor(state.host.game) : null;
    const update = (selection) => reporting(async () => {
      await line.update(selection, desk.drafts());
      await this.view.sit(line.seat);
    });
    this.element.hidden = !files.length && !state.fault;
    if (this.element.hidden) return;
    fill(this.element,
      files.length ? [`This game still uses an older ${series(files)}. `, h("button.small", { onclick: update(null) }, "Go on with the new rules")]
        : ["Mend the rule under ", h("a", { href: "#write" }, "Write"), " or in its file, and this game can go on. "],
      written && h("button.small", { onclick: update(written.selection) }, `Go on as Write has it: ${written.title}`));
  }
}
