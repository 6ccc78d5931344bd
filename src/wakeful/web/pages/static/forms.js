// A form with data-send="METHOD /path" makes its change through the API.
// With method="dialog" it does nothing until this has loaded, so what is typed cannot end up in an address.

import { call } from "./api.js";
import { bodies } from "./bodies.js";
import { element } from "./elements.js";
import { refresh } from "./live.js";

export function sendForms() {
  document.addEventListener("submit", (event) => {
    if (!event.target.dataset.send) return;
    event.preventDefault();
    attempt(event.target, () => submit(event.target));
  });
  document.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    if (!("enterSends" in event.target.dataset)) return;
    event.preventDefault();
    event.target.form.requestSubmit();
  });
}

// For a form that takes more than one request.
export function onSubmit(form, work) {
  form?.addEventListener("submit", (event) => {
    event.preventDefault();
    attempt(form, () => work(new FormData(form)));
  });
}

// The form is busy while the work runs, and says why if it fails.
export async function attempt(form, work) {
  if (form.ariaBusy) return;
  form.ariaBusy = "true";
  form.querySelector(".result")?.remove();
  for (const input of form.querySelectorAll("[aria-invalid]")) input.ariaInvalid = null;
  try {
    await work();
  } catch (error) {
    refuse(form, error);
  } finally {
    form.ariaBusy = null;
  }
}

async function submit(form) {
  const { confirm: question, then, says, forget } = form.dataset;
  if (question && !confirm(question)) return;
  const answer = await send(form);
  if (then) return location.assign(then.replace("{id}", answer?.id));
  if (answer?.secret) showSecret(answer);
  if ("reset" in form.dataset) form.reset();
  if (forget) form.elements[forget].value = "";
  if (says) say(form, says, "status");
  form.closest("#more")?.hidePopover();
  const editor = form.closest("details.edit");
  editor?.removeAttribute("open");
  editor?.querySelector("summary").focus();
  await refresh();
}

function refuse(form, { message, field }) {
  const input = field && form.elements.namedItem(field);
  const label = input?.labels?.[0];
  const result = say(form, label || input?.ariaLabel ? message.replace(`${field}: `, "") : message, "alert");
  if (!label) return;
  input.ariaInvalid = "true";
  // A field may be folded away, and its fault must still be seen.
  if (!label.closest("details:not([open])")) label.after(result);
}

async function send(form) {
  const fields = new FormData(form);
  const { send: request, body, shape } = form.dataset;
  return call(request, body ? JSON.parse(body) : ((await bodies[shape]?.(fields)) ?? Object.fromEntries(fields)));
}

export function say(form, text, role) {
  form.querySelector(".reading.refused")?.replaceChildren();
  // The end of a long form may be out of sight, and its button never is.
  return (form.querySelector(".submit") ?? form).appendChild(element("p", { className: "result", role }, text));
}

function showSecret({ url, secret }) {
  const box = document.getElementById("secret");
  box.querySelector("code").textContent = `curl ${url} \\\n  -H 'Authorization: Bearer ${secret}' \\\n  --json '{"hello": "world"}'`;
  box.hidden = false;
}
