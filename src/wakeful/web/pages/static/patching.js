// Makes a part of the page like a fresh copy, and keeps what a person has typed, chosen, unfolded or focused in it.

const THE_PERSONS_OWN = new Set(["open", "checked", "aria-busy", "aria-invalid"]);

// A control is kept only while it does the same thing, so that a key never lands on another action.
function identity(node) {
  const marks = ["id", "name", "href", "data-send", "data-body"].map((name) => node.getAttribute(name));
  return JSON.stringify([node.tagName, ...marks, node.matches("[type=radio]") && node.value, node.matches(".result")]);
}

export function patchChildren(shown, fresh) {
  const unclaimed = new Map();
  for (const child of shown.children) {
    const key = identity(child);
    unclaimed.set(key, [...(unclaimed.get(key) ?? []), child]);
  }
  const wanted = [...fresh.childNodes].map((node) => {
    const kept = node instanceof Element && unclaimed.get(identity(node))?.shift();
    if (kept && !kept.isEqualNode(node)) patch(kept, node);
    return kept || node;
  });
  const staying = new Set([...wanted, ...shown.querySelectorAll(":scope > .result")]);
  for (const node of [...shown.childNodes]) if (!staying.has(node)) node.remove();
  let next = shown.firstChild;
  for (const node of wanted) {
    if (node === next) next = next.nextSibling;
    else shown.insertBefore(node, next);
  }
}

function patch(shown, fresh) {
  // A question folds when a later message comes, unless the person is answering it.
  const folds = "unfolded" in shown.dataset && !("unfolded" in fresh.dataset);
  if (folds && !shown.matches(":focus-within")) shown.open = false;
  for (const name of new Set([...shown.getAttributeNames(), ...fresh.getAttributeNames()])) {
    if (THE_PERSONS_OWN.has(name)) continue;
    if (fresh.hasAttribute(name)) shown.setAttribute(name, fresh.getAttribute(name));
    else shown.removeAttribute(name);
  }
  patchChildren(shown, fresh);
}
