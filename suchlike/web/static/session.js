// What the page is showing, and every action that changes it. The address holds the query.

import { api, pathOf } from "./api.js";
import { capitalised, counted, h } from "./dom.js";
import { ask, Cancelled, toast } from "./messages.js";
import { namesIn, withSpellingsSettled } from "./names.js";

const ROWS = 150;
const MOST_ROWS = 10000;
const LONGEST_TITLE = 40;
const NO_IRI = "none";
const NO_ENTRIES = { entries: [], has_more: false };
const SEEDS_TO_RECOGNISE = 20;

export const state = {
  overview: null,
  dictionaries: [],
  query: null,
  view: null,
  entries: NO_ENTRIES,
  words: "",
  entryRows: ROWS,
  failure: null,
  selected: null,
  tab: "suggested",
  ownChanges: [],
  undoing: null,
};

const events = new EventTarget();
export const on = (name, listener) => events.addEventListener(name, listener);
const emit = (name) => events.dispatchEvent(new Event(name));

export const isStarting = () =>
  state.query.dictionary === null && state.query.seeds.length === 0 && state.query.reading === null;
export const same = (one, other) => Boolean(one && other) && one.name === other.name && one.iri === other.iri;
export const thing = ({ name, iri }) => ({ name, iri });
export const seen = ({ name, aliases, iri }) => ({ name, aliases, iri });
export const chosenReading = () => state.query.reading ?? state.view.dictionary?.reading ?? null;
export const dictionaryPath = (...parts) => pathOf("dictionaries", state.query.dictionary, ...parts);

export function title() {
  const { dictionary, label, seeds } = state.view;
  if (dictionary) return dictionary.label;
  if (seeds.length === 0) return capitalised(label) || "A set of your library";
  return label && label.length <= LONGEST_TITLE ? capitalised(label) : `${seeds[0].seed.text} and suchlike`;
}

export function addressOf({ dictionary = null, seeds = [], reading = null }) {
  const parameters = new URLSearchParams(dictionary === null ? {} : { dictionary });
  for (const { name, iri, no_iri } of seeds)
    parameters.append("seed", iri || no_iri ? `${name}\t${iri ?? NO_IRI}` : name);
  if (reading) parameters.set("reading", reading);
  return `#${parameters}`;
}

function queryOf(address) {
  const parameters = new URLSearchParams(address.slice(1));
  return {
    dictionary: parameters.get("dictionary"),
    seeds: parameters
      .getAll("seed")
      .map((text) => text.split("\t"))
      .map(([name, iri = null]) => ({ name, iri: iri === NO_IRI ? null : iri, no_iri: iri === NO_IRI })),
    reading: parameters.get("reading"),
    top: ROWS,
  };
}

let queue = Promise.resolve();
let waiting = 0;
let failures = 0;
let isOverviewStale = true;

/** Actions run one after another, so that the page never shows an older answer over a newer one. */
function enqueue(action) {
  waiting += 1;
  document.body.setAttribute("aria-busy", "true");
  queue = queue
    .then(action)
    .then(
      () => true,
      (error) => {
        failures += 1;
        if (!(error instanceof Cancelled)) toast(error.message, true);
      },
    )
    .finally(() => --waiting || document.body.removeAttribute("aria-busy"));
  return queue;
}

/** A key means whatever is selected when its turn comes. After a failure that is not what the user expected. */
export function inTurn(action) {
  const failuresBefore = failures;
  return enqueue(() => failures === failuresBefore && state.view && state.tab === "suggested" && action());
}

async function load(wanted = null) {
  try {
    // The old one stays until then, as evidence may still be arriving and is drawn with it.
    if (isOverviewStale) state.overview = await api("GET", "overview");
    isOverviewStale = false;
    [state.view] = isStarting() ? [null] : await Promise.all([api("POST", "expand", state.query), loadEntries()]);
    state.failure = null;
  } catch (error) {
    [state.view, state.failure] = [null, error.message];
  }
  state.selected = state.view?.candidates.find((row) => same(row, wanted)) ?? state.view?.question;
  emit("view");
}

export function findEntries(filter, tab = state.tab) {
  const parameters = new URLSearchParams({ ...filter, ...(tab && { kind: tab }) });
  return api("GET", `${dictionaryPath("entries")}?${parameters}`);
}

async function loadEntries() {
  const { entryRows: limit, query, tab, words } = state;
  if (tab === "suggested") return;
  state.entries = query.dictionary === null ? NO_ENTRIES : await findEntries({ words, limit });
  if (tab === "rejected") state.dictionaries = await api("GET", "dictionaries");
}

function amend(changes, method = "replaceState") {
  state.query = { ...state.query, ...changes };
  history[method](null, "", addressOf(state.query));
}

export const followAddress = () =>
  enqueue(() => {
    const fresh = { tab: "suggested", words: "", ownChanges: [], undoing: null };
    isOverviewStale = true;
    Object.assign(state, fresh, { query: queryOf(location.hash) });
    return load();
  });

export const reload = () =>
  enqueue(() => {
    isOverviewStale = true;
    return load(state.selected);
  });

export const canShowMore = () =>
  state.view.candidates.length >= state.query.top && state.query.top < MOST_ROWS;
export const showMore = () =>
  enqueue(() => {
    amend({ top: Math.min(2 * state.query.top, MOST_ROWS) });
    return load(state.selected);
  });

const showDecided = (changes) =>
  enqueue(async () => {
    Object.assign(state, { entryRows: ROWS }, changes);
    await loadEntries();
    emit("view");
  });

export const showTab = (tab) => showDecided({ tab, words: "" });
export const showEntries = (words) => showDecided({ words });
export const showMoreEntries = () => showDecided({ entryRows: Math.min(2 * state.entryRows, MOST_ROWS) });

/** Another tab or process may have changed the library. */
export async function refreshOverview() {
  const [before, overview] = [state.overview, await api("GET", "overview")];
  if (JSON.stringify(before?.library.sources) !== JSON.stringify(overview.library.sources)) await reload();
}

export function select(candidate) {
  state.selected = candidate;
  emit("selection");
}

/** The dictionaries that seem to be of this same set. */
export function earlierDictionaries() {
  const parameters = new URLSearchParams({ label: title(), reading: state.query.reading ?? "" });
  for (const { name } of state.query.seeds.slice(0, SEEDS_TO_RECOGNISE)) parameters.append("holding", name);
  return api("GET", `dictionaries?${parameters}`);
}

export const described = ({ label, members }) => `“${label}” (${counted(members, "entry", "entries")})`;

async function settleSeeds() {
  const missing = state.view.seeds.filter(({ entry, seed }) => seed.status === "missing" && !entry.no_iri);
  const doubts = missing.map(({ seed }) => ({ name: seed.text, suggestions: seed.suggestions }));
  if (doubts.length === 0) return;
  amend({ seeds: await withSpellingsSettled(state.query.seeds, doubts) });
  await load(state.selected);
  if (!state.view) throw new Cancelled();
}

/** The first decision makes the dictionary, unless the user would rather go on with an earlier one. */
async function keep() {
  if (state.query.dictionary !== null) return;
  await settleSeeds();
  const [{ seeds, reading }, earlier] = [state.query, await earlierDictionaries()];
  const choices = [...earlier.map((one) => [`Go on with ${described(one)}`, one.name]), ["Start a new one", null]];
  const text = h("p", {}, "Where should your examples and answers go?");
  let name = earlier.length ? await ask("You have a dictionary like this", text, choices) : null;
  if (name === null) {
    let label = title();
    for (let number = 2; earlier.some((one) => one.label === label); number++) label = `${title()} ${number}`;
    ({ name } = await api("POST", "dictionaries", { label, seeds, reading }));
  } else await api("POST", pathOf("dictionaries", name, "decisions"), { status: "accepted", names: seeds });
  amend({ dictionary: name, seeds: [], reading: null });
}

export async function send(method, parts, body) {
  await keep();
  const change = await api(method, dictionaryPath(...parts), body);
  if (change) state.ownChanges.push(change);
  state.undoing = null;
  toast(change?.description ?? "Nothing changed");
}

async function sendDecision(status, what) {
  await keep();
  await send("POST", ["decisions"], { status, ...what, query: state.query });
}

/** Make the edit, and show the outcome even if it fails halfway. */
async function showing(action, wanted = null) {
  try {
    await action();
  } catch (error) {
    if (state.view) await load(state.selected);
    throw error;
  }
  if (state.view) await load(wanted);
}

export const editing = (action, wanted) => enqueue(() => showing(action, wanted));
export const edit = (method, parts, body) => editing(() => send(method, parts, body), state.selected);
export const decide = (status, what) => editing(() => sendDecision(status, what));
/** `view` is what was on the screen: by now the server may have other names above the cut. */
export const acceptAll = (view) => decide("accepted", { above_cut: true, shown: view.id });
/** `whole` is a set as the server described it, and its id stands for exactly those names. */
export const answerSet = (status, whole) => decide(status, { whole_set: whole.id });
export const saveSeeds = () => editing(keep, state.selected);

/** An answer to the question leads to the next question; one given in the list leads to the next row. */
function answering(status, candidate, { candidates, id: shown, question }) {
  if (!candidate) return null;
  const next = same(candidate, question)
    ? null
    : candidates[candidates.findIndex((row) => same(row, candidate)) + 1];
  return showing(() => sendDecision(status, { names: [thing(candidate)], shown }), next);
}

/** A click means the name that was on the screen. */
export function answer(status, candidate = state.selected) {
  const { view } = state;
  enqueue(() => answering(status, candidate, view));
}

export const answerByKey = (status) => inTurn(() => answering(status, state.selected, state.view));

/** The names typed into a box. The user is asked about each that `isDoubtful`. */
async function typedNames(text, isDoubtful) {
  const names = await namesIn(text);
  return withSpellingsSettled(
    names.map(({ name }) => ({ name })),
    names.filter(isDoubtful),
  );
}

/** A name that the library lacks is no surprise here, unless it has one that is nearly the same. */
export const addByHand = (status, text) =>
  editing(async () => {
    const names = await typedNames(text, ({ suggestions }) => status === "accepted" && suggestions.length > 0);
    await sendDecision(status, { names });
  });

/** Own changes come first, so that undoing never surprises someone who works on the same file. */
export const undoable = () => state.undoing ?? state.ownChanges.at(-1) ?? state.view?.dictionary?.latest;

/** Until the server has said what became of a change, each try means that same change. */
export const undo = () =>
  editing(async () => {
    const change = (state.undoing = undoable());
    if (!change) return;
    const refusal = await api("POST", dictionaryPath("undo"), { change: change.id }).then(
      () => null,
      (error) => (error.isConflict ? error : Promise.reject(error)),
    );
    state.ownChanges = state.ownChanges.filter(({ id }) => id !== change.id);
    state.undoing = null;
    toast(refusal?.message ?? `Undone: ${change.description}`, Boolean(refusal));
  });

/** A dictionary keeps its reading. Until there is one, the address does. */
export const chooseReading = (key) =>
  editing(async () => {
    const isKept = state.query.dictionary !== null;
    amend({ reading: isKept ? null : key });
    if (isKept) await send("PUT", ["reading"], { key });
  });

function amendSeeds(added, old) {
  const seeds = state.query.seeds.flatMap((seed) => (old?.seed.text === seed.name ? added : [seed]));
  const distinct = new Map([...seeds, ...added].map((seed) => [seed.name.toLowerCase(), seed]));
  // A set that was opened with no examples stays chosen when the first is added.
  const reading = state.query.seeds.length === 0 ? state.query.reading : null;
  amend({ seeds: [...distinct.values()], reading }, "pushState");
}

async function replaceSeeds(added, old) {
  try {
    if (state.query.dictionary === null) return amendSeeds(added, old);
    if (old) await send("DELETE", ["entries", old.id], seen(old.entry));
    if (added.length) await sendDecision("seed", { names: added });
  } finally {
    await load();
  }
}

/** Add seeds, take one away (`old`, from the view), or both. */
export const changeSeeds = (added, old = null) => enqueue(() => replaceSeeds(added, old));

/** A dictionary saves its seeds at once. Until there is one, a doubt can wait for the first answer. */
export const addSeeds = (text) =>
  enqueue(async () => {
    const seeds = await typedNames(text, ({ is_known }) => !is_known && state.query.dictionary !== null);
    if (seeds.length) await replaceSeeds(seeds, null);
  });

/** Say which thing a seed is. With a null `iri`, it is none of those in the graph. */
export function changeSense(old, iri) {
  const sense = { iri, no_iri: iri === null };
  if (old.id === null) return changeSeeds([{ name: old.seed.text, ...sense }], old);
  return edit("PATCH", ["entries", old.id], { ...sense, seen: seen(old.entry) });
}

export const deleteDictionary = (summary) =>
  enqueue(async () => {
    const text = h("p", {}, `${summary.name}.dict goes with all its answers. This cannot be undone.`);
    if (!(await ask(`Delete ${described(summary)}?`, text, [["Keep it", false], ["Delete it", true]]))) return;
    await api("DELETE", pathOf("dictionaries", summary.name)).finally(load);
    toast(`Deleted ${summary.label}`);
  });
