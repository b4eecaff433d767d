// Saving, discarding, approving and rejecting.

import { addressOf, ask } from "./api.js";
import { dialog } from "./dialogs.js";
import { byId, fill, h } from "./dom.js";
import { notify, notifyOnNextPage, say, withdrawComplaint } from "./messages.js";
import { showTab } from "./tabs.js";
import { goTo, remember } from "./unsaved.js";

const REVIEWER = "reviewer";
const SET_ASIDE = "Some of your edits met a conflict and are not in this spec. They are under Differences, and approving drops them.";

/** The name last given in this tab. Storage may be turned off. */
function lastReviewer(name) {
  try {
    if (name) sessionStorage.setItem(REVIEWER, name);
    return sessionStorage.getItem(REVIEWER);
  } catch {
    return null;
  }
}

export function startVerdicts(spec, facts) {
  let objections = [], isSaving = false;

  async function goOn(message) {
    const { documents } = await ask("queue").catch(() => ({ documents: [] }));
    const next = documents.find((doc) => !doc.reviewed_by && doc.id !== spec.id);
    notifyOnNextPage(message);
    goTo(next ? addressOf(next.id) : "./");
  }

  /** Only a tick overrules them, so that no second press of Enter does. */
  function object(reasons, alert) {
    objections = [...objections, ...reasons.filter((reason) => !objections.includes(reason))];
    fill(alert, h("ul", { class: "banner warning" }, objections.map((reason) => h("li", {}, reason))));
    askToOverrule(true);
    return true;
  }

  function askToOverrule(isAsked) {
    Object.assign(approval.fields.overrule, { checked: false, required: isAsked });
    byId("overrule").hidden = !isAsked;
    fill(approval.button, isAsked ? "Approve anyway" : "Approve");
  }

  const approval = dialog("approve", async ({ reviewer, source, discard }, alert) => {
    const discarded = discard.checked ? spec.generated?.version : null;
    if (spec.stranded.some((own) => !own.isSettled) && !objections.includes(SET_ASIDE)) return object([SET_ASIDE], alert);
    try {
      await spec.write("approve", { reviewer: reviewer.value, source: source.value, overruled: objections, discard_generated: discarded });
    } catch (error) {
      if (!error.objections) throw error;
      return object(error.objections, alert);
    }
    withdrawComplaint();
    lastReviewer(reviewer.value);
    if (discarded) spec.generated = null;
    if (facts.has_queue && !spec.isUnsaved) return void (await goOn(`Approved ${facts.name}.`));
    notify("Approved, and saved to ", h("bdi", {}, spec.place), ".");
    spec.assess();
  });

  const rejection = dialog("reject", async ({ reason }) => {
    const text = spec.isEdited ? spec.text : (spec.stranded.at(-1)?.text ?? null);
    const { message } = await ask(`${spec.at}/reject`, { reason: reason.value, version: spec.version, text });
    if (!facts.has_queue) return notify(`Rejected. ${message}`);
    remember(spec.id, null);
    await goOn(`Rejected ${facts.name}. ${message}`);
  });

  dialog("conflict", async () => {
    await spec.reopen();
    if (spec.stranded.length) showTab("differences");
    else notify("This is the new version, with your edits merged in. It is not saved yet.");
  });

  const discarding = dialog("discard", () => spec.discard());

  function approve() {
    const { reviewer, source, discard } = approval.fields;
    objections = [];
    reviewer.value ||= lastReviewer() ?? facts.reviewer;
    source.value = spec.header.source ?? source.value;
    byId("discard").hidden = !spec.generated;
    discard.checked = byId("differences-count").textContent === "0" && !spec.stranded.length;
    askToOverrule(false);
    approval.open();
  }

  async function save() {
    if (isSaving) return;
    isSaving = true;
    try {
      await spec.write("save");
      withdrawComplaint();
      say("Saved.");
    } catch (error) {
      if (!error.conflict) throw error;
      byId("conflict-dialog").showModal();
    } finally {
      isSaving = false;
    }
  }

  fill(byId("reject-effect"), facts.has_queue
    ? "It leaves the corpus for the store's rejected folder, with its spec and your reason."
    : "Your reason is written to a file beside the spec. The PDF and the spec stay as they are.");
  byId("approve").addEventListener("click", approve);
  byId("reject").addEventListener("click", rejection.open);
  byId("discard-edits").addEventListener("click", discarding.open);
  byId("save").addEventListener("click", save);
  byId("help").addEventListener("click", dialog("help").open);
}
