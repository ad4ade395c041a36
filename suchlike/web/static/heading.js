// The class's name, its rival readings, and the actions on the whole set.

import { byId, capitalised, counted, fill, h, icon, number, percent, singleClick } from "./dom.js";
import { openSheet, sheetForm } from "./messages.js";
import {
  acceptAll,
  addressOf,
  chooseReading,
  chosenReading,
  described,
  earlierDictionaries,
  edit,
  on,
  state,
  title,
  undo,
  undoable,
} from "./session.js";
import { openSet } from "./whole_set.js";

function summary({ dictionary, label, problem, readings: rivals, seeds, set_size: size }) {
  const likeness = label && label.toLowerCase() !== title().toLowerCase() && `Looks like: ${label}.`;
  const next = rivals.length ? "choose a reading, or export" : "check and export";
  if (dictionary)
    return [
      `${counted(dictionary.members, "entry", "entries")} saved in ${dictionary.name}.dict. `,
      size === 0 && !problem ? `No likely name is left: ${next}.` : likeness,
    ];
  const hint =
    seeds.length > 0 && seeds.length < 3
      ? "More examples will sharpen the set."
      : "Your first answer starts a dictionary.";
  return !problem && [`${counted(size, "name")} above the cut. `, likeness || hint];
}

function reading({ key, label, probability, size, examples }, place) {
  const isChosen = chosenReading() === key;
  const attributes = {
    class: "choice",
    title: label,
    "aria-pressed": String(isChosen),
    onclick: () => chooseReading(isChosen ? null : key),
  };
  const unnamed = examples.length ? `${examples[0]} and suchlike` : "Only the names so far";
  const name = h(
    "strong",
    {},
    h("bdi", {}, capitalised(label) || unnamed),
    h("small", {}, probability < 0.01 ? "<1%" : percent(probability)),
  );
  const whole = h(
    "button",
    { class: "quiet", "aria-label": `Accept or reject all of reading ${place + 1}`, onclick: () => openSet(key) },
    "All…",
  );
  const about = h("span", {}, `${number(size)}: ${examples.join(", ") || "all decided"}`);
  return h("div", { class: "reading" }, h("button", attributes, name, about), whole);
}

function readings({ dictionary, readings: rivals, seeds }) {
  const release = h("button", { class: "pill", onclick: () => chooseReading(null) }, "Consider all readings");
  if (rivals.length === 0) return chosenReading() && (seeds.length > 0 || dictionary?.members > 0) && release;
  return [h("h2", {}, "Which do you mean?"), h("div", {}, rivals.map(reading))];
}

on("view", () => {
  const { view } = state;
  document.title = view ? `${title()} · Suchlike` : "Suchlike";
  if (!view) return;
  fill(byId("title"), title());
  fill(byId("summary"), summary(view)).title = view.label;
  fill(byId("readings"), readings(view));
  fill(
    byId("notes"),
    view.notes.map((note) => h("p", { class: "notice" }, note)),
  );
  fill(byId("accept-all"), icon("yes"), `Accept ${number(view.set_size)} above the cut`).hidden =
    !view.set_size;
  byId("open-export").classList.toggle("primary", !view.set_size && Boolean(view.dictionary));
  const change = undoable();
  Object.assign(byId("undo"), { disabled: !change, title: change ? `Undo: ${change.description} (U)` : "" });
});

on("view", async () => {
  const { view } = state;
  const [earlier] = view && !view.dictionary ? await earlierDictionaries().catch(() => []) : [];
  if (view !== state.view) return;
  const open = earlier && h("a", { class: "button", href: addressOf({ dictionary: earlier.name }) }, "Open it");
  fill(byId("earlier"), earlier && `You already have ${described(earlier)}.`, open).hidden = !earlier;
});

byId("accept-all").addEventListener(
  "click",
  singleClick(() => acceptAll(state.view)),
);
byId("undo").addEventListener("click", undo);
byId("relabel").addEventListener("click", () => {
  const field = h("input", { name: "label", value: title(), required: true });
  const save = h("button", { class: "primary" }, "Save");
  const label = h("label", { class: "wide" }, "What are the entries called?", field);
  openSheet(
    "Rename the dictionary",
    sheetForm((fields) => edit("PATCH", [], fields), h("div", { class: "fields" }, label, save)),
  );
  field.select();
});
