// A view's pictures as SVG: marks on squares, on a shaped board, or on a measured table.

import { classes, svg } from "./dom.js";

const CELL = 40;
const STEP = 8;
const LETTER = 7.6;
const ENLARGED = 1.9;

export function picture(drawn, players, large) {
  const drawing = (drawn.places ? shaped : drawn.size ? measured : squares)(drawn, players, large ? ENLARGED : 1);
  // Squares that share an option, as those of a column may, are one stop for the Tab key.
  const firsts = new Map();
  for (const part of drawing.querySelectorAll("[data-option]")) {
    const first = firsts.get(part.dataset.option);
    part.setAttribute("tabindex", first ? -1 : 0);
    if (first) for (const square of [first, part]) square.classList.add("lane");
    else firsts.set(part.dataset.option, part);
  }
  drawing.setAttribute("role", "group");
  drawing.setAttribute("aria-label", drawn.label);
  return drawing;
}

const colourOf = (mark, players) => (mark?.player ? players[mark.player - 1].colour : null);
const spoken = (name) => name.replaceAll("_", " ");

function group(option, look, title, ...children) {
  const offered = option != null && { "data-option": option, role: "button", "aria-label": title };
  return svg("g", { class: classes(look, offered && "offered"), ...offered }, svg("title", title), children);
}

/** A player's mark with no word of its own is a counter on the square. Any other covers it. */
function cellOf(marks, players) {
  const plain = marks.findLastIndex((mark) => !mark.player);
  const under = marks[plain]?.text.replace(/^\.$/, "") ?? "";
  const owned = marks.slice(plain + 1);
  const word = ({ text }) => text.replace(/[^\p{L}\p{N}]/gu, "");
  const isCounter = (mark) =>
    /^[#*@]\d*$/.test(mark.text) || ["", word({ text: under }), players[mark.player - 1].letter].includes(word(mark));
  const cover = owned.findLast((mark) => !isCounter(mark));
  const counters = owned.filter((mark) => mark !== cover).map((mark) => players[mark.player - 1]);
  const owners = owned.map((mark) => players[mark.player - 1].name);
  return {
    x: marks[0].x, y: marks[0].y, text: cover?.text ?? under, cover, counters,
    option: marks.findLast((mark) => mark.option != null)?.option,
    title: [...new Set([spoken(marks[0].name), cover?.text ?? under, ...owners])].filter(Boolean).join(", "),
  };
}

function squares({ marks, walls, grid, numbered }, players, zoom) {
  const places = new Map();
  for (const mark of marks) places.set(`${mark.x},${mark.y}`, [...(places.get(`${mark.x},${mark.y}`) ?? []), mark]);
  const cells = [...places.values()].map((here) => cellOf(here, players));
  const most = (measure) => cells.reduce((found, cell) => Math.max(found, measure(cell)), -Infinity);
  const [left, top] = [-most((cell) => -cell.x), -most((cell) => -cell.y)];
  const [columns, rows] = [most((cell) => cell.x) - left + 1, most((cell) => cell.y) - top + 1];
  const wide = Math.max(CELL, most((cell) => cell.text.length) * LETTER + 14);
  const margin = grid ? 18 : 2;
  const at = (x, y) => [margin + (x - left) * wide, margin + (y - top) * CELL];
  const [width, height] = at(left + columns, top + rows).map((edge) => edge + 2);
  const scale = Math.max(1, Math.min(grid ? 2.2 : rows > 2 ? 1.5 : 1.1, 400 / height));
  return svg("svg", { viewBox: `0 0 ${width} ${height}`, width: width * scale * (zoom > 1 ? 1.5 : 1) },
    grid && rulers(cells, at, wide, numbered),
    cells.map((cell) => square(cell, at(cell.x, cell.y), wide, players)),
    walls.map(([one, other]) => {
      const [x, y] = at(Math.max(one[0], other[0]), Math.max(one[1], other[1]));
      const upright = one[1] === other[1];
      return svg("line.wall", { x1: x, y1: y, x2: upright ? x : x + wide, y2: upright ? y + CELL : y });
    }));
}

function rulers(cells, at, wide, numbered) {
  const letters = (x) => (x > 0 ? letters(Math.floor((x - 1) / 26)) + String.fromCharCode(65 + ((x - 1) % 26)) : "");
  const each = (axis) => [...new Set(cells.map((cell) => cell[axis]))];
  return [
    each("x").map((x) => svg("text.ruler", { x: at(x, 0)[0] + wide / 2, y: 9 }, numbered ? `${x}` : letters(x))),
    each("y").map((y) => svg("text.ruler", { x: 8, y: at(0, y)[1] + CELL / 2 }, `${y}`)),
  ];
}

function square({ text, cover, counters, option, title }, [x, y], wide, players) {
  const shared = Boolean(text) && counters.length > 0;
  const radius = Math.min(shared ? 10.5 : 15, (wide - 4) / counters.length / 2);
  const counter = ({ colour, letter }, at) => {
    const cx = x + wide / 2 + (2 * at + 1 - counters.length) * radius;
    const cy = y + (shared ? 26.5 : CELL / 2);
    return svg("g.counter", { class: colour },
      svg("circle", { cx, cy, r: radius }), svg("text", { x: cx, y: cy, "font-size": radius * 1.15 }, letter));
  };
  return group(option, classes("square", cover && "owned", colourOf(cover, players)), title,
    svg("rect", { x: x + 1, y: y + 1, width: wide - 2, height: CELL - 2, rx: 4 }),
    svg("text", { x: x + wide / 2, y: y + (shared ? 9.5 : CELL / 2), "font-size": shared ? 10.5 : 14 }, text),
    counters.map(counter));
}

/** Corners and towns are points, edges and links are lines, and the rest are areas. */
function shaped({ places, walls, aspect }, players, zoom) {
  const at = ([x, y]) => [x * STEP, y * STEP * aspect];
  const mean = (points) => [0, 1].map((axis) => points.reduce((sum, point) => sum + point[axis], 0) / points.length);
  const points = places.flatMap((place) => place.course.map(at));
  const ends = (axis) => [Math.min, Math.max].map((end) => points.reduce((found, point) => end(found, point[axis]), points[0]?.[axis] ?? 0));
  const [[left, right], [top, bottom]] = [ends(0), ends(1)];
  const named = places.every((place) => place.outline.length < 3);
  const margin = named ? Math.max(44, ...places.map((place) => place.outline.length === 1 && place.label.length * 4.5)) : 14;
  const [width, height] = [right - left + 2 * margin, bottom - top + 2 * margin];
  const quartered = new Set(places.filter((place) => place.outline.length === 3).map((place) => `${place.outline[2]}`));
  const shape = ({ outline, course, label, text, colour, counters, option }) => {
    const corners = course.map(at);
    const [cx, cy] = corners[0];
    const owners = counters.map(([seat]) => players[seat - 1]);
    const title = [label || spoken(option ?? ""), text, ...owners.map((owner) => owner.name)].filter(Boolean).join(", ");
    const sort = ["dot", "line", "quarter"][outline.length - 1] ?? "area";
    return group(option, classes("place", sort, !colour && "open", owners.length > 0 && sort === "line" && `owned ${owners.at(-1).colour}`), title,
      sort === "dot" ? svg("circle", { cx, cy, r: named || option ? 8 : 3.5 }) :
        sort === "line" ? svg("path", { d: `M${corners.join("L")}`, fill: "none" }) :
          svg("polygon", { points: corners.join(" "), fill: colour ?? "transparent" }));
  };
  const words = ({ outline, course, x: across, y: down, label, text, counters }) => {
    const [x, y] = course.length > outline.length ? at([across, down]) : mean(outline.map(at));
    const write = (look, dy, content) => content && svg(`text.${look}`, { x, y: y + dy, transform: `rotate(${isUpright ? -90 : 0} ${x} ${y})` }, content);
    const isTile = outline.length === 4 && quartered.has(`${across},${down}`);
    const isArea = outline.length > 3 && !isTile;
    const radius = outline.length > 2 ? Math.min(text || isTile ? 9 : 19, 26 / counters.length) : 10;
    const drop = isArea && text ? 16 : 0;
    const isUpright = outline.length === 3 && outline[0][0] === outline[1][0];
    const counter = ([seat, own], n) => {
      const { colour, letter, name } = players[seat - 1];
      const sign = [name, letter].includes(own) ? letter : letter + own;
      const cx = x + (2 * n + 1 - counters.length) * radius;
      return svg("g.counter", { class: colour }, svg("circle", { cx, cy: y + drop, r: radius }),
        svg("text", { x: cx, y: y + drop, "font-size": radius * Math.min(1.15, 2.2 / sign.length) }, sign));
    };
    return [
      outline.length > 3 && (text || !counters.length) && write("name", text ? -17 : 0, label), named && outline.length === 1 && write("caption", -19, label),
      write(outline.length === 3 ? "side" : "caption", outline.length === 1 ? 19 : 0, text),
      outline.length !== 2 && counters.map(counter),
    ];
  };
  return svg("svg.shaped", { viewBox: `${left - margin} ${top - margin} ${width} ${height}`, width: Math.min(width, 720) * zoom },
    places.map(shape), walls.map((wall) => svg("path.wall", { d: `M${wall.map(at).join("L")}` })),
    svg("g.words", {}, places.map(words).flat(2).filter(Boolean)));
}

/** It shows the part of the table that is in use, which is often a small part. */
function measured({ marks, size: [across, down] }, players, zoom) {
  const longest = Math.max(across, down, 1);
  const reach = (mark) => (mark.radius ?? 0) + longest / 9;
  const bound = (axis, whole) => {
    if (!marks.length) return [0, whole];
    const from = Math.min(...marks.map((mark) => mark[axis] - reach(mark)));
    const to = Math.max(...marks.map((mark) => mark[axis] + reach(mark)));
    const length = Math.min(whole, Math.max(whole * 0.55, to - from));
    const start = Math.max(0, Math.min(whole - length, (from + to - length) / 2));
    const edge = longest / 30;
    const [first, last] = [Math.min(start, from + longest / 9), Math.max(start + length, to - longest / 9)];
    return [first - edge, last - first + 2 * edge];
  };
  const [[left, width], [top, height]] = [bound("x", across), bound("y", down)];
  const unit = Math.max(width, height, 1) / 100 / zoom;
  const step = 10 ** Math.round(Math.log10(longest / 10));
  const lines = (whole, path) => Array.from({ length: Math.max(0, Math.ceil(whole / step)) }, (_, n) => path(n * step)).join("");
  const taken = marks.map(({ x, y, radius }) => [x, y, 1.6 * (radius ?? unit), 1.6 * (radius ?? unit)]);
  return svg("svg.measured", { viewBox: `${left} ${top} ${width} ${height}`, width: Math.min(560, (540 * width) / height) * zoom },
    svg("rect.surface", { width: across, height: down }),
    svg("path.rule", { d: lines(across, (x) => `M${x} 0V${down}`) + lines(down, (y) => `M0 ${y}H${across}`) }),
    marks.map((mark) => body(mark, unit, players)),
    marks.map((mark) => caption(mark, unit, taken, players, [left, top, width, height])),
    svg("text.scale", { x: left + unit, y: top + height - 1.6 * unit, "font-size": 2.2 * unit }, `Lines are ${step} apart`));
}

function body(mark, unit, players) {
  const { x, y, toward, text, option } = mark;
  const r = mark.radius ?? 1.5 * unit;
  const angle = toward && (Math.atan2(toward[1] - y, toward[0] - x) * 180) / Math.PI;
  const title = [text, players[mark.player - 1]?.name].filter(Boolean).join(", ");
  return group(option, classes("body", toward && "pointing", mark.player && "owned", colourOf(mark, players)), title,
    svg("circle", { cx: x, cy: y, r }),
    toward && svg("path", { d: "M1 0L-.8 .6L-.45 0L-.8 -.6Z", transform: `translate(${x} ${y}) rotate(${angle}) scale(${r})` }));
}

/** Inside a plain mark if it fits, or else on the nearest side where it covers least. From afar, a line leads to it. */
function caption(mark, unit, taken, players, [viewX, viewY, viewWidth, viewHeight]) {
  const size = 2.4 * unit;
  const [width, r] = [mark.text.length * size * 0.6, mark.radius ?? 1.5 * unit];
  const [dx, dy] = [r + width / 2 + unit / 2, r + size * 0.6];
  const sides = [[0, dy], [0, -dy], [dx, 0], [-dx, 0], [dx, dy], [-dx, -dy], [dx, -dy], [-dx, dy]];
  const afar = [1, 2, 3].flatMap((rows) => sides.map(([x, y]) => [x + Math.sign(x) * rows * size, y + Math.sign(y) * rows * 1.1 * size]));
  const overlap = ([x, y], [left, top, wide, high]) =>
    Math.max(0, Math.min(width, (width + wide) / 2 - Math.abs(mark.x + x - left))) *
    Math.max(0, Math.min(size, (size + high) / 2 - Math.abs(mark.y + y - top)));
  const outside = (side) => width * size - overlap(side, [viewX + viewWidth / 2, viewY + viewHeight / 2, viewWidth, viewHeight]);
  const cost = (side) => taken.reduce((sum, box) => sum + overlap(side, box), 3 * outside(side));
  const best = [...sides, ...afar].reduce((one, other) => (cost(other) < cost(one) - unit / 100 ? other : one));
  const [x, y] = !mark.toward && width < 2.3 * r ? [0, 0] : best;
  taken.push([mark.x + x, mark.y + y, width, size]);
  const end = [x - Math.sign(x) * width / 2, y - Math.sign(y) * size / 2];
  return svg("g", {},
    (x || y) && afar.includes(best) ? svg("path.leader", { d: `M${mark.x} ${mark.y}l${end.join(" ")}`, "stroke-width": unit / 6 }) : null,
    svg("text.caption", { class: colourOf(mark, players), x: mark.x + x, y: mark.y + y, "font-size": size }, mark.text));
}
