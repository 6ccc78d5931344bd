// The copy of a page in which a click fills in a selector. The copy runs no script: this one reaches into it.

import { say } from "../forms.js";

export function makePicker(fold, form) {
  const frame = form.querySelector("iframe");
  let address = null;

  const load = () => {
    if (fold.open && address) frame.contentWindow.location.replace(address);
  };
  fold.addEventListener("toggle", load);

  frame.addEventListener("load", () => {
    const copy = frame.contentDocument;
    if (!copy) return say(form, "That look at the page is no longer kept. Look at it again.", "alert");
    const mark = (name, part) => {
      copy.querySelector(`.${name}`)?.classList.remove(name);
      part?.classList.add(name);
    };
    copy.addEventListener("mouseover", ({ target }) => mark("wakeful-hover", target.closest("[data-pick]")));
    copy.addEventListener("mouseout", () => mark("wakeful-hover", null));
    copy.addEventListener("click", ({ target }) => {
      const part = target.closest("[data-pick]");
      if (!part || form.ariaBusy) return;
      mark("wakeful-picked", part);
      form.elements.selector.value = part.dataset.pick;
      form.requestSubmit();
    });
  });

  return {
    // What is not a web page has no sample, and nothing to click.
    show(sampleId) {
      address = sampleId && `/samples/${sampleId}/preview`;
      fold.parentElement.hidden = !address;
      load();
    },
  };
}
