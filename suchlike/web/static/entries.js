// The tabs, and what has been decided: adding, renaming, merging and taking back by hand.

import { api } from "./api.js";
import { byId, empty, fill, h, iconButton, number, place } from "./dom.js";
import { closeSheet, openSheet, sheetForm } from "./messages.js";
import { senseChoices } from "./seeds.js";
import { decide, dictionaryPath, edit, on, seen, showTab, state } from "./session.js";

const TABS = {
  suggested: { title: "Suggested", count: (view) => view.set_size },
  accepted: {
    title: "Accepted",
    count: (view) => view.dictionary?.members ?? 0,
    statuses: ["seed", "accepted"],
  },
  rejected: { title: "Rejected", count: (view) => view.dictionary?.rejected ?? 0, statuses: ["rejected"] },
  skipped: { title: "Skipped", count: (view) => view.dictionary?.skipped ?? 0, statuses: ["skipped"] },
  model: { title: "By the model", count: (view) => view.dictionary?.by_model ?? 0 },
};
const RARE_TABS = ["skipped", "model"];

const isIn = (tab) => (entry) => (tab === "model" ? entry.model : TABS[tab].statuses.includes(entry.status));
const entriesOf = (tab) => (state.view.dictionary ? state.entries.filter(isIn(tab)) : []);
const isMember = ({ status }) => TABS.accepted.statuses.includes(status);

function mergeForm(entry) {
  const others = entriesOf(state.tab).filter(({ id }) => id !== entry.id);
  const options = [
    h("option", { value: "" }, "Choose an entry"),
    others.map(({ id, name }) => h("option", { value: id }, name)),
  ];
  const choice = h(
    "label",
    { class: "wide" },
    "The same as another entry?",
    h("select", { name: "into", required: true }, options),
  );
  const merge = ({ into }) => edit("POST", ["entries", into, "merge"], { others: [entry.id] });
  return (
    others.length > 0 &&
    sheetForm(merge, h("div", { class: "fields apart" }, choice, h("button", {}, "Merge into it")))
  );
}

/** The things of this name in the graph, any other IRI, or none. */
function iriField(entry) {
  const attributes = { name: "iri", value: entry.iri ?? "", placeholder: "None", spellcheck: "false" };
  const field = h("input", attributes);
  const choices = h("div", { class: "choices grid senses" });
  function choose(iri) {
    field.value = iri ?? "";
    field.dispatchEvent(new Event("input"));
  }
  const show = (senses) => fill(choices, senses.length > 0 && senseChoices(senses, field.value || null, choose));
  api("GET", dictionaryPath("entries", entry.id, "senses")).then(
    (senses) => {
      field.addEventListener("input", () => show(senses));
      show(senses);
    },
    (error) => fill(choices, h("p", { class: "muted" }, error.message)),
  );
  field.addEventListener("input", () => (field.dataset.isTouched = true));
  return [field, [h("label", {}, "IRI: which thing it is", field), choices]];
}

/** Only what the user changed is sent, so that what another tab changed meanwhile stays. */
function changesTo(entry, { name, aliases, iri }, isIriTouched) {
  const lines = aliases.split("\n").flatMap((line) => line.trim() || []);
  return {
    seen: seen(entry),
    add_aliases: lines.filter((alias) => !entry.aliases.includes(alias)),
    remove_aliases: entry.aliases.filter((alias) => !lines.includes(alias)),
    ...(name.trim() !== entry.name && { name }),
    ...(isIriTouched && { iri: iri.trim() || null, no_iri: !iri.trim() }),
  };
}

function openEditor(entry) {
  const [iriInput, iriChoice] = iriField(entry);
  const save = (fields) =>
    edit("PATCH", ["entries", entry.id], changesTo(entry, fields, "isTouched" in iriInput.dataset));
  const forget = async () => (await edit("DELETE", ["entries", entry.id], seen(entry))) && closeSheet();
  openSheet(
    `Edit ${entry.name}`,
    sheetForm(
      save,
      h(
        "label",
        {},
        "Preferred name",
        h("input", { name: "name", value: entry.name, required: true, autofocus: true }),
      ),
      h(
        "label",
        {},
        "Aliases, one on each line",
        h("textarea", { name: "aliases", rows: 3 }, entry.aliases.join("\n")),
      ),
      iriChoice,
      h(
        "div",
        { class: "actions" },
        h("button", { class: "primary" }, "Save"),
        h("button", { type: "button", class: "quiet", onclick: forget }, "Remove the entry"),
      ),
    ),
    mergeForm(entry),
  );
}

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

function addForm(status) {
  async function onsubmit(event) {
    event.preventDefault();
    await decide(status, { names: [{ name: event.target.elements.name.value }] });
    byId("decided").querySelector("input")?.focus();
  }
  const label = status === "accepted" ? "Add a name by hand" : "Reject a name by hand";
  const field = h("input", {
    class: "wide",
    name: "name",
    "aria-label": label,
    placeholder: label,
    required: true,
  });
  return h("form", { class: "fields", autocomplete: "off", onsubmit }, field, h("button", {}, "Add"));
}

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

function decided(tab) {
  const entries = entriesOf(tab);
  return [
    !RARE_TABS.includes(tab) && addForm(tab),
    tab === "model" && entries.length > 0 && takeBack(),
    tab === "rejected" && siblings(),
    entries.length
      ? h("ul", {}, entries.map(row))
      : empty(tab === "model" ? "Nothing by the model" : `Nothing ${tab} yet`, "Your answers are saved as you give them."),
  ];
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
  fill(byId("decided"), tab !== "suggested" && decided(tab)).hidden = tab === "suggested";
  byId("decided").setAttribute("aria-labelledby", `tab-${tab}`);
});
