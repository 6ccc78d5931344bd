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
  await call(`PATCH /watches/${hear.dataset.watch}`, { agentId: await agentToTell(hear) });
  await refresh();
});
