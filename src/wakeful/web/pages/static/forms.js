// A form with data-send="METHOD /path" makes its change through the API.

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

async function send(form) {
  const [method, path] = form.dataset.send.split(" ");
  const fields = new FormData(form);
  const body = form.dataset.body ?? JSON.stringify(bodies[form.dataset.shape]?.(fields) ?? Object.fromEntries(fields));
  const response = await fetch(`/api/v1${path}`, { method, body }).catch(() => {
    throw new Error("Wakeful cannot be reached. Check that it is running, and try again.");
  });
  const answer = await response.json().catch(() => null);
  if (!response.ok) throw new Error(answer?.detail ?? `The server answered ${response.status}.`);
  return answer;
}

function say(form, text, role) {
  form.append(Object.assign(document.createElement("p"), { className: "result", textContent: text, role }));
}

function showSecret({ url, secret }) {
  const box = document.getElementById("secret");
  box.querySelector("code").textContent = `curl ${url} \\\n  -H 'Authorization: Bearer ${secret}' \\\n  --json '{"hello": "world"}'`;
  box.hidden = false;
}
