import { InvalidArgumentError, Option } from "commander";
import type { Role } from "../../domain/people.ts";

export function wholeNumber(text: string): number {
  if (!/^\d{1,10}$/.test(text)) throw new InvalidArgumentError("It must be a whole number.");
  return Number(text);
}

export function asOption(defaultRole: Role): Option {
  return new Option("--as <who>", "lead, staff, guest or customer:ID").default(defaultRole);
}
