// Keeps a page current: when its project changes, the page is read again and its [data-live] parts are swapped.

const served = new Map();
let reading = null;
let isStale = false;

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
    changes.onmessage = refresh;
    // The browser tries again after a lost connection, but not after a proxy's error page.
    changes.onerror = ({ target }) => target.readyState === EventSource.CLOSED && setTimeout(follow, 3000);
  };
  document.addEventListener("visibilitychange", follow);
  follow();
}

export function refresh() {
  isStale = true;
  reading ??= readWhileStale().finally(() => (reading = null));
  return reading;
}

async function readWhileStale() {
  while (isStale) {
    isStale = false;
    const response = await fetch(location.href).catch(() => null);
    if (response?.redirected) return location.assign(response.url);
    if (!response?.ok) return;
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    for (const part of page.querySelectorAll("[data-live]")) swap(part);
  }
}

function swap(fresh) {
  const shown = document.getElementById(fresh.id);
  if (!shown || served.get(fresh.id) === fresh.innerHTML) return;
  served.set(fresh.id, fresh.innerHTML);
  for (const fold of fresh.querySelectorAll("details[id]")) {
    fold.open = document.getElementById(fold.id)?.open ?? fold.open;
  }
  const controls = () => [...shown.querySelectorAll("a, button, summary")];
  const focused = document.activeElement;
  const place = controls().indexOf(focused);
  shown.replaceChildren(...fresh.childNodes);
  if (place < 0) return;
  // Focus stays only on a control that reads the same, so that a key never lands on another action.
  const context = (control) => control.textContent + (control.form?.dataset.send ?? "");
  const alike = controls().filter((control) => context(control) === context(focused));
  (alike.includes(controls()[place]) ? controls()[place] : alike[0])?.focus({ preventScroll: true });
}
