// The library's dialog: what it holds, uploads and crawls.

import { api, pathOf } from "./api.js";
import { byId, counted, fill, h, iconButton, number, place } from "./dom.js";
import { closeSheet, openSheet } from "./messages.js";
import { asTyped, namesIn, pastedColumn } from "./names.js";
import { on, refreshOverview, state } from "./session.js";
import { rejoinTask, run, showFailure, showProgress } from "./tasks.js";

const BATCH = /upload-[0-9a-f-]+(?=[\\/][^\\/]+$)/;
const dialog = byId("library");
const examples = byId("crawl-form").elements.seeds;

/** Another tab may have been at work. If the server is away, the next action will say so. */
function catchUp() {
  refreshOverview().catch(() => null);
  rejoinTask();
}

export function openLibrary() {
  if (dialog.open) return;
  examples.value = asTyped(state.view?.seeds.map(({ seed }) => seed.text) ?? []);
  byId("library-news").hidden = true;
  dialog.showModal();
  dialog.scrollTop = 0;
  catchUp();
}

export function holdings({ pages, lists, facts, terms, graph_entities: things }) {
  const parts = [
    lists && `${counted(lists, "list")} from ${counted(pages, "page")}`,
    terms && `${counted(terms, "term")} in text`,
    things && `${counted(facts, "fact")} about ${counted(things, "thing")}`,
  ];
  return new Intl.ListFormat("en-GB").format(parts.filter(Boolean));
}

/** Resolves to the batch. A file that cannot be sent is reported, and the others go on. */
async function sendFiles(files) {
  const batch = await api("POST", "uploads");
  const total = files.reduce((sum, file) => sum + file.size, 0);
  let [done, failed] = [0, 0];
  for (const file of files) {
    showProgress({ title: "Adding files", stage: "Sending", done, total: done && total, detail: file.name });
    await api("PUT", pathOf("uploads", batch, file.name), file).catch((error) => {
      if (++failed === files.length) throw new Error(`${file.name}: ${error.message}`);
      showFailure(`${file.name}: ${error.message}`);
    });
    done += file.size;
  }
  return batch;
}

function upload(files) {
  const add = (batch) => api("POST", pathOf("uploads", batch), { namesakes: "ask" });
  run(`Adding ${files.length === 1 ? files[0].name : counted(files.length, "file")}`, add, () => sendFiles(files));
}

/** Files that were sent together may go together. */
function confirmRemoval(name) {
  const batchOf = (path) => BATCH.exec(path)?.[0];
  const names = state.overview.library.sources.map((one) => one.name);
  const batch = batchOf(name) ? names.filter((other) => batchOf(other) === batchOf(name)) : [];
  const button = (label, source) => {
    function onclick() {
      closeSheet();
      run("Removing", () => api("POST", "removals", { source }));
    }
    return h("button", { class: "danger", onclick }, label);
  };
  openSheet(
    "Remove this source?",
    place(name),
    h("p", {}, "Its lists and facts leave the library. Your dictionaries stay as they are."),
    button("Remove", name),
    batch.length > 1 && button(`Remove all ${number(batch.length)} files of its upload`, batch),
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
byId("library-news").lastElementChild.addEventListener("click", openLibrary);
addEventListener("focus", () => state.overview && catchUp());

examples.addEventListener(
  "paste",
  pastedColumn(async (text) => (examples.value = asTyped((await namesIn(text)).map(({ name }) => name)))),
);

byId("crawl-form").addEventListener("submit", (event) => {
  event.preventDefault();
  const { url, seeds, pages } = Object.fromEntries(new FormData(event.target));
  const crawl = (names) =>
    api("POST", "crawls", { urls: [url.trim()], seeds: names.map(({ name }) => name), max_pages: Number(pages) });
  run(`Crawling ${url.trim()}`, crawl, () => namesIn(seeds));
});

byId("files").addEventListener("change", ({ target }) => {
  const files = [...target.files];
  target.value = "";
  if (files.length) upload(files);
});

addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
addEventListener("drop", (event) => {
  const { files, items } = event.dataTransfer;
  if (files.length === 0) return;
  event.preventDefault();
  openLibrary();
  if ([...items].some((item) => item.webkitGetAsEntry()?.isDirectory))
    showFailure("A folder cannot be sent. Choose the files in it, or make a ZIP of it.");
  else upload([...files]);
});
