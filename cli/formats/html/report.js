"use strict";
const OPENED = 3;
const form = document.getElementById("filters");
const isRun = "type" in form.elements;
const documents = Array.from(document.querySelectorAll(".document"), (element) => ({
  element,
  items: Array.from(element.querySelectorAll("[data-check]")),
  heading: element.querySelector(":scope > summary")?.textContent.toLowerCase() ?? "",
}));

function matches(item, doc, { check, verdict, text }) {
  if (check && item.dataset.check !== check) return false;
  if (text && !doc.heading.includes(text) && !item.textContent.toLowerCase().includes(text)) return false;
  const own = item.dataset.verdict;
  if (!isRun) return !verdict || (own ?? "passed") === verdict;
  // In a run, "passed" asks for documents that passed, and a check alone for those in which it failed.
  if (verdict === "passed") return doc.element.dataset.verdict === "passed";
  return verdict ? own === verdict : !check || own !== undefined;
}

function apply(openFirst) {
  const wanted = Object.fromEntries(new FormData(form));
  wanted.text = wanted.text.trim().toLowerCase();
  let shown = 0;
  for (const doc of documents) {
    const ofType = !wanted.type || doc.element.dataset.type === wanted.type;
    for (const item of doc.items) item.hidden = !ofType || !matches(item, doc, wanted);
    const count = doc.items.filter((item) => !item.hidden).length;
    doc.element.hidden = count === 0;
    shown += isRun ? Math.min(count, 1) : count;
    if (isRun && openFirst && count && shown <= OPENED && doc.element.dataset.verdict !== "passed") {
      doc.element.open = true;
    }
  }
  const total = isRun ? documents.length : documents[0].items.length;
  form.elements.shown.textContent = `${shown} of ${total} shown`;
}

function clear() {
  for (const field of form.querySelectorAll("select, input")) field.value = "";
}

function reveal(id) {
  const target = document.getElementById(id);
  if (!target?.matches("details.document")) return;
  clear();
  apply(false);
  target.open = true;
  target.scrollIntoView();
}

form.addEventListener("input", () => apply(true));
form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("reset", () => {
  clear();
  apply(false);
});
document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href^='#']");
  if (link?.dataset.filter) {
    clear();
    form.elements[link.dataset.filter].value = link.dataset.value;
    apply(true);
  } else if (link) {
    reveal(link.hash.slice(1));
  }
});
window.addEventListener("hashchange", () => reveal(location.hash.slice(1)));
form.hidden = false;
apply(false);
reveal(location.hash.slice(1));
