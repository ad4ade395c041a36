// The tabs, and what has been decided: adding, renaming, merging and taking back by hand.

import { byId, empty, fill, h, iconButton, number, place, whenTyped } from "./dom.js";
import { openEditor } from "./entry_editor.js";
import { pastedColumn } from "./names.js";
import { addByHand, decide, edit, on, showEntries, showMoreEntries, showTab, state } from "./session.js";

const TABS = {
  suggested: { title: "Suggested", count: (view) => view.set_size },
  accepted: { title: "Accepted", count: (view) => view.dictionary?.members ?? 0 },
  rejected: { title: "Rejected", count: (view) => view.dictionary?.rejected ?? 0 },
  skipped: { title: "Skipped", count: (view) => view.dictionary?.skipped ?? 0 },
  model: { title: "By the model", count: (view) => view.dictionary?.by_model ?? 0 },
};
const RARE_TABS = ["skipped", "model"];
const FEWEST_TO_SEARCH = 12;
const words = byId("entry-words");
const byHand = byId("by-hand");

const isMember = ({ status }) => ["seed", "accepted"].includes(status);

function row(entry) {
  const { name, aliases, iri, origin, status, model } = entry;
  const turn = (to) => () => decide(to, { entries: [entry.id] });
  return h(
    "li",
    { class: "row entry" },
    h(
      "span",
      { class: "words" },
      h(status === "seed" ? "mark" : "bdi", { class: status }, name),
      aliases.length > 0 && h("small", {}, aliases.join(", ")),
    ),
    model && h("small", { class: `by-model ${status}` }, `${status} by ${model}`),
    h("span", { class: "origin" }, iri && h("span", { class: "iri" }, place(iri)), place(origin)),
    iconButton("edit", `Edit ${name}`, () => openEditor(entry)),
    (model || !isMember(entry)) && iconButton("yes", `Accept ${name}`, turn("accepted")),
    (model || status !== "rejected") && iconButton("no", `Reject ${name}`, turn("rejected")),
  );
}

/** What could not be saved stays in the box. */
async function add(text) {
  const field = byHand.elements.name;
  const typed = field.value;
  if ((await addByHand(state.tab, text)) && field.value === typed) field.value = "";
}

byHand.addEventListener("submit", (event) => {
  event.preventDefault();
  add(byHand.elements.name.value);
});
byHand.elements.name.addEventListener("paste", pastedColumn(add));
whenTyped(words, () => showEntries(words.value));

function siblings() {
  const chosen = state.view.dictionary?.siblings ?? [];
  const others = state.dictionaries.filter(({ name, problem }) => name !== state.query.dictionary && !problem);
  // One that is gone can still be unticked.
  const gone = chosen.filter((name) => !name.includes("/") && !others.some((other) => other.name === name));
  const boxes = [...others, ...gone.map((name) => ({ name, label: name }))]
    .map(({ name, label }) => {
      const onchange = ({ target }) => edit(target.checked ? "PUT" : "DELETE", ["siblings", name]);
      return h(
        "label",
        {},
        h("input", { type: "checkbox", checked: chosen.includes(name), onchange }),
        label,
      );
    });
  return (
    boxes.length > 0 &&
    h("fieldset", { class: "siblings" }, h("legend", {}, "Also rule out everything in"), boxes)
  );
}

function takeBack() {
  const hint = h("p", { class: "wide muted" }, "Your answer to one makes the decision yours.");
  const all = h("button", { onclick: () => edit("DELETE", ["model"]) }, "Take them all back");
  return h("div", { class: "fields" }, hint, all);
}

function nothing(tab) {
  if (state.words) return empty("No entry has such a name", "Try a part of a name or of an alias.");
  const title = tab === "model" ? "Nothing by the model" : `Nothing ${tab} yet`;
  return empty(title, "Your answers are saved as you give them.");
}

/** The boxes stay in place, so that nothing typed is lost to a redrawing. */
function showDecided(tab) {
  const { entries, has_more } = state.entries;
  const label = tab === "accepted" ? "Add a name by hand" : "Reject a name by hand";
  Object.assign(byHand.elements.name, { ariaLabel: label, placeholder: label });
  byHand.hidden = RARE_TABS.includes(tab);
  words.hidden = !state.words && TABS[tab].count(state.view) < FEWEST_TO_SEARCH;
  if (document.activeElement !== words) words.value = state.words;
  fill(
    byId("entries"),
    tab === "model" && entries.length > 0 && takeBack(),
    tab === "rejected" && siblings(),
    entries.length ? h("ul", {}, entries.map(row)) : nothing(tab),
    has_more && h("button", { onclick: showMoreEntries }, "Show more"),
  );
}

function tabButton([tab, { title, count }]) {
  const amount = count(state.view);
  const attributes = {
    id: `tab-${tab}`,
    role: "tab",
    "aria-selected": String(tab === state.tab),
    onclick: () => showTab(tab),
  };
  return (
    (!RARE_TABS.includes(tab) || amount > 0 || tab === state.tab) &&
    h("button", attributes, title, " ", h("small", {}, number(amount)))
  );
}

on("view", () => {
  if (!state.view) return;
  const { tab } = state;
  const hadFocus = byId("tabs").contains(document.activeElement);
  fill(byId("tabs"), Object.entries(TABS).map(tabButton));
  if (hadFocus) byId(`tab-${tab}`).focus();
  byId("suggested").hidden = tab !== "suggested";
  byId("decided").hidden = tab === "suggested";
  if (tab !== "suggested") showDecided(tab);
  byId("decided").setAttribute("aria-labelledby", `tab-${tab}`);
});
