// One kind's pieces in a grid of their columns.

import { fillSelect, h } from "../dom.js";
import { composer } from "./sentence.js";

export async function editCards(ask, kind, wanted) {
  const { columns, rows } = await ask("cards", { kind });
  const cells = Object.fromEntries(rows.map(([name, , , now]) => [name, now]));
  const { update, show } = composer("Edit the pieces", "Keep the changes", (signal) => ask("cards", { kind, cells }, signal));

  const cell = ([name, label, usual], column) => {
    const mark = () => field.classList.toggle("given", cells[name][column.name] !== usual[column.name]);
    const attributes = { "aria-label": `${label}: ${column.label}`, oninput: () => {
      cells[name][column.name] = field.value;
      mark();
      update();
    } };
    const value = cells[name][column.name];
    const field = column.choices.length
      ? fillSelect(h("select", attributes), [...new Set([value, ...column.choices])].map((choice) => [choice, choice.replaceAll("_", " ")]), value)
      : h("input", { ...attributes, value, size: Math.min(30, Math.max(4, value.length + 1)), autocomplete: "off" });
    mark();
    return h("td", field);
  };
  const grid = h("table", h("thead", h("tr", columns.map(({ label }) => h("th", { scope: "col" }, label)))),
    h("tbody", rows.map((row) => h("tr", { class: row[0] === wanted && "wanted" }, columns.map((column) => cell(row, column))))));
  const closed = show([h("div.card-grid", grid), h("p.muted", "To leave a piece out, give it 0 copies.")]);
  grid.querySelector(".wanted input")?.focus();
  await closed;
}
