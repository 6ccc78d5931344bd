// The page of one watch: checking it now, and adding a routine that hears it.

import { call } from "../api.js";
import { onSubmit, say } from "../forms.js";
import { refresh } from "../live.js";
import { agentToTell } from "./agents.js";

const { check, hear } = document.forms;

onSubmit(check, async () => {
  const { result } = await call(`POST /watches/${check.dataset.watch}/check`);
  const [, sentence, isGood] = JSON.parse(check.dataset.results)[result];
  await refresh();
  say(check, sentence, isGood ? "status" : "alert");
});

onSubmit(hear, async () => {
  const name = document.getElementById("heading").textContent;
  const clause = { on: "external.changed", where: [{ field: "watchId", op: "eq", value: hear.dataset.watch }] };
  const event = { text: `when ${name} changes`, rule: { version: 1, when: [clause] } };
  await call(`POST /agents/${await agentToTell(hear)}/routines`, { name, event, batchSeconds: 0 });
  await refresh();
});
