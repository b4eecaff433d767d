// What the page tells its user.

import { byId, fill, h } from "./dom.js";

const CARRIED = "notice";

function banner(id, tone, content) {
  const dismiss = h("button", { onclick: () => fill(byId(id)) }, "Dismiss");
  fill(byId(id), h("p", { class: `banner ${tone}` }, h("span", {}, content), dismiss));
}

export const notify = (...content) => banner("notice", "note", content);
export const complain = (...content) => banner("alert", "error", content);
export const withdrawNotice = () => fill(byId("notice"));
export const withdrawComplaint = () => fill(byId("alert"));

/** For a screen reader: others see what happened. */
export const say = (text) => fill(byId("said"), text);

export function notifyOnNextPage(text) {
  try {
    sessionStorage.setItem(CARRIED, text);
  } catch {
    // The next page shows the outcome anyway.
  }
}

/** No request fails unseen. `offer` gives what to show beside an error. */
export function startMessages(offer = () => null) {
  addEventListener("unhandledrejection", (event) => {
    event.preventDefault();
    complain(event.reason.message, " ", offer());
  });
  try {
    if (sessionStorage.getItem(CARRIED)) notify(sessionStorage.getItem(CARRIED));
    sessionStorage.removeItem(CARRIED);
  } catch {
    // The browser has storage turned off.
  }
}
