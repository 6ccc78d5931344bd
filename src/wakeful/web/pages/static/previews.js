// Shows what a trigger or a schedule means while it is typed, and back-tests a trigger.

import { call } from "./api.js";
import { bodies } from "./bodies.js";
import { element } from "./elements.js";

const PAUSE = 250;
const moment = new Intl.DateTimeFormat("en-GB", {
  weekday: "short", day: "numeric", month: "short", hour: "2-digit", minute: "2-digit",
});

export function previewWakeUps() {
  const trigger = document.querySelector("[data-shape=trigger]");
  if (!trigger) return;
  previewTrigger(trigger);
  const schedule = document.querySelector("[data-shape=schedule]");
  const showTimes = reader(schedule, async () => {
    const asked = bodies.schedule(new FormData(schedule)).schedule;
    const { times } = asked ? await call("POST /schedules/preview", asked) : {};
    return times && { says: times.length ? `Next: ${times.map(when).join(" · ")}` : "This time has passed." };
  });
  schedule.addEventListener("input", () => showTimes(PAUSE));
}

function previewTrigger(form) {
  const { project, routine: routineId } = form.dataset;
  const results = form.querySelector(".backtest");
  const { text, rule } = form.elements;
  const explain = reader(form, async (draft) => {
    const { event } = bodies.trigger(new FormData(form));
    const trigger = event && (await call(`POST /projects/${project}/triggers/compile`, { ...event, routineId, draft }));
    const keep = () => (rule.value = rule.value.trim() ? rule.value : JSON.stringify(trigger.rule, null, 2));
    return trigger && { says: trigger.explanation, keep };
  });
  form.addEventListener("input", ({ target }) => {
    // New words replace the old rule at once, so that saving never pairs the two.
    if (target === text) rule.value = "";
    results.replaceChildren();
    if (target === text || (target === rule && rule.value.trim())) explain(PAUSE, true);
  });
  form.addEventListener("click", async ({ target }) => {
    const button = target.closest("[data-backtest]");
    if (!button || form.ariaBusy) return;
    form.ariaBusy = "true";
    try {
      if (!(await explain(0, false))) return;
      const { event, batchSeconds } = bodies.trigger(new FormData(form));
      const judge = button.dataset.backtest === "judge";
      const found = await call(`POST /projects/${project}/triggers/backtest`, { ...event, routineId, batchSeconds, judge });
      results.replaceChildren(...told(found, "hasJudge" in form.dataset && !judge));
    } catch (error) {
      results.replaceChildren(element("p", { className: "callout bad" }, error.message));
    } finally {
      form.ariaBusy = null;
    }
  });
}

// Returns a function that fills the form's reading after a pause. Only the latest call has any effect.
function reader(form, read) {
  const output = form.querySelector(".reading");
  let latest = 0;
  return async (pause, ...given) => {
    const turn = ++latest;
    form.querySelector(".result")?.remove();
    await new Promise((done) => setTimeout(done, pause));
    if (turn !== latest) return false;
    const reading = await read(...given).catch((error) => ({ says: error.message, refused: true }));
    if (turn !== latest) return false;
    output.textContent = reading?.says ?? "";
    output.classList.toggle("refused", Boolean(reading?.refused));
    reading?.keep?.();
    return Boolean(reading && !reading.refused);
  };
}

function told({ runs, eventIds, replayed, unsure, waiting, cost, latest, judgeFailure }, mayAsk) {
  if (!replayed) return [element("p", {}, "No event of this kind is stored yet, so there is nothing to replay.")];
  const sentences = [
    `${count(eventIds.length, "event")} of ${replayed.toLocaleString("en")} would have matched.`,
    cost ? `The likely cost is $${cost.toFixed(cost < 0.01 ? 4 : 2)}.` : "",
    unsure ? `${count(unsure, "event")} would be unsure.` : "",
    waiting ? `The daily cap would still hold ${count(waiting, "event")}.` : "",
    judgeFailure ?? "",
  ];
  const runLine = ({ at, eventCount, items }) => {
    const more = eventCount > items.length ? [`and ${count(eventCount - items.length, "earlier event")}`] : [];
    return element("li", {}, element("span", { className: "muted" }, `${when(at)} `), [...items, ...more].join(" · "));
  };
  const ask = element("button", { type: "button" }, "Ask the judge");
  ask.dataset.backtest = "judge";
  return [
    element("p", {}, element("strong", {}, `It would have started ${count(runs, "run")}. `), sentences.join(" ")),
    element("ul", { className: "log small" }, ...latest.map(runLine)),
    ...(unsure && mayAsk ? [element("div", { className: "actions" }, ask)] : []),
  ];
}

const when = (time) => moment.format(new Date(time)).replaceAll(",", "");
const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
