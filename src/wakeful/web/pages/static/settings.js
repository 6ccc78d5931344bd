// The settings of an agent, a routine and a project: what their forms send, and the test of a model.

import { call } from "./api.js";
import { bodies } from "./bodies.js";
import { attempt, say } from "./forms.js";

const text = (fields, name) => fields.get(name).trim() || null;
const number = (fields, name) => (fields.get(name) ? Number(fields.get(name)) : null);
const numbers = (fields, ...names) => Object.fromEntries(names.map((name) => [name, number(fields, name)]));
// A secret is never shown again, so an empty field leaves the stored one as it is.
const secret = (fields, name) => (text(fields, name) ? { [name]: text(fields, name) } : {});

// The fields that are named `name.part`.
function group(fields, name, read) {
  const names = [...fields.keys()].filter((one) => one.startsWith(`${name}.`));
  return { [name]: Object.fromEntries(names.map((one) => [one.slice(name.length + 1), read(fields, one)])) };
}

Object.assign(bodies, {
  agent: (fields) => ({ ...Object.fromEntries(fields), model: text(fields, "model") }),
  permissions: (fields) => group(fields, "permissions", text),
  limits: (fields) => ({
    ...numbers(fields, "dailyBudget"),
    ...group(fields, "limits", number),
    ...bodies.permissions(fields),
    paths: fields.get("paths").match(/\S.*/g) ?? [],
  }),
  web: (fields) => ({ hosts: fields.get("hosts").match(/[^\s,]+/g) ?? [], openWeb: fields.has("openWeb") }),
  budget: (fields) => ({ ...numbers(fields, "dailyBudget", "parallelRuns"), timezone: fields.get("timezone") }),
  model: (fields) => ({
    name: fields.get("name"),
    baseUrl: text(fields, "baseUrl"),
    ...secret(fields, "key"),
    ...numbers(fields, "inputPrice", "outputPrice"),
  }),
  recipient: (fields) => ({
    name: fields.get("name"),
    kinds: fields.getAll("kinds"),
    agentIds: fields.has("agentIds") ? fields.getAll("agentIds") : null,
    ...secret(fields, "url"),
    ...numbers(fields, "digestHour"),
  }),
  server,
  skill,
});

function server(fields) {
  const [name, given] = [fields.get("name"), fields.get("url").trim()];
  const lines = fields.get("secrets").split("\n").filter((line) => line.trim());
  const pairs = lines.map((line) => line.trim().match(/^([^=:\s]+)\s*[=:]\s*(.*)$/)?.slice(1));
  if (pairs.includes(undefined)) throw new Error("Write each header or variable as NAME=value, on a line of its own.");
  if (/^https?:\/\//i.test(given)) return { name, url: given, headers: Object.fromEntries(pairs) };
  const words = given.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? [];
  const [command, ...rest] = words.map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, "$1$2"));
  return { name, command, arguments: rest, environment: Object.fromEntries(pairs) };
}

async function skill(fields) {
  const chosen = fields.getAll("folder").filter((file) => file.name && !file.webkitRelativePath.includes("/.git/"));
  if (!chosen.length && !text(fields, "pasted")) throw new Error("Choose a folder, or paste a SKILL.md.");
  if (!chosen.length) return { files: { "SKILL.md": fields.get("pasted") } };
  const isText = async (file) => !(await file.slice(0, 8000).text()).includes("\0");
  const files = {};
  let size = 0;
  for (const file of chosen) {
    if (!(await isText(file))) continue;
    if ((size += file.size) > 2 ** 20) throw new Error("The folder holds more than 1 MiB of text. Choose the skill's own folder.");
    files[file.webkitRelativePath] = await file.text();
  }
  return { files };
}

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (!form.dataset.try) return;
  event.preventDefault();
  attempt(form, async () => {
    const { failure, seconds, worked } = await call(form.dataset.try);
    if (failure) throw new Error(failure);
    say(form, `It works: ${worked.join(" and ")} in ${seconds.toFixed(1)} s.`, "status");
  });
});

document.getElementById("zones")?.append(...Intl.supportedValuesOf("timeZone").map((zone) => new Option(zone)));
