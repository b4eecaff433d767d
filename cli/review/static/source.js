// The whole spec as YAML, and its problems.

import { badge, byId, debounced, download, fill, h } from "./dom.js";
import { showTab, whenShown } from "./tabs.js";

const MOST_PROBLEMS = 50;

export const downloadSpec = (spec, text = spec.text) => download(text, spec.place.split(/[\\/]/).at(-1));

export function startSource(spec, selection) {
  const [field, gutter] = [byId("yaml"), byId("gutter")];

  function showText() {
    if (field.value !== spec.text) field.value = spec.text;
    fill(gutter, spec.text.split("\n").map((_, index) => index + 1).join("\n"));
    gutter.scrollTop = field.scrollTop;
  }

  function moveTo(line, column = 1) {
    const offset = spec.text.split("\n", line - 1).reduce((sum, each) => sum + each.length + 1, column - 1);
    field.setSelectionRange(offset, offset);
    field.scrollTop = (line - 4) * parseFloat(getComputedStyle(field).lineHeight);
  }

  function chooseAtCaret() {
    if (document.activeElement !== field || spec.text !== spec.assessment.text) return;
    const line = field.value.slice(0, field.selectionStart).split("\n").length;
    const card = spec.cards.find(({ lines }) => lines && lines[0] <= line && line <= lines[1]);
    if (card && card !== selection.card) selection.chooseCard(card);
  }

  function problem({ severity, file, line, column, message, is_own: isOwn }) {
    if (!isOwn) return h("li", { class: "padded" }, badge(severity, severity), ` ${file}, line ${line}: `, message);
    const onclick = () => {
      showTab("yaml");
      field.focus();
      moveTo(line, column);
    };
    return h("li", {}, h("button", { onclick }, badge(severity, severity), ` line ${line}: `, message));
  }

  fill(byId("place"), h("bdi", {}, spec.place));
  byId("download").addEventListener("click", () => downloadSpec(spec));
  byId("redraft").addEventListener("click", () => spec.edit(spec.text, [`${spec.at}/redraft`, {}]));
  field.addEventListener("input", () => spec.type(field.value, field));
  field.addEventListener("scroll", () => (gutter.scrollTop = field.scrollTop));
  for (const name of ["click", "keyup"]) field.addEventListener(name, debounced(chooseAtCaret));
  whenShown("yaml", () => selection.card?.lines && moveTo(selection.card.lines[0]));
  spec.on("text", showText);
  spec.on("assessed", () => {
    const { problems } = spec.assessment;
    fill(byId("problems"), problems.slice(0, MOST_PROBLEMS).map(problem)).hidden = !problems.length;
  });
  showText();
  field.setSelectionRange(0, 0);
}
