// The page on which one document is reviewed.

import { startAdding } from "./adding.js";
import { ask } from "./api.js";
import { startCards } from "./cards.js";
import { startCorrecting } from "./correcting.js";
import { startDifferences } from "./differences.js";
import { badge, byId, counted, fill, h, printable, setUsable } from "./dom.js";
import { notify, startMessages, withdrawNotice } from "./messages.js";
import { startPage } from "./page.js";
import { startProperties } from "./properties.js";
import { Selection } from "./selection.js";
import { downloadSpec, startSource } from "./source.js";
import { Spec } from "./spec.js";
import { startSpoken } from "./spoken.js";
import { showTab, startTabs } from "./tabs.js";
import { Tags } from "./tags.js";
import { startTree } from "./tree.js";
import { startVerdicts } from "./verdicts.js";

const ID_OF_A_LONE_FILE = "document";

function showScore(spec) {
  const having = (...verdicts) => spec.cards.filter((card) => verdicts.includes(card.verdict)).length;
  const [flags, assertions] = [having("flag"), spec.assertions.length];
  const problems = (severity) => spec.assessment.problems.filter((each) => each.severity === severity).length;
  fill(byId("score"), [
    spec.assessment.valid && badge(having("fail") ? "error" : "good", `${having("pass", "expected")} of ${assertions} pass`),
    having("corrected") && badge("note", counted(having("corrected"), "correction")),
    flags && badge("warning", counted(flags, "flag")),
    ...["error", "warning"].map((severity) => problems(severity) && badge(severity, counted(problems(severity), severity))),
  ].filter(Boolean).map((each) => [each, " "]));
  byId("score").classList.remove("outdated");
}

function showState(spec) {
  const { reviewed_by: reviewer, reviewed_at: date } = spec.header;
  const resting = spec.isNew ? "New draft, not saved" : reviewer && date ? `Reviewed ${date}` : "Saved";
  fill(byId("saved"), spec.isUnsaved ? "Unsaved edits" : resting);
  byId("save").hidden = Boolean(reviewer || date);
  setUsable(byId("undo"), spec.history.back.length > 0);
  setUsable(byId("redo"), spec.history.forth.length > 0);
  byId("discard-edits").hidden = !spec.isUnsaved;
}

function onKey(event) {
  if (event.defaultPrevented || document.querySelector("dialog[open]")) return;
  if (event.key === "F6") {
    const panes = [...document.querySelectorAll(".pane")];
    const at = panes.findIndex((pane) => pane.contains(document.activeElement));
    const next = panes.at((event.shiftKey ? Math.max(at, 0) - 1 : at + 1) % panes.length);
    event.preventDefault();
    return next.querySelector("#viewport, [role=tab][aria-selected=true]").focus();
  }
  if (!(event.ctrlKey || event.metaKey) || event.altKey) return;
  // A field has an undo of its own.
  const history = event.target.matches("textarea, input") ? {} : { z: event.shiftKey ? "redo" : "undo", y: "redo" };
  const id = { s: byId("save").hidden ? "approve" : "save", enter: "approve", ...history }[event.key.toLowerCase()];
  if (!id) return;
  event.preventDefault();
  byId(id).click();
}

async function start() {
  const id = new URLSearchParams(location.search).get("id") ?? ID_OF_A_LONE_FILE;
  const at = `docs/${encodeURIComponent(id)}`;
  let spec = null;
  startMessages(() => spec?.isEdited && h("button", { onclick: () => downloadSpec(spec) }, "Download my edits"));
  byId("to-queue").hidden = id === ID_OF_A_LONE_FILE;
  const [facts, lists, stored] = await Promise.all([at, `${at}/tree`, `${at}/spec`].map((path) => ask(path))).catch((error) => {
    fill(byId("name"), "This document cannot be opened");
    throw error;
  });
  spec = new Spec(id, stored, new Tags(lists));
  const selection = new Selection(spec.tags, facts.pages);
  // First of all listeners, since the cards number the elements of this tree.
  spec.on("assessed", () => selection.adopt(spec.tags));

  document.title = `${printable(facts.name)} · tagcorpus review`;
  fill(byId("name"), h("bdi", {}, facts.name));
  const describe = () => fill(byId("about"), h("bdi", {}, facts.title || "No title"), " · ", h("bdi", {}, selection.tags.lang || "no language"));
  describe();
  selection.on("tags", describe);
  fill(byId("notes").lastChild, facts.notes).parentNode.hidden = !facts.notes;
  for (const part of ["panes", "actions", "skip"]) byId(part).hidden = false;
  if (spec.isUnsaved) notify("Your unsaved edits are back.");

  startTabs();
  const cards = startCards(spec, selection);
  const adding = startAdding(spec, selection);
  startPage(spec, selection);
  startTree(spec, selection, adding.open);
  startProperties(spec, selection, { onCard: cards.open, onAdd: adding.open });
  startSpoken(spec, selection);
  startCorrecting(spec, selection);
  startSource(spec, selection);
  startDifferences(spec);
  startVerdicts(spec, facts);

  byId("skip").addEventListener("click", () => {
    showTab("cards");
    (document.querySelector("#cards .head") ?? byId("cards-tab")).focus();
  });
  byId("undo").addEventListener("click", () => spec.undo());
  byId("redo").addEventListener("click", () => spec.redo());
  addEventListener("keydown", onKey);
  spec.on("text", () => {
    byId("score").classList.add("outdated");
    withdrawNotice();
  });
  spec.on("assessed", () => showScore(spec));
  spec.on("state assessed", () => showState(spec));
  fill(byId("score"), badge("note", "Scoring…"));
  await spec.merge();
}

start();
