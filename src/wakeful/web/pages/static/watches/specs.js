// A spec on its way between the API and the text that a person edits.

const SECRET_PARTS = ["headers", "cookies"];

export function parseSpec(text) {
  try {
    return { ...JSON.parse(text) };
  } catch (error) {
    throw Object.assign(new Error(`The spec is not valid JSON. ${error.message}`), { field: "spec" });
  }
}

export function withoutDefaults(spec) {
  const isSet = (value) => value && (typeof value !== "object" || Object.keys(value).length);
  const set = Object.entries(spec).filter(([name, value]) => isSet(value) && !(name === "render" && value === "auto"));
  return JSON.parse(JSON.stringify(Object.fromEntries(set), (_, value) => value ?? undefined));
}

// The stand-in for a stored secret must not be sent to the site as if it were the secret.
export function withoutHidden(spec, hidden) {
  const known = (part) => Object.fromEntries(Object.entries(spec[part] ?? {}).filter(([, value]) => value !== hidden));
  return { ...spec, ...Object.fromEntries(SECRET_PARTS.map((part) => [part, known(part)])) };
}

// A new choice keeps how the earlier spec fetched and compared, as long as it is on the same site.
export function inheriting(spec, earlier) {
  if (!earlier || (URL.canParse(earlier.url) && new URL(earlier.url).origin !== new URL(spec.url).origin)) return spec;
  const { url, select, extract, ignore = [], ...settings } = earlier;
  return {
    ...spec,
    ...settings,
    ...Object.fromEntries(SECRET_PARTS.map((part) => [part, { ...earlier[part], ...spec[part] }])),
    ignore: [...new Set([...(url === spec.url ? ignore : []), ...spec.ignore])],
  };
}
