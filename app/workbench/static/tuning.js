// Judge's form for tuning: which numbers may change, and what to aim for.

import { bench } from "./bench.js";
import { isHouseRule, rewrite, sitting } from "./builder/draft.js";
import { byId, fill, fillSelect, h } from "./dom.js";

const MOST_NUMBERS = 6;
const knobs = byId("knobs");
let offered = [];

function knobRow(chosen) {
  const [least, most] = ["From", "To"].map((label) => h("input", { type: "number", required: true, "aria-label": label }));
  const suggest = () => {
    const now = Number(offered.find(({ name }) => name === select.value).value);
    const reach = Math.max(2, Math.ceil(Math.abs(now) / 2));
    [least.value, most.value] = [now < 0 ? now - reach : Math.max(0, now - reach), now + reach];
  };
  const select = fillSelect(h("select", { "aria-label": "Number to vary", onchange: suggest }),
    offered.map(({ name, label, value }) => [name, `${label} (now ${value})`]), chosen.name);
  const row = h("div.knob", select, "from", least, "to", most,
    h("button.small", { type: "button", "aria-label": "Leave this number alone", onclick: () => { row.remove(); drawMore(); } }, "×"));
  suggest();
  return row;
}

const varied = () => [...knobs.querySelectorAll(".knob")].map((row) => [...row.querySelectorAll("select, input")].map(({ value }) => value));
const unvaried = () => offered.find(({ name }) => !varied().some(([taken]) => taken === name));

function drawMore() {
  byId("more-knobs").hidden = varied().length >= MOST_NUMBERS || !unvaried();
}

function drawAim() {
  const { value } = byId("aim");
  byId("aim-value").parentElement.hidden = byId("aim-value").disabled = value === "level";
}

function draw() {
  const { rules } = bench.checked;
  const numbers = rules ? [...rules.settings, ...rules.cells].filter(({ value }) => /^-?\d+$/.test(value)) : [];
  if (byId("aim").length && JSON.stringify(numbers) === JSON.stringify(offered)) return;
  offered = numbers;
  fill(knobs, offered.length ? knobRow(offered[0]) : h("p.muted", "These rules have no setting or card with a number to vary."));
  fillSelect(byId("aim"), [
    rules?.together ? ["won", "Wins in 100 games"] : ["level", "Every seat wins equally often"],
    ["turns", "Turns for each player"], ["length", "Decisions in a game"], ...(rules?.together ? [] : [["margin", "The winner's margin"]]),
  ]);
  drawMore();
  drawAim();
}

export const tuning = {
  order() {
    if (!varied().length) throw new Error("Choose a number to vary.");
    const { value: aim } = byId("aim");
    return {
      vary: Object.fromEntries(varied().map(([name, ...ends]) => [name, ends.map(Number)])),
      aims: [aim === "level" ? aim : `${aim}=${byId("aim-value").value}${aim === "won" ? "%" : ""}`],
    };
  },

  canWrite: isHouseRule,

  /** A setting goes into its box under Write, and a card's number into the house rule. */
  async adopt(values) {
    for (const [name, value] of Object.entries(values)) {
      const [row, column] = name.split(".");
      if (!column) {
        bench.picks.settings[name] = value;
        continue;
      }
      const [ask, { kind }] = [sitting(), bench.checked.rules.cells.find((cell) => cell.name === name)];
      const cells = Object.fromEntries((await ask("cards", { kind })).rows.map(([its, , , now]) => [its, now]));
      cells[row][column] = value;
      rewrite((await ask("cards", { kind, cells })).text);
    }
  },
};

bench.addEventListener("checked", draw);
byId("aim").addEventListener("change", drawAim);
byId("more-knobs").addEventListener("click", () => {
  knobs.append(knobRow(unvaried()));
  drawMore();
});
