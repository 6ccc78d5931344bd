// The Sources page: what its forms send, and a hook's secret, which is shown once.

import { call } from "./api.js";
import { bodies } from "./bodies.js";
import { attempt, say } from "./forms.js";
import { refresh } from "./live.js";

Object.assign(bodies, {
  // An empty field leaves the stored token as it is.
  repository: (fields) => Object.fromEntries([...fields].filter(([, value]) => value.trim())),
  site: (fields) => ({ siteUrl: fields.get("siteUrl").trim() || null, sitePoll: fields.get("sitePoll") }),
});

document.addEventListener("submit", (event) => {
  const form = event.target;
  const { reveal: request, confirm: question } = form.dataset;
  if (!request) return;
  event.preventDefault();
  if (question && !confirm(question)) return;
  attempt(form, async () => {
    reveal(await call(request, Object.fromEntries(new FormData(form))));
    await refresh();
  });
});

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (!form.dataset.upload) return;
  event.preventDefault();
  attempt(form, async () => {
    const [file] = form.elements.file.files;
    await call(`${form.dataset.upload}?name=${encodeURIComponent(file.name)}`, file);
    form.reset();
    say(form, `${file.name} is read and saved.`, "status");
    await refresh();
  });
});

function reveal({ source, secret }) {
  const box = document.getElementById("new-secret");
  const provider = document.querySelector(`[name=source] [value=${source}]`).textContent;
  box.querySelector("strong").textContent = `${provider}: the hook's secret.`;
  box.querySelector("code").textContent = secret;
  box.hidden = false;
  box.focus();
}
