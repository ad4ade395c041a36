// The panel that asks about one candidate, and shows the lists, paths and sentences behind it.

import { api } from "./api.js";
import { byId, capitalised, counted, fill, h, icon, percent, place, scoreText, singleClick } from "./dom.js";
import { answer, on, same, state, thing } from "./session.js";
import { setQuestion } from "./whole_set.js";

const NAMES_AT_FIRST = 18;
const SEEDS_SHOWN = 4;
const panel = byId("panel");
let latest = 0;

const folded = (names) => new Set(names.map((name) => name.toLowerCase()));

/** The names nearest to the candidate and to the seeds, in the list's order, with gaps marked. */
function excerpt(kinds, most) {
  const distance = (kind, position) =>
    Math.min(...kinds.map((other, at) => (other === kind ? Math.abs(at - position) : Infinity)));
  const remoteness = kinds.map((_, at) => Math.min(distance("found", at) - 1, 2 * distance("seed", at) + 1));
  const nearest = [...kinds.keys()].sort((one, other) => remoteness[one] - remoteness[other] || one - other);
  const kept = new Set(nearest.slice(0, most));
  return [...kinds.keys()]
    .filter((at) => kept.has(at) || at === 0 || kept.has(at - 1))
    .map((at) => (kept.has(at) ? at : null));
}

function sourceList(piece, candidate) {
  const [seeds, own] = [folded(piece.seeds), folded([candidate.name, ...candidate.aliases])];
  const kinds = piece.items.map((item) =>
    own.has(item.toLowerCase()) ? "found" : seeds.has(item.toLowerCase()) && "seed",
  );
  const items = h("ul", { class: "items" });
  function show(most) {
    const more = h("li", {}, h("button", { class: "link", onclick: () => show(Infinity) }, "more"));
    const item = (at) => h("li", {}, h(kinds[at] ? "mark" : "bdi", { class: kinds[at] }, piece.items[at]));
    const gap = () => h("li", { class: "gap" }, "…");
    return fill(
      items,
      excerpt(kinds, most).map((at) => (at === null ? gap() : item(at))),
      kinds.length > most && more,
    );
  }
  return show(NAMES_AT_FIRST);
}

function drawnPath({ path, seeds }) {
  const ends = folded(seeds);
  const node = (name, kind) => h("li", {}, h(kind ? "mark" : "span", { class: `node ${kind || ""}` }, name));
  const steps = path.map(({ relation, inverse, end }) => [
    h(
      "li",
      { class: inverse ? "edge inverse" : "edge" },
      relation,
      inverse && h("span", { class: "unseen" }, " (reversed)"),
    ),
    node(end, ends.has(end.toLowerCase()) && "seed"),
  ]);
  return h("ol", { class: "path" }, node(path[0].start, "found"), steps);
}

function company({ seeds }) {
  const marks = seeds.slice(0, SEEDS_SHOWN).map((name) => h("li", {}, h("mark", { class: "seed" }, name)));
  const more =
    seeds.length > SEEDS_SHOWN && h("li", { class: "gap" }, `and ${seeds.length - SEEDS_SHOWN} more`);
  return seeds.length > 0 && h("ul", { class: "items" }, h("li", { class: "gap" }, "Like"), marks, more);
}

function card(piece, candidate) {
  const { heading, items, page, path, seeds, share, size } = piece;
  const source = state.overview.source_titles[piece.source].toLowerCase();
  const [before, term, after] = piece.sentence;
  const extent = items.length
    ? `A list of ${counted(size, "name")}, ${seeds.length} of them yours`
    : `In the ${source}, true of ${counted(size, term ? "term" : "thing")}`;
  return h(
    "article",
    {},
    h(
      "header",
      {},
      h("h4", {}, capitalised(heading) || (items.length ? "A list" : piece.text)),
      h("span", { class: "share", title: "Its share of the score" }, percent(share)),
    ),
    h("p", { class: "source" }, size > 0 && h("span", {}, extent), page && place(page)),
    path.length > 0 && [path, ...piece.more_paths].map((hops) => drawnPath({ path: hops, seeds })),
    term && h("p", { class: "sentence", dir: "auto" }, before, h("mark", { class: "found" }, term), after),
    items.length > 0 ? sourceList(piece, candidate) : company(piece),
  );
}

function answerButton(status, kind, key, ...content) {
  const onclick = singleClick(() => answer(status));
  return h(
    "button",
    { class: kind, "aria-keyshortcuts": key, onclick },
    content,
    h("kbd", { "aria-hidden": "true" }, key),
  );
}

const asking = h("div", { class: "asking", "aria-live": "polite" });
const reasons = h("div", { class: "reasons" });
const why = h("button", { class: "quiet why", "aria-expanded": "false", onclick: toggleReasons }, "Why?");

function toggleReasons() {
  why.setAttribute("aria-expanded", String(panel.classList.toggle("open")));
}

fill(
  panel,
  asking,
  h(
    "div",
    { class: "answers" },
    answerButton("accepted", "primary", "Y", icon("yes"), "Accept"),
    answerButton("rejected", "danger", "N", icon("no"), "Reject"),
    answerButton("skipped", "quiet", "S", "Skip"),
    why,
  ),
  setQuestion,
  reasons,
);

async function show() {
  const { selected: candidate, view, query } = state;
  const turn = ++latest;
  panel.hidden = !candidate || state.tab !== "suggested";
  if (panel.parentElement.classList.toggle("single", panel.hidden)) return;
  const standing = `Score ${scoreText(candidate.score)}, ${candidate.in_set ? "above" : "below"} the cut`;
  const aliases = candidate.aliases.join(", ");
  fill(
    asking,
    h("p", { class: "eyebrow" }, same(candidate, view.question) ? "Most useful question" : "Does it belong?"),
    h("h2", {}, candidate.name),
    h(
      "p",
      { class: "muted" },
      h("span", { title: aliases }, standing, aliases && `. Also: ${aliases}`),
      candidate.iri && place(candidate.iri),
    ),
  );
  reasons.classList.add("stale");
  const content = await api("POST", "evidence", { query, candidate: thing(candidate) }).then(
    (pieces) => pieces.map((piece) => card(piece, candidate)),
    (error) => [h("p", { class: "notice error" }, error.message)],
  );
  if (turn !== latest) return;
  const legend = h(
    "p",
    { class: "legend" },
    h("mark", { class: "found" }, "this name"),
    h("mark", { class: "seed" }, "yours"),
  );
  fill(
    reasons,
    h("header", {}, h("h3", {}, "Evidence"), legend),
    content.length ? content : h("p", { class: "muted" }, "None to show."),
  );
  reasons.classList.remove("stale");
  reasons.scrollTop = 0;
}

on("view", show);
on("selection", show);

// On a narrow screen the panel lies over the foot of the list, which must keep clear of it.
new ResizeObserver(() => document.body.style.setProperty("--panel-height", `${panel.offsetHeight}px`)).observe(panel);
