// Starts an exported site: Python in a worker, and then the same page that `serve` gives.

import { useTransport } from "../static/api.js";
import { byId, fill, h, showPaper } from "../static/dom.js";
import { connect } from "./connection.js";
import settings from "./settings.js";

const BEFORE_KEEPING_A_COPY = 5000;
const WARNINGS = {
  forbidden: "This browser does not let the site keep anything, so your work will be lost when you leave. Download it first, under Files.",
  full: "This browser's storage is full, so your latest work will be lost when you leave. Download it first, under Files.",
};
const [status, bar] = byId("starting").children;
let isReady = false;

function warn(trouble) {
  fill(byId("site-warning"), WARNINGS[trouble]).hidden = !trouble;
}

/** Where storage is forbidden, even to name it throws. Drafts then last as long as the page. */
function ensureLocalStorage() {
  try {
    localStorage.getItem("");
  } catch {
    const value = Object.create({
      getItem: (key) => value[key] ?? null,
      setItem: (key, text) => { value[key] = text; },
      removeItem: (key) => delete value[key],
    });
    Object.defineProperty(window, "localStorage", { value });
  }
}

function showWelcome() {
  byId("welcome").hidden = isReady && !(settings.start && ["", "#rules"].includes(location.hash));
  if (byId("welcome").hidden) return;
  for (const link of document.querySelectorAll("nav a")) link.setAttribute("aria-current", link.hash === "#rules" && "page");
}

ensureLocalStorage();
const { ready, transport } = connect({ progress: (part) => { bar.value = part; }, storage: warn });
useTransport(transport);
if (settings.start) {
  document.querySelector("nav .brand").after(h("a", { href: "#rules" }, "Rules"));
  showPaper(byId("welcome-rules"), byId("welcome-rules").dataset.html, "Rulebook");
}
try {
  await Promise.all([ready, import("../static/main.js")]);
  await import("./tools.js");
  isReady = byId("starting").hidden = true;
  addEventListener("hashchange", showWelcome);
  showWelcome();
  setTimeout(keepACopy, BEFORE_KEEPING_A_COPY);
} catch (error) {
  fill(status, `Rulewright could not start: ${error.message} Reload to try again.`).className = "bad";
  bar.hidden = true;
}

/** Without it the site still works, but only online. */
async function keepACopy() {
  await navigator.serviceWorker?.register("offline.js").catch(() => {});
}
