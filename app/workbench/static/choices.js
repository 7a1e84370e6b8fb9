// The form beside the editor: the game, its variants and its settings.

import { bench, bindPlayers, changed } from "./bench.js";
import { byId, fill, fillSelect, h, reporting, worded } from "./dom.js";
import { readVariant } from "./variants.js";

let settingsShown = "";

function drawChoices() {
  const { listings } = bench.shelf;
  const variants = listings.filter((v) => v.base && v.game === bench.game && v.name !== bench.draft.name);
  fill(byId("variants"), variants.length ? variants.map(tickFor) : h("p.muted", "This game has none yet."));
  settingsShown = "";
}

function tickFor({ name, title, summary }) {
  const onchange = ({ target }) => {
    bench.picks.variants = [...bench.picks.variants.filter((other) => other !== name), ...(target.checked ? [name] : [])];
    changed();
  };
  return h("div.variant",
    h("label.tick", h("input", { type: "checkbox", value: name, checked: bench.picks.variants.includes(name), onchange }), title),
    h("button.link", { onclick: reporting(() => readVariant(name)), "aria-label": `Read ${title}` }, "Read"),
    summary ? h("small", summary) : null);
}

/** A blank field means the rules' own value, which shows as its placeholder. */
function fieldFor({ name, label, choices }) {
  const oninput = ({ target }) => {
    if (target.value.trim()) bench.picks.settings[name] = target.value;
    else delete bench.picks.settings[name];
    changed(300);
  };
  const given = Object.hasOwn(bench.picks.settings, name) ? bench.picks.settings[name] : "";
  const field = choices.length
    ? fillSelect(h("select", { name, oninput }), [["", ""], ...choices], given)
    : h("input", { name, oninput, value: given, autocomplete: "off" });
  return h("label.setting", h("span", label), field, h("span.bad"));
}

function drawSettings() {
  const { rules, problems } = bench.checked;
  const known = rules?.settings ?? [];
  const strays = Object.keys(bench.picks.settings).filter((name) => !known.some((found) => found.name === name));
  const settings = [...known, ...strays.map((name) => ({ name, label: name, value: "", choices: [] }))];
  const shape = JSON.stringify(settings.map(({ name, label, choices }) => [name, label, choices]));
  if (shape !== settingsShown) {
    fill(byId("settings"), settings.length ? settings.map(fieldFor) : h("p.muted", "This game has none."));
  }
  settingsShown = shape;
  for (const [at, { name, value, choices }] of settings.entries()) {
    const [, field, complaint] = byId("settings").children[at].children;
    const problem = problems.find(({ file }) => file === `setting ${name}`);
    fill(complaint, problem && worded(`${problem.message} ${problem.hint}`));
    if (field !== document.activeElement) field.value = Object.hasOwn(bench.picks.settings, name) ? bench.picks.settings[name] : "";
    field.setAttribute("aria-invalid", Boolean(problem));
    field.classList.toggle("given", Boolean(field.value));
    field.classList.toggle("long", value.length > 9);
    const label = choices.find(([choice]) => choice === value)?.[1];
    if (choices.length) field.options[0].text = field.value ? "as written" : `(${label ?? value})`;
    else field.placeholder = field.value ? "" : value;
  }
  fill(byId("game-notices"), rules?.notices.map((text) => h("p.caution", text)));
}

// In one column, these lists would push the editor out of sight.
for (const list of byId("choices").querySelectorAll("details")) list.open = !matchMedia("(max-width: 1050px)").matches;
bindPlayers(byId("players"), "any");
bench.addEventListener("opened", drawChoices);
bench.addEventListener("checked", drawSettings);
