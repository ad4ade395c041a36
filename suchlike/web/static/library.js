// The library's dialog: what it holds, uploads, crawls, and the progress of each.

import { api, pathOf } from "./api.js";
import { byId, counted, fill, h, iconButton, number, percent, place } from "./dom.js";
import { openSheet, sheetForm, toast } from "./messages.js";
import { COMMA } from "./seeds.js";
import { on, reload, state } from "./session.js";

const POLL_MS = 300;
const dialog = byId("library");

export function openLibrary() {
  if (dialog.open) return;
  byId("crawl-form").elements.seeds.value = state.view?.seeds.map(({ seed }) => seed.text).join(", ") ?? "";
  dialog.showModal();
}

export function holdings({ pages, lists, facts, terms, graph_entities: things }) {
  const parts = [
    lists && `${counted(lists, "list")} from ${counted(pages, "page")}`,
    terms && `${counted(terms, "term")} in text`,
    things && `${counted(facts, "fact")} about ${counted(things, "thing")}`,
  ];
  return parts.filter(Boolean).join(" and ");
}

function stopTask({ target }) {
  fill(target, "Stopping").disabled = true;
  api("DELETE", "task").catch((error) => toast(error.message, true));
}

function showTask({ title, state: phase, stage, done, total, detail, lines }, canStop = false) {
  const isRunning = phase === "running";
  byId("additions").disabled = isRunning;
  byId("task-badge").hidden = !isRunning;
  const box = Object.assign(byId("task"), { hidden: false, className: phase === "refused" ? "failed" : phase });
  if (!isRunning)
    return fill(
      box,
      lines.map((line) => h("p", {}, line)),
    );
  const amount = stage === "Crawling" ? counted(done, "page") : total && percent(done / total);
  const stop = box.querySelector("button") ?? h("button", { onclick: stopTask }, "Stop");
  const report = [
    h("strong", {}, title),
    h("progress", { "aria-label": stage, max: total || null, value: total ? done : null }),
    h("p", { class: "muted" }, [stage, amount, detail].filter(Boolean).join(" · ")),
  ];
  // The button stays in place, or a click that spans two reports would be lost.
  return stop.isConnected ? fill(box.firstChild, report) : fill(box, h("div", {}, report), canStop && stop);
}

/** Follow the task that `start` resolves to. `accept` starts it again, should it refuse a large loss. */
async function run(start, accept) {
  try {
    let task = await start();
    while (task.state === "running") {
      showTask(task, true);
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
      task = await api("GET", "task");
    }
    await reload();
    showTask(task);
    if (task.state === "refused" && accept)
      byId("task").append(h("button", { class: "danger", onclick: () => run(accept) }, "Accept the loss"));
    if (!dialog.open) toast(task.lines[0], ["failed", "refused"].includes(task.state));
  } catch (error) {
    showTask({ state: "failed", lines: [error.message] });
  }
}

async function upload(files) {
  const batch = await api("POST", "uploads");
  const total = files.reduce((sum, file) => sum + file.size, 0);
  let done = 0;
  for (const file of files) {
    showTask({
      title: "Adding files",
      state: "running",
      stage: "Sending",
      done,
      total: done && total,
      detail: file.name,
    });
    await api("PUT", pathOf("uploads", batch, file.name), file);
    done += file.size;
  }
  return api("POST", pathOf("uploads", batch));
}

function confirmRemoval(name) {
  function remove() {
    run(() => api("POST", "removals", { source: name }));
    return true;
  }
  const warning = h("p", {}, "Its lists and facts leave the library. Your dictionaries stay as they are.");
  openSheet(
    "Remove this source?",
    sheetForm(remove, place(name), warning, h("button", { class: "danger" }, "Remove")),
  );
}

function source({ name, pages, triples, unfinished, lacks_site_sets }) {
  const size = [
    pages && counted(pages, "page"),
    triples && counted(triples, "triple"),
    unfinished && "unfinished: crawl it again to go on",
    lacks_site_sets && "add it again to find the sets that span its pages",
  ]
    .filter(Boolean)
    .join(", ");
  const label = place(name);
  const remove = iconButton("no", `Remove ${label.textContent}`, () => confirmRemoval(name));
  return h("li", {}, label, h("span", { class: "muted" }, size), remove);
}

on("view", () => {
  if (!state.overview) return;
  const { library, demo } = state.overview;
  const caution = demo ? " This is the sample: what you add to it lasts until the server stops." : "";
  fill(byId("holdings"), library.sources.length ? `${holdings(library)}.${caution}` : "It is empty so far.");
  const listing = [
    h("h3", {}, `Sources (${number(library.sources.length)})`),
    h("ul", {}, library.sources.map(source)),
  ];
  fill(byId("sources"), library.sources.length > 0 && listing);
});

byId("open-library").addEventListener("click", openLibrary);

byId("crawl-form").addEventListener("submit", (event) => {
  event.preventDefault();
  const { url, seeds, pages } = Object.fromEntries(new FormData(event.target));
  const names = seeds
    .split(COMMA)
    .map((name) => name.trim())
    .filter(Boolean);
  const crawl = { urls: [url.trim()], seeds: names, max_pages: Number(pages) };
  run(
    () => api("POST", "crawls", crawl),
    () => api("POST", "crawls", { ...crawl, accept_loss: true }),
  );
});

byId("files").addEventListener("change", ({ target }) => {
  const files = [...target.files];
  target.value = "";
  if (files.length) run(() => upload(files));
});

addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
addEventListener("drop", (event) => {
  const { files, items } = event.dataTransfer;
  if (files.length === 0) return;
  event.preventDefault();
  openLibrary();
  if (byId("additions").disabled) return;
  const chosen = [...files];
  if ([...items].some((item) => item.webkitGetAsEntry()?.isDirectory)) {
    showTask({
      state: "failed",
      lines: ["A folder cannot be sent. Choose the files in it, or make a ZIP of it."],
    });
  } else run(() => upload(chosen));
});

/** A crawl goes on when the page is closed, and is followed again when it is opened. */
export async function rejoinTask() {
  const task = await api("GET", "task").catch(() => null);
  if (task?.state === "running") run(() => task);
}
