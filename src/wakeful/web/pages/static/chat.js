// The chat: the reply as it is written, and the message as it is typed.

import { call } from "./api.js";
import { element } from "./elements.js";
import { onSubmit } from "./forms.js";
import { refresh, refreshInPlaceOf, stream } from "./live.js";

const composer = document.querySelector(".composer");
const input = composer.elements.text;
const drafts = document.getElementById("drafts");
let draft = null;

stream.addEventListener("text", ({ data }) => {
  draft ??= drafts?.appendChild(element("p", { className: "verbatim" }));
  draft?.append(JSON.parse(data));
});
stream.addEventListener("reset", () => {
  if (draft) refreshInPlaceOf(draft);
  draft = null;
});
// A new connection starts with all the text so far.
stream.addEventListener("open", () => {
  draft?.remove();
  draft = null;
});

// What is typed outlasts a reload, and a look at another screen.
const unsent = `unsent ${location.pathname}`;
function type(text) {
  input.value = text;
  sessionStorage.setItem(unsent, text);
}
input.value ||= sessionStorage.getItem(unsent) ?? "";
input.addEventListener("input", () => sessionStorage.setItem(unsent, input.value));

onSubmit(composer, async () => {
  const text = input.value;
  await call(`POST ${location.pathname}/messages`, { text });
  if (input.value.startsWith(text)) type(input.value.slice(text.length));
  if (!drafts) return location.assign(location.pathname);
  document.querySelector(".from-the-end").scrollTop = 0;
  refresh();
});

document.addEventListener("click", ({ target }) => {
  // The view holds on to its end, so what unfolds grows upwards, and could push its own heading out of sight.
  requestAnimationFrame(() => target.closest("#messages summary")?.scrollIntoView({ block: "nearest" }));
  const suggestion = target.closest(".suggestion");
  if (suggestion) type(suggestion.textContent.trim());
  if (suggestion || target.closest(".composer button")) input.focus();
});
