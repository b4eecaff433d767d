// Building the page. Text only ever becomes text nodes, and the page's policy forbids any other way.

const CONTROLS = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]/gu;

export const byId = (id) => document.getElementById(id);

/** Control codes spelled out, as the command line does. */
export function printable(text) {
  return String(text).replace(CONTROLS, (character) => {
    const code = character.charCodeAt(0);
    return code < 256 ? `\\x${code.toString(16).padStart(2, "0")}` : `\\u${code.toString(16)}`;
  });
}

/** Replaces a node's children. Lists are flattened, and false and null are left out. */
export function fill(node, ...children) {
  const made = document.createDocumentFragment();
  for (const child of children.flat(Infinity)) {
    if (child !== false && child != null) made.append(child instanceof Node ? child : printable(child));
  }
  node.replaceChildren(made);
  return node;
}

function build(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name.slice("on".length), value);
    else if (value != null) node.setAttribute(name, value);
  }
  return fill(node, children);
}

export const h = (tag, attributes = {}, ...children) => build(document.createElement(tag), attributes, children);
export const svg = (tag, attributes = {}, ...children) =>
  build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const badge = (tone, text) => h("span", { class: `badge ${tone}` }, text);
export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
export const classes = (named) => Object.keys(named).filter((name) => named[name]).join(" ");

/** Unlike `disabled`, this leaves the focus where it is. */
export const setUsable = (button, usable) => button.setAttribute("aria-disabled", !usable);

/** For answers that may overtake each other: `apply` gets only the one to the last request. */
export function latestOnly() {
  let last;
  return async (request, apply) => {
    last = request;
    const answer = await request;
    if (last === request) apply(answer);
  };
}

export function debounced(action, milliseconds = 200) {
  let timer;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(action, milliseconds);
  };
}

export function download(text, name) {
  const href = URL.createObjectURL(new Blob([text], { type: "text/yaml" }));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
