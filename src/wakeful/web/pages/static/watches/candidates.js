// A candidate as a choice, with a glimpse of what it reads. All of that is a stranger's text.

import { element } from "../elements.js";

const VALUES_SHOWN = 6;
const LINES_SHOWN = 3;

export function candidateCard({ label, spec, values, lines }, onchange) {
  const pairs = Object.entries(values);
  const glimpse = pairs.length ? valueList(pairs) : lineList(lines);
  const noise = (spec.ignore ?? []).flatMap((rule) => [" ", element("code", {}, rule)]);
  return element(
    "div",
    { className: "card candidate" },
    element(
      "label",
      { className: "choice" },
      element("input", { type: "radio", name: "candidate", onchange }),
      element("strong", {}, label),
    ),
    ...glimpse,
    ...(noise.length ? [element("p", { className: "muted small" }, "Ignored as noise:", ...noise)] : []),
  );
}

function valueList(pairs) {
  const fact = ([key, value]) =>
    element("div", {}, element("dt", { className: "name" }, valueName(key)), element("dd", { className: "name" }, value));
  const more = pairs.length > VALUES_SHOWN ? [element("p", { className: "muted small" }, "And more.")] : [];
  return [element("dl", { className: "facts" }, ...pairs.slice(0, VALUES_SHOWN).map(fact)), ...more];
}

function lineList(lines) {
  const shown = lines.slice(0, LINES_SHOWN).map((line) => element("p", { className: "name" }, line));
  return [element("div", { className: "muted small" }, ...shown)];
}

// `plans[Lite].price` as `Lite price`.
const valueName = (key) => key.replace(/^[^[]+\[(.*)\]\.(.+)$/s, "$1 $2");
