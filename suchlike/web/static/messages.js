// Passing messages, and the dialogs that ask for things.

import { byId, fill, h, singleClick } from "./dom.js";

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

/** The user closed a question, and so called off the action that had asked it. */
export class Cancelled extends Error {}

/** Resolves to the value of the chosen one of the `choices`, each `[label, value]`. */
export async function ask(title, text, choices) {
  const dialog = byId("question");
  const wasBusy = document.body.ariaBusy;
  // The event `close` comes a moment later, and the page must not seem idle until then.
  const choose = (place) => {
    document.body.ariaBusy = wasBusy;
    dialog.close(place);
  };
  const buttons = choices.map(([label], place) =>
    h("button", { class: "choice", autofocus: place === 0, onclick: singleClick(() => choose(place)) }, label),
  );
  fill(byId("question-title"), title);
  fill(byId("question-body"), text, h("div", { class: "choices" }, buttons));
  dialog.returnValue = "";
  // It is the user who is waited for now.
  document.body.ariaBusy = null;
  dialog.showModal();
  await new Promise((resolve) => dialog.addEventListener("close", resolve, { once: true }));
  document.body.ariaBusy = wasBusy;
  if (dialog.returnValue === "") throw new Cancelled();
  return choices[dialog.returnValue][1];
}

for (const button of document.querySelectorAll("[data-close]")) {
  button.addEventListener("click", () => button.closest("dialog").close());
}
