// From a form's fields to the API's JSON, for the forms where the two differ. A form names its own in data-shape.

export const bodies = {
  project: (fields) => ({
    name: fields.get("siteUrl").trim().replace(/^https?:\/\//i, "").split("/")[0] || "My site",
    siteUrl: fields.get("siteUrl"),
    timezone: Intl.DateTimeFormat().resolvedOptions().timeZone,
    firstCheck: true,
  }),
  job: (fields) => ({ ...Object.fromEntries(fields), checks: fields.getAll("checks") }),
  watch: (fields) => ({ name: fields.get("name").trim() || null, everyMinutes: Number(fields.get("everyMinutes")) }),
  trigger: (fields) => ({ event: trigger(fields), batchSeconds: Number(fields.get("batchSeconds")) }),
  schedule: (fields) => ({ schedule: schedule(fields), catchUp: fields.has("catchUp") }),
  answers,
};

function answers(fields) {
  const given = [...fields].filter(([, words]) => words.trim());
  if (!given.length) throw new Error("Choose at least one answer.");
  return { answers: Object.fromEntries(given) };
}

function trigger(fields) {
  const text = fields.get("text").trim() || null;
  if (!fields.get("rule").trim()) return text && { text };
  try {
    return { text, rule: JSON.parse(fields.get("rule")) };
  } catch (error) {
    throw new Error(`The rule is not valid JSON. ${error.message}`);
  }
}

function schedule(fields) {
  const timezone = fields.get("timezone");
  switch (fields.get("mode")) {
    case "words":
      return fields.get("words").trim() ? { text: fields.get("words"), timezone } : null;
    case "weekly": {
      const days = fields.getAll("days");
      if (!days.length || !fields.get("time")) throw new Error("Choose a time and at least one day.");
      const [hour, minute] = fields.get("time").split(":").map(Number);
      return { cron: `${minute} ${hour} * * ${days.length === 7 ? "*" : days.join(",")}`, timezone };
    }
    case "cron":
      return { cron: fields.get("cron"), timezone };
    case "once":
      if (!fields.get("at")) throw new Error("Choose a date and a time.");
      return { at: new Date(fields.get("at")).toISOString() };
    default:
      return null;
  }
}
