// Scores between rounds, and the result with its reasons. A player is a row, so long names fit.

import { classes, h, series } from "../dom.js";
import { badge } from "./things.js";

const shown = (value) => `${value ?? "?"}`;

export function scoreTable({ parts, scores, gains = [], winners = [], criteria = [] }, players) {
  const way = criteria[0]?.highest === false ? 1 : -1;
  const rank = ({ seat }) => [-winners.includes(seat), way * (scores[seat - 1] ?? 0)];
  const order = criteria.length ? players.toSorted((a, b) => rank(a)[0] - rank(b)[0] || rank(a)[1] - rank(b)[1]) : players;
  const row = (player) => {
    const [at, won] = [player.seat - 1, winners.includes(player.seat)];
    const details = [...(parts.length > 1 ? parts : []).map(([label, values]) => [label, shown(values[at])]),
      ...criteria.slice(1).filter(({ values }) => player.seat in values).map(({ values }) => ["Tie-break", `${values[player.seat]}`])];
    return h("tr", { class: classes(won && "won") }, h("td", badge(player)),
      h("th", { scope: "row" }, player.name, won && h("span.tag", "winner"),
        h("span.facts", details.map(([label, value]) => h("span.fact", label, " ", h("b", value))))),
      h("td.total", shown(scores[at]), gains[at] != null && h("small", ` (${gains[at] < 0 ? "" : "+"}${gains[at]})`)));
  };
  return h("table.scores", h("tbody", order.map(row)));
}

/** Why it came out so, from the keys of `define winners` that it took to decide. */
export function reasons({ criteria, winners, scores }, players) {
  if (criteria.length === 1 && winners.length === 1 && scores.every((score) => score === 0 || score === 1)) return ""; // a plain win
  const best = ({ highest, values }) => (highest ? Math.max : Math.min)(...Object.values(values));
  const level = (key) => Object.keys(key.values).filter((seat) => key.values[seat] === best(key)).map((seat) => players[seat - 1].name);
  const sentences = criteria.map((key, at) => {
    const way = key.highest ? "highest" : "lowest";
    const isScore = Object.entries(key.values).every(([seat, value]) => scores[seat - 1] === value);
    if (at) return `${series(level(criteria[at - 1]))} tie on ${best(criteria[at - 1])}. The tie-break is ${key.words}: the ${way} wins.`;
    return isScore ? `The ${way} score wins.` : `What counts is ${key.words}: the ${way} wins.`;
  });
  const last = criteria.at(-1);
  const isLevel = last && level(last).length > 1 && (!winners.length || !last.words.includes("team"));
  return [...sentences, isLevel && `${series(level(last))} are level on ${best(last)}, and nothing else parts them.`].filter(Boolean).join(" ");
}
