// The buttons that a site adds to the top of the page.

import { ask } from "../static/api.js";
import { byId, dialog, h, notify, reporting } from "../static/dom.js";
import { offerLinkTo } from "../static/print.js";
import { showFiles } from "./files.js";
import { share, site } from "./links.js";

const tableId = () => location.hash.match(/^#table\/(\w+)/)?.[1];

async function addNote() {
  const table = tableId();
  const field = h("textarea", { autofocus: true, maxlength: 2000 });
  const content = h("div.site-dialog", h("label", "What did you notice just now?", field));
  if (!(await dialog("A note on this moment", content, [["yes", "Add the note"], ["", "Cancel"]])) || !field.value.trim()) return;
  await ask("POST", `/tables/${table}/note`, { text: field.value.trim() });
  notify("Noted. Save downloads the game with your notes, to send back.");
}

const button = (label, action) => h("button", { onclick: reporting(action) }, label);
const [noting, sharing] = [button("Note", addNote), button("Share", share)];

function showButtons() {
  noting.hidden = !tableId();
  sharing.hidden = !noting.hidden;
}

byId("top").append(h("div", { id: "site-tools" }, noting, sharing, button("Files", showFiles)));
addEventListener("hashchange", showButtons);
showButtons();
offerLinkTo(site);
