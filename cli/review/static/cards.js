// The flags and assertions, and what can be decided about each.

import { badge, byId, classes, counted, fill, h } from "./dom.js";
import { VERDICTS, entryEditor } from "./editor.js";
import { say } from "./messages.js";
import { isShown, showTab, whenShown } from "./tabs.js";

const AT_A_TIME = 200;
const MOST_LINES = 14;
const RANKS = { flag: 0, fail: 1, corrected: 2 };

export function startCards(spec, selection) {
  const list = byId("cards");
  let shown = [], limit = AT_A_TIME, editor = null, isDeciding = false;

  // Not by name or index: those shift when another entry is deleted.
  const keyOf = (card) => JSON.stringify([card.kind, card.summary, card.path?.filter(isNaN), spec.sourceOf(card)]);
  const isKept = (card) => spec.kept.has(keyOf(card));
  const twinOf = (card) => card && spec.cards.find((each) => each.name === card.name && `${each.path}` === `${card.path}`);
  const filters = {
    all: () => true,
    open: (card) => !isKept(card),
    failing: (card) => !["pass", "corrected"].includes(card.verdict),
    page: (card) => selection.pagesOf(card).includes(selection.page),
    element: (card) => selection.concerns(card),
  };

  function focusOn(card) {
    const head = list.children[shown.indexOf(card)]?.firstChild;
    (head ?? byId("filter")).focus();
  }

  function choose(card) {
    selection.chooseCard(card ?? null);
    focusOn(card);
  }

  const deciding = (decision, cards) => ["decide", { decision, paths: cards.map((card) => card.path) }];

  /** Then the card that `next` picks is chosen, so that a review can go by one key a card. */
  async function decide(said, steps, next) {
    if (isDeciding) return;
    isDeciding = true;
    list.setAttribute("aria-busy", true);
    try {
      await spec.edit(spec.assessment.text, ...steps.filter(Boolean));
      choose(next());
      say(said);
    } finally {
      isDeciding = false;
      list.removeAttribute("aria-busy");
    }
  }

  function keep(card) {
    const next = shown[shown.indexOf(card) + 1];
    spec.kept.add(keyOf(card));
    spec.stateChanged();
    choose(next ?? card);
    say(`Kept ${card.name}.`);
  }

  function edit(card) {
    if (spec.text !== spec.assessment.text) return;
    const index = shown.indexOf(card);
    editor = entryEditor(spec, card, () => {
      const hadFocus = list.contains(document.activeElement);
      editor = null;
      selection.chooseCard(twinOf(card) ?? spec.cards.find((each) => each.lines?.[0] === card.lines[0]) ?? null, true);
      if (hadFocus) focusOn(selection.card);
    });
    list.children[index].querySelector(".decision").replaceWith(editor.node);
    editor.field.focus();
  }

  /** By key: a label, what it does, and a longer description. */
  function actionsOf(card) {
    const index = shown.indexOf(card);
    const inItsPlace = () => shown[Math.min(index, shown.length - 1)];
    const editing = card.lines && { E: ["Edit", () => edit(card)] };
    const isAssertion = !["flag", "correction"].includes(card.kind);
    if (!card.path) return { ...(isAssertion && (card.lines || card.origin) && { K: ["Keep", () => keep(card)] }), ...editing };
    // The drafted entries follow a correction that goes, and a doubt that is settled.
    const following = (card.doubts || card.kind === "correction") && [`${spec.at}/redraft`, { before: spec.assessment.text }];
    const deleting = { D: ["Delete", () => decide(`Deleted ${card.name}.`, [deciding("delete", [card]), following], inItsPlace)] };
    if (card.kind === "correction") return { ...editing, ...deleting };
    if (card.kind === "flag") {
      const touched = touchedBy(card);
      const keeping = [deciding("keep", [card]), following];
      const itselfOrNext = () => shown.find((each) => each.kind === "flag" && each.name === card.name) ?? inItsPlace();
      const fixing = (every) => () => decide("Corrected.", [[`${spec.at}/fix`, { flag: card.path[1], every }]], itselfOrNext);
      return {
        ...(card.fixes.length && { F: ["Correct", fixing(false), "Correct the source as shown above"] }),
        ...(card.fixes.length > 1 && { "Shift+F": [`Correct all ${card.fixes.length}`, fixing(true)] }),
        K: ["Keep", () => decide("Kept as a comment.", keeping, inItsPlace), "The source is right: keep the flag as a comment"],
        ...editing,
        ...(touched.length && { A: ["Make advisory",
          () => decide(`Made ${counted(touched.length, "assertion")} advisory.`, [deciding("advisory", touched), ...keeping], inItsPlace),
          "Make the assertions above advisory, and keep the flag as a comment"] }),
        ...deleting,
      };
    }
    const decision = card.advisory ? "required" : "advisory";
    const same = () => spec.cards.find((each) => each.name === card.name && each.kind === card.kind) ?? inItsPlace();
    const scope = card.shares_advisory ? `all of ${card.shares_advisory} ` : "";
    return {
      K: ["Keep", () => keep(card)],
      ...editing,
      A: [`Make ${scope}${decision}`, () => decide(`Made ${decision}.`, [deciding(decision, [card])], same)],
      ...deleting,
    };
  }

  const touchedBy = (flag) => spec.cards.filter((each) => each.kind !== "flag" && flag.touches.includes(each.name));

  function details(card) {
    const lines = spec.sourceOf(card).split("\n");
    const indent = lines[0].search(/\S/);
    const excerpt = lines.slice(0, MOST_LINES).map((line) => line.slice(Math.min(indent, Math.max(line.search(/\S/), 0))));
    if (lines.length > MOST_LINES) excerpt.push(`… ${counted(lines.length - MOST_LINES, "more line")}`);
    const touched = card.kind === "flag" ? touchedBy(card) : [];
    return h("div", { class: "details" },
      card.reasons.map((reason) => h("p", { class: "reason" }, reason)),
      card.meaning && card.meaning !== card.summary &&
        h("p", { class: "quiet" }, card.meaning.split("`").map((part, n) => (n % 2 ? h("code", {}, part) : part))),
      card.fixes?.length > 0 && h("p", { class: "fix" }, h("b", {}, "Correction: "), card.fixes[0]),
      card.origin && h("p", { class: "quiet" }, "It comes from ", h("bdi", {}, card.origin), ", and is changed there."),
      touched.length > 0 && h("p", { class: "buttons quiet" }, "May have copied it:",
        touched.map((each) => h("button", { class: "chip", onclick: () => open(each) }, each.name))),
      h("div", { class: "decision" },
        card.lines && card.kind !== "flag" && h("pre", {}, excerpt.join("\n")),
        h("div", { class: "buttons" }, Object.entries(actionsOf(card)).map(([key, [label, onclick, title]]) =>
          // The second click of a double one would land on the next card.
          h("button", { onclick: (event) => event.detail < 2 && onclick(), title, "aria-keyshortcuts": key, class: key === "F" ? "primary" : null }, label)))));
  }

  function item(card) {
    const isOpen = card === selection.card;
    const onclick = () => { selection.chooseCard(isOpen ? null : card); focusOn(card); };
    return h("li", { class: classes({ open: isOpen, related: selection.concerns(card) }) },
      h("button", { class: "head", "aria-expanded": isOpen, onclick },
        badge(...VERDICTS[card.verdict]), " ", h("b", {}, card.name), " ",
        h("small", {}, [card.origin, card.advisory && "advisory", isKept(card) && "✓ kept", card.pages.length && `p${card.pages[0]}`]
          .filter(Boolean).join(" · ")), " ",
        h("span", { class: "summary" }, card.summary)),
      isOpen && details(card));
  }

  function draw() {
    const focused = [...list.children].findIndex((each) => each.contains(document.activeElement));
    editor?.abandon();
    editor = null;
    const wanted = filters[byId("filter").value];
    const matching = spec.cards.filter((card) => wanted(card) || card === selection.card)
      .sort((a, b) => (RANKS[a.verdict] ?? 3) - (RANKS[b.verdict] ?? 3));
    limit = Math.max(limit, matching.indexOf(selection.card) + 2);
    shown = matching.slice(0, limit);
    fill(list, shown.map(item));
    fill(byId("more-cards"), `Show more (${matching.length - shown.length} left)`).hidden = shown.length === matching.length;
    const whyNone = spec.assessment.cards ? "Nothing to show." : "The spec cannot be read. Mend it under YAML, or undo.";
    fill(byId("no-cards"), whyNone).hidden = shown.length > 0;
    const assertions = spec.assertions;
    fill(byId("progress"), `${assertions.filter(isKept).length} of ${assertions.length} kept`);
    if (focused >= 0) focusOn(selection.card ?? shown[focused]);
  }

  function open(card) {
    showTab("cards");
    choose(card);
  }

  const scrollToChoice = () => list.querySelector(".open, .related")?.scrollIntoView({ block: "nearest" });

  list.addEventListener("keydown", (event) => {
    if (event.target.closest(".editor") || event.ctrlKey || event.metaKey || event.altKey) return;
    const index = [...list.children].findIndex((each) => each.contains(event.target));
    const step = shown[index] === selection.card ? 1 : 0;
    const to = { ArrowDown: index + step, ArrowUp: index - step, Home: 0, End: shown.length - 1 }[event.key];
    const actions = step && !editor && !event.repeat ? actionsOf(shown[index]) : {};
    const key = event.key.toUpperCase();
    const action = (event.shiftKey && actions[`Shift+${key}`]) || actions[key];
    if (to === undefined && !action) return;
    event.preventDefault();
    if (action) action[1]();
    else if (shown[to]) choose(shown[to]);
  });
  byId("filter").addEventListener("change", draw);
  byId("more-cards").addEventListener("click", () => {
    const first = shown.length;
    limit += AT_A_TIME;
    draw();
    focusOn(shown[first]);
  });
  spec.on("assessed", () => {
    if (editor) return;
    if (selection.card) selection.chooseCard(twinOf(selection.card) ?? null, true);
    else draw();
  });
  selection.on("choice", () => {
    // An editor stays open while its writer looks around the page and the tree.
    if (editor && !selection.card) return;
    const isOutdated = selection.card && !spec.cards.includes(selection.card);
    if (isOutdated) return selection.chooseCard(twinOf(selection.card) ?? null);
    draw();
    if (isShown("cards")) scrollToChoice();
  });
  selection.on("page", () => !editor && byId("filter").value === "page" && draw());
  whenShown("cards", scrollToChoice);
  return { open };
}
