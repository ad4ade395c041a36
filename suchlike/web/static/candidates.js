// The ranked list, and the plot of its scores. Both show where the set ends.

import { byId, empty, fill, h, iconButton, number, percent, scoreText, singleClick, svg } from "./dom.js";
import { openLibrary } from "./library.js";
import { answer, canShowMore, on, same, select, showMore, state } from "./session.js";

const FEWEST_BARS = 30;
const MOST_BARS = 300;
const list = byId("candidates");

function row(candidate, place) {
  const { name, aliases, score } = candidate;
  const decide = (status) => singleClick(() => answer(status, candidate));
  const answers = [
    iconButton("yes", `Accept ${name}`, decide("accepted")),
    iconButton("no", `Reject ${name}`, decide("rejected")),
  ];
  // Tab passes the list in one step; the arrow keys move within it.
  for (const button of answers) button.tabIndex = -1;
  const opensTail = place === state.view.set_size;
  return h(
    "li",
    { class: `row${candidate.in_set ? "" : " outside"}${opensTail ? " after-cut" : ""}` },
    opensTail && h("div", { class: "cut" }, place ? "The set ends here" : "Nothing is left above the cut"),
    h(
      "button",
      { class: "name", tabindex: -1, onclick: () => select(candidate) },
      h("span", { class: "rank" }, place + 1),
      h(
        "span",
        { class: "words" },
        h("bdi", {}, name),
        aliases.length > 0 && h("small", {}, aliases.join(", ")),
      ),
      h("span", { class: "meter" }, h("span", { style: { width: percent(score) } })),
      h("span", { class: "score" }, scoreText(score)),
    ),
    answers,
  );
}

/** Scores are chances, and keep one scale, so that a poor remainder looks poor. */
function plot({ candidates, set_size: size }) {
  const shown = candidates.slice(0, Math.min(Math.max(2 * size, FEWEST_BARS), MOST_BARS));
  const slots = Math.max(shown.length, FEWEST_BARS);
  const bars = shown.map((candidate, place) => {
    const height = Math.max(candidate.score, 0.02);
    return svg(
      "g",
      { class: candidate.in_set ? "inside" : "outside", onclick: () => select(candidate) },
      svg("title", {}, `${candidate.name}: ${scoreText(candidate.score)}`),
      svg("rect", { class: "reach", x: place, width: 1, height: 1 }),
      svg("rect", { x: place + 0.14, y: 1 - height, width: 0.72, height }),
    );
  });
  const description = `Scores by rank. ${number(size)} names lie above the cut.`;
  const caption = size ? `cut after ${number(size)}${size > slots ? " →" : ""}` : "cut";
  const cut = h("span", { class: size > 0.7 * slots ? "mark late" : "mark" }, h("span", {}, caption));
  cut.style.left = `${100 * Math.min(size / slots, 1)}%`;
  return [
    h("div", { class: "axis", "aria-hidden": "true" }, h("span", {}, "1"), h("span", {}, "0")),
    h(
      "div",
      { class: "bars" },
      svg(
        "svg",
        { viewBox: `0 0 ${slots} 1`, preserveAspectRatio: "none", role: "img", "aria-label": description },
        bars,
      ),
      cut,
    ),
  ];
}

function ending(view) {
  if (view.candidates.length) return canShowMore() && h("button", { onclick: showMore }, "Show more");
  const addSources = h("button", { onclick: openLibrary }, "Add sources");
  if (!view.problem)
    return empty("Nothing is left to review", "More pages or graphs may bring new names.", addSources);
  const isUnknown = view.seeds.length > 0 && view.seeds.every(({ seed }) => seed.status === "missing");
  const advice = isUnknown
    ? "Check the spelling of the examples, or add sources that name them."
    : view.problem;
  return empty("Nothing to go on yet", advice, addSources);
}

function markSelection() {
  const place = state.view.candidates.findIndex((candidate) => same(candidate, state.selected));
  for (const node of byId("suggested").querySelectorAll("[aria-current]"))
    node.removeAttribute("aria-current");
  list.querySelector("[tabindex='0']")?.setAttribute("tabindex", -1);
  byId("plot").querySelectorAll("g")[place]?.setAttribute("aria-current", "true");
  list.children[place]?.setAttribute("aria-current", "true");
  const button = list.children[Math.max(place, 0)]?.querySelector(".name");
  button?.setAttribute("tabindex", 0);
  return button;
}

export function moveSelection(step) {
  const { candidates } = state.view;
  const next = candidates[candidates.findIndex((candidate) => same(candidate, state.selected)) + step];
  if (next) select(next);
}

export function revealSelection() {
  list.querySelector("[aria-current] .name")?.scrollIntoView({ block: "nearest" });
}

on("selection", () => {
  markSelection().focus({ preventScroll: true });
  revealSelection();
});

on("view", () => {
  const { view } = state;
  if (!view) return;
  const hadFocus = list.contains(document.activeElement);
  fill(list, view.candidates.map(row));
  fill(byId("plot"), view.candidates.length > 0 && plot(view));
  fill(byId("list-end"), ending(view));
  const button = markSelection();
  if (hadFocus) button?.focus({ preventScroll: true });
});
