// Saving, approving and rejecting.

import { addressOf, ask } from "./api.js";
import { byId, fill, h } from "./dom.js";
import { notify, notifyOnNextPage, say, withdrawComplaint } from "./messages.js";
import { showTab } from "./tabs.js";
import { goTo, remember } from "./unsaved.js";

const REVIEWER = "reviewer";

/** An error stays in the dialog, beside what was typed. `submit` returns true to keep it open. */
function dialog(name, submit) {
  const node = byId(`${name}-dialog`);
  const [form, alert] = [node.querySelector("form"), node.querySelector("[role=alert]")];
  let isBusy = false;
  node.querySelector("[data-close]").addEventListener("click", () => node.close());
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (isBusy) return;
    isBusy = true;
    try {
      if (!(await submit(form.elements, alert))) node.close();
    } catch (error) {
      if (!error.conflict && !node.open) throw error;
      if (!error.conflict) return fill(alert, h("p", { class: "banner error" }, error.message));
      node.close();
      byId("conflict-dialog").showModal();
    } finally {
      isBusy = false;
    }
  });
  node.addEventListener("close", () => alert && fill(alert));
  return { open: () => node.showModal(), fields: form.elements, button: form.querySelector("button") };
}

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
  let overruled = [], isSaving = false;

  async function goOn(message) {
    const queue = await ask("queue").catch(() => []);
    const next = queue.find((doc) => !doc.reviewed_by && doc.id !== spec.id);
    notifyOnNextPage(message);
    goTo(next ? addressOf(next.id) : "./");
  }

  const approval = dialog("approve", async ({ reviewer, source, discard }, alert) => {
    const discarded = discard.checked ? spec.generated?.version : null;
    try {
      await spec.write("approve", { reviewer: reviewer.value, source: source.value, overruled, discard_generated: discarded });
    } catch (error) {
      if (!error.objections) throw error;
      overruled = error.objections;
      fill(alert, h("ul", { class: "banner warning" }, overruled.map((reason) => h("li", {}, reason))));
      fill(approval.button, "Approve anyway");
      return true;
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
  });

  function approve() {
    const { reviewer, source, discard } = approval.fields;
    overruled = [];
    reviewer.value ||= lastReviewer() ?? facts.reviewer;
    source.value = spec.header.source ?? source.value;
    byId("discard").hidden = !spec.generated;
    discard.checked = byId("differences-count").textContent === "0" && !spec.stranded.length;
    fill(approval.button, "Approve");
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
  byId("save").addEventListener("click", save);
  byId("help").addEventListener("click", dialog("help").open);
}
