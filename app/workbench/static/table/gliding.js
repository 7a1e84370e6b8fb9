// Pieces glide from where they were drawn to where they now are.
//
// The server never says which piece is which, as that would tell what is hidden. So a piece is taken
// to come from wherever one like it has gone missing.

const stillness = matchMedia("(prefers-reduced-motion: reduce)");
const MOST = 40;

export const prefersStillness = () => stillness.matches;

/** How many of each sort lie where, and each token's place. */
export function survey(stage) {
  const piles = new Map();
  for (const element of stage.querySelectorAll("[data-track]")) {
    const { track } = element.dataset;
    const [where, kind, row] = track.split("|");
    const pile = piles.get(track) ?? { where, kind, row, count: 0, elements: [], boxes: [] };
    pile.count += Number(element.querySelector(".times:not(.held)")?.textContent.slice(1) ?? 1);
    pile.elements.push(element);
    pile.boxes.push(element.getBoundingClientRect());
    piles.set(track, pile);
  }
  return { piles, tokens: new Map([...stage.querySelectorAll("[data-token]")].map((element) => [element.dataset.token, element])) };
}

export function glide(stage, before, duration) {
  if (!duration || prefersStillness()) return;
  const after = survey(stage);
  const timing = { duration, easing: "cubic-bezier(.3, 0, .2, 1)" };
  const fly = (element, from, to, lifted) => {
    const [dx, dy] = [from.x + from.width / 2 - to.x - to.width / 2, from.y + from.height / 2 - to.y - to.height / 2];
    if (Math.hypot(dx, dy) < 2) return;
    if (!lifted) return element.animate({ translate: [`${dx}px ${dy}px`, "0 0"] }, timing);
    // A copy flies over the whole page, since the areas that it crosses would clip it.
    const copy = element.cloneNode(true);
    for (const name of ["data-option", "data-track", "data-id", "role", "tabindex"]) copy.removeAttribute(name);
    const flier = Object.assign(document.createElement("div"), { className: "flier", inert: true });
    flier.style.cssText = `left:${to.x}px;top:${to.y}px;--w:${to.width}px`;
    flier.append(copy);
    stage.append(flier);
    flier.animate({ translate: [`${dx}px ${dy}px`, "0 0"], scale: [Math.min(2, from.width / to.width), 1] }, timing).finished.then(() => flier.remove(), () => {});
    if (!element.querySelector(".times")) element.animate({ opacity: [0, 0] }, timing);
  };
  const change = (track, pile, other) => ({ ...pile, spare: pile.count - (other.piles.get(track)?.count ?? 0) });
  const gone = [...before.piles].map(([track, pile]) => change(track, pile, after)).filter(({ spare }) => spare > 0);
  let flown = 0;
  for (const [track, pile] of after.piles) {
    const [old, { spare }] = [before.piles.get(track), change(track, pile, before)];
    for (const [n, element] of pile.elements.entries()) {
      const isNew = n >= pile.elements.length - spare;
      const alike = (from) => from.spare > 0 && from.kind === pile.kind && from.where !== pile.where;
      const source = isNew && (gone.find((from) => alike(from) && from.row === pile.row) ?? gone.find((from) => alike(from) && !(from.row && pile.row)) ?? gone.find(alike));
      if (source && element.matches(".piece") && flown++ < MOST) {
        source.spare -= 1;
        fly(element, source.boxes.at(-1), pile.boxes[n], true);
      } else if (old?.boxes[n] && element.matches(".piece")) fly(element, old.boxes[n], pile.boxes[n], false);
      else if (isNew) element.animate({ opacity: [0, 1] }, timing);
    }
  }
  for (const [track, element] of after.tokens) {
    const was = before.tokens.get(track)?.style.translate;
    if (!was) element.animate({ scale: [1.8, 1], opacity: [0, 1] }, timing);
    else if (was !== element.style.translate) element.animate({ translate: [was, element.style.translate] }, timing);
  }
}
