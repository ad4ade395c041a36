// Names as a user types or pastes them, and the question about one that the library lacks.

import { api } from "./api.js";
import { h, number } from "./dom.js";
import { ask } from "./messages.js";

const ASKED_ONE_BY_ONE = 3;

/** Each comes with `is_known`, and if it is not, with `suggestions`. */
export const namesIn = (text) => api("POST", "names", { lines: text.split(/[\r\n\t]+/) });

/** As a box takes them again. */
export const asTyped = (names) => names.map((name) => (name.includes(",") ? `“${name}”` : name)).join(", ");

/** A box of one line would run the lines of a pasted column together. */
export const pastedColumn = (take) => (event) => {
  const text = event.clipboardData.getData("text").trim();
  if (!/[\r\n\t]/.test(text)) return;
  event.preventDefault();
  const { value, selectionStart, selectionEnd } = event.target;
  take([value.slice(0, selectionStart), text, value.slice(selectionEnd)].join("\n"));
};

function askAbout({ name, suggestions }, following) {
  const spellings = suggestions.map((spelling) => [spelling, { names: [{ name: spelling }] }]);
  const choices = [...spellings, ["Keep it as typed", { isKept: true }], ["Leave it out", { names: [] }]];
  if (following >= ASKED_ONE_BY_ONE)
    choices.push([`Keep it and the ${number(following)} other unknown names`, { isKept: true, isForAll: true }]);
  const text = h("p", {}, spellings.length ? "Did you mean one of these?" : "Should it be a member all the same?");
  return ask(`“${name}” is not in the library`, text, choices);
}

/** The `things`, once the user has corrected, kept or dropped each of the `doubts`: `{ name, suggestions }`. */
export async function withSpellingsSettled(things, doubts) {
  const corrections = new Map();
  for (const [place, doubt] of doubts.entries()) {
    const { names, isKept, isForAll } = await askAbout(doubt, doubts.length - place - 1);
    if (isForAll) break;
    if (!isKept) corrections.set(doubt.name, names);
  }
  return things.flatMap((thing) => corrections.get(thing.name) ?? [thing]);
}
