// An interface is a list of names, one a line. A line of the form "OWNER requires NAME" is a demand on users.

const REQUIRES = " requires ";

/** The path of every field in a value, such as `.tickets[].id`, each after `name`. */
export function fieldNames(name, value) {
  if (Array.isArray(value)) return value.flatMap((item) => fieldNames(`${name}[]`, item));
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([key, inner]) => [
    `${name}.${key}`,
    ...fieldNames(`${name}.${key}`, inner),
  ]);
}

/** The same for what a JSON Schema allows, with its choices. `demands` adds the keys that it requires. */
export function schemaNames(name, schema, { demands = true } = {}) {
  const inside = (path, inner) => schemaNames(path, inner, { demands });
  const { properties = {}, additionalProperties = {}, propertyNames, items, required = [] } = schema;
  const freeKeys = Object.keys(additionalProperties).length > 0 ? (propertyNames?.enum ?? ["*"]) : [];
  const choices = schema.enum ?? ("const" in schema ? [schema.const] : []);
  return [
    name,
    ...choices.map((choice) => `${name} = ${choice}`),
    ...(demands ? required.map((key) => name + REQUIRES + key) : []),
    ...Object.entries(properties).flatMap(([key, inner]) => inside(`${name}.${key}`, inner)),
    ...freeKeys.flatMap((key) => inside(`${name}.${key}`, additionalProperties)),
    ...(items ? inside(`${name}[]`, items) : []),
    ...(schema.anyOf ?? schema.oneOf ?? []).flatMap((inner) => inside(name, inner)),
  ];
}

export function tidy(names) {
  return [...new Set(names.map((name) => name.replace(/ +/g, " ").trim()))].sort();
}

/** What would stop a program that was written against `released`. Whatever is only added does not. */
export function breaksBetween(released, today) {
  const [before, now] = [new Set(released), new Set(today)];
  const isDemand = (name) => name.includes(REQUIRES);
  const gone = released.filter((name) => !isDemand(name) && !now.has(name));
  const demanded = today.filter(
    (name) => isDemand(name) && !before.has(name) && before.has(name.split(REQUIRES)[0]),
  );
  return [
    ...gone.map((name) => `gone or changed: ${name}`),
    ...demanded.map((name) => `new demand: ${name}`),
  ];
}
