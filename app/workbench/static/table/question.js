// The panel that asks: a decision's options, or what the table is doing or waiting for.

import { classes, h, series } from "../dom.js";
import { tinted } from "./journal.js";
import { Reader } from "./reader.js";
import { reasons, scoreTable } from "./scores.js";
import { badge } from "./things.js";

const RECENT = 2;
const MANY = 12;

/** Gives the panel's contents. `view` has the actions that its buttons take. */
export function question(state, view) {
  const { decision, result, replay, fault, table: { players } } = state;
  const news = state.log.slice(Math.max(0, view.newFrom - state.log_start)).slice(-RECENT);
  return [
    h("div.recent", { "aria-hidden": "true" }, news.map(({ text }) => h("div", tinted(text, players)))),
    fault && h("pre.fault", fault),
    result && outcome(result, players, view.faces),
    replay ? null : decision ? asking(state, view) : !result && waiting(state, view),
  ];
}

export const playing = (text, players, skip) =>
  h("div.playing", h("p", { "aria-hidden": "true" }, tinted(text, players)), h("button", { onclick: skip, "aria-keyshortcuts": "Escape" }, "Skip"));

export const interlude = (board, players, goOn) =>
  [h("h2", board.title), scoreTable(board, players), h("div.options", h("button.primary", { onclick: goOn }, "Go on"))];

/** Its button lies well below the one that hid the cards. */
export const curtain = (next, players, view) => [
  h("h2", tinted(`${next.name}, when only you can see:`, players)), h("p.muted.curtain", "Every hand is hidden."),
  h("div.options", h("button.primary", { onclick: () => view.reveal(next.seat) }, `Show ${next.name}'s view`)),
];

function outcome(result, players, faces) {
  const why = reasons(result, players);
  return [h("h2", tinted(result.verdict, players)), why && h("p.why", why), scoreTable(result, players),
    h("details", { open: !why }, h("summary", "How it is scored"), faces.lines(faces.lore.scoring))];
}

function asking({ decision: { prompt, sealed, options, passable }, table: { players }, seat, chosen }, view) {
  const { faces, hinted, preferences } = view;
  const wordy = options.some(({ label, about }) => label.length > 20 || about);
  const numeric = options.some(({ label }) => /^-?\d+$/.test(label));
  const button = (option, at) => {
    const { name, label, about, row, sign, seat: whose, declines } = option;
    const face = faces.of(row);
    return h("span.choice", { class: classes(declines && "declining") },
      h("button.option", { "data-option": name, "data-key": numeric ? label : at < 9 && `${at + 1}` },
        !numeric && at < 9 && h("kbd", { "aria-hidden": "true" }, `${at + 1}`),
        whose ? h("span", { "aria-hidden": "true" }, badge(players[whose - 1])) : faces.icon(face?.icon ?? sign?.icon, face?.art ?? sign?.colour),
        h("span", label, name === hinted && h("span.tag", "hint"), about && h("small", about))),
      (face ? face.rules.length + face.text.length + faces.factsOf(face).length > 0 : Reader.hasWords(null, option)) &&
        h("button.info", { "data-reads": name, "aria-label": `Read about ${label}`, tabindex: -1 }, "i"));
  };
  return [
    chosen.length > 0 && h("p.chosen-so-far", "So far: ", chosen.map((words) => h("span.tag", words))),
    h("h2", badge(players[seat - 1]), tinted(prompt, players), " ", h("button.link", { onclick: () => view.explain(null, prompt) }, "rule")),
    sealed && h("p.muted", "Your answer stays secret until all have answered."),
    h("div.options", { class: classes(wordy && "wordy", options.length > MANY && "many"), role: "group", "aria-label": prompt },
      (options.length > MANY ? options.map(button).toSorted((a, b) => b.matches(".declining") - a.matches(".declining")) : options.map(button))),
    passable && h("label.tick.muted", h("input", { type: "checkbox", checked: preferences.get("passing"), onchange: ({ target }) => view.passAlways(target.checked) }),
      "Answer for me when there is only one answer"),
  ];
}

function waiting({ asked, seat, fault, sealed, table: { players } }, view) {
  const next = players[view.nextPerson() - 1];
  if (next && !seat) return curtain(next, players, view);
  const others = asked.filter((other) => other !== seat).map((other) => players[other - 1].name);
  return [
    sealed && h("p.sealed", h("b", "✓ Sealed: "), series(sealed), ". Nobody else can see it yet."),
    next ? [h("h2", tinted(`${next.name} is next.`, players)),
      h("div.options", h("button.primary", { onclick: () => view.hide(next) }, `Hide my cards, and pass to ${next.name}`))]
      : !fault && h("h2.waiting", tinted(others.length ? `Waiting for ${series(others)}…` : "Waiting…", players)),
  ];
}

export function replayControls(view) {
  const go = (step) => view.rewind(step(view.state.replay));
  const button = (label, sign, step) => h("button", { onclick: () => go(step), "aria-label": label, title: label }, sign);
  const slider = h("input", { type: "range", min: 0, "aria-label": "Step", onchange: () => go(() => slider.valueAsNumber) });
  const caption = h("h2");
  const element = h("div.replay", { hidden: true }, caption, slider, h("div.toolbar",
    button("To the start", "|‹", () => 0), button("Step back", "‹", ({ step }) => Math.max(0, step - 1)),
    button("Step forward", "›", ({ step }) => step + 1), button("To the end", "›|", ({ last }) => last),
    h("button.primary", { onclick: () => view.rewind(null) }, "Back to the game")));
  const draw = (replay) => {
    element.hidden = !replay;
    if (!replay) return;
    Object.assign(slider, { max: replay.last, value: replay.step });
    caption.textContent = `Replay: step ${replay.step} of ${replay.last}`;
  };
  return { element, draw, slider };
}
