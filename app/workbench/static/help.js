// The cookbook and the language's reference, in the page.

import { ask } from "./api.js";
import { listing } from "./bench.js";
import { byId, fill, fillSelect, h, reporting } from "./dom.js";
import { readVariant } from "./variants.js";

let sections;
let pageShown;

/** The manual is ours, and its renderer lets no markup through. */
function drawn({ anchor, html }) {
  const section = h("section", { "data-anchor": anchor });
  section.append(...new DOMParser().parseFromString(html, "text/html").body.childNodes);
  for (const link of section.querySelectorAll("a")) {
    const [, variant] = /(\w+)\.rules$/.exec(link.getAttribute("href")) ?? [];
    const [, page = pageShown, within] = /^(?:([\w-]+)\.md)?(?:#(.*))?$/.exec(link.getAttribute("href")) ?? [null, null];
    const button = (action, ...more) => h("button.link", { onclick: reporting(action) }, [...link.childNodes], more);
    if (listing(variant)?.base) link.replaceWith(button(() => readVariant(variant), " (read or copy)"));
    else if (sections.some((other) => other.page === page)) link.replaceWith(button(() => showHelp(page, within)));
    else link.replaceWith(...link.childNodes);
  }
  return section;
}

export async function showHelp(page = pageShown, anchor = undefined) {
  sections ??= (await ask("GET", "/manual")).sections;
  page ??= sections[0].page;
  if (page !== pageShown) {
    pageShown = page;
    const firsts = sections.filter((section, at) => section.page !== sections[at - 1]?.page);
    fillSelect(byId("help-page"), firsts.map((first) => [first.page, first.title]), page);
    fill(byId("help"), sections.filter((section) => section.page === page).map(drawn)).scrollTop = 0;
  }
  const wanted = [...byId("help").children].find(({ dataset }) => dataset.anchor === anchor);
  if (wanted) byId("help").scrollTop = wanted.offsetTop;
}

byId("help-page").addEventListener("change", reporting(({ target }) => showHelp(target.value)));
