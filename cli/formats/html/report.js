"use strict";
const OPENED = 3;
const form = document.getElementById("filters");
const several = document.querySelector("details.document") !== null;
const fields = Array.from(form.querySelectorAll("select, input"));
const documents = Array.from(document.querySelectorAll(".document"), (element) => ({
  element,
  items: Array.from(element.querySelectorAll("[data-check]")),
  heading: element.querySelector(":scope > summary")?.textContent.toLowerCase() ?? "",
}));

// What a failure itself says: not the neighbouring lines in its excerpts.
function wordsOf(item) {
  const own = item.querySelectorAll(".title, .reason, .faults, .spec mark");
  return (item.words ??= Array.from(own.length ? own : [item], (each) => each.textContent).join("\n").toLowerCase());
}

function matches(item, doc, { check, code, verdict, text }) {
  if (check && item.dataset.check !== check) return false;
  if (code && !item.dataset.codes?.split(" ").includes(code)) return false;
  if (text && !doc.heading.includes(text) && !wordsOf(item).includes(text)) return false;
  const own = item.dataset.verdict;
  if (own === "fixed" && code && !verdict) return false;
  if (!several) return !verdict || (own ?? "passed") === verdict;
  // Among documents, "passed" asks for those that passed, and a check alone for those in which it failed.
  if (verdict === "passed") return doc.element.dataset.verdict === "passed";
  return verdict ? own === verdict : !check || own !== undefined;
}

function apply(openFirst) {
  const wanted = Object.fromEntries(new FormData(form));
  history.replaceState({ ...wanted }, "");
  wanted.text = wanted.text.trim().toLowerCase();
  const narrowed = wanted.check || wanted.code || wanted.verdict || wanted.text;
  let shown = 0;
  for (const doc of documents) {
    const ofType = !wanted.type || doc.element.dataset.type === wanted.type;
    for (const item of doc.items) item.hidden = !ofType || !matches(item, doc, wanted);
    const count = doc.items.filter((item) => !item.hidden).length;
    doc.element.hidden = !ofType || (count === 0 && Boolean(narrowed));
    shown += several ? Number(!doc.element.hidden) : count;
    if (several && openFirst && count && shown <= OPENED && doc.element.dataset.verdict !== "passed") {
      doc.element.open = true;
    }
  }
  const total = several ? documents.length : documents[0].items.length;
  form.elements.shown.textContent = `${shown} of ${total} shown`;
}

function filterBy(values, openFirst) {
  for (const field of fields) field.value = values?.[field.name] ?? "";
  apply(openFirst);
}

function reveal(id) {
  const target = document.getElementById(id);
  if (!target) return;
  if (target.closest("[hidden]")) filterBy(null, false);
  for (let each = target.closest("details"); each; each = each.parentElement.closest("details")) each.open = true;
  target.scrollIntoView();
}

// Each entry of the history keeps its own filters, so that Back and a reload show what the fields say.
function restore() {
  filterBy(history.state, false);
  if (location.hash !== "#results") reveal(location.hash.slice(1));
}

form.addEventListener("input", () => apply(true));
form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("reset", () => filterBy(null, false));
document.addEventListener("click", (event) => {
  const link = event.target.closest("a[data-filter]");
  const outline = event.target.closest("[data-to]");
  if (link) {
    event.preventDefault();
    history.pushState(null, "", "#results");
    filterBy({ [link.dataset.filter]: link.dataset.value }, true);
    document.getElementById("results").focus({ preventScroll: true });
    reveal("results");
  } else if (outline) {
    location.hash = outline.dataset.to;
  } else if (event.target.closest("a")?.hash === location.hash) {
    reveal(location.hash.slice(1));
  }
});
window.addEventListener("popstate", restore);
let closed = [];
window.addEventListener("beforeprint", () => {
  closed = Array.from(document.querySelectorAll("details:not([open])"));
  for (const each of closed) each.open = true;
});
window.addEventListener("afterprint", () => closed.forEach((each) => (each.open = false)));
form.hidden = false;
restore();
