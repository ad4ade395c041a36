// The language model's review, where the server has one: asking, progress, and the report.

import { api } from "./api.js";
import { byId, counted, fill, h } from "./dom.js";
import { openSheet, sheetForm, toast } from "./messages.js";
import { dictionaryPath, on, reload, saveSeeds, state } from "./session.js";

const POLL_MS = 400;
const box = byId("model-task");
let model = null;
let about = "";

function showProgress({ title, stage, done, total, detail }) {
  const stop = () => api("DELETE", "model/task").catch((error) => toast(error.message, true));
  // The button stays in place, or a click that spans two reports would be lost.
  if (box.dataset.state !== "running") fill(box, h("div"), h("button", { onclick: stop }, "Stop"));
  fill(
    box.firstChild,
    h("p", {}, [title, stage, detail].filter(Boolean).join(" · ")),
    h("progress", { "aria-label": stage, max: total, value: total ? done : null }),
  );
}

function showTask(task) {
  const close = h("button", { onclick: () => (box.hidden = true) }, "Close");
  const lines = task.lines.map((line) => h("p", {}, line));
  if (task.state === "running") showProgress(task);
  else fill(box, h("div", {}, lines), close);
  byId("ask-model").disabled = task.state === "running";
  box.classList.toggle("error", task.state === "failed");
  box.dataset.state = task.state;
  box.hidden = false;
}

async function follow(start) {
  try {
    let task = await start();
    while (task.state === "running") {
      showTask(task);
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
      ({ task } = await api("GET", "model"));
    }
    await reload();
    showTask(task);
  } catch (error) {
    showTask({ state: "failed", lines: [error.message] });
  }
}

async function ask(fields) {
  ({ about } = fields);
  if (!(await saveSeeds())) return false;
  follow(() => api("POST", dictionaryPath("model"), { about }));
  return true;
}

byId("ask-model").addEventListener("click", () => {
  const field = h("input", { name: "about", value: about, maxlength: 500, placeholder: "fish and seafood" });
  const label = h("label", { class: "wide" }, "What is the class? (optional)", field);
  const sent = `Names, headings and a few words of context go to ${model.host}, in ${counted(model.requests, "request")} at most. Your own answers stay as they are.`;
  const fields = h("div", { class: "fields" }, label, h("button", { class: "primary" }, "Ask"));
  openSheet(`Let ${model.name} review`, sheetForm(ask, h("p", { class: "muted" }, sent), fields));
  field.select();
});

const showButton = () => (byId("ask-model").hidden = !model || Boolean(state.view?.problem));

on("view", () => {
  showButton();
  if (!state.view && box.dataset.state !== "running") box.hidden = true;
});

/** A review goes on when the page is closed, and is followed again when it is opened. */
export async function findModel() {
  model = await api("GET", "model").catch(() => null);
  showButton();
  if (model?.task?.state === "running") follow(() => model.task);
}
