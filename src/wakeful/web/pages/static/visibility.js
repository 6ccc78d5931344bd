// What the form of AI visibility sends.

import { bodies } from "./bodies.js";

const split = (text, between) => text.split(between).map((part) => part.trim()).filter(Boolean);
const domains = (text) => split(text, /[\s,;]/);

function rival(line) {
  const [names, ...rest] = line.split("|");
  return { names: split(names, ";"), domains: domains(rest.join(" ")) };
}

bodies.visibility = (fields) => ({
  prompts: split(fields.get("prompts"), "\n"),
  names: split(fields.get("names"), "\n"),
  domains: domains(fields.get("domains")),
  rivals: split(fields.get("rivals"), "\n").map(rival),
  repeats: Number(fields.get("repeats")),
});
