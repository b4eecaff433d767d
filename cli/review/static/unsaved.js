// Work that is not saved yet. It lasts as long as the tab, and closing the tab asks first.

// Another launch on the same port has another token, and may have other documents under the same ids.
const PREFIX = `work:${location.pathname.split("/")[1]}:`;

let unstored = false;
let staysInside = false;

export function recall(id) {
  try {
    return JSON.parse(sessionStorage.getItem(PREFIX + id));
  } catch {
    return null;
  }
}

/** `work.unsaved` says whether losing it would matter. Null forgets it. */
export function remember(id, work) {
  try {
    // First, so that a full store never brings back older work.
    sessionStorage.removeItem(PREFIX + id);
    if (work) sessionStorage.setItem(PREFIX + id, JSON.stringify(work));
    unstored = false;
  } catch {
    unstored = Boolean(work?.unsaved);
  }
}

function anyStored() {
  try {
    const keys = Object.keys(sessionStorage).filter((key) => key.startsWith(PREFIX));
    return keys.some((key) => recall(key.slice(PREFIX.length))?.unsaved);
  } catch {
    return false;
  }
}

export function goTo(address) {
  staysInside = true;
  location.assign(address);
}

addEventListener("click", (event) => {
  const opensElsewhere = event.ctrlKey || event.metaKey || event.shiftKey || event.altKey;
  staysInside = !opensElsewhere && Boolean(event.target.closest("a[href]:not([target])"));
});
addEventListener("beforeunload", (event) => {
  if (unstored || (!staysInside && anyStored())) event.preventDefault();
  staysInside = false;
});
// A page that the Back button brings back from the cache would show old work.
addEventListener("pageshow", (event) => event.persisted && goTo(location.href));
