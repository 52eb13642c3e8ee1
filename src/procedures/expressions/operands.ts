import { DateTime } from "luxon";

// CEL calls values of different kinds unequal, and sorts texts by their letters. So `refunded != true` would pass for 1,
// and "99.00" > "100.00". A check must fail instead.

export const ORDERINGS = ["<", "<=", ">", ">="];
export const COMPARISONS = ["==", "!=", "in", ...ORDERINGS];

const DAY_LENGTH = "2027-01-31".length;

/** Many systems give an amount as text, such as "19.99". */
export function isNumeral(given: unknown): boolean {
  return typeof given === "string" && /^-?\d+(?:\.\d+)?$/.test(given);
}

/** In UTC. Null unless it is written as 2027-01-31, perhaps with a time. */
export function timeOf(given: unknown): DateTime<true> | null {
  if (typeof given !== "string" || !/^\d{4}-\d\d-\d\d/.test(given)) return null;
  const time = DateTime.fromISO(given.replace(" ", "T"), { zone: "utc" });
  return time.isValid ? time : null;
}

/** Two dates as numbers that sort rightly in any time zones. A day with no time is compared with the other's day. */
export function asInstants(left: unknown, right: unknown): [number, number] | null {
  const [first, second] = [timeOf(left), timeOf(right)];
  if (!first || !second) return null;
  const unit = [left, right].some((one) => String(one).length === DAY_LENGTH) ? "day" : "millisecond";
  return [first.startOf(unit).toMillis(), second.startOf(unit).toMillis()];
}

function kindOf(value: unknown): string {
  if (value === null) return "null";
  if (typeof value === "string") return "a text";
  if (typeof value === "number" || typeof value === "bigint") return "a number";
  if (typeof value === "boolean") return "true or false";
  if (Array.isArray(value)) return "a list";
  return value instanceof Map || value?.constructor === Object ? "a record" : "a time";
}

function remedyFor(kinds: string[]): string {
  if (kinds.includes("null")) return "Test for null first";
  if (kinds.includes("a record")) return "Name one of the record's fields";
  if (kinds.includes("a list")) return "Use in, exists() or size() for a list";
  if (kinds.includes("true or false")) return 'Compare it with what the tool gives, such as 1 or "true"';
  return "Write a number without quotes, or convert one of them with double() or string()";
}

function problemWithMembers(item: unknown, among: unknown): string | null {
  const members = among instanceof Map ? [...among.keys()] : among;
  if (!Array.isArray(members))
    return kindOf(among) === "a record" ? null : `it looks in ${kindOf(among)}, which is not a list`;
  const problems = members.filter((one) => one !== null).map((one) => problemWithOperands("==", item, one));
  return problems.includes(null) ? null : (problems[0] ?? null);
}

/** Why the operator cannot be trusted with these two, and what to write instead. It quotes neither. */
export function problemWithOperands(operator: string, left: unknown, right: unknown): string | null {
  if (operator === "in") return problemWithMembers(left, right);
  const kinds = [kindOf(left), kindOf(right)];
  const isEquality = operator === "==" || operator === "!=";
  if (isEquality && kinds.includes("null")) return null;
  if (kinds[0] !== kinds[1]) {
    const verb = COMPARISONS.includes(operator) ? "compares" : "combines";
    return `it ${verb} ${kinds.join(" with ")}. ${remedyFor(kinds)}`;
  }
  if (isEquality || kinds[0] !== "a text") return null;
  if (operator === "+")
    return isNumeral(left) && isNumeral(right)
      ? "it adds two texts. Convert them with double(), or to join them, put each in its own braces"
      : null;
  return ORDERINGS.includes(operator) && asInstants(left, right)
    ? null
    : `it uses ${operator} on texts that are not dates. Write a number without quotes, or convert a text with double()`;
}
