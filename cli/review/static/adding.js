// New assertions: typed, or offered for the chosen element.

import { ask } from "./api.js";
import { badge, byId, counted, debounced, fill, h, latestOnly } from "./dom.js";
import { say } from "./messages.js";
import { isShown, showTab, whenShown } from "./tabs.js";

export function startAdding(spec, selection, onAdded) {
  const field = byId("statement");
  const [latestAttempt, latestProposals] = [latestOnly(), latestOnly()];
  let proposedFor = null, isAdding = false;

  async function attempt() {
    const text = field.value.trim();
    const request = text ? ask(`${spec.at}/try`, { text, wrappers: spec.wrappers }) : null;
    await latestAttempt(request, (tried) => {
      fill(byId("attempt"),
        tried?.statement && h("p", {}, badge(...(tried.passed ? ["good", "Passes"] : ["error", "Fails"])), " ",
          h("code", {}, tried.statement), " ", h("span", { class: "quiet" }, `${counted(tried.count, "element")} selected`)),
        tried?.reason && h("p", {}, tried.reason),
        tried?.problems.map((each) => h("p", {}, badge(each.severity, each.severity), " ", each.message)));
      if (isShown("add")) selection.light(tried?.elements ?? []);
    });
    return request;
  }

  async function add(statement) {
    if (isAdding) return;
    isAdding = true;
    try {
      await spec.edit(spec.text, ["add", { statement }]);
    } finally {
      isAdding = false;
    }
    onAdded(spec.cards.findLast((card) => card.kind === "assert"));
    say("Added.");
  }

  function propose() {
    const { element } = selection;
    if (!isShown("add") || element === proposedFor) return;
    proposedFor = element;
    fill(byId("proposals"));
    const request = element ? ask(`${spec.at}/elements/${element}/proposals`, { wrappers: spec.wrappers }) : [];
    return latestProposals(request, (statements) => fill(byId("proposals"),
      statements.map((statement) =>
        h("li", {}, h("button", { onclick: () => add(statement) }, h("span", {}, "Add"), " ", h("code", {}, statement)))),
      !statements.length && h("li", { class: "quiet" },
        element ? "There is nothing to offer for it." : "Choose an element on the page or in the tree.")));
  }

  field.addEventListener("input", debounced(attempt));
  byId("add-form").addEventListener("submit", async (event) => {
    event.preventDefault();
    const tried = await attempt();
    if (!tried?.statement) return;
    await add(tried.statement);
    field.value = "";
    fill(byId("attempt"));
  });
  whenShown("add", propose);
  selection.on("choice", propose);
  return {
    open() {
      showTab("add");
      field.focus();
    },
  };
}
