// Pieces, the zones that they lie in, players' areas and dice.

import { classes, h, svg } from "../dom.js";
import { styled } from "./faces.js";
import { badge, monogram } from "./things.js";

const PIPS = { 1: [4], 2: [2, 6], 3: [2, 4, 6], 4: [0, 2, 6, 8], 5: [0, 2, 4, 6, 8], 6: [0, 2, 3, 5, 6, 8] };

/** `where` tells a zone from all others, from one moment to the next. */
export function zone(kit, { name, label, count, spread, numbered, hand, pieces }, where) {
  const key = `${where}/${name}`;
  const recalled = spread === "fan" ? pieces.filter((one) => one.remembered && !one.down).length : 0;
  const holders = spread === "mats";
  const top = pieces.at(-1)?.remembered ? pieces.findLast(({ row }) => !row) ?? pieces.at(-1) : pieces.at(-1);
  const shown = spread === "stack" && pieces.length > 1 ? [{ ...top, count, facts: [], under: pieces }] : pieces;
  const drawn = shown.map((one, at) => (holders ? holder(kit, one, key) : piece(kit, one, key, numbered && at + 1)));
  return h("section.zone", { class: classes(holders ? "holders" : spread, !pieces.length && "vacant", hand && "hand", pieces.every(({ row }) => !row) && "backs", name[0] === "$" && name.slice(1)),
    role: "group", "aria-label": `${label}: ${count ?? "uncounted"}`, style: styled({ n: shown.length }) },
  h("h3", { "aria-hidden": "true" }, label, name !== "$trick" && h("span.count", `${count ?? "?"}`)), h("div.pieces", drawn),
  recalled > 0 && h("span.recalled", `${recalled < count ? `${recalled} ` : ""}remembered`));
}

export function piece(kit, one, where, place) {
  const { count, owner, by, down, remembered, clues = [], highlights = [] } = one;
  const whose = kit.players[(by || owner) - 1];
  const held = (one.zones ?? []).reduce((sum, inside) => sum + (inside.count ?? 0), 0);
  const card = h("span.piece", { class: classes(one.zones && !held && kit.faces.of(one.row)?.shape !== "card" && one.row && "emptied", count > 1 && "pile", !one.row && "back", (down || remembered) && "concealed", whose && `owned ${whose.colour}`) },
    kit.faces.face(one), count > 1 && h("span.times", `×${count}`), held > 0 && h("span.times.held", `${held}`),
    whose && badge(whose), place && h("span.place-number", `${place}`),
    (remembered || down) && h("span.ribbon", down ? "face down" : "remembered"));
  const notes = [...clues, ...highlights.filter(({ radius }) => !radius).map(({ label }) => label)];
  return h("div.spot", { style: styled({ k: kit.faces.scale(one) }) },
    kit.readable(card, one, `${where}|${one.kind}|${one.row ?? ""}`),
    by && h("span.note", whose.name), notes.map((note) => h("span.note", note)), !one.zones && kit.facts(one.facts, { brief: true }));
}

/** A piece with zones of its own is a mat, with its face in the heading. */
function holder(kit, one, where) {
  const [face, whose] = [kit.faces.of(one.row), kit.players[one.owner - 1]];
  const look = face ?? kit.faces.lore.backs[one.kind];
  const inside = (one.zones ?? []).filter(({ count }) => count !== 0);
  const heading = h("header", kit.faces.icon(look.icon), h("strong", one.label), whose && badge(whose),
    one.drawn && h("span.monogram", monogram(one.label)),
    (one.highlights ?? []).filter(({ radius }) => !radius).map(({ label }) => h("span.tag", label)));
  return h("div.holder", { class: classes(!inside.length && "vacant"), style: styled({ c: look.colour, on: look.ink, tint: look.tint }) },
    kit.readable(heading, one, `${where}|${one.kind}|${one.row ?? ""}`),
    face?.facts.length > 0 && h("span.facts", kit.faces.factsOf(face).map((fact) => kit.faces.fact(fact, true))),
    kit.facts(one.facts), h("div.zones", inside.map((each) => zone(kit, each, `${where}/${one.label}`))));
}

/** Empty zones take no room, except on the felt, where things will come to lie in them. */
export function player(kit, one, { own, bot, asked, winner }) {
  const { seat, name, colour, score, option, facts, zones, highlights } = one;
  const heading = h("strong.name", name);
  if (option != null) kit.readable(heading, { label: name, option });
  const filled = zones.filter(({ count }) => count !== 0);
  return h("section.player", { class: classes(colour, own && "own", asked && "asked"), "aria-label": name },
    h("header", badge(one), heading, (own || bot) && h("span.muted", own ? "you" : "bot"),
      asked && h("span.tag", "to play"), winner && h("span.tag", "winner"), highlights.map(({ label }) => h("span.tag", label)),
      kit.facts(facts, { brief: !own }), score !== null && h("span.score", h("span.unseen", "score "), h("span", { "aria-hidden": "true" }, "★ "), h("b", `${score}`))),
    filled.length > 0 && h("div.zones", filled.map((each) => zone(kit, each, `seat ${seat}`))));
}

export function dice(kit, throws) {
  const die = ([sides, result]) => svg("svg.die", { viewBox: "0 0 40 40", role: "img", "aria-label": `${result} on a die with ${sides} sides` },
    svg("rect", { x: 1, y: 1, width: 38, height: 38, rx: 8 }),
    sides === 6 ? PIPS[result].map((at) => svg("circle", { cx: 10 + 10 * (at % 3), cy: 10 + 10 * Math.floor(at / 3), r: 3.7 }))
      : [svg("text", { x: 20, y: 18, "font-size": 20 }, `${result}`), svg("text", { x: 20, y: 33, "font-size": 9 }, `d${sides}`)]);
  const one = ({ seat, dice: rolled, needed, made, old }) => {
    const whose = kit.players[seat - 1];
    return h("div.throw", { class: classes(whose?.colour, old && "old") }, whose && [badge(whose), h("span.thrower", whose.name)], rolled.map(die),
      needed && h("span", `needed ${needed} `, h("b", { role: "img", "aria-label": made ? "made it" : "missed" }, made ? "✓" : "✗")));
  };
  return throws.length > 0 && h("div.dice", { role: "group", "aria-label": "The dice" }, throws.slice(-4).map(one));
}
