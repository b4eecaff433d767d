// Editing one entry's lines in place. Each key goes into the spec at once, so its lint and score follow.

import { badge, fill, h } from "./dom.js";

export const VERDICTS = {
  flag: ["warning", "Flag"],
  corrected: ["note", "Corrects"],
  pass: ["good", "Passes"],
  fail: ["error", "Fails"],
  warn: ["warning", "Warns"],
  expected: ["note", "Expected"],
};

/** `onEnd` is called once, with the assessment up to date. */
export function entryEditor(spec, card, onEnd) {
  const { text: original, lines } = spec.assessment;
  const [first, last] = card.lines;
  const field = h("textarea", { "aria-label": "Lines of this entry", "aria-describedby": "outcome", spellcheck: false });
  const outcome = h("div", { id: "outcome", role: "status" });
  const listening = new AbortController();
  const whole = () => [...lines.slice(0, first - 1), field.value, ...lines.slice(last)].join("\n");

  async function end(text) {
    listening.abort();
    try {
      await spec.replace(text);
      if (card.kind === "correction" && text !== original) await spec.edit(text, [`${spec.at}/redraft`, { before: original }]);
    } finally {
      onEnd();
    }
  }

  function report() {
    const isOwn = (line) => first <= line && line < first + field.value.split("\n").length;
    const cards = spec.cards.filter((each) => each.lines && each.kind !== "flag" && isOwn(each.lines[1]));
    const problems = spec.assessment.problems.filter((each) => !spec.assessment.cards || (each.is_own && isOwn(each.line)));
    const failing = cards.filter((each) => each.reasons.length);
    fill(outcome,
      problems.map((each) => h("p", {}, badge(each.severity, each.severity), " ", each.message)),
      !problems.length && (failing.length ? failing : cards.slice(0, 1))
        .map((each) => h("p", {}, badge(...VERDICTS[each.verdict]), " ", each.reasons[0])));
  }

  field.value = spec.sourceOf(card);
  field.rows = Math.min(last - first + 3, 16);
  field.addEventListener("input", () => spec.type(whole(), field));
  spec.addEventListener("assessed", report, { signal: listening.signal });
  // Once something else has changed the text, the lines around this entry are no longer those held here.
  spec.addEventListener("text", () => spec.text !== whole() && end(spec.text), { signal: listening.signal });
  report();

  function onkeydown(event) {
    const isDone = event.key === "Enter" && (event.ctrlKey || event.metaKey);
    if (!isDone && event.key !== "Escape") return;
    event.preventDefault();
    end(isDone ? spec.text : original);
  }

  const node = h("div", { class: "editor", onkeydown }, field, outcome,
    h("div", { class: "buttons" },
      h("button", { class: "primary", onclick: () => end(spec.text) }, "Done"),
      h("button", { onclick: () => end(original) }, "Cancel")));
  return { node, field, abandon: () => listening.abort() };
}
