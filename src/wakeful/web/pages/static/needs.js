// Many decisions: answered in one form, or one at a time by keyboard.

import { refresh } from "./live.js";

const decisions = () => [...document.querySelectorAll("fieldset.decide")];
const seen = new Set(decisions().map(({ id }) => id));

// One that arrives while the form is open must not be answered unseen.
document.addEventListener("refreshed", () => {
  for (const decision of decisions().filter(({ id }) => !seen.has(id))) {
    seen.add(decision.id);
    decision.querySelector("[value='']").checked = true;
  }
});

// An answer is an option or other words, never both.
document.addEventListener("input", ({ target }) => {
  const decision = target.closest("fieldset.decide");
  if (!decision) return;
  if (target.type === "radio") decision.querySelector(".other").value = "";
  else for (const option of decision.querySelectorAll(":checked")) option.checked = false;
});

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (key === "Enter" && target.matches(".decide .other")) return event.preventDefault();
  if (key === "Escape") return target.blur();
  const card = document.querySelector(".turn");
  if (!card || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  if (target.matches("input, select") || (key === "Enter" && target.matches("a, button, summary"))) return;
  const control = card.querySelector(`[aria-keyshortcuts~="${CSS.escape(key)}" i]`);
  if (!control) return;
  event.preventDefault();
  if (card.querySelector("[aria-busy]")) return;
  if (control.matches("input")) return control.focus();
  if (!control.href) return control.click();
  history.replaceState(null, "", control.href);
  // Until the next question is there, no key may answer the one that was skipped.
  control.ariaBusy = "true";
  refresh().then(() => (control.ariaBusy = null));
});
