// Runs before a page's own scripts, to tell later whether they have finished.
(() => {
  const LONGEST_AWAITED_DELAY = 2500;
  const now = performance.now.bind(performance);
  let busyUntil = 0;
  const busyFor = (delay) => (busyUntil = Math.max(busyUntil, now() + delay));

  new MutationObserver(() => busyFor(0)).observe(document, { subtree: true, childList: true, characterData: true });
  window.setTimeout = new Proxy(setTimeout, {
    apply(original, _, given) {
      if (given[1] <= LONGEST_AWAITED_DELAY) busyFor(Number(given[1]));
      return Reflect.apply(original, window, given);
    },
  });

  const holds = (root, selector) =>
    root.querySelector(selector) !== null ||
    [...root.querySelectorAll("*")].some(({ shadowRoot }) => shadowRoot && holds(shadowRoot, selector));

  const found = (selector) => {
    try {
      return selector === null || holds(document, selector);
    } catch {
      return true; // A selector that the browser does not know will never match.
    }
  };

  Object.defineProperty(window, "__wakefulActivity", {
    value: (selector) =>
      document.readyState === "loading" ? null : { quiet: (now() - busyUntil) / 1000, found: !!found(selector) },
  });
})();
