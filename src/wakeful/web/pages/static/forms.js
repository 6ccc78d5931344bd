// A form with data-send="METHOD /path" makes its change through the API.

import { call } from "./api.js";
import { bodies } from "./bodies.js";
import { refresh } from "./live.js";

export function sendForms() {
  document.addEventListener("submit", (event) => {
    if (!event.target.dataset.send) return;
    event.preventDefault();
    submit(event.target);
  });
  document.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    if (!("enterSends" in event.target.dataset)) return;
    event.preventDefault();
    event.target.form.requestSubmit();
  });
}

async function submit(form) {
  const { confirm: question, then, says } = form.dataset;
  if (form.ariaBusy || (question && !confirm(question))) return;
  form.ariaBusy = "true";
  form.querySelector(".result")?.remove();
  try {
    const answer = await send(form);
    if (then) return location.assign(then.replace("{id}", answer?.id));
    if (answer?.secret) showSecret(answer);
    if ("reset" in form.dataset) form.reset();
    if (says) say(form, says, "status");
    const editor = form.closest("details.edit");
    editor?.removeAttribute("open");
    editor?.querySelector("summary").focus();
    await refresh();
  } catch (error) {
    say(form, error.message, "alert");
  } finally {
    form.ariaBusy = null;
  }
}

function send(form) {
  const fields = new FormData(form);
  const { send: request, body, shape } = form.dataset;
  return call(request, body ? JSON.parse(body) : (bodies[shape]?.(fields) ?? Object.fromEntries(fields)));
}

function say(form, text, role) {
  form.querySelector(".reading.refused")?.replaceChildren();
  form.append(Object.assign(document.createElement("p"), { className: "result", textContent: text, role }));
}

function showSecret({ url, secret }) {
  const box = document.getElementById("secret");
  box.querySelector("code").textContent = `curl ${url} \\\n  -H 'Authorization: Bearer ${secret}' \\\n  --json '{"hello": "world"}'`;
  box.hidden = false;
}
