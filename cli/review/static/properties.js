// What is known of the chosen element, under the tree.

import { ask } from "./api.js";
import { byId, fill, h, latestOnly } from "./dom.js";

const MOST_CARDS = 12;

export function startProperties(spec, selection, { onCard, onAdd }) {
  const box = byId("properties");
  const hint = [...box.childNodes];
  const latest = latestOnly();

  function show() {
    const { element } = selection;
    return latest(element ? ask(spec.keyed(`elements/${element}`)) : null, (facts) => {
      if (!facts) return fill(box, hint);
      const cards = spec.cards.filter((card) => selection.concerns(card));
      fill(box,
        h("div", { class: "buttons" },
          h("button", { onclick: onAdd }, "Add an assertion"),
          cards.slice(0, MOST_CARDS).map((card) => h("button", { class: "chip", onclick: () => onCard(card) }, card.name)),
          !cards.length && h("span", { class: "quiet" }, "No assertion names it.")),
        h("dl", {}, facts.map(([name, value]) => [h("dt", {}, name), h("dd", {}, h("bdi", {}, value))])));
    });
  }

  selection.on("choice", show);
  spec.on("assessed", show);
}
