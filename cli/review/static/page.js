// The pane with the page's image. Only the page in view is asked for.

import { ask } from "./api.js";
import { byId, debounced, fill, h, latestOnly, setUsable, svg } from "./dom.js";
import { complain } from "./messages.js";
import { elementAt, forDrawing, highlights, outlines } from "./overlay.js";

const MARGIN = 12;
const PIXEL_STEP = 400;

export function startPage(at, selection) {
  const [viewport, sheet, overlay, number] = ["viewport", "sheet", "overlay", "page-number"].map(byId);
  const [drawn, lit] = [svg("g"), svg("g")];
  const switches = [...document.querySelectorAll("[data-layer]")];
  const latest = latestOnly();
  let page = null, image = null, pixels = 0, unit = 1;

  function layOut() {
    if (!page) return;
    const { paddingLeft, paddingTop } = getComputedStyle(viewport);
    const across = viewport.clientWidth - 2 * parseFloat(paddingLeft) - 1;
    const down = viewport.clientHeight - 2 * parseFloat(paddingTop) - 1;
    const zoom = byId("zoom").value;
    const width = Math.max(zoom === "page" ? Math.min(across, down * page.width / page.height) : across * zoom, 100);
    unit = page.width / width;
    Object.assign(sheet.style, { width: `${width}px`, height: `${page.height / unit}px` });
    overlay.setAttribute("viewBox", `0 0 ${page.width} ${page.height}`);
    const layers = Object.fromEntries(switches.map((each) => [each.dataset.layer, each.checked]));
    fill(drawn, outlines(page, layers, unit));
    fill(lit, highlights(page, selection, unit));
    // Twice the pixels reads better, and rounding up lets a small resize keep its image.
    const needed = Math.ceil(width * Math.max(devicePixelRatio, 2) / PIXEL_STEP) * PIXEL_STEP;
    if (needed > pixels) image.src = `api/${at}/pages/${page.number}/${(pixels = needed)}.png`;
  }

  function showChoice() {
    if (page?.number !== selection.page) return;
    fill(lit, highlights(page, selection, unit));
    const first = [".fault", ".chosen", ".lit", ".region"].map((name) => lit.querySelector(name)).find(Boolean);
    if (!first) return;
    const [box, view] = [first, viewport].map((each) => each.getBoundingClientRect());
    if (box.top > view.bottom - 2 * MARGIN || box.bottom < view.top + 2 * MARGIN) viewport.scrollTop += box.top - view.top - view.height / 4;
    if (box.left > view.right || box.right < view.left) viewport.scrollLeft += box.left - view.left - 4 * MARGIN;
  }

  function turn() {
    const wanted = selection.page;
    number.value = wanted;
    setUsable(byId("previous"), wanted > 1);
    setUsable(byId("next"), wanted < selection.pageCount);
    return latest(ask(`${at}/pages/${wanted}`), (answer) => {
      page = forDrawing(answer, wanted);
      // A new one, so that no outline ever lies on the last page's picture.
      image?.remove();
      image = h("img", { alt: `Page ${wanted}`, onerror: () => complain(`Page ${wanted} could not be drawn.`) });
      sheet.prepend(image);
      pixels = viewport.scrollTop = 0;
      layOut();
      showChoice();
    });
  }

  overlay.append(drawn, lit);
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
  overlay.addEventListener("click", (event) => {
    if (!page) return;
    const { left, top } = overlay.getBoundingClientRect();
    selection.chooseElement(elementAt(page, (event.clientX - left) * unit, (event.clientY - top) * unit), page.number);
  });
  for (const control of [byId("zoom"), ...switches]) control.addEventListener("change", layOut);
  new ResizeObserver(debounced(layOut, 100)).observe(viewport);
  selection.on("page", turn);
  selection.on("choice", showChoice);
  turn();
}
