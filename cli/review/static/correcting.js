// Saying what the chosen blocks should be. The server writes the correction, and drafts again from its result.

import { ask } from "./api.js";
import { dialog } from "./dialogs.js";
import { byId, counted, fill, h } from "./dom.js";
import { say } from "./messages.js";

const ROLES = ["P", "H1", "H2", "H3", "H4", "H5", "H6", "Caption", "Note", "BlockQuote", "Code", "Figure", "Formula"];
const CELLS = ["TH", "TD"];

export function startCorrecting(spec, selection) {
  const [bar, tools, outcome] = ["correcting", "correction-tools", "correction-outcome"].map(byId);
  let moving = null, isBusy = false, actions = [], describing = null;

  async function send(action, chosen = selection.chosen, beside = []) {
    if (isBusy) return;
    isBusy = true;
    bar.setAttribute("aria-busy", true);
    fill(outcome, h("p", { class: "quiet" }, "Correcting…"));
    try {
      await spec.edit(spec.assessment.text, [`${spec.at}/correct`, { action, chosen, beside }]);
      say(`Corrected: ${spec.cards.findLast((card) => card.kind === "correction").summary}.`);
    } finally {
      isBusy = false;
      bar.removeAttribute("aria-busy");
      fill(outcome);
    }
  }

  /** A refusal stays beside the buttons, until something else is chosen. */
  const refuse = (error) => fill(outcome, h("p", { class: "banner error" }, `Not corrected: ${error.message}`));
  const correct = (...command) => send(...command).catch(refuse);

  const splitting = dialog("split", (fields, alert, button) => {
    const marked = [...byId("words").querySelectorAll("[aria-pressed=true]")].map((each) => Number(each.value));
    return send(button.value ? { split: button.value } : { split_before: marked });
  });

  async function split() {
    const request = ask(spec.keyed("words"), { chosen: selection.chosen });
    // Several blocks can still be split by lines or columns.
    const [first, ...rest] = await request.catch(() => []);
    const mark = ({ currentTarget: word }) => word.setAttribute("aria-pressed", word.getAttribute("aria-pressed") !== "true");
    fill(byId("words"), first, rest.map((word, index) =>
      [" ", h("button", { type: "button", value: index + 1, "aria-pressed": false, tabindex: index ? -1 : 0, onclick: mark }, word)]));
    byId("at-words").hidden = !rest.length;
    splitting.open();
  }

  byId("words").addEventListener("keydown", (event) => {
    const next = { ArrowRight: event.target.nextElementSibling, ArrowLeft: event.target.previousElementSibling }[event.key];
    if (!next) return;
    [event.target.tabIndex, next.tabIndex] = [-1, 0];
    next.focus();
  });

  const description = dialog("describe", ({ words }) => send({ [describing]: words.value.trim() }));

  function describe(name, title, label) {
    describing = name;
    fill(byId("describe-heading"), title);
    fill(byId("describe-label"), label);
    description.fields.words.value = "";
    description.open();
  }

  function setMoving(chosen) {
    moving = chosen;
    draw();
  }

  /** Each a key, a label and what it does, for what is chosen now. */
  function available() {
    const { chosen, tags } = selection;
    if (moving) {
      const put = (side) => () => correct({ [side]: true }, moving, chosen.slice(-1));
      const hasPlace = chosen.length > 0 && chosen !== moving;
      return [hasPlace && ["B", "Before this", put("move_before")], hasPlace && ["A", "After this", put("move_after")],
        ["Escape", "Cancel", () => setMoving(null)]];
    }
    if (!chosen.length) return [[null, "Document's language…", () => describe("lang", "The document's language", "A tag such as en-GB")]];
    if (chosen.some((each) => each.outside)) return [["X", "Tag it", () => correct({ artifact: false })]];
    const within = (...roles) => chosen.every(({ element }) => tags.outward(element).some((each) => roles.includes(tags.kindOf(each).role)));
    const [several, inTable, inList] = [chosen.length > 1, within("Table"), within("L")];
    const make = (what) => () => correct({ make: what });
    const headers = (name) => () => correct({ [name]: linesThrough(name) });
    return [
      several && ["J", "Join", () => correct({ join: true })],
      ["S", "Split…", split],
      ["M", "Move…", () => setMoving(chosen)],
      several && ["O", "Read in this order", () => correct({ move_after: true }, chosen.slice(1), chosen.slice(0, 1))],
      ["X", "Artifact", () => correct({ artifact: true })],
      inTable && ["H", "Header row", headers("header_rows")],
      inTable && ["C", "Header column", headers("header_columns")],
      inTable && several && ["R", "Join rows", () => correct({ join_rows: true })],
      !inList && ["L", "List", make("list")],
      ["N", "Sublist", make("sublist")],
      !inTable && ["T", "Table", make("table")],
      (inTable || inList) && ["U", "Paragraphs", make("paragraphs")],
      within("Figure", "Formula") && [null, "Alt text…", () => describe("alt", "Alt text", "What it shows")],
      [null, "Language…", () => describe("lang", "Its language", "A tag such as en-GB")],
    ];
  }

  /** The headers are the table's rows, or columns, as far as the last that is chosen. */
  function linesThrough(name) {
    const { chosen, tags } = selection;
    const roleOf = (element) => tags.kindOf(element).role;
    return Math.max(...chosen.map(({ element }) => {
      const around = tags.outward(element);
      const table = around.find((each) => roleOf(each) === "Table");
      const line = around.find((each) => each > table && (name === "header_rows" ? ["TR"] : CELLS).includes(roleOf(each)));
      if (!line || name === "header_columns") return line ? tags.position[line] : 1;
      let rows = 1;
      for (let each = table + 1; each < line; each = roleOf(each) === "TR" ? tags.end[each] : each + 1) rows += roleOf(each) === "TR";
      return rows;
    }));
  }

  const takesRole = () => !moving && selection.chosen.length > 0 && !selection.chosen.some((each) => each.outside);

  function draw() {
    const hadFocus = tools.contains(document.activeElement);
    const { chosen, tags, element } = selection;
    const inCell = tags.outward(element).some((each) => CELLS.includes(tags.kindOf(each).role));
    const role = h("select", { "aria-label": "Role", title: "P, or 1 to 6 for a heading", onchange: () => role.value && correct({ role: role.value }) },
      h("option", { value: "" }, "Role…"), [...(inCell ? CELLS : []), ...ROLES].map((name) => h("option", {}, name)));
    actions = available().filter(Boolean);
    const lead = moving ? "Choose the block to read it beside."
      : chosen.length ? `${chosen.length > 1 ? counted(chosen.length, "block") : "It"} should be` : "To correct the tags, choose blocks.";
    fill(tools, h("b", {}, lead), takesRole() && role, actions.map(([key, label, act]) =>
      h("button", { onclick: (event) => event.detail < 2 && act(), "aria-keyshortcuts": key, title: key && `Key: ${key}` }, label)));
    if (hadFocus) tools.focus();
  }

  function onKey(event) {
    if (event.ctrlKey || event.metaKey || event.altKey || event.repeat || event.target.matches("input, select")) return;
    const role = takesRole() && (/^[1-6]$/.test(event.key) ? `H${event.key}` : event.key.toUpperCase() === "P" && "P");
    const act = role ? () => correct({ role }) : actions.find(([key]) => key?.toUpperCase() === event.key.toUpperCase())?.[2];
    if (!act) return;
    event.preventDefault();
    act();
  }

  for (const id of ["viewport", "tree", "spoken", "correcting"]) byId(id).addEventListener("keydown", onKey);
  selection.on("tags", () => (moving = null));
  selection.on("choice", () => {
    if (!isBusy) fill(outcome);
    draw();
  });
  draw();
}
