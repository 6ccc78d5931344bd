// Choosing what to watch. Words, a click or a written spec give candidates; what is saved is the spec's text.

import { call } from "../api.js";
import { bodies } from "../bodies.js";
import { attempt, onSubmit } from "../forms.js";
import { agentToTell } from "./agents.js";
import { candidateCard } from "./candidates.js";
import { makePicker } from "./picker.js";
import { inheriting, parseSpec, withoutDefaults, withoutHidden } from "./specs.js";

const { look, pick, try: trial, save } = document.forms;
const { project, watch: watchId, hidden } = save.dataset;
const written = trial.elements.spec;
const choices = document.getElementById("choices");
const stored = watchId && parseSpec(written.value);
const picker = makePicker(document.getElementById("picker"), pick);
let sampleId = null;

onSubmit(look, lookAtThePage);
if (stored) attempt(look, lookAtThePage);

onSubmit(pick, async (fields) => {
  const { candidates } = await call(`POST /samples/${sampleId}/pick`, { selector: fields.get("selector") });
  offer(candidates, stored);
});

onSubmit(trial, async () => {
  const spec = parseSpec(written.value);
  const { headers, cookies } = spec;
  offer(await propose({ spec: withoutHidden(spec, hidden) }), { url: spec.url, headers, cookies });
});

onSubmit(save, async (fields) => {
  const spec = parseSpec(written.value);
  const { id } = stored
    ? await call(`PATCH /watches/${watchId}`, { spec })
    : await call(`POST /projects/${project}/watches`, {
        ...bodies.watch(fields),
        spec,
        agentId: await agentToTell(save),
      });
  // It is saved by now, and its own page tells how the check went.
  await call(`POST /watches/${id}/check`).catch(() => null);
  location.assign(`/watches/${id}`);
});

// What was chosen belongs to the old address, and must not be saved under the look of the new one.
look.elements.url.addEventListener("input", () => {
  choices.hidden = save.hidden = true;
  picker.show(null);
});

written.addEventListener("input", () => {
  for (const radio of choices.querySelectorAll("input")) radio.checked = false;
  save.hidden = false;
});

async function lookAtThePage() {
  const { url, text } = Object.fromEntries(new FormData(look));
  // Only a spec can ask for the browser, and the picker must see the page as the watch will.
  const where = stored?.render === "always" ? { spec: { url, render: "always" } } : { url };
  offer(await propose({ ...where, text }), stored);
}

async function propose(wish) {
  const proposal = await call(`POST /projects/${project}/watches/propose`, wish);
  sampleId = proposal.sampleId;
  picker.show(sampleId);
  return proposal.candidates;
}

function offer(found, earlierSpec) {
  if (!found.length) throw new Error("Nothing there can be watched. Pick another part, or write a spec.");
  const candidates = found.map((one) => ({ ...one, spec: withoutDefaults(inheriting(one.spec, earlierSpec)) }));
  const cards = candidates.map((candidate) => candidateCard(candidate, () => choose(candidate)));
  document.getElementById("candidates").replaceChildren(...cards);
  choices.hidden = save.hidden = false;
  const best = choices.querySelector("input");
  best.click();
  best.focus({ preventScroll: true });
  choices.scrollIntoView({ block: "nearest" });
}

function choose({ spec, name }) {
  written.value = JSON.stringify(spec, null, 2);
  // A default gives way to a name that the person has typed.
  if (!stored) save.elements.name.defaultValue = name.slice(0, save.elements.name.maxLength);
}
