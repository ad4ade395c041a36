// One answer to a whole set: the question in the panel, and the dialog that shows all its names.

import { api } from "./api.js";
import { counted, fill, h, icon, number, place, singleClick } from "./dom.js";
import { closeSheet, openSheet, toast } from "./messages.js";
import { answerSet, on, state } from "./session.js";

const EXAMPLES = 6;
export const setQuestion = h("section", { class: "set-question", "aria-label": "A whole set", hidden: true });

const fetchSet = (key) => api("POST", "whole-set", { query: state.query, key });

function answers(whole, done = () => {}) {
  const button = (status, kind, sign, verb) => {
    const onclick = singleClick(() => (done(), answerSet(status, whole)));
    return h("button", { class: kind, onclick }, icon(sign), `${verb} all ${number(whole.size)}`);
  };
  return [button("accepted", "", "yes", "Accept"), button("rejected", "danger", "no", "Reject")];
}

function showNames(whole) {
  const { names, page, size, title } = whole;
  const sample = names.length < size && `, of which ${number(names.length)} are shown`;
  openSheet(
    title,
    h(
      "p",
      { class: "muted" },
      [counted(size, "undecided name"), sample, ". Your examples and earlier answers stay as they are. "],
      page && place(page),
    ),
    h(
      "ul",
      { class: "items whole" },
      names.map((name) => h("li", {}, h("bdi", {}, name))),
    ),
    size > 0 && h("div", { class: "set-answers" }, answers(whole, closeSheet)),
  );
}

export const openSet = (key) => fetchSet(key).then(showNames, (error) => toast(error.message, true));

/** From the likeliest to the least likely, so that a set of mixed kinds looks it. */
function spread(names) {
  const step = Math.max((names.length - 1) / (EXAMPLES - 1), 1);
  return names.slice(0, EXAMPLES).map((_, place) => names[Math.round(place * step)]);
}

// It is fetched after the ranking is drawn, so that naming a large set does not hold up an answer.
on("view", async () => {
  const { view } = state;
  setQuestion.inert = true;
  const whole = view?.has_set_question && (await fetchSet(null).catch(() => null));
  if (view !== state.view) return;
  Object.assign(setQuestion, { hidden: !whole, inert: false });
  if (!whole) return;
  const all = h("button", { class: "link", onclick: () => showNames(whole) }, "See all");
  const examples = spread(whole.names).join(", ") + (whole.size > EXAMPLES ? ", … " : " ");
  const hide = () => (setQuestion.inert = true);
  fill(
    setQuestion,
    h("h3", {}, `Or all ${number(whole.size)} in “`, h("bdi", {}, whole.title), "”?"),
    h("p", { class: "muted" }, h("span", {}, examples), all),
    h("div", { class: "set-answers" }, answers(whole, hide)),
  );
});
