// The page as it is shown, as HTML of just over `limit` characters at most.
(limit) => {
  // Never drawn, yet they hold data that a watch may read.
  const UNDRAWN = new Set(["html", "head", "body", "title", "meta", "link", "base", "script", "style"]);
  // A form's fields shadow its properties, as <input name="childNodes"> does.
  const read = (type, name, node) => Reflect.get(type.prototype, name, node);
  // A document with no window loads nothing and runs no custom element's code.
  const inert = document.implementation.createHTMLDocument("");
  // Some pages keep the whole body invisible until a font or a picture arrives, and here none does.
  const isVeiled = document.body && getComputedStyle(document.body).visibility !== "visible";
  const invisible = new Set();

  const shownChildren = (element) => {
    const assigned = element instanceof HTMLSlotElement ? element.assignedNodes() : [];
    return assigned.length ? assigned : read(Node, "childNodes", read(Element, "shadowRoot", element) ?? element);
  };

  const markHidden = (element, copy, parent) => {
    if (UNDRAWN.has(read(Element, "localName", element))) return;
    const { display, visibility } = getComputedStyle(element);
    const isGone = display === "none" || element.localName === "noscript";
    const isInvisible = !isVeiled && visibility !== "visible";
    Element.prototype.toggleAttribute.call(copy, "hidden", isGone || isInvisible);
    if (isGone) return;
    if (isInvisible) invisible.add(copy);
    // Unlike `display`, `visibility` can be undone by a descendant.
    else for (let up = parent; invisible.delete(up); up = up.parentNode) up.removeAttribute("hidden");
  };

  const holder = inert.createElement("div");
  const pending = document.documentElement ? [[document.documentElement, holder]] : [];
  while (pending.length) {
    const [node, parent] = pending.pop();
    if (!(node instanceof Element || node instanceof Text)) continue;
    const copy = Node.prototype.appendChild.call(parent, inert.importNode(node, false));
    if (node instanceof Text) continue;
    markHidden(node, copy, parent);
    for (const child of [...shownChildren(node)].reverse()) pending.push([child, copy]);
  }
  return { url: location.href, html: `<!doctype html>${holder.innerHTML}`.slice(0, limit + 1).toWellFormed() };
}
