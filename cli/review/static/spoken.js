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

export function startSpoken(spec, selection) {
  const list = byId("spoken");
  const latest = latestOnly();
  let shownPage = 0, shownTags = null;

  function line({ element, lang, parts }, page) {
    const said = parts.map(([isCue, words]) => [isCue ? h("i", {}, words) : h("bdi", { lang: validLanguage(lang) }, words), " "]);
    const onclick = (event) => (event.ctrlKey || event.metaKey ? selection.toggle({ element }, page) : selection.chooseElement(element, page));
    return h("li", {}, h("button", { "data-element": element, onclick }, said));
  }

  function mark() {
    const { tags, element, chosen, lit } = selection;
    if (tags !== shownTags) return;
    const named = new Set([...chosen.map((each) => each.element), ...lit.elements]);
    for (const button of list.querySelectorAll("button")) {
      const own = Number(button.dataset.element);
      const isLit = tags.outward(own).some((each) => named.has(each)) || (element > 0 && own === tags.parent[element]);
      button.classList.toggle("lit", isLit);
    }
    if (!list.contains(document.activeElement)) list.querySelector(".lit")?.scrollIntoView({ block: "nearest" });
  }

  function show() {
    const { page, tags } = selection;
    byId("spoken-all").href = `api/${spec.keyed("spoken.txt")}`;
    if (!isShown("spoken")) return;
    if (page === shownPage && tags === shownTags) return latest(null, mark);
    return latest(ask(spec.keyed(`pages/${page}/spoken`)), (lines) => {
      const [top, hadFocus] = [page === shownPage ? list.scrollTop : 0, list.contains(document.activeElement)];
      [shownPage, shownTags] = [page, tags];
      fill(byId("spoken-page"), `Page ${page}`);
      fill(list, lines.length ? lines.map((each) => line(each, page)) : h("li", { class: "empty" }, "Nothing is read on this page."));
      list.scrollTop = top;
      mark();
      if (hadFocus) (list.querySelector(".lit") ?? byId("spoken-tab")).focus();
    });
  }

  whenShown("spoken", show);
  selection.on("page tags", show);
  selection.on("choice", mark);
}
