// How often each entry occurs in the library's text, and which are mostly everyday words.

import { api } from "./api.js";
import { byId, counted, fill, h, number, place, singleClick } from "./dom.js";
import { openSheet } from "./messages.js";
import { dictionaryPath, saveSeeds } from "./session.js";

function sample({ sentence, start, end, origin }) {
  // The server counts characters, where a string here counts UTF-16 units.
  const part = (from, to) => [...sentence].slice(from, to).join("");
  const name = h("mark", { class: "found" }, part(start, end));
  return h("p", { dir: "auto" }, part(0, start), name, part(end), " ", place(origin));
}

function finding({ entry, mentions, by_name, samples, flag, flagged_aliases }) {
  const names = Object.entries(by_name).map(([name, count]) => `${number(count)} as ${name}`);
  const aliases = Object.entries(flagged_aliases);
  return h(
    "details",
    { open: Boolean(flag) },
    h(
      "summary",
      {},
      h("bdi", {}, entry.name),
      (flag || aliases.length > 0) && h("span", { class: "flag" }, flag ? "everyday word" : "everyday alias"),
      h("span", { class: "muted" }, counted(mentions, "mention")),
    ),
    flag && h("p", { class: "muted" }, flag),
    aliases.map(([alias, reason]) => h("p", { class: "muted" }, `${alias}: ${reason}`)),
    names.length > 1 && h("p", { class: "muted" }, names.join(", ")),
    samples.map(sample),
  );
}

async function openCheck() {
  if (!(await saveSeeds())) return;
  const path = dictionaryPath("check");
  const status = h("div", { role: "status" }, "Searching the library's text…");
  const list = h("div", { id: "findings" });
  const more = h("button", { hidden: true, onclick: singleClick(load) }, "Show more");
  async function load() {
    more.hidden = true;
    try {
      const { summary, notes, total, entries } = await api("GET", `${path}?offset=${list.children.length}`);
      fill(status, summary, notes.map((note) => h("p", { class: "muted" }, note)));
      list.append(...entries.map(finding));
      more.hidden = list.children.length >= total;
    } catch (error) {
      fill(status, h("p", { class: "notice error" }, error.message));
    }
  }
  openSheet("Check against the text", status, list, more);
  await load();
}

byId("open-check").addEventListener("click", openCheck);
