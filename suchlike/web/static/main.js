// Starts the page. Each module draws its own part whenever the session changes.

import { takeToken } from "./api.js";
import { moveSelection, revealSelection } from "./candidates.js";
import "./check.js";
import { byId, fill, h } from "./dom.js";
import "./entries.js";
import "./evidence.js";
import "./export.js";
import "./heading.js";
import "./library.js";
import { findModel } from "./model.js";
import "./seeds.js";
import { answerByKey, followAddress, inTurn, isStarting, on, reload, state, undo } from "./session.js";
import "./sets.js";
import "./start.js";
import { rejoinTask } from "./tasks.js";

const MOVES = { arrowdown: 1, j: 1, arrowup: -1, k: -1 };
const ANSWERS = { y: "accepted", n: "rejected", s: "skipped" };

addEventListener("keydown", (event) => {
  const isTyping = event.target.matches("input, textarea, select") || document.querySelector("dialog[open]");
  if (isTyping || !state.view || event.altKey) return;
  const key = event.key.toLowerCase();
  const isReviewing = state.tab === "suggested";
  if (event.ctrlKey || event.metaKey ? key === "z" && !event.shiftKey : key === "u") {
    if (!event.repeat) undo().then(revealSelection);
  } else if (event.ctrlKey || event.metaKey) return;
  else if (key === "/") byId("seed-input").focus();
  else if (isReviewing && key in MOVES) inTurn(() => moveSelection(MOVES[key]));
  else if (isReviewing && key in ANSWERS && !event.repeat) answerByKey(ANSWERS[key]).then(revealSelection);
  else return;
  event.preventDefault();
});

on("view", () => {
  const { failure, view } = state;
  const wasStarting = document.body.className === "start";
  document.body.className = isStarting() ? "start" : "work";
  byId("work").hidden = !view;
  fill(byId("failure"), failure, h("button", { onclick: reload }, "Try again")).hidden = !failure;
  if (isStarting() && !wasStarting) byId("seed-input").focus();
});

function arrive() {
  takeToken();
  followAddress();
}

addEventListener("popstate", arrive);
arrive();
rejoinTask();
findModel();
