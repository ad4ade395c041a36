// Every element is made here, and every text becomes a text node: nothing is ever parsed as markup.

const PAUSE_MS = 200;

export const byId = (id) => document.getElementById(id);

function furnish(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name.slice("on".length), value);
    else if (name === "style") Object.assign(node.style, value);
    else if (value != null && value !== false) node.setAttribute(name, value === true ? "" : value);
  }
  return fill(node, children);
}

export const h = (tag, attributes = {}, ...children) =>
  furnish(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  furnish(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** Replace a node's children. Those that are false or absent are left out. */
export function fill(node, ...children) {
  node.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return node;
}

export const icon = (name) => h("span", { class: `icon icon-${name}` });

export const iconButton = (name, label, onclick) =>
  h(
    "button",
    { type: "button", class: `bare ${name}`, "aria-label": label, title: label, onclick },
    icon(name),
  );

export const number = (value) => value.toLocaleString("en");
export const counted = (value, noun, plural = `${noun}s`) =>
  `${number(value)} ${value === 1 ? noun : plural}`;
export const percent = (share) => `${Math.round(100 * share)}%`;
export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const scoreText = (score) => (score >= 0.01 ? score.toFixed(2) : score.toPrecision(1));

/** Only http and https addresses become links. Of a file, only the name is shown. */
export function place(address) {
  if (!/^https?:\/\//i.test(address)) {
    const isPath = /^([a-z]:)?[\\/]/i.test(address);
    const name = isPath ? address.split(/[\\/]/).pop() : address;
    return h("span", { class: "place", title: name }, name);
  }
  const attributes = {
    class: "place",
    href: address,
    title: address,
    target: "_blank",
    rel: "noopener noreferrer",
  };
  return h("a", attributes, address.replace(/^https?:\/\/(www\.)?/i, ""));
}

export const empty = (title, text, ...actions) =>
  h("div", { class: "empty" }, h("strong", {}, title), h("p", {}, text), actions);

/** The second click of a double click would fall on a name that the user has not yet seen. */
export const singleClick = (action) => (event) => event.detail <= 1 && action();

/** Once the typing pauses, `find` is called, and `show` is given what it found, unless the typing has gone on. */
export function whenTyped(field, find, show = () => {}) {
  let typing;
  field.addEventListener("input", () => {
    clearTimeout(typing);
    const turn = (typing = setTimeout(async () => {
      const found = await find();
      if (turn === typing) show(found);
    }, PAUSE_MS));
  });
}
