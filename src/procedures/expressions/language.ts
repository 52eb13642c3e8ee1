import { Environment } from "@marcbachmann/cel-js";
import { DAY_MS } from "../../infra/time.ts";
import { registerNumbers, tidy } from "./numbers.ts";
import { isNumeral, timeOf } from "./operands.ts";

// CEL, with the functions and the arithmetic that procedures add to it.

function amountOf(given: unknown): number {
  const amount = isNumeral(given) || typeof given === "bigint" ? Number(given) : given;
  if (typeof amount !== "number" || !Number.isFinite(amount)) throw new Error("the amount is not a number");
  return amount;
}

function money(amount: unknown, currency: string): string {
  if (!/^[a-z]{3}$/i.test(currency)) throw new Error("the currency is not a code, such as USD");
  const usual = new Intl.NumberFormat("en", { style: "currency", currency }).resolvedOptions();
  // Never rounded, since people agree to the amount that they are shown.
  const options = { minimumFractionDigits: usual.minimumFractionDigits, maximumFractionDigits: 20 };
  return new Intl.NumberFormat("en", { style: "currency", currency, ...options }).format(
    tidy(amountOf(amount)),
  );
}

function round(amount: unknown, digits = 0n): number {
  const scale = 10 ** Number(digits);
  const number = amountOf(amount);
  return (Math.sign(number) * Math.round(tidy(Math.abs(number) * scale))) / scale;
}

/** Days of the calendar in UTC, from that date to today. */
function daysSince(date: unknown): bigint {
  const time = timeOf(date instanceof Date ? date.toISOString() : date);
  if (!time) throw new Error("the date is not written as 2027-01-31 or 2027-01-31T09:30:00Z");
  return BigInt(Math.floor(Date.now() / DAY_MS) - Math.floor(time.toMillis() / DAY_MS));
}

function create(): Environment {
  const language = new Environment({
    unlistedVariablesAreDyn: true,
    homogeneousAggregateLiterals: false,
    limits: { maxAstNodes: 2000, maxDepth: 100, maxCallArguments: 4 },
  })
    .registerFunction("money(dyn, string): string", money)
    .registerFunction("round(dyn): dyn", (amount) => round(amount))
    .registerFunction("round(dyn, int): dyn", round)
    .registerFunction("sum(list): dyn", (list: unknown[]) =>
      tidy(list.reduce((total: number, amount) => total + amountOf(amount), 0)),
    )
    .registerFunction("days_since(dyn): int", daysSince)
    .registerFunction("days_until(dyn): int", (date) => -daysSince(date));
  registerNumbers(language);
  return language;
}

let made: Environment | undefined;

export function language(): Environment {
  made ??= create();
  return made;
}

/** Whether an expression could not use this as the name of a value or a result. */
export function isReserved(name: string): boolean {
  if (["asker", "option", "error", "constructor", "prototype"].includes(name) || language().hasVariable(name))
    return true;
  return language().check(name).type !== "dyn";
}
