// The start page: examples to try, the dictionaries so far, and what to do about an empty library.

import { api } from "./api.js";
import { byId, counted, empty, fill, h, iconButton } from "./dom.js";
import { holdings, openLibrary } from "./library.js";
import { addressOf, deleteDictionary, isStarting, on, state } from "./session.js";

const SAMPLE_QUERIES = [
  ["Spain", "Italy", "Norway"],
  ["Mars", "Venus", "Saturn"],
  ["Brazil", "Peru", "Chile"],
];

function sample(names) {
  return h(
    "a",
    { class: "button pill", href: addressOf({ seeds: names.map((name) => ({ name })) }) },
    names.join(", "),
  );
}

function dictionary(summary) {
  const { name, label, members, problem } = summary;
  if (problem) return h("div", { class: "choice broken" }, h("strong", {}, label), h("span", {}, problem));
  const size = `${counted(members, "entry", "entries")} · ${name}.dict`;
  const address = { class: "button choice", href: addressOf({ dictionary: name }) };
  return h(
    "div",
    { class: "dictionary" },
    h("a", address, h("strong", {}, label), h("span", {}, size)),
    iconButton("no", `Delete ${label}`, () => deleteDictionary(summary)),
  );
}

function library({ library: info }) {
  const add = (kind, text) => h("button", { class: kind, onclick: openLibrary }, text);
  if (info.sources.length)
    return h("p", { class: "holdings" }, `Drawing on ${holdings(info)}. `, add("link", "Add more"));
  const advice = "Suchlike learns from what you give it. Crawl a site, or add pages, documents, tables or a graph.";
  return h("div", { class: "card" }, empty("Your library is empty", advice, add("primary", "Add sources")));
}

// The dictionaries come after the rest of the page, which need not wait for a large one to be read.
on("view", async () => {
  const { overview } = state;
  if (!isStarting() || !overview) return fill(byId("start"));
  const own = h("section");
  fill(
    byId("start"),
    overview.demo && h("p", { class: "samples" }, "Try", SAMPLE_QUERIES.map(sample)),
    library(overview),
    own,
  );
  const listing = (all) => [h("h2", {}, "Your dictionaries"), h("div", { class: "choices grid" }, all.map(dictionary))];
  await api("GET", "dictionaries").then(
    (all) => fill(own, all.length > 0 && listing(all)),
    (error) => fill(own, h("p", { class: "notice error" }, error.message)),
  );
});
