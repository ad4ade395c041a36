// The examples: their chips, the box that completes names, and the choice among a name's senses.

import { api } from "./api.js";
import { byId, fill, h, icon, iconButton, number } from "./dom.js";
import { closeSheet, openSheet } from "./messages.js";
import { pastedColumn } from "./names.js";
import { addSeeds, changeSeeds, changeSense, on, state } from "./session.js";

const UP_TO_LAST_COMMA = /^.*[,;，、；]/;
const CHIPS_AT_FIRST = 5;
const NO_SENSE = { iri: null, name: "None of these", description: "Keep it as a plain name" };
const input = byId("seed-input");
const menu = byId("completions");
let completions = [];
let active = -1;
let finished = "";
let showsAll = false;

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
    return h("li", { ...attributes, onclick: () => complete(name) }, name);
  });
  fill(menu, options).hidden = names.length === 0;
  input.setAttribute("aria-expanded", String(names.length > 0));
  input.setAttribute("aria-activedescendant", options[active]?.id ?? "");
}

/** What could not be added comes back into the box. */
async function add(text) {
  const typed = input.value;
  input.value = "";
  showCompletions([]);
  if (text.trim() && !(await addSeeds(text))) input.value ||= typed;
}

const complete = (name) => add(`${finished} “${name}”`);

input.addEventListener("input", async () => {
  const typed = input.value;
  let [before, names] = ["", await suggest(typed)];
  if (names.length === 0 && UP_TO_LAST_COMMA.test(typed)) {
    [before] = UP_TO_LAST_COMMA.exec(typed);
    names = await suggest(typed.slice(before.length));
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

input.addEventListener("paste", pastedColumn(add));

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

byId("seed-form").addEventListener("submit", (event) => {
  event.preventDefault();
  if (active >= 0) complete(completions[active]);
  else add(input.value);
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
  const name = view.id !== null || view.entry.no_iri ? seed.text : (seed.name ?? seed.text);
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

/** Of many examples only a few are shown at first, and those that need a look come before the others. */
function showSeeds() {
  const seeds = state.view?.seeds ?? [];
  const isMany = seeds.length > CHIPS_AT_FIRST + 1;
  const isSound = ({ seed }) => seed.status !== "missing" && !seed.doubtful;
  const first = seeds.toSorted((one, other) => isSound(one) - isSound(other)).slice(0, CHIPS_AT_FIRST);
  const shown = isMany && !showsAll ? seeds.filter((view) => first.includes(view)) : seeds;
  function onclick() {
    showsAll = !showsAll;
    showSeeds();
  }
  const rest = showsAll ? "Show fewer" : `${number(seeds.length - shown.length)} more`;
  const toggle = h("li", {}, h("button", { type: "button", class: "quiet", onclick }, rest));
  fill(byId("seeds"), shown.map(chip), isMany && toggle);
  fill(byId("seed-remarks"), shown.map(remark));
  showHint();
}

on("view", showSeeds);
