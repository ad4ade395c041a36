// The examples: their chips, the box that completes names, and the choice among a name's senses.

import { api } from "./api.js";
import { byId, fill, h, icon, iconButton } from "./dom.js";
import { closeSheet, openSheet } from "./messages.js";
import { changeSeeds, changeSense, on, state } from "./session.js";

export const COMMA = /[,;，、；]/;
const NO_SENSE = { iri: null, name: "None of these", description: "Keep it as a plain name" };
const input = byId("seed-input");
const menu = byId("completions");
let completions = [];
let active = -1;
let finished = [];

const named = (name) => ({ name, iri: null });
const suggest = (prefix) => api("GET", `suggest?${new URLSearchParams({ prefix })}`).catch(() => []);

function showCompletions(names, position = -1) {
  [completions, active] = [names, position];
  const options = names.map((name, place) => {
    const attributes = {
      id: `completion-${place}`,
      role: "option",
      "aria-selected": String(place === active),
    };
    return h("li", { ...attributes, onclick: () => add([...finished, name]) }, name);
  });
  fill(menu, options).hidden = names.length === 0;
  input.setAttribute("aria-expanded", String(names.length > 0));
  input.setAttribute("aria-activedescendant", options[active]?.id ?? "");
}

function add(names) {
  input.value = "";
  showCompletions([]);
  const seeds = names
    .map((name) => name.trim())
    .filter(Boolean)
    .map(named);
  if (seeds.length) changeSeeds(seeds);
}

/** Commas part names, unless the whole is a known name such as "Washington, D.C." */
async function split(text) {
  const names = text.split(COMMA);
  const isKnown = async () => (await suggest(text)).some((name) => name.toLowerCase() === text.toLowerCase());
  return names.length === 1 || text.includes("://") || (await isKnown()) ? [text] : names;
}

input.addEventListener("input", async () => {
  const typed = input.value;
  let [before, names] = [[], await suggest(typed)];
  if (names.length === 0 && COMMA.test(typed)) {
    before = typed.split(COMMA);
    names = await suggest(before.pop());
  }
  if (input.value !== typed || document.activeElement !== input) return;
  finished = before;
  showCompletions(names);
});

input.addEventListener("keydown", (event) => {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (event.isComposing) return;
  if (step && completions.length) {
    event.preventDefault();
    showCompletions(completions, Math.max(-1, Math.min(active + step, completions.length - 1)));
  } else if (event.key === "Escape" && completions.length) {
    showCompletions([]);
  } else if (event.key === "Escape" || (step === 1 && !input.value)) {
    event.preventDefault();
    input.blur();
  }
});

input.addEventListener("paste", (event) => {
  const lines = event.clipboardData
    .getData("text")
    .trim()
    .split(/[\r\n\t]+/);
  if (lines.length < 2) return;
  event.preventDefault();
  add(lines);
});

/** While the box has the focus, Y and N are letters and not answers. */
function showHint() {
  const hasKeys =
    document.activeElement === input && matchMedia("(hover: hover) and (min-width: 861px)").matches;
  const more = hasKeys ? "Add an example, or press Esc to answer by keys" : "Add an example";
  input.placeholder = state.view ? more : "Examples, separated by commas";
}

input.addEventListener("focus", showHint);
input.addEventListener("blur", showHint);
input.addEventListener("blur", () => showCompletions([]));
menu.addEventListener("mousedown", (event) => event.preventDefault());

byId("seed-form").addEventListener("submit", async (event) => {
  event.preventDefault();
  add(active >= 0 ? [...finished, completions[active]] : await split(input.value.trim()));
});

/** A button for each thing of one name, and one for none of them, whose IRI is null. */
export const senseChoices = (senses, chosen, choose) =>
  [...senses, NO_SENSE].map(({ iri, name, description }) => {
    const attributes = { type: "button", class: "choice", title: iri, "aria-pressed": String(iri === chosen) };
    const words = [h("strong", {}, name), h("span", {}, description || iri)];
    return h("button", { ...attributes, onclick: () => choose(iri) }, words);
  });

function chooseSense(view) {
  const { entry, seed } = view;
  const choices = senseChoices(seed.senses, entry.iri ?? seed.iri, (iri) => {
    closeSheet();
    changeSense(view, iri);
  });
  openSheet(`Which “${seed.text}” do you mean?`, h("div", { class: "choices" }, choices));
}

function chip(view) {
  const { seed } = view;
  const name = view.entry.no_iri ? seed.text : (seed.name ?? seed.text);
  const choose = { type: "button", class: "sense", title: `Choose another sense of ${seed.text}` };
  return h(
    "li",
    { class: `chip ${seed.status}${seed.doubtful ? " doubtful" : ""}` },
    seed.senses.length
      ? h("button", { ...choose, onclick: () => chooseSense(view) }, h("span", {}, name), icon("down"))
      : h("span", {}, name),
    iconButton("no", `Remove ${name}`, () => changeSeeds([], view)),
  );
}

function remark(view) {
  const { seed } = view;
  if (seed.status !== "missing") return seed.doubtful && h("p", {}, view.remark);
  const spellings = seed.suggestions.map((name) =>
    h("button", { type: "button", class: "pill", onclick: () => changeSeeds([named(name)], view) }, name),
  );
  return h(
    "p",
    {},
    `“${seed.text}” is not in the library.`,
    spellings.length > 0 && [" Did you mean", spellings],
  );
}

on("view", () => {
  const seeds = state.view?.seeds ?? [];
  fill(byId("seeds"), seeds.map(chip));
  fill(byId("seed-remarks"), seeds.map(remark));
  showHint();
});
