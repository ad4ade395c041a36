// Passing messages, and the one dialog that asks for things.

import { byId, fill, h } from "./dom.js";

const TOAST_MS = 3500;
const ERROR_MS = 9000;
let hiding;

export function toast(text, isError = false) {
  if (isError && byId("sheet").open) {
    fill(byId("sheet-error"), text).hidden = false;
    return;
  }
  fill(byId("toast"), h("div", { class: isError && "error" }, text));
  clearTimeout(hiding);
  hiding = setTimeout(() => fill(byId("toast")), isError ? ERROR_MS : TOAST_MS);
}

export function openSheet(title, ...content) {
  fill(byId("sheet-title"), title);
  fill(byId("sheet-body"), content);
  byId("sheet-error").hidden = true;
  if (!byId("sheet").open) byId("sheet").showModal();
}

export const closeSheet = () => byId("sheet").close();

/** A form in the dialog, which closes if `submit` resolves to true. */
export function sheetForm(submit, ...content) {
  async function onsubmit(event) {
    event.preventDefault();
    if (await submit(Object.fromEntries(new FormData(event.target)))) closeSheet();
  }
  return h("form", { onsubmit, autocomplete: "off" }, content);
}

for (const button of document.querySelectorAll("[data-close]")) {
  button.addEventListener("click", () => button.closest("dialog").close());
}
