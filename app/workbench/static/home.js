// The home page: the games, the folder's own files, and the tables that are open.

import { ask } from "./api.js";
import { bench, chooseGame, listing, openFile, readShelf, unsavedFiles } from "./bench.js";
import { byId, counted, dialog, fill, fillSelect, h, reporting, worded } from "./dom.js";

const games = () => bench.shelf.listings.filter(({ base }) => !base);

const going = (tab, action) => reporting(async () => {
  await action();
  location.hash = tab;
});

/** Its colour follows from its name, so that it is always the same. */
function box({ name, title, summary, counts, own }) {
  const hue = [...name].reduce((sum, letter) => (sum * 31 + letter.codePointAt(0)) % 360, 7);
  const variants = bench.shelf.listings.filter(({ base, game }) => base && game === name).length;
  const facts = [own ? "Your own" : `${counts} players`, variants && counted(variants, "variant")];
  const button = (label, tab) => h("button", { onclick: going(tab, () => chooseGame(name)), "aria-label": `${label}: ${title}` }, label);
  return h("li.box", { style: `--hue: ${hue}`, "aria-current": name === bench.game ? "true" : null },
    h("h3", title), h("small.muted", facts.filter(Boolean).join(" · ")), h("p", summary),
    h("div.toolbar", button(own ? "Write" : "Add a house rule", "write"), button("Play", "play")));
}

function fileItem(name) {
  const found = listing(name);
  const facts = [found && name, found?.base && `for ${listing(found.game)?.title ?? found.game}`, unsavedFiles().includes(name) && "not saved"];
  return h("li", h("button.link", { onclick: going("write", () => openFile(name)) }, found?.title ?? name),
    h("div.muted", facts.filter(Boolean).join(" · ")));
}

function draw() {
  const files = [...new Set([...unsavedFiles(), ...bench.shelf.files])].sort();
  fill(byId("shelf"), games().sort((a, b) => b.own - a.own).map(box));
  fill(byId("own-files"), files.map(fileItem)).parentElement.hidden = !files.length;
}

async function drawTables() {
  const { tables } = await ask("GET", "/tables");
  const item = ({ id, title, names, status }) => h("li", h("a", { href: `#table/${id}` }, title), h("div.muted", `${names.join(", ")} · ${status}`));
  fill(byId("open-tables"), tables.map(item)).parentElement.hidden = !tables.length;
}

export function showHome() {
  draw();
  reporting(() => Promise.all([readShelf().then(draw), drawTables()]))();
}

function encoded(file) {
  return new Promise((resolve, reject) => {
    const reader = Object.assign(new FileReader(), { onload: () => resolve(reader.result.split(",")[1] ?? ""), onerror: () => reject(reader.error) });
    reader.readAsDataURL(file);
  });
}

async function newGame() {
  const title = h("input", { autofocus: true, autocomplete: "off", maxlength: 60 });
  const file = h("input", { type: "file", accept: ".xlsx,.xls,.ods,.csv,.tsv,.txt" });
  const sheet = h("input", { placeholder: "the first", autocomplete: "off" });
  const table = h("div.fields", { hidden: true },
    h("label", "The spreadsheet: headings, then a row for each card", file), h("label", "Its sheet", sheet));
  const copies = games().filter(({ own }) => !own).map(({ name, title: its }) => [`like ${name}`, `A copy of ${its}`]);
  const from = fillSelect(h("select", { onchange: () => { table.hidden = from.value !== "table"; } }),
    [["", "A small card game, with notes on each line"], ["table", "My spreadsheet of cards"], ...copies]);
  const complaint = h("p.bad.message", { role: "alert" });
  const content = [h("label", "Its name", title), h("label", "Start from", from), table, complaint];

  async function create() {
    const [chosen] = table.hidden ? [] : file.files;
    if (!table.hidden && !chosen) throw new Error("Choose the spreadsheet.");
    const cards = chosen && { table: { name: chosen.name, data: await encoded(chosen) }, sheet: sheet.value.trim() };
    return ask("POST", "/games", { title: title.value, like: from.value.split(" ")[1], ...cards });
  }

  while (await dialog("A new game", content, [["yes", "Start"], ["", "Cancel"]])) {
    const made = await create().catch((error) => void fill(complaint, worded(error.message)));
    if (!made) continue;
    await openFile(made.name);
    location.hash = "write";
    if (made.notes.length) await dialog("About your spreadsheet", made.notes.map((note) => h("p", worded(note))));
    return;
  }
}

byId("start-game").addEventListener("click", reporting(newGame));
