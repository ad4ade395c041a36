// Downloads of the dictionary, in each format that the server offers.

import { request } from "./api.js";
import { byId, counted, h, singleClick } from "./dom.js";
import { closeSheet, openSheet, toast } from "./messages.js";
import { acceptAll, dictionaryPath, saveSeeds, state } from "./session.js";

const KEPT_MS = 60000;
const NAMES_SHOWN = 12;

/** Fetched, not linked, because a link cannot carry the token. */
async function download({ name, suffix }) {
  if (!(await saveSeeds())) return;
  const parameters = new URLSearchParams({ format: name, without_flagged: byId("without-flagged").checked });
  const response = await request("GET", `${dictionaryPath("export")}?${parameters}`);
  const [href, file] = [URL.createObjectURL(await response.blob()), state.query.dictionary + suffix];
  h("a", { href, download: file }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEPT_MS);
  closeSheet();
  toast(`Exported ${file}`);
}

function format(form) {
  const onclick = singleClick(() => download(form).catch((error) => toast(error.message, true)));
  return h("button", { class: "choice", onclick }, h("strong", {}, form.title), h("span", {}, form.purpose));
}

function openExport(error) {
  const { view } = state;
  const { candidates, dictionary, seeds, set_size: waiting } = view;
  const names = candidates.slice(0, Math.min(waiting, NAMES_SHOWN)).map(({ name }) => name);
  const listing = `${names.join(", ")}${waiting > names.length ? ", …" : "."}`;
  async function onclick() {
    const isAccepted = await acceptAll(view);
    if (state.view && byId("sheet").open) openExport(!isAccepted && byId("sheet-error").textContent);
  }
  const include = h("button", { onclick: singleClick(onclick) }, "Accept them");
  openSheet(
    `Export ${counted(dictionary?.members ?? seeds.length, "entry", "entries")}`,
    waiting > 0 &&
      h(
        "p",
        { class: "notice" },
        `This leaves out ${counted(waiting, "suggestion")} above the cut: ${listing}`,
        include,
      ),
    h(
      "label",
      { class: "option" },
      h("input", { type: "checkbox", id: "without-flagged" }),
      "Leave out the entries that Check flags as mostly everyday words",
    ),
    h("div", { class: "choices grid" }, state.overview.formats.map(format)),
  );
  if (error) toast(error, true);
}

byId("open-export").addEventListener("click", () => openExport());
