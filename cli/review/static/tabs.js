// Tab lists. A panel gets the event "shown".

import { byId } from "./dom.js";

const panelOf = (tab) => byId(tab.getAttribute("aria-controls"));

export const isShown = (name) => !byId(`${name}-panel`).hidden;
export const whenShown = (name, listener) => byId(`${name}-panel`).addEventListener("shown", listener);
export const showTab = (name) => select(byId(`${name}-tab`));

function select(chosen) {
  for (const tab of chosen.parentNode.children) {
    tab.setAttribute("aria-selected", tab === chosen);
    tab.tabIndex = tab === chosen ? 0 : -1;
    panelOf(tab).hidden = tab !== chosen;
  }
  panelOf(chosen).dispatchEvent(new Event("shown"));
}

export function startTabs() {
  for (const list of document.querySelectorAll("[role=tablist]")) {
    select(list.children[0]);
    for (const tab of list.children) tab.addEventListener("click", () => select(tab));
    list.addEventListener("keydown", (event) => {
      const tabs = [...list.children].filter((tab) => !tab.hidden);
      const at = tabs.indexOf(event.target);
      const to = { ArrowRight: at + 1, ArrowLeft: at - 1, Home: 0, End: -1 }[event.key];
      if (to === undefined) return;
      event.preventDefault();
      select(tabs.at(to % tabs.length));
      tabs.at(to % tabs.length).focus();
    });
  }
}
