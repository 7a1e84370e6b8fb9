// Taking files into this browser, and out of it.

import { ask, download } from "../static/api.js";
import { followDisk, unsavedDrafts } from "../static/bench.js";
import { dialog, fill, h, reporting } from "../static/dom.js";

const LARGEST = 14_000_000; // as base64, it must fit a request
const addressOf = (name) => `/site/file?name=${encodeURIComponent(name)}`;
const confirmed = (title, words, action) => dialog(title, h("p", words), [["", "Keep it"], ["yes", action]]);

const base64Of = (file) => new Promise((resolve, reject) => Object.assign(new FileReader(), {
  onload: ({ target }) => resolve(target.result.split(",")[1] ?? ""),
  onerror: () => reject(new Error(`${file.name} cannot be read.`)),
}).readAsDataURL(file));

/** The files of a folder keep their places inside it. */
async function upload(file) {
  const name = file.webkitRelativePath.replace(/^[^/]*\//, "") || file.name;
  if (/(^|\/)\./.test(name)) return;
  if (file.size > LARGEST) throw new Error(`${name} is larger than ${LARGEST.toLocaleString("en")} bytes.`);
  const request = { name, base64: await base64Of(file) };
  try {
    await ask("PUT", "/site/file", request);
  } catch (error) {
    if (error.status !== 409) throw error;
    if (await confirmed("Replace the file?", error.message, "Replace")) await ask("PUT", "/site/file", { ...request, replace: true });
  }
}

export async function showFiles() {
  const list = h("ul");
  const problem = h("p.bad", { role: "alert" });
  const changing = (change) => async (event) => {
    event.preventDefault();
    fill(problem);
    await change(event).catch((error) => fill(problem, error.message));
    await reporting(draw)();
    await reporting(followDisk)();
  };
  const button = (label, onclick) => h("button", { type: "button", onclick }, label);
  const remove = (name) => changing(async () => {
    if (await confirmed("Delete the file?", `${name} will be gone for good.`, "Delete")) await ask("DELETE", addressOf(name));
  });
  const onchange = changing(async ({ target }) => {
    const files = [...target.files];
    target.value = "";
    for (const file of files) await upload(file);
  });

  async function draw() {
    const files = await ask("GET", "/site/files");
    fill(list, files.length ? files.map(({ name, shipped }) => h("li",
      h("button.link", { type: "button", onclick: reporting(() => download("GET", addressOf(name))) }, name),
      !shipped && button("Delete", remove(name)))) : h("li.muted", "There are no files yet."));
  }

  await draw();
  await dialog("Your files", h("div.site-dialog",
    h("p", "They are kept in this browser alone, which may clear them. Download what you want to keep."), list,
    h("label", "Add rules, spreadsheets or pictures", h("input", { type: "file", multiple: true, onchange })),
    h("label", "Add a whole folder", h("input", { type: "file", webkitdirectory: true, onchange })), problem,
    button("Download all files, drafts and games", reporting(() => download("POST", "/site/everything", { drafts: unsavedDrafts() })))));
}
