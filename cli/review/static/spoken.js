// What a screen reader would say on the page in view.

import { ask } from "./api.js";
import { byId, fill, h, latestOnly } from "./dom.js";
import { isShown, whenShown } from "./tabs.js";

function validLanguage(tag) {
  try {
    return tag ? Intl.getCanonicalLocales(tag)[0] : null;
  } catch {
    return null;
  }
}

export function startSpoken(at, selection) {
  const list = byId("spoken");
  const latest = latestOnly();
  let shownPage = 0;

  function line({ element, lang, parts }, page) {
    const said = parts.map(([isCue, words]) => [isCue ? h("i", {}, words) : h("bdi", { lang: validLanguage(lang) }, words), " "]);
    return h("li", {}, h("button", { "data-element": element, onclick: () => selection.chooseElement(element, page) }, said));
  }

  function mark() {
    const { tags, element, lit } = selection;
    const named = new Set([element, ...lit.elements]);
    for (const button of list.querySelectorAll("button")) {
      const own = Number(button.dataset.element);
      const isLit = tags.outward(own).some((each) => named.has(each)) || (element > 0 && own === tags.parent[element]);
      button.classList.toggle("lit", isLit);
    }
    if (!list.contains(document.activeElement)) list.querySelector(".lit")?.scrollIntoView({ block: "nearest" });
  }

  function show() {
    const { page } = selection;
    if (!isShown("spoken")) return;
    if (page === shownPage) return latest(null, mark);
    return latest(ask(`${at}/pages/${page}/spoken`), (lines) => {
      shownPage = page;
      fill(byId("spoken-page"), `Page ${page}`);
      fill(list, lines.length ? lines.map((each) => line(each, page)) : h("li", { class: "empty" }, "Nothing is read on this page."));
      list.scrollTop = 0;
      mark();
    });
  }

  byId("spoken-all").href = `api/${at}/spoken.txt`;
  whenShown("spoken", show);
  selection.on("page", show);
  selection.on("choice", mark);
}
