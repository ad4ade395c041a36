// The form that edits one entry, or merges it into another.

import { api } from "./api.js";
import { fill, h, whenTyped } from "./dom.js";
import { ask, closeSheet, openSheet, sheetForm } from "./messages.js";
import { senseChoices } from "./seeds.js";
import { dictionaryPath, edit, editing, findEntries, seen, send, state } from "./session.js";

const told = ({ name, iri }) => (iri ? `${name} (${iri.split(/[/#]/).pop()})` : name);

/** A large dictionary is searched, not listed. */
function mergeForm(entry, merge) {
  const choice = h("select", { name: "into", required: true });
  function offer({ entries }) {
    const others = entries.filter(({ id }) => id !== entry.id);
    const isShared = (name) => entries.filter((other) => other.name === name).length > 1;
    const option = (one) => h("option", { value: one.id }, isShared(one.name) ? told(one) : one.name);
    fill(choice, others.length !== 1 && h("option", { value: "" }, "Choose an entry"), others.map(option));
  }
  offer(state.entries);
  const words = h("input", { type: "search", "aria-label": "Find the other entry", placeholder: "Find it" });
  whenTyped(words, () => findEntries({ words: words.value }), offer);
  const isPartial = state.entries.has_more || state.words;
  const label = h("label", { class: "wide" }, "The same as another entry?", choice);
  const fields = h("div", { class: "fields apart" }, isPartial && words, label, h("button", {}, "Merge into it"));
  return (isPartial || state.entries.entries.length > 1) && sheetForm(({ into }) => merge(into), fields);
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
    add_aliases: lines.flatMap((line) => (entry.aliases.includes(line) ? [] : line.replace(/[,;]$/, "") || [])),
    remove_aliases: entry.aliases.filter((alias) => !lines.includes(alias)),
    ...(name.trim() !== entry.name && { name }),
    ...(isIriTouched && { iri: iri.trim() || null, no_iri: !iri.trim() }),
  };
}

/** Two entries may bear one name only if their IRIs tell them apart. Resolves to the id to merge into. */
async function askAboutNamesake(entry, changes) {
  const { entries } = changes.name ? await findEntries({ named: changes.name }, null) : { entries: [] };
  const other = entries.find(({ id }) => id !== entry.id);
  if (!other) return null;
  const iri = "iri" in changes ? changes.iri : entry.iri;
  const areApart = iri && other.iri && iri !== other.iri;
  const standing = ["rejected", "skipped"].includes(other.status) ? `, which is ${other.status}` : "";
  const text = h("p", {}, `A merge makes ${entry.name} an alias of ${told(other)}${standing}.`);
  const choices = [["Merge them", other.id], areApart && ["Keep both: they are different things", null]];
  return ask(`“${other.name}” is an entry already`, text, choices.filter(Boolean));
}

export function openEditor(entry) {
  const [iriInput, iriChoice] = iriField(entry);
  // A merge saves what was typed, too.
  const save = (into) =>
    editing(async () => {
      const changes = changesTo(entry, Object.fromEntries(new FormData(form)), "isTouched" in iriInput.dataset);
      const merge_into = into ?? (await askAboutNamesake(entry, changes));
      await send("PATCH", ["entries", entry.id], { ...changes, merge_into });
    });
  const forget = async () => (await edit("DELETE", ["entries", entry.id], seen(entry))) && closeSheet();
  const name = h("input", { name: "name", value: entry.name, required: true, autofocus: true });
  const aliases = h("textarea", { name: "aliases", rows: 3 }, entry.aliases.join("\n"));
  // The library may know the entry by its old name alone. That stays as an alias, where it can be seen and deleted.
  name.addEventListener("input", () => (aliases.value = `${aliases.value}\n${entry.name}`.trim()), { once: true });
  const form = sheetForm(
    () => save(null),
    h("label", {}, "Preferred name", name),
    h("label", {}, "Aliases, one on each line", aliases),
    iriChoice,
    h(
      "div",
      { class: "actions" },
      h("button", { class: "primary" }, "Save"),
      h("button", { type: "button", class: "quiet", onclick: forget }, "Remove the entry"),
    ),
  );
  openSheet(`Edit ${entry.name}`, form, mergeForm(entry, save));
}
