// What is drawn over a page, in its points. `unit` is the points in a pixel, for what must not grow with the zoom.

import { svg } from "./dom.js";

const LABEL_HEIGHT = 12;
const LETTER_WIDTH = 5.8;
const LONGEST_ROLE = 12;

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
    blocks: page.blocks.map(outline),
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

function labels(page, layers, unit) {
  // A graphic may be the backdrop of the whole page.
  const taken = page.blocks.filter((block) => block.is_text).flatMap((block) => block.boxes);
  return page.blocks.map((block, index) => {
    const order = layers.order ? String(index + 1) : "";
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

function readingPath(page) {
  const starts = page.blocks.flatMap((block) => block.boxes).map(([left, top]) => `${left},${top}`);
  return svg("polyline", { class: "path", points: starts.join(" ") });
}

export function outlines(page, layers, unit) {
  const outline = (each) =>
    svg("g", { class: `outline ${each.family}`, "data-element": each.element },
      svg("title", {}, each.role), each.boxes.map((box) => rect(box, unit)));
  // Content that is neither tagged nor an artifact is always a fault.
  const loose = page.loose.filter((each) => layers.artifacts || (layers.tags && each.marking !== "artifact" && each.text));
  return [
    loose.map(({ marking, box, text }) =>
      rect(box, unit, { class: marking === "artifact" ? "artifact" : "untagged" }, svg("title", {}, `${marking} ${text}`))),
    layers.order && readingPath(page),
    layers.tags && [...page.blocks, ...page.inline].map(outline),
    labels(page, layers, unit),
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

export function highlights(page, selection, unit) {
  const { tags, lit, fault, element } = selection;
  const here = (places) => places.regions.filter(([number]) => number === page.number).map(([, ...box]) => flipped(box, page));
  const drawn = (boxes, name) => boxes.map((box) => rect(box, 2 * unit, { class: name, rx: 2 * unit }));
  return [
    drawn(here(lit), "region"),
    drawn(boxesOf(lit.elements, page, tags), "lit"),
    drawn(here(fault).length ? here(fault) : boxesOf(fault.elements, page, tags), "fault"),
    drawn(lit.elements.length ? [] : boxesOf([element], page, tags), "chosen"),
  ];
}

/** The smallest outline at a point. */
export function elementAt(page, x, y) {
  const hits = [...page.inline, ...page.blocks]
    .flatMap(({ element, boxes }) => boxes.map((box) => ({ element, box, area: (box[2] - box[0]) * (box[3] - box[1]) })))
    .filter(({ box }) => overlap(box, [x - 2, y - 2, x + 2, y + 2]));
  return hits.sort((a, b) => a.area - b.area)[0]?.element ?? 0;
}
