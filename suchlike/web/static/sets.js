// The start page's offer of the sets that the library holds.

import { api } from "./api.js";
import { byId, fill, h, number, whenTyped } from "./dom.js";
import { addressOf, isStarting, on, state } from "./session.js";

const AT_FIRST = 12;
const words = byId("sets-words");
let latest = 0;

const card = ({ key, name, size, examples, origin }) =>
  h(
    "a",
    { class: "button choice", href: addressOf({ reading: key }), title: origin },
    h("strong", {}, h("bdi", {}, name || `${examples[0]} and suchlike`), h("small", {}, number(size))),
    h("span", {}, examples.join(", ")),
  );

function draw(sets, count) {
  const more = h("button", { onclick: () => draw(sets, Infinity) }, "Show more sets");
  fill(
    byId("sets-found"),
    sets.length === 0 && h("p", { class: "muted" }, "No set has such a name. Try fewer words, or give examples."),
    h("div", { class: "choices grid" }, sets.slice(0, count).map(card)),
    sets.length > count && more,
  );
}

/** The sets come after the rest of the page, which need not wait for a large library. */
async function find() {
  const turn = ++latest;
  const sets = await api("GET", `sets?${new URLSearchParams({ words: words.value })}`).catch((error) => error);
  if (turn !== latest) return;
  byId("sets").hidden = sets.length === 0 && !words.value;
  if (sets instanceof Error) fill(byId("sets-found"), h("p", { class: "notice error" }, sets.message));
  else draw(sets, AT_FIRST);
}

whenTyped(words, find);

on("view", () => {
  if (isStarting() && state.overview?.library.sources.length) find();
  else byId("sets").hidden = true;
});
