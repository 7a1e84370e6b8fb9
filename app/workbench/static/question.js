// The panel that asks: a decision's options, or whom the table is waiting for.

import { classes, h, series } from "./dom.js";
import { scoreTable, tinted } from "./journal.js";

const RECENT = 3;

/** Gives the panel's contents. `tableView` has the actions that its buttons take. */
export function question(state, tableView) {
  const { decision, result, replay, fault, table: { players } } = state;
  const news = state.log.slice(Math.max(0, tableView.newFrom - state.log_start)).slice(-RECENT);
  return [
    h("div.recent", news.map(({ text }) => h("div", tinted(text, players)))),
    fault && h("pre.fault", fault),
    result && [h("h2", tinted(result.verdict, players)), scoreTable(result, players)],
    replay ? null : decision ? asking(state, tableView.hinted) : !result && waiting(state, tableView),
  ];
}

function asking({ decision: { prompt, sealed, options }, table: { players }, seat }, hinted) {
  const wordy = options.some(({ label, about }) => label.length > 16 || about);
  const numeric = options.some(({ label }) => /^-?\d+$/.test(label));
  const button = ({ name, label, about }, at) =>
    h("button.option", { "data-option": name, "data-key": numeric ? label : at < 9 && `${at + 1}`, title: about || null },
      !numeric && at < 9 && h("kbd", { "aria-hidden": "true" }, `${at + 1}`),
      h("span", label, name === hinted && h("span.tag", "hint"), about && h("small", about)));
  const { colour, letter, name } = players[seat - 1];
  return [
    h("h2", h("span.badge", { class: colour, title: name }, letter), tinted(prompt, players)),
    sealed && h("p.muted", "Your answer stays secret until all have answered."),
    h("div.options", { class: classes(wordy && "wordy"), role: "group", "aria-label": prompt }, options.map(button)),
  ];
}

function waiting({ asked, seat, fault, table: { players } }, tableView) {
  const next = players[tableView.nextPerson() - 1];
  const action = (label, to) => h("div.options", h("button.primary", { onclick: () => tableView.sit(to) }, label));
  if (next && seat) return [h("h2", tinted(`${next.name} is next.`, players)), action(`Hide my cards, and pass to ${next.name}`, 0)];
  if (next) return [h("h2", tinted(`${next.name}, when only you can see:`, players)), action(`Show ${next.name}'s view`, next.seat)];
  const others = asked.filter((other) => other !== seat).map((other) => players[other - 1].name);
  return !fault && h("h2.waiting", tinted(others.length ? `Waiting for ${series(others)}…` : "Waiting…", players));
}

export function replayControls(tableView) {
  const go = (step) => tableView.rewind(step(tableView.state.replay));
  const button = (label, sign, step) => h("button", { onclick: () => go(step), "aria-label": label, title: label }, sign);
  const slider = h("input", { type: "range", min: 0, "aria-label": "Step", onchange: () => go(() => slider.valueAsNumber) });
  const caption = h("h2");
  const element = h("div.replay", caption, slider, h("div.toolbar",
    button("To the start", "|‹", () => 0), button("Step back", "‹", ({ step }) => Math.max(0, step - 1)),
    button("Step forward", "›", ({ step }) => step + 1), button("To the end", "›|", ({ last }) => last),
    h("button.primary", { onclick: () => tableView.rewind(null) }, "Back to the game")));
  const draw = (replay) => {
    element.hidden = !replay;
    if (!replay) return;
    Object.assign(slider, { max: replay.last, value: replay.step });
    caption.textContent = `Replay: step ${replay.step} of ${replay.last}`;
  };
  return { element, draw, slider };
}
