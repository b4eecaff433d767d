// What is drawn over a page, in its points. `unit` is the points in a pixel, for what must not grow with the zoom.

import { svg } from "./dom.js";

const LABEL_HEIGHT = 12;
const LETTER_WIDTH = 5.8;
const LONGEST_ROLE = 12;
/** In pixels. Where a table has lower cells, lines and labels would hide its text. */
const LEAST_CELL_HEIGHT = 16;

function rect([left, top, right, bottom], margin, attributes = {}, ...children) {
  const [width, height] = [right - left, bottom - top].map((side) => Math.max(side + 2 * margin, 0));
  return svg("rect", { x: left - margin, y: top - margin, width, height, ...attributes }, children);
}

/** The server measures up from the foot of the page, as a spec does, and SVG down from its head. */
const flipped = ([left, low, right, high], page) => [left, page.height - high, right, page.height - low];

export function forDrawing(page, number) {
  const outline = (each) => ({ ...each, boxes: each.boxes.map((box) => flipped(box, page)) });
  return {
    ...page,
    number,
    blocks: page.blocks.map((each, index) =>
      ({ ...outline(each), order: String(index + 1), text: each.text_boxes.map((box) => flipped(box, page)) })),
    inline: page.inline.map(outline),
    marks: page.marks.map(([owner, ...box]) => [owner, ...flipped(box, page)]),
    loose: page.loose.map((each) => ({ ...each, box: flipped(each.box, page) })),
  };
}

const overlap = (a, b) => a[0] < b[2] && b[0] < a[2] && a[1] < b[3] && b[1] < a[3];

/** At a corner of its block, wherever it hides no text and no other label. Null if there is no such place. */
function placeLabel(text, box, taken, page, unit) {
  const [width, height, gap] = [text.length * LETTER_WIDTH + 5, LABEL_HEIGHT, 2].map((pixels) => pixels * unit);
  const corners = [[box[0] - gap - width, box[1] - unit], [box[0] - unit, box[1] - height - unit], [box[2] + gap, box[1] - unit],
    [box[0] - unit, box[3] + unit], [box[0], box[1]]];
  return corners
    .map(([x, y]) => [x, y, x + width, y + height])
    .find((place) => place[0] >= 0 && place[1] >= 0 && place[2] <= page.width && !taken.some((other) => overlap(place, other)));
}

/** The blocks, with each dense table as one. Its cells are only tinted until the zoom gives them room. */
function unitsOf(page, unit) {
  const isLow = ([, top, , bottom]) => bottom - top < LEAST_CELL_HEIGHT * unit;
  const dense = new Set(page.blocks.filter((each) => each.table && each.text.some(isLow)).map((each) => each.table));
  const units = new Map();
  for (const block of page.blocks) {
    const key = dense.has(block.table) ? block.table : block;
    if (!units.has(key)) units.set(key, []);
    units.get(key).push(block);
  }
  return [...units].map(([key, cells]) => {
    if (!dense.has(key)) return key;
    const boxes = cells.flatMap((each) => each.boxes);
    const around = [Math.min, Math.min, Math.max, Math.max].map((pick, side) => boxes.reduce((most, box) => pick(most, box[side]), boxes[0][side]));
    return { element: key, role: "Table", family: "table", order: cells[0].order, boxes: [around], cells };
  });
}

function labels(page, units, layers, unit) {
  const taken = [...page.blocks.flatMap((block) => block.text), ...page.loose.filter((each) => each.text).map((each) => each.box)];
  return units.map((block) => {
    const order = layers.order ? block.order : "";
    const role = layers.tags ? block.role.slice(0, LONGEST_ROLE) : "";
    for (const text of block.boxes.length ? [`${order} ${role}`.trim(), order].filter(Boolean) : []) {
      const place = placeLabel(text, block.boxes[0], taken, page, unit);
      if (!place) continue;
      taken.push(place);
      const at = { x: (place[0] + place[2]) / 2, y: place[3] - 3 * unit, "font-size": 9 * unit };
      return svg("g", { class: `label ${block.family}` }, rect(place, 0, { rx: 2 * unit }), svg("text", at, text));
    }
    return null;
  });
}

function readingPath(units) {
  const starts = units.flatMap((block) => block.boxes).map(([left, top]) => `${left},${top}`);
  return svg("polyline", { class: "path", points: starts.join(" ") });
}

/** Content that is neither tagged nor an artifact is always a fault. */
const shownLoose = (page, layers) =>
  page.loose.filter((each) => layers.artifacts || (layers.tags && each.marking !== "artifact" && each.text));

export function outlines(page, layers, unit) {
  const units = unitsOf(page, unit);
  const cell = ({ role, order, element, boxes }) =>
    svg("g", { class: role === "TH" ? "cell header" : "cell", "data-element": element },
      svg("title", {}, `${order} ${role}`), boxes.map((box) => rect(box, -unit / 2)));
  const outline = (each) =>
    svg("g", { class: `outline ${each.family}`, "data-element": each.element },
      svg("title", {}, each.role), each.boxes.map((box) => rect(box, each.cells ? 3 * unit : unit)), each.cells?.map(cell));
  return [
    shownLoose(page, layers).map(({ marking, box, text }) =>
      rect(box, unit, { class: marking === "artifact" ? "artifact" : "untagged" }, svg("title", {}, `${marking} ${text}`))),
    layers.order && readingPath(units),
    layers.tags && [...units, ...page.inline].map(outline),
    labels(page, units, layers, unit),
  ];
}

/** The boxes of some elements: those of whole blocks where they hold any, else those of their own content. */
function boxesOf(elements, page, tags) {
  const wanted = new Set(elements);
  const isIn = (element, set) => tags.outward(element).some((each) => set.has(each));
  const blocks = page.blocks.filter((block) => isIn(block.element, wanted));
  const drawn = new Set(blocks.map((block) => block.element));
  const rest = page.marks.filter(([owner]) => isIn(owner, wanted) && !isIn(owner, drawn));
  return [...blocks.flatMap((block) => block.boxes), ...rest.map((mark) => mark.slice(1))];
}

function chosenBoxes(chosen, page, tags) {
  const blocks = new Set(chosen.map((each) => each.block));
  return [
    ...page.blocks.filter((each) => blocks.has(each.block)).flatMap((each) => each.boxes),
    ...boxesOf(chosen.filter((each) => each.element && each.block == null).map((each) => each.element), page, tags),
    ...chosen.filter((each) => each.outside?.[0] === page.number).map((each) => flipped(each.outside.slice(1), page)),
  ];
}

export function highlights(page, selection, unit) {
  const { tags, lit, fault, chosen } = selection;
  const here = (places) => places.regions.filter(([number]) => number === page.number).map(([, ...box]) => flipped(box, page));
  const drawn = (boxes, name) => boxes.map((box) => rect(box, 2 * unit, { class: name, rx: 2 * unit }));
  return [
    drawn(here(lit), "region"),
    drawn(boxesOf(lit.elements, page, tags), "lit"),
    drawn(here(fault).length ? here(fault) : boxesOf(fault.elements, page, tags), "fault"),
    drawn(lit.elements.length ? [] : chosenBoxes(chosen, page, tags), "chosen"),
  ];
}

const choiceOf = ({ element, block }) => ({ element, block });

/** The smallest outline at a point, as a choice. */
export function choiceAt(page, layers, [x, y]) {
  const hits = [
    ...[...page.inline, ...page.blocks].flatMap((each) => each.boxes.map((box) => [box, choiceOf(each)])),
    ...shownLoose(page, layers).map(({ box }) => [box, { outside: [page.number, ...flipped(box, page)] }]),
  ].filter(([box]) => overlap(box, [x - 2, y - 2, x + 2, y + 2]));
  const area = ([box]) => (box[2] - box[0]) * (box[3] - box[1]);
  return hits.sort((a, b) => area(a) - area(b))[0]?.[1];
}

/** The blocks whose middles lie in a box. */
export function choicesIn(page, box) {
  const middle = ([left, top, right, bottom]) => [left + right, top + bottom, left + right, top + bottom].map((sum) => sum / 2);
  return page.blocks.filter((each) => each.boxes.some((own) => overlap(middle(own), box))).map(choiceOf);
}

/** The blocks that are read from one choice to another; none unless the page has both. */
export function choicesBetween(page, first, last) {
  const [from, to] = [first, last].map(({ element, block }) =>
    page.blocks.findIndex((each) => (block == null ? each.element === element : each.block === block)));
  const stretch = Math.min(from, to) < 0 ? [] : page.blocks.slice(Math.min(from, to), Math.max(from, to) + 1).map(choiceOf);
  return to < from ? stretch.reverse() : stretch;
}

export const band = (box) => rect(box, 0, { class: "region" });
