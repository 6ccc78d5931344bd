// The agent that a form says to tell. In a project that has none, it is made first.

import { call } from "../api.js";

export async function agentToTell(form) {
  const { agentId, agentName } = form.elements;
  if (agentId) return agentId.value;
  // Remembered, so that a second try after a refusal makes no second agent.
  form.dataset.agent ??= (await call(`POST /projects/${form.dataset.project}/agents`, { name: agentName.value })).id;
  return form.dataset.agent;
}
