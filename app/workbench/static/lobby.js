// The Play tab: starting a game, and the games that are kept.

import { ask, TableLine } from "./api.js";
import { bench, bindPlayers, bots, checked, listing, selection, unsavedDrafts } from "./bench.js";
import { byId, dialog, fill, fillSelect, h, reporting } from "./dom.js";
import { PERSON, TableView } from "./table/view.js";

const form = byId("new-game");
const seats = () => [...byId("seats").children].map(({ children: [name, player] }) => ({ name: name.value, player: player.value }));

function drawSeats() {
  const before = seats();
  byId("seats").inert = false;
  fill(byId("seats"), bench.checked.rules?.seats.map((usual, at) => h("div.pair",
    h("input", { placeholder: usual, value: before[at]?.name, maxlength: 30, "aria-label": `Name of seat ${at + 1}` }),
    playerOf(at + 1, before[at]?.player))));
}

function playerOf(seat, before) {
  const automa = bench.checked.rules.automas[seat];
  const offered = automa ? [["", "Played by the rules"]] : [[PERSON, "A person"], ...bots()];
  const usual = automa ? "" : offered[seat > 1 ? 1 : 0][0];
  const select = h("select", { "aria-label": `Who plays seat ${seat}`, disabled: Boolean(automa) });
  return fillSelect(select, offered, offered.some(([name]) => name === before) ? before : usual);
}

async function open(opening) {
  const { id } = await ask("POST", "/tables", { ...opening, links: Boolean(form.elements.links.value) });
  location.hash = `table/${id}`;
}

async function remove({ id, title }) {
  const question = h("p", `This game of ${title} will be gone for good, and its links will stop working.`);
  if (!(await dialog("Delete the game?", question, [["", "Keep it"], ["yes", "Delete"]]))) return;
  await ask("DELETE", `/tables/${id}`);
  await drawGames();
}

function gameItem(table) {
  const when = new Date(table.played * 1000).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  return h("li",
    h("div", h("a", { href: `#table/${table.id}` }, table.title),
      h("div.muted", `${table.names.join(", ")} · ${when}`), h("div", table.status)),
    h("button.small", { onclick: reporting(() => remove(table)) }, "Delete"));
}

async function drawGames() {
  const { tables, unreadable } = await ask("GET", "/tables");
  fill(byId("games"), tables.length ? tables.map(gameItem) : h("li.muted", "Each game is kept here, move by move."),
    unreadable.map((complaint) => h("li.bad", complaint)));
}

export function showLobby() {
  reporting(drawGames)();
}

/** The rules under Write, if they are sound and of the same game. */
function rulesFor(game) {
  const isSame = (listing(game)?.game ?? game) === bench.game;
  return isSame && bench.checked.ok ? { selection: selection(), title: bench.checked.rules.title } : null;
}

export function showGame(id) {
  const view = new TableView(byId("table"), new TableLine(id), { linkHost: bench.shelf.link_host, drafts: unsavedDrafts, rulesFor });
  const look = () => view.rulesWatch.look();
  bench.addEventListener("checked", look);
  view.watch();
  return () => {
    bench.removeEventListener("checked", look);
    view.leave();
  };
}

bindPlayers(byId("play-players"));
bench.addEventListener("checked", drawSeats);
bench.addEventListener("changed", () => { byId("seats").inert = true; });
form.addEventListener("submit", reporting(async (event) => {
  event.preventDefault();
  const button = form.querySelector("button");
  const seed = byId("seed").value ? byId("seed").valueAsNumber : null;
  button.disabled = true;
  try {
    await checked(); // the seats are drawn from it
    await open({ selection: selection(), seats: seats(), seed });
  } finally {
    button.disabled = false;
  }
}));
byId("resume").addEventListener("change", reporting(async ({ target }) => {
  const [file] = target.files;
  const saved = await file.text();
  target.value = "";
  await open({ saved, file: file.name });
}));
