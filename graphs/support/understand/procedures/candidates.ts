import { isSameValue, type Value } from "../../../../src/domain/procedures.ts";
import { optionsOf } from "./options.ts";
import type { Wanted } from "./types.ts";
import { mentionsIn, readablePart } from "./values.ts";

/**
 * The options that a message may mean, as "the lamp" does both of the charges for it. If it means none, then any value
 * that it plainly gives all the same. Words that give one of the procedure's other `values` name no option.
 */
export function candidatesIn(
  message: string,
  wanted: Wanted,
  isAsked: boolean,
  values: Wanted[] = [],
): Value[] {
  const { name } = wanted.spec;
  const all = [wanted, ...values.filter(({ spec }) => spec.name !== name)];
  const meant = mentionsIn(readablePart(message), all, isAsked ? name : null)
    .filter((one) => one.name === name && !one.isRejected)
    .map(({ value }) => value);
  const options = optionsOf(wanted)
    .map(({ value }) => value)
    .filter((value) => meant.some((one) => isSameValue(one, value)));
  return options.length > 0 ? options : meant.slice(0, 1);
}
