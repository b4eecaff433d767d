// Modal forms.

import { byId, fill, h } from "./dom.js";

/** An error stays in the dialog, beside what was typed. `submit` returns true to keep it open. */
export function dialog(name, submit) {
  const node = byId(`${name}-dialog`);
  const [form, alert] = [node.querySelector("form"), node.querySelector("[role=alert]")];
  let isBusy = false;
  node.querySelector("[data-close]").addEventListener("click", () => node.close());
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (isBusy) return;
    isBusy = true;
    try {
      if (!(await submit(form.elements, alert, event.submitter))) node.close();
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
