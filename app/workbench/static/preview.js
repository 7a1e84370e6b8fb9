// A sheet that follows the rules as they change.

import { oneAtATime, send } from "./api.js";
import { bench, selection } from "./bench.js";
import { fill, h, showPaper, worded } from "./dom.js";

/** Gives the function that refreshes it. The last page stays, dimmed, until one of the rules as they stand comes. */
export function livePreview(holder, wanted) {
  const load = oneAtATime(async (signal, isLatest) => {
    if (!holder.offsetParent || !bench.isChecked) return;
    holder.classList.toggle("stale", !bench.checked.ok);
    if (bench.checked.ok) {
      const order = { selection: selection(), ...wanted(), format: "html" };
      try {
        const html = await (await send("POST", "/sheet", order, signal)).text();
        if (isLatest()) showPaper(holder, html, order.sheet);
      } catch (error) {
        if (isLatest()) fill(holder, h("p.message.lone", worded(error.message)));
      }
    } else if (!holder.querySelector("iframe")) fill(holder, h("p.muted.lone", "This shows once the rules have no mistakes."));
    if (isLatest() && bench.isChecked) holder.removeAttribute("aria-busy");
  });
  const refresh = () => {
    holder.setAttribute("aria-busy", true);
    load();
  };
  let game;
  bench.addEventListener("changed", () => {
    holder.setAttribute("aria-busy", true);
    if (game !== bench.game) fill(holder);
    ({ game } = bench);
  });
  bench.addEventListener("checked", load);
  return refresh;
}
