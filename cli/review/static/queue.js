// The page that lists a corpus.

import { addressOf, ask } from "./api.js";
import { badge, byId, counted, fill, h } from "./dom.js";
import { startMessages } from "./messages.js";
import { recall } from "./unsaved.js";

function row(doc) {
  return h("tr", {},
    h("th", { scope: "row" }, h("a", { href: addressOf(doc.id) }, h("bdi", {}, doc.name)), h("small", {}, doc.id)),
    h("td", {}, doc.type),
    h("td", { class: "number" }, doc.pages),
    h("td", {}, doc.flags.length > 0 &&
      [badge("warning", counted(doc.flags.length, "flag")), h("small", {}, [...new Set(doc.flags)].join(", "))]),
    h("td", {},
      doc.reviewed_by ? badge("good", "Reviewed") : badge("note", "Draft"), " ",
      doc.newer_draft && badge("warning", "Newer draft"), " ",
      recall(doc.id)?.unsaved && badge("error", "Unsaved edits"),
      doc.reviewed_by && h("small", {}, "by ", h("bdi", {}, doc.reviewed_by)),
      doc.problem && h("small", {}, doc.problem)));
}

function show({ documents: docs, rejected }) {
  const words = byId("find").value.toLowerCase();
  const waiting = docs.filter((doc) => !doc.reviewed_by || doc.newer_draft || recall(doc.id)?.unsaved);
  const shown = (byId("reviewed").checked ? docs : waiting)
    .filter((doc) => [doc.name, doc.id, ...doc.flags].join(" ").toLowerCase().includes(words));
  fill(byId("tally"), `${waiting.length} of ${counted(docs.length, "document")} waiting${rejected ? `, and ${rejected} rejected` : ""}. Those with most flags come first.`);
  fill(byId("documents").tBodies[0], shown.map(row));
  byId("documents").hidden = !shown.length;
  fill(byId("none"), words ? "No document matches." : "Nothing is waiting.").hidden = shown.length > 0;
}

startMessages();
ask("queue").then((queue) => {
  for (const id of ["find", "reviewed"]) byId(id).addEventListener("input", () => show(queue));
  show(queue);
});
