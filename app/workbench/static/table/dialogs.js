// What opens over the table: the aim, the rules, a line's rule, the box and the links.

import { classes, dialog, fill, h, showPaper, worded } from "../dom.js";
import { Reader } from "./reader.js";
import { scoreTable } from "./scores.js";
import { thingOf } from "./things.js";
import { zone } from "./zones.js";

/** It opens at once, and is filled when `content` comes. A second one never opens over it. */
async function opened(title, content, look) {
  if (document.querySelector("dialog")) return;
  const holder = h("div.content", { "aria-busy": "true" }, h("p.muted.lone", { role: "status" }, "Setting the type…"));
  dialog(title, holder, undefined, look);
  try {
    fill(holder, await content());
  } catch (error) {
    fill(holder, h("p.message.bad", worded(error.message)));
  }
  holder.removeAttribute("aria-busy");
}

export const showAim = (faces, notices) => opened("The aim", () => [
  faces.lines(faces.lore.aim), h("h3", "Scoring"), faces.lines(faces.lore.scoring),
  notices.map((text) => h("p.caution", text)), h("p.muted", faces.lore.credit),
]);

export const showRules = (line) => opened("The rules", async () => showPaper(h("div.paper"), (await line.rulebook()).html, "rulebook"), "wide");

export const showScores = (board, players) => opened(board.title, () => scoreTable(board, players));

export const showBox = (kit, zones) => opened("The box, and other pieces set aside", () => {
  const reader = new Reader();
  const read = ({ target }) => (target.closest(".thing") ? reader.open(kit, target.closest(".thing"), thingOf(target.closest(".thing"))) : reader.close());
  const box = h("div.zones.boxed", { onpointerover: read, onfocusin: read, onclick: read }, zones.map((each) => zone(kit, each, "box")));
  for (const thing of box.querySelectorAll(".thing")) thing.tabIndex = 0;
  return [box, reader.element];
}, "wide");

export const showCause = (title, faces, asking) => opened(title, async () => {
  const { variant, passages: [own, ...around], source } = await asking();
  const line = (words, at) =>
    h("div", { class: classes(source.first + at === source.line && "hit") }, `${source.first + at}`.padStart(4), "  ", words);
  return [
    h("h3", own.title, variant && h("span.tag", variant)), h("blockquote", faces.lines(own.lines)),
    around.map(({ title: whole, lines }) => h("details", h("summary", `The whole of “${whole}”`), faces.lines(lines))),
    source && h("details", h("summary", "The source"), h("p.muted", `${source.file}:${source.line}`), h("pre.source", source.lines.map(line))),
  ];
});

export function showLinks({ host, table: { players } }, linkHost) {
  const origin = linkHost ? `${location.protocol}//${linkHost}:${location.port}` : location.origin;
  const row = ([seat, token]) => {
    const field = h("input", { readonly: true, value: `${origin}/seat#${token}`, onfocus: () => field.select() });
    return h("div.seat-link", h("label", players[seat - 1].name, field), h("a", { href: `/seat#${token}`, target: "_blank", rel: "noopener" }, "Open"));
  };
  return opened("A private link for each seat", () => [
    h("p", "Send each player their own. A link shows that seat's cards, and can do nothing but play them."),
    Object.entries(host.links).map(row),
    !linkHost && h("p.muted", worded("These work on this machine only. For others, start with `rulewright serve --host 0.0.0.0`.")),
  ]);
}
