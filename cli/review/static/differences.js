// Another version of the spec, taken one difference at a time: a newer draft, or edits that met a conflict.

import { ask } from "./api.js";
import { badge, byId, fill, h, latestOnly } from "./dom.js";
import { say } from "./messages.js";
import { downloadSpec } from "./source.js";
import { isShown, showTab } from "./tabs.js";

const KINDS = { add: ["good", "Add"], change: ["warning", "Change"], remove: ["error", "Remove"] };
const MOST_SHOWN = 100;

const keyOf = ({ kind, path, ours, theirs }) => JSON.stringify([kind, path.filter(isNaN), ours, theirs]);

export function startDifferences(spec) {
  const [list, about] = [byId("differences"), byId("differences-about")];
  const latest = latestOnly();
  const left = new Set();
  let isTaking = false, drawing = null;

  const focusAt = (place) => (list.children[Math.min(place, list.children.length - 1)]?.querySelector("button") ?? about).focus();

  function item({ difference, index }, place, text, sides) {
    const { kind, name, ours, theirs } = difference;
    async function take(event) {
      if (isTaking || event.detail > 1) return;
      isTaking = true;
      try {
        await spec.edit(text, ["take", { ...sides, index }]);
        await drawing;
      } finally {
        isTaking = false;
      }
      focusAt(place);
      say(`Took ${name}.`);
    }
    async function leave(event) {
      if (event.detail > 1) return;
      left.add(keyOf(difference));
      await compare();
      focusAt(place);
    }
    return h("li", {},
      h("p", { id: `difference-${index}` }, badge(...KINDS[kind]), " ", h("b", {}, name)),
      ours != null && h("pre", { class: "ours" }, h("span", { class: "unseen" }, "Now: "), ours),
      theirs != null && h("pre", { class: "theirs" }, h("span", { class: "unseen" }, "If taken: "), theirs),
      h("div", { class: "buttons" },
        h("button", { onclick: take, "aria-describedby": `difference-${index}` }, "Take"),
        h("button", { onclick: leave, "aria-describedby": `difference-${index}` }, "Leave")));
  }

  function introduction(own, count) {
    if (!own) return h("p", {}, count ? "A newer draft differs from this spec." : "Nothing is left to take from the newer draft.");
    async function finish() {
      spec.stranded.shift();
      left.clear();
      spec.stateChanged();
      showTab("cards");
      byId("cards-tab").focus();
      await compare();
    }
    return [
      h("p", {}, !own.isMerged ? "Your edits are set aside until both versions can be read."
        : count ? "Your other edits are merged. These clash with theirs: take yours, or leave theirs." : "None of your edits is left to take."),
      h("div", { class: "buttons" },
        !own.isMerged && h("button", { onclick: () => spec.merge() }, "Merge my edits"),
        h("button", { onclick: () => downloadSpec(spec, own.text) }, "Download my version"),
        h("button", { onclick: finish }, count ? "Drop the rest" : "Done")),
    ];
  }

  function compare() {
    const [own] = spec.stranded;
    const { text } = spec;
    byId("differences-tab").hidden = !own && !spec.generated;
    if (byId("differences-tab").hidden) return isShown("differences") && showTab("cards");
    const sides = own ? { other: own.text, base: own.base } : { other: spec.generated.text };
    return (drawing = latest(ask("differences", { ...sides, text }).catch((error) => error), (answer) => {
      const failed = answer instanceof Error;
      const open = (failed ? [] : answer).map((difference, index) => ({ difference, index }))
        .filter(({ difference }) => !left.has(keyOf(difference)));
      if (own) own.isSettled = !failed && !open.length;
      fill(byId("differences-count"), failed ? "?" : open.length);
      fill(about, failed && h("p", { class: "banner error" }, answer.message), (own || !failed) && introduction(own, failed || open.length));
      fill(list, open.slice(0, MOST_SHOWN).map((each, place) => item(each, place, text, sides)));
    }));
  }

  spec.on("assessed", compare);
}
