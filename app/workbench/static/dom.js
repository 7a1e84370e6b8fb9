// Making elements. Strings always become text nodes, so authors' words are never markup.

export const byId = (id) => document.getElementById(id);

/** `tag` may carry classes, as in "div.card". Attributes that are null or false are left out. */
export const h = (tag, ...rest) => build((name) => document.createElement(name), tag, rest);

export const svg = (tag, ...rest) =>
  build((name) => document.createElementNS("http://www.w3.org/2000/svg", name), tag, rest);

function build(create, tag, rest) {
  const [name, ...classes] = tag.split(".");
  const element = create(name);
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  for (const [key, value] of Object.entries(attributes)) {
    if (key.startsWith("on")) element.addEventListener(key.slice(2), value);
    else if (value != null && value !== false) element.setAttribute(key, value === true ? "" : value);
  }
  if (classes.length) element.classList.add(...classes);
  return fill(element, rest);
}

/** Replaces the children. Nested lists are flattened, and null and false are skipped. */
export function fill(element, ...children) {
  const fragment = new DocumentFragment();
  for (const child of children.flat(Infinity)) if (child != null && child !== false) fragment.append(child);
  element.replaceChildren(fragment);
  return element;
}

export const classes = (...names) => names.filter(Boolean).join(" ");

export function fillSelect(select, pairs, chosen) {
  const option = ([value, label]) => h("option", { value, selected: `${value}` === `${chosen}` }, `${label}`);
  return fill(select, pairs.map(option));
}

/** A message, with its `quoted names` as code. */
export const worded = (text) => text.split("`").map((part, at) => (at % 2 ? h("code", part) : part));

export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** A map from each key to its items. Older phones lack `Map.groupBy`. */
export function grouped(items, keyOf) {
  const groups = new Map();
  for (const item of items) (groups.get(keyOf(item)) ?? groups.set(keyOf(item), []).get(keyOf(item))).push(item);
  return groups;
}

export const series = (items) => new Intl.ListFormat("en-GB").format(items);

export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

let noticeTimer;

/** Shows a message for a while. With no text, it takes the last one away. */
export function notify(text) {
  const close = h("button", { onclick: () => notify(), "aria-label": "Dismiss" }, "×");
  fill(byId("notice"), text ? [h("span.message", worded(text)), close] : []);
  clearTimeout(noticeTimer);
  if (text) noticeTimer = setTimeout(notify, 5000 + 60 * text.length);
}

/** Wraps a handler so that a failure is shown to the person. */
export const reporting = (action) => async (...given) => {
  try {
    await action(...given);
  } catch (error) {
    if (error.name !== "AbortError") notify(error.message);
  }
};

/** Resolves to the value of the button that closes it, or "" for Escape. Enter is the first. */
export function dialog(title, content, buttons = [["", "Close"]], look = "") {
  const button = ([value, label], at) =>
    h("button", { class: classes(!at && value && "primary"), type: at ? "button" : "submit",
      onclick: (event) => { event.preventDefault(); box.close(value); } }, label);
  const box = h("dialog", { class: look, "aria-label": title },
    h("form", h("h2", title), content, h("div.toolbar", buttons.map(button))));
  document.body.append(box);
  box.showModal();
  return new Promise((resolve) => box.addEventListener("close", () => {
    box.remove();
    resolve(box.returnValue);
  }));
}

export function saveFile(blob, name) {
  const href = URL.createObjectURL(blob);
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

/** Shows a printed page in a frame where no script can run, keeping the reader's place in it. */
export function showPaper(holder, html, title) {
  const old = holder.querySelector("iframe");
  if (old?.srcdoc === html) return holder;
  const top = old?.title === title ? old.contentWindow?.scrollY : 0;
  const frame = h("iframe", { sandbox: "allow-same-origin", title, srcdoc: html });
  frame.addEventListener("load", () => {
    frame.contentWindow.scrollTo(0, top ?? 0);
    // A key pressed in the frame never reaches the dialog around it.
    frame.contentDocument.addEventListener("keydown", ({ key }) => key === "Escape" && frame.closest("dialog")?.close());
    frame.contentDocument.addEventListener("click", (event) => {
      const target = event.target.closest("a")?.getAttribute("href");
      if (target == null) return;
      event.preventDefault();
      frame.contentDocument.getElementById(decodeURIComponent(target.slice(1)))?.scrollIntoView();
    });
  });
  return fill(holder, frame);
}
