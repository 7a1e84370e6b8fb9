// What every tab shares: the chosen rules, the drafts, and the last check. A reload keeps them.

import { ask, oneAtATime } from "./api.js";
import { fillSelect, notify, pause, reporting } from "./dom.js";
import { headerOf, starter } from "./headers.js";

const BOTS = [["search", "Bot that thinks"], ["search:100", "Bot that thinks briefly"], ["trained", "Bot that plays by habit"], ["random", "Random bot"]];

export const bench = Object.assign(new EventTarget(), {
  shelf: null,
  game: null,
  /** For this game: variants, settings, players, the file being edited, and whether to use it. */
  picks: null,
  /** The editor's text, `base` as it was read or started, and the `version` on disk then. */
  draft: null,
  /** The last check. It has a `failure` if none could be made, and later the examples that `failed`. */
  checked: { ok: false, problems: [], rules: null },
  /** Whether that is of the rules as they now stand. */
  isChecked: false,
});

export const announce = (name) => bench.dispatchEvent(new Event(name));
const keyOf = (name) => `rulewright:${bench.shelf.folder}:${name}`;

export function recall(name) {
  try {
    return JSON.parse(localStorage.getItem(keyOf(name)));
  } catch {
    return null;
  }
}

export function remember(name, value) {
  try {
    if (value == null) localStorage.removeItem(keyOf(name));
    else localStorage.setItem(keyOf(name), JSON.stringify(value));
  } catch {
    notify("This browser cannot keep your draft over a reload. Save it.");
  }
}

export const bots = () => [...BOTS, ...(bench.checked.rules?.strategies ?? []).map(([name, title]) => [name, `Strategy: ${title}`])];
export const listing = (name) => bench.shelf.listings.find((found) => found.name === name);
export const isUnsaved = () => bench.draft.text !== bench.draft.base;
export const usesDraft = () => bench.picks.use && (isUnsaved() || bench.draft.version !== null);

export function unsavedFiles() {
  const prefix = keyOf("draft:");
  return Object.keys(localStorage).filter((key) => key.startsWith(prefix)).map((key) => key.slice(prefix.length));
}

export const unsavedDrafts = () => unsavedFiles().map((name) => ({ name, text: recall(`draft:${name}`).text }));

export function selection() {
  const { variants, settings, players } = bench.picks;
  const { name, text } = bench.draft;
  return {
    game: bench.game,
    variants: variants.filter((variant) => variant !== name),
    settings,
    players: bench.checked.rules?.counts.includes(players) === false ? null : players,
    draft: usesDraft() ? { name, text } : null,
  };
}

/** Asks about the editor's text, whether or not that is in play. */
export function askEditor(request, place) {
  const { name, text } = bench.draft;
  return ask("POST", `/editor/${request}`, { selection: { ...selection(), draft: { name, text } }, ...place });
}

export async function readShelf() {
  bench.shelf = await ask("GET", "/shelf");
  const { start, listings } = bench.shelf;
  for (const { name, text } of unsavedDrafts()) {
    const { sort, title } = headerOf(text);
    const game = { name, title, game: name, base: null, own: true };
    if (sort === "game") Object.assign(listing(name) ?? listings[listings.push(game) - 1], game);
  }
  if (!start) return;
  const outsider = (name, game, base) => listing(name) ?? listings.push({ name, title: name, game, base, own: true });
  outsider(start.game, start.game, null);
  for (const name of start.variants) outsider(name, listing(start.game).game, start.game);
}

/** What the command line asked for applies once. After that the page keeps its own choices. */
export async function begin() {
  await readShelf();
  const { start, start_id: id, listings, files } = bench.shelf;
  const fresh = start && recall("start") !== id;
  remember("start", id);
  if (!fresh) return chooseGame((listing(recall("game")) ?? listings[0]).name);
  const game = (listing(listing(start.game).game) ?? listing(start.game)).name;
  const named = [start.game, ...start.variants];
  const file = named.findLast((name) => files.includes(name));
  const variants = named.filter((name) => name !== game && name !== file);
  const { settings, players } = start;
  remember(`picks:${game}`, { ...recall(`picks:${game}`), variants, settings, players, ...(file && { file, use: true }) });
  return chooseGame(game);
}

export async function chooseGame(game) {
  bench.isChecked = false;
  const word = `my_${game.split("/").pop().replace(/\.rules$/, "").replace(/\W/g, "_")}`;
  const file = [...bench.shelf.files, ...unsavedFiles()].includes(game) ? game : `${word}.rules`;
  const picks = { variants: [], settings: {}, players: null, file, use: true, ...recall(`picks:${game}`) };
  picks.variants = picks.variants.filter(listing);
  let draft = await draftOf(picks.file, game);
  if ((homeOf(draft) ?? game) !== game) draft = await draftOf(picks.file = freeName(word), game);
  Object.assign(bench, { game, picks, draft, checked: { ok: false, problems: [], rules: null } });
  remember("game", game);
  announce("opened");
  changed();
}

/** The game that a draft is, or is a house rule for, if its first line tells. */
function homeOf({ name, text }) {
  const { sort, base } = headerOf(text);
  if (sort === "game") return name;
  const beside = `${name.replace(/[^/]*$/, "")}${base?.replace(/\.rules$/, "")}.rules`;
  return listing(((beside !== name && listing(beside)) || listing(base))?.game)?.name;
}

export function freeName(word) {
  const taken = [...bench.shelf.files, ...unsavedFiles()];
  let file = `${word}.rules`;
  for (let number = 2; taken.includes(file); number += 1) file = `${word}_${number}.rules`;
  return file;
}

/** A file that belongs to another game takes the workbench to that game. */
export async function openFile(file) {
  await readShelf();
  const usual = (listing(bench.game) ?? bench.shelf.listings[0]).name;
  const game = homeOf(await draftOf(file, usual)) ?? usual;
  remember(`picks:${game}`, { ...recall(`picks:${game}`), file, use: true });
  await chooseGame(game);
}

/** Opens a new draft, which takes the place of a variant in its game. */
export function startDraft(name, text, { name: replaced, game }) {
  const picks = recall(`picks:${game}`) ?? {};
  remember(`picks:${game}`, { ...picks, variants: (picks.variants ?? []).filter((variant) => variant !== replaced) });
  remember(`draft:${name}`, { name, text, base: "", version: null });
  return openFile(name);
}

async function draftOf(name, game) {
  const kept = recall(`draft:${name}`);
  if (kept) return kept;
  try {
    const { text, version } = await ask("GET", `/file?name=${encodeURIComponent(name)}`);
    return { name, text, base: text, version };
  } catch (error) {
    if (error.status !== 404) notify(error.message);
    const text = starter(name, listing(game));
    return { name, text, base: text, version: null };
  }
}

export function keepDraft() {
  remember(`draft:${bench.draft.name}`, isUnsaved() ? bench.draft : null);
}

export function forgetDraft() {
  remember(`draft:${bench.draft.name}`, null);
}

// Two windows on one draft follow each other, so neither writes over what the other typed.
addEventListener("storage", (event) => {
  if (!bench.draft || event.key !== keyOf(`draft:${bench.draft.name}`) || !event.newValue) return;
  bench.draft = JSON.parse(event.newValue);
  announce("opened");
  changed();
});

/** Takes up what was changed elsewhere, but never in place of unsaved work. */
export async function followDisk() {
  const { draft, shelf } = bench;
  await readShelf();
  const found = bench.shelf.files.includes(draft.name) && await ask("GET", `/file?name=${encodeURIComponent(draft.name)}`);
  if (bench.draft !== draft) return;
  if (!found && draft.version !== null) {
    Object.assign(draft, { base: "", version: null, isGone: true });
    keepDraft();
    await readShelf();
  }
  if (!listing(bench.game)) return chooseGame(bench.shelf.listings[0].name);
  const rewritten = found && !isUnsaved() && found.version !== draft.version;
  if (rewritten) Object.assign(draft, { text: found.text, base: found.text, version: found.version });
  bench.picks.variants = bench.picks.variants.filter(listing);
  if (rewritten || JSON.stringify(shelf) !== JSON.stringify(bench.shelf)) announce("opened");
  if (rewritten) changed();
  else check();
}

const WATCH_PAUSE = 2000;

/** Notices a file that changes or goes while the page is in view, and a server that goes or comes back. */
export async function keepWatch() {
  for (let seen; ; await pause(WATCH_PAUSE)) {
    if (document.hidden || location.hash.startsWith("#table/")) continue;
    const { name } = bench.draft;
    try {
      const { version } = await ask("GET", `/file/version?name=${encodeURIComponent(name)}`);
      const versions = JSON.stringify([name, bench.draft.version, version]);
      const isNews = name === bench.draft.name && version !== bench.draft.version && versions !== seen;
      seen = versions;
      if (isNews || bench.checked.isAway) await followDisk();
    } catch (error) {
      if (error.status === 0 && !bench.checked.isAway) check();
    }
  }
}

let typing;

/** Resolves once `bench.checked` is of the rules as they now stand. */
export async function checked() {
  while (!bench.isChecked) await new Promise((resolve) => bench.addEventListener("checked", resolve, { once: true }));
}

export function changed(delay = 0) {
  remember(`picks:${bench.game}`, bench.picks);
  bench.isChecked = false;
  announce("changed");
  clearTimeout(typing);
  typing = setTimeout(() => { typing = null; check(); }, delay);
}

const check = oneAtATime(async (signal, isLatest) => {
  const { game, draft } = bench;
  // A game that is typed in place of a house rule is a game of its own, and so for another game's rule.
  if (!typing && (homeOf(draft) ?? game) !== game && await openFile(draft.name).then(() => true, () => false)) return;
  let found;
  try {
    found = await ask("POST", "/check", selection(), signal);
  } catch (error) {
    found = { ok: false, problems: [], rules: null, failure: error.message, isAway: [0, 503].includes(error.status) };
  }
  if (!isLatest() || game !== bench.game) return;
  if (!typing) dropSettings(found.strays ?? []);
  const { ok, rules, failed } = bench.checked;
  const isSame = ok && found.ok && rules.edition === found.rules.edition;
  bench.checked = { ...found, rules: found.rules ?? rules, failed: isSame ? failed : undefined };
  bench.isChecked = !typing;
  announce("checked");
});

/** A setting goes with the variant that brought it. One that was never on show was mistyped. */
function dropSettings(names) {
  for (const name of names) {
    if (!bench.checked.rules) notify(`These rules have no setting \`${name}\`, so its value was dropped.`);
    delete bench.picks.settings[name];
    remember(`picks:${bench.game}`, bench.picks);
  }
}

export function bindGame(select) {
  bench.addEventListener("opened", () => {
    const games = bench.shelf.listings.filter((found) => !found.base);
    fillSelect(select, games.map((game) => [game.name, game.title]), bench.game);
  });
  select.addEventListener("change", reporting(() => chooseGame(select.value)));
}

/** Ties a <select> to the number of players. `any` names the choice of leaving it open. */
export function bindPlayers(select, any) {
  bench.addEventListener("checked", () => {
    const { rules } = bench.checked;
    const counts = (rules?.counts ?? []).map((count) => [count, count]);
    fillSelect(select, any ? [["", any], ...counts] : counts, any ? selection().players : rules?.players);
  });
  select.addEventListener("change", () => {
    bench.picks.players = Number(select.value) || null;
    changed();
  });
}
