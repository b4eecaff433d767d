// The tag tree. Only the rows in view exist, so a tree of any size opens at once.

import { ask } from "./api.js";
import { byId, classes, debounced, fill, h, latestOnly } from "./dom.js";
import { whenShown } from "./tabs.js";

const SPARE_ROWS = 10;
const DEEPEST_INDENT = 14;

export function startTree(spec, selection, onEnter) {
  let { tags } = selection;
  const tree = byId("tree");
  const rowHeight = 1.625 * parseFloat(getComputedStyle(document.documentElement).fontSize);
  // What only groups others starts open, but for tables, which are long.
  const startsOpen = (element) => !tags.label[element] && tags.kindOf(element).role !== "Table";
  let open = tags.label.map((_, each) => startsOpen(each));
  const canvas = h("div", { role: "none" });
  let rows = [], active = 1, wanted = 0, lit = new Set(), chosen = new Set();

  function row(element, index) {
    const { role, tag, family } = tags.kindOf(element);
    const item = h("div", {
      id: `element-${element}`, role: "treeitem", class: classes({ lit: lit.has(element), active: element === active }),
      "data-element": element, "aria-level": tags.level[element], "aria-posinset": tags.position[element],
      "aria-setsize": tags.kids[tags.parent[element]], "aria-selected": chosen.has(element),
      "aria-expanded": tags.kids[element] ? open[element] : null,
    },
    h("span", { class: "twisty", "aria-hidden": true }), h("b", { class: family }, role || "(no role)"), " ",
    tag !== role && [h("i", {}, tag), " "], h("bdi", {}, tags.label[element]), " ",
    tags.page[element] > 0 && h("small", {}, `p${tags.page[element]}`));
    item.style.top = `${index * rowHeight}px`;
    item.style.setProperty("--depth", Math.min(tags.level[element] - 1, DEEPEST_INDENT));
    return item;
  }

  function draw() {
    const first = Math.max(Math.floor(tree.scrollTop / rowHeight) - SPARE_ROWS, 0);
    const last = Math.min(first + Math.ceil(tree.clientHeight / rowHeight) + 2 * SPARE_ROWS, rows.length);
    const indexes = new Set([rows.indexOf(active), ...Array.from({ length: Math.max(last - first, 0) }, (_, n) => first + n)]);
    fill(canvas, [...indexes].filter((index) => index >= 0).sort((a, b) => a - b).map((index) => row(rows[index], index)));
    tree.setAttribute("aria-activedescendant", `element-${active}`);
  }

  function list() {
    rows = [];
    for (let each = 1; each < tags.count; each = open[each] ? each + 1 : tags.end[each]) rows.push(each);
    canvas.style.height = `${rows.length * rowHeight}px`;
  }

  function reveal(element) {
    active = wanted = element;
    const closed = tags.outward(element).slice(1).filter((each) => !open[each]);
    for (const each of closed) open[each] = true;
    if (closed.length) list();
    if (!tree.clientHeight) return; // Its tab is not shown.
    const top = rows.indexOf(element) * rowHeight;
    const [above, below] = [tree.scrollTop - top, top + rowHeight - tree.scrollTop - tree.clientHeight];
    if (Math.max(above, below) > 2 * rowHeight) tree.scrollTop = top - tree.clientHeight / 4;
    else tree.scrollTop += Math.max(below, 0) - Math.max(above, 0);
  }

  function toggle(element) {
    open[element] = !open[element];
    if (tags.holds(element, active)) active = element;
    list();
    draw();
  }

  /** With Shift, all the rows from the one that was chosen first. With Ctrl, one more or one less. */
  function choose(element, { shiftKey, ctrlKey, metaKey }) {
    const [from, to] = [selection.chosen[0]?.element, element].map((each) => rows.indexOf(each));
    if (ctrlKey || metaKey) return selection.toggle({ element }, tags.page[element]);
    if (!shiftKey || from < 0) return selection.chooseElement(element);
    // An open group on the way is only passed through.
    const stretch = rows.slice(Math.min(from, to), Math.max(from, to) + 1).filter((each) => !(open[each] && tags.kids[each]));
    selection.choose((to < from ? stretch.reverse() : stretch).map((each) => ({ element: each })), tags.page[element], element);
  }

  function move(by, event) {
    const keepsChoice = event.ctrlKey || event.metaKey;
    // The first key chooses the row that has the focus.
    const index = rows.indexOf(active) + (selection.chosen.length || keepsChoice || Math.abs(by) > 1 ? by : 0);
    const element = rows[Math.min(Math.max(index, 0), rows.length - 1)];
    if (!keepsChoice) return choose(element, event);
    reveal(element);
    draw();
  }

  const steps = { ArrowDown: 1, ArrowUp: -1, PageDown: 15, PageUp: -15, Home: -Infinity, End: Infinity };
  const keys = {
    ArrowRight: () => tags.kids[active] && (open[active] ? selection.chooseElement(active + 1) : toggle(active)),
    ArrowLeft: () => (tags.kids[active] && open[active] ? toggle(active) : selection.chooseElement(tags.parent[active] || active)),
    " ": () => choose(active, { ctrlKey: true }),
    Enter: () => { selection.chooseElement(active); onEnter(); },
  };

  if (tags.count === 1) {
    tree.hidden = byId("find-form").hidden = true;
    byId("no-tags").hidden = false;
    return;
  }
  tree.append(canvas);
  tree.addEventListener("scroll", draw);
  tree.addEventListener("keydown", (event) => {
    const isPlain = !event.ctrlKey && !event.metaKey;
    const step = isPlain || event.key.startsWith("Arrow") ? steps[event.key] : 0;
    const act = step ? () => move(step, event) : (isPlain || event.key === " ") && keys[event.key];
    if (!act || event.altKey) return;
    event.preventDefault();
    act();
    // Under a high zoom the window scrolls too.
    byId(`element-${active}`).scrollIntoView({ block: "nearest" });
  });
  tree.addEventListener("click", (event) => {
    const element = Number(event.target.closest("[data-element]")?.dataset.element);
    if (element && tags.kids[element] && event.target.matches(".twisty")) toggle(element);
    else if (element) choose(element, event);
  });
  selection.on("tags", ({ detail: before }) => {
    tags = selection.tags;
    const wasOpen = open;
    open = tags.label.map((_, each) => wasOpen[before.numberOf(each, tags) || -1] ?? startsOpen(each));
    active = tags.numberOf(active, before) || Math.min(active, tags.count - 1);
    list();
    if (!rows.includes(active)) reveal(active);
  });
  selection.on("page", () => {
    const first = rows.find((each) => tags.page[each] >= selection.page);
    // After the choice that turned the page, if one did, has shown its own element.
    wanted = 0;
    queueMicrotask(() => {
      if (!wanted && first) reveal(first);
      draw();
    });
  });
  selection.on("choice", () => {
    lit = new Set([...selection.lit.elements, ...selection.fault.elements]);
    chosen = new Set(selection.chosen.map((each) => each.element));
    if (selection.lead) reveal(selection.lead);
    draw();
  });
  whenShown("tags", () => reveal(active));
  new ResizeObserver(draw).observe(tree);
  list();
  startFinding(spec, selection);
}

function startFinding(spec, selection) {
  const latest = latestOnly();
  let found = { text: "", elements: [] }, index = -1;

  function find() {
    const text = byId("find").value.trim();
    if (text === found.text) return;
    const request = text ? ask(spec.keyed("find"), { text, wrappers: spec.wrappers }) : { elements: [] };
    return latest(request, (answer) => {
      [found, index] = [{ ...answer, text }, -1];
      fill(byId("found"), text && (answer.problem ?? `${answer.count.toLocaleString("en")} found`));
      selection.light(answer.elements);
    });
  }

  selection.on("tags", () => (found = { text: null, elements: [] }));
  byId("find").addEventListener("input", debounced(find));
  byId("find-form").addEventListener("submit", async (event) => {
    event.preventDefault();
    await find();
    if (!found.elements.length) return;
    index = (index + 1) % found.elements.length;
    fill(byId("found"), `${index + 1} of ${found.count.toLocaleString("en")}`);
    selection.chooseElement(found.elements[index]);
  });
}
