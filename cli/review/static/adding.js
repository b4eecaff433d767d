// New assertions: typed, or offered for the chosen element.

import { ask } from "./api.js";
import { badge, byId, counted, debounced, fill, h, latestOnly } from "./dom.js";
import { VERDICTS } from "./editor.js";
import { isShown, showTab, whenShown } from "./tabs.js";

export function startAdding(spec, selection) {
  const field = byId("statement");
  const [latestAttempt, latestProposals] = [latestOnly(), latestOnly()];
  let proposedFor = null, isAdding = false;

  async function attempt() {
    const text = field.value.trim();
    const request = text ? ask(spec.keyed("try"), { text, wrappers: spec.wrappers }) : null;
    await latestAttempt(request, (tried) => {
      fill(byId("attempt"),
        tried?.statement && h("p", {}, badge(...(tried.passed ? ["good", "Passes"] : ["error", "Fails"])), " ",
          h("code", {}, tried.statement), " ", h("span", { class: "quiet" }, `${counted(tried.count, "element")} selected`)),
        tried?.reason && h("p", {}, tried.reason),
        tried?.problems.map((each) => h("p", {}, badge(each.severity, each.severity), " ", each.message)));
      if (isShown("add") && (tried || !selection.card)) selection.light(tried?.elements ?? []);
    });
    return request;
  }

  /** The focus and the chosen element stay, so that the next one can follow. */
  async function add(statement) {
    if (isAdding) return false;
    isAdding = true;
    try {
      await spec.edit(spec.text, ["add", { statement }]);
    } finally {
      isAdding = false;
    }
    const card = spec.cards.findLast((each) => each.kind === "assert");
    fill(byId("added"), h("p", {}, badge(...VERDICTS[card.verdict]), ` Added as ${card.name}: `, h("code", {}, statement)));
    return true;
  }

  function keepTyped() {
    spec.statement = field.value;
    spec.stateChanged();
  }

  function propose() {
    const { element } = selection;
    if (!isShown("add") || element === proposedFor) return;
    proposedFor = element;
    fill(byId("proposals"));
    const request = element ? ask(spec.keyed(`elements/${element}/proposals`), { wrappers: spec.wrappers }) : [];
    return latestProposals(request, (statements) => fill(byId("proposals"),
      statements.map((statement) =>
        h("li", {}, h("button", { onclick: () => add(statement) }, h("span", {}, "Add"), " ", h("code", {}, statement)))),
      !statements.length && h("li", { class: "quiet" },
        element ? "There is nothing to offer for it." : "Choose an element on the page or in the tree.")));
  }

  field.addEventListener("input", debounced(attempt));
  byId("add-form").addEventListener("submit", async (event) => {
    event.preventDefault();
    const typed = field.value;
    const tried = await attempt();
    if (!tried?.statement || !(await add(tried.statement))) return;
    // What was typed meanwhile is the start of the next one.
    if (field.value.startsWith(typed)) field.value = field.value.slice(typed.length);
    keepTyped();
    await attempt();
  });
  field.value = spec.statement;
  field.addEventListener("input", keepTyped);
  selection.on("tags", () => (proposedFor = null));
  whenShown("add", attempt);
  whenShown("add", propose);
  selection.on("choice", propose);
  if (field.value) showTab("add");
  return {
    open() {
      showTab("add");
      field.focus();
    },
  };
}
