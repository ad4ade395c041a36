// The library's tasks. They wait their turn, and what came of each stays until the user has seen it.

import { api, pathOf } from "./api.js";
import { byId, counted, fill, h, percent } from "./dom.js";
import { toast } from "./messages.js";
import { reload } from "./session.js";

const POLL_MS = 300;
const AWAITED = "task";
const [dialog, progressBox, outcomes] = ["library", "progress", "outcomes"].map(byId);
const waiting = [];
let turn = Promise.resolve();
let sending = 0;

const pause = () => new Promise((resolve) => setTimeout(resolve, POLL_MS));

function stopTask({ target }) {
  fill(target, "Stopping").disabled = true;
  api("DELETE", "task").catch((error) => toast(error.message, true));
}

export function showProgress({ title, stage, done, total, detail }, canStop = false) {
  const amount = stage === "Crawling" ? counted(done, "page") : total && percent(done / total);
  const report = [
    h("strong", {}, title),
    h("progress", { "aria-label": stage, max: total || null, value: total ? done : null }),
    h("p", { class: "muted" }, [stage, amount, detail].filter(Boolean).join(" · ")),
  ];
  // The button stays in place, or a click that spans two reports would be lost.
  const isNew = progressBox.hidden;
  if (!isNew && canStop && progressBox.querySelector("button")) return fill(progressBox.firstChild, report);
  fill(progressBox, h("div", {}, report), canStop && h("button", { onclick: stopTask }, "Stop"));
  progressBox.hidden = byId("task-badge").hidden = false;
  if (isNew) progressBox.scrollIntoView({ block: "nearest" });
}

function question(title, { text, choices }) {
  const box = h("div", { class: "question" });
  const buttons = Object.entries(choices).map(([answer, id]) => {
    function onclick() {
      box.remove();
      run(title, () => api("POST", pathOf("choices", id)));
    }
    return h("button", { onclick }, answer);
  });
  return fill(box, h("p", {}, text), h("div", { class: "actions" }, buttons));
}

function showOutcome({ title, lines, problems, questions }) {
  const told = lines.map((line) => h("p", { class: problems.includes(line) && "problem" }, line));
  const kind = problems.length ? "failed" : "done";
  const asked = questions.map((one) => question(title, one));
  outcomes.append(...(told.length ? [h("div", { class: kind }, told)] : []), ...asked);
  const urgent = problems[0] ?? questions[0]?.text;
  if (dialog.open) byId("task").scrollIntoView({ block: "nearest" });
  else if (urgent) fill(byId("library-news").firstElementChild, urgent).parentElement.hidden = false;
  else toast(lines[0]);
}

export const showFailure = (message) => showOutcome({ lines: [message], problems: [message], questions: [] });

async function follow(task) {
  sessionStorage.setItem(AWAITED, task.id);
  // Another tab's task may begin between two looks, and then this one's report is gone.
  for (let next = task; next?.id === task.id; next = await api("GET", "task")) {
    task = next;
    if (task.state !== "running") break;
    showProgress(task, true);
    await pause();
  }
  await reload();
  progressBox.hidden = true;
  sessionStorage.removeItem(AWAITED);
  if (task.state !== "running") showOutcome(task);
}

/** The server takes one task at a time, and another tab may have given it one. */
async function startWhenFree(start) {
  for (;;) {
    try {
      return await start();
    } catch (error) {
      if (!error.isConflict) throw error;
      await follow(await api("GET", "task"));
    }
  }
}

function showWaiting() {
  const next = waiting.slice(1).map(({ title }) => title);
  fill(byId("waiting"), `Next: ${next.join("; ")}.`).hidden = next.length === 0;
}

/** In its turn, `prepare` sends what the task needs, and `start` is given what that resolves to. */
export function run(title, start, prepare = () => null) {
  if (waiting.length === 0) for (const told of outcomes.querySelectorAll(".done, .failed")) told.remove();
  waiting.push({ title });
  sending += 1;
  showWaiting();
  if (waiting.length > 1) byId("task").scrollIntoView({ block: "nearest" });
  turn = turn.then(async () => {
    try {
      const started = Promise.resolve(prepare()).then((prepared) => startWhenFree(() => start(prepared)));
      await follow(await started.finally(() => (sending -= 1)));
    } catch (error) {
      showFailure(error.message);
    }
    waiting.shift();
    showWaiting();
    progressBox.hidden = byId("task-badge").hidden = true;
  });
}

/** A task goes on when the page is closed. It is followed again, and reported if it has ended meanwhile. */
export async function rejoinTask() {
  if (waiting.length > 0) return;
  const before = turn;
  const task = await api("GET", "task").catch(() => null);
  const isAwaited = task?.state === "running" || task?.id === sessionStorage.getItem(AWAITED);
  // A late answer may tell of a task that this page has since followed to its end.
  if (isAwaited && turn === before) run(task.title, () => task);
}

// What has not reached the server yet would be lost with the page.
addEventListener("beforeunload", (event) => sending > 0 && event.preventDefault());
