// Keeps a page current: when its project changes, the page is read again and its [data-live] parts are patched.

import { patchChildren } from "./patching.js";

const served = new Map();
const standIns = [];
let reading = null;
let isStale = false;

// The stream's events reach the page's own scripts from here.
export const stream = new EventTarget();

export function followChanges() {
  const address = document.body.dataset.changes;
  if (!address) return;
  for (const part of document.querySelectorAll("[data-live]")) served.set(part.id, part.innerHTML);
  let changes;
  // A browser allows six connections to a host, so a hidden tab gives its own up.
  const follow = () => {
    changes?.close();
    if (document.hidden) return;
    changes = new EventSource(address);
    changes.addEventListener("changed", refresh);
    for (const type of ["open", "text", "reset"]) {
      changes.addEventListener(type, ({ data }) => stream.dispatchEvent(new MessageEvent(type, { data })));
    }
    // The browser tries again after a lost connection, but not after a proxy's error page.
    changes.onerror = ({ target }) => target.readyState === EventSource.CLOSED && setTimeout(follow, 3000);
  };
  document.addEventListener("visibilitychange", follow);
  // By then, every script of the page is listening.
  document.addEventListener("DOMContentLoaded", follow);
}

export function refresh() {
  isStale = true;
  reading ??= readWhileStale().finally(() => (reading = null));
  return reading;
}

// The node goes in the same frame in which what it stood for arrives.
export function refreshInPlaceOf(node) {
  standIns.push(node);
  return refresh();
}

async function readWhileStale() {
  while (isStale) {
    isStale = false;
    const standing = standIns.length;
    const response = await fetch(location.href).catch(() => null);
    if (response?.redirected) return location.assign(response.url);
    if (!response?.ok) return;
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    // A reading older than a stand-in may or may not hold what that stands for.
    if (standIns.length > standing) continue;
    for (const node of standIns.splice(0)) node.remove();
    document.title = page.title;
    for (const part of page.querySelectorAll("[data-live]")) update(part);
    document.dispatchEvent(new Event("refreshed"));
  }
}

function update(fresh) {
  const shown = document.getElementById(fresh.id);
  if (!shown || served.get(fresh.id) === fresh.innerHTML) return;
  served.set(fresh.id, fresh.innerHTML);
  const focused = document.activeElement;
  patchChildren(shown, fresh);
  // A control that has moved has lost the focus.
  if (focused !== document.activeElement) focused.focus({ preventScroll: true });
}
