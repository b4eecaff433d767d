// The pane with the page's image. Only the page in view is asked for.

import { ask } from "./api.js";
import { byId, debounced, fill, h, latestOnly, setUsable, svg } from "./dom.js";
import { complain } from "./messages.js";
import { band, choiceAt, choicesBetween, choicesIn, forDrawing, highlights, outlines } from "./overlay.js";

const MARGIN = 12;
const PIXEL_STEP = 400;
const LEAST_DRAG = 6;

export function startPage(spec, selection) {
  const [viewport, sheet, overlay, number] = ["viewport", "sheet", "overlay", "page-number"].map(byId);
  const [drawn, lit, dragged] = [svg("g"), svg("g"), svg("g")];
  const switches = [...document.querySelectorAll("[data-layer]")];
  const latest = latestOnly();
  let page = null, image = null, pixels = 0, unit = 1, pressedAt = null;

  const layers = () => Object.fromEntries(switches.map((each) => [each.dataset.layer, each.checked]));
  // Until its outlines follow a correction, they number the elements of another tree.
  const isCurrent = () => page?.number === selection.page && page.tags === selection.tags;

  function layOut() {
    if (!isCurrent()) return;
    const { paddingLeft, paddingTop } = getComputedStyle(viewport);
    const across = viewport.clientWidth - 2 * parseFloat(paddingLeft) - 1;
    const down = viewport.clientHeight - 2 * parseFloat(paddingTop) - 1;
    const zoom = byId("zoom").value;
    const width = Math.max(zoom === "page" ? Math.min(across, down * page.width / page.height) : across * zoom, 100);
    unit = page.width / width;
    Object.assign(sheet.style, { width: `${width}px`, height: `${page.height / unit}px` });
    overlay.setAttribute("viewBox", `0 0 ${page.width} ${page.height}`);
    fill(drawn, outlines(page, layers(), unit));
    fill(lit, highlights(page, selection, unit));
    // Twice the pixels reads better, and rounding up lets a small resize keep its image.
    const needed = Math.ceil(width * Math.max(devicePixelRatio, 2) / PIXEL_STEP) * PIXEL_STEP;
    if (needed > pixels) image.src = `api/${spec.at}/pages/${page.number}/${(pixels = needed)}.png`;
  }

  function showChoice() {
    if (!isCurrent()) return;
    fill(lit, highlights(page, selection, unit));
    if (selection.chosen.length > 1) return;
    const first = [".fault", ".chosen", ".lit", ".region"].map((name) => lit.querySelector(name)).find(Boolean);
    if (!first) return;
    const [box, view] = [first, viewport].map((each) => each.getBoundingClientRect());
    if (box.top > view.bottom - 2 * MARGIN || box.bottom < view.top + 2 * MARGIN) viewport.scrollTop += box.top - view.top - view.height / 4;
    if (box.left > view.right || box.right < view.left) viewport.scrollLeft += box.left - view.left - 4 * MARGIN;
  }

  function turn() {
    const { page: wanted, tags } = selection;
    number.value = wanted;
    setUsable(byId("previous"), wanted > 1);
    setUsable(byId("next"), wanted < selection.pageCount);
    viewport.setAttribute("aria-busy", true);
    return latest(ask(spec.keyed(`pages/${wanted}`)), (answer) => {
      if (page?.number !== wanted) {
        // A new one, so that no outline ever lies on the last page's picture.
        image?.remove();
        image = h("img", { alt: `Page ${wanted}`, onerror: () => complain(`Page ${wanted} could not be drawn.`) });
        sheet.prepend(image);
        pixels = viewport.scrollTop = 0;
      }
      page = { ...forDrawing(answer, wanted), tags };
      viewport.removeAttribute("aria-busy");
      layOut();
      showChoice();
    });
  }

  function pointOf(event) {
    const { left, top } = overlay.getBoundingClientRect();
    return [(event.clientX - left) * unit, (event.clientY - top) * unit];
  }

  /** Null while the pointer has hardly moved. */
  function draggedBox(event) {
    const [[x0, y0], [x1, y1]] = [pressedAt, pointOf(event)];
    const isDrag = Math.hypot(x1 - x0, y1 - y0) > LEAST_DRAG * unit;
    return isDrag ? [Math.min(x0, x1), Math.min(y0, y1), Math.max(x0, x1), Math.max(y0, y1)] : null;
  }

  function choose(event, box) {
    const adds = event.ctrlKey || event.metaKey;
    const { chosen } = selection;
    if (box) return selection.choose([...(adds ? chosen : []), ...choicesIn(page, box)]);
    const hit = choiceAt(page, layers(), pointOf(event));
    if (hit && adds) return selection.toggle(hit);
    const stretch = hit && event.shiftKey && chosen.length ? choicesBetween(page, chosen[0], hit) : [];
    if (!adds) selection.choose(stretch.length ? stretch : [hit].filter(Boolean));
  }

  overlay.append(drawn, lit, dragged);
  number.max = selection.pageCount;
  fill(byId("page-count"), `of ${selection.pageCount.toLocaleString("en")}`);
  byId("previous").addEventListener("click", () => selection.turnTo(selection.page - 1));
  byId("next").addEventListener("click", () => selection.turnTo(selection.page + 1));
  number.addEventListener("change", () => {
    selection.turnTo(number.valueAsNumber);
    number.value = selection.page;
  });
  viewport.addEventListener("keydown", (event) => {
    const step = { PageUp: -1, PageDown: 1 }[event.key];
    if (!step || event.ctrlKey) return;
    event.preventDefault();
    selection.turnTo(selection.page + step);
  });
  overlay.addEventListener("pointerdown", (event) => {
    pressedAt = event.button ? null : pointOf(event);
    overlay.setPointerCapture(event.pointerId);
  });
  overlay.addEventListener("pointermove", (event) => pressedAt && fill(dragged, [draggedBox(event)].filter(Boolean).map(band)));
  for (const name of ["pointerup", "pointercancel"]) {
    overlay.addEventListener(name, (event) => {
      if (name === "pointerup" && pressedAt && isCurrent()) choose(event, draggedBox(event));
      pressedAt = null;
      fill(dragged);
    });
  }
  for (const control of [byId("zoom"), ...switches]) control.addEventListener("change", layOut);
  new ResizeObserver(debounced(layOut, 100)).observe(viewport);
  selection.on("page tags", turn);
  selection.on("choice", showChoice);
  turn();
}
