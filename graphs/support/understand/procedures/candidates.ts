import type { Value } from "../../../../src/domain/procedures.ts";
import { isSame, optionsOf } from "./options.ts";
import type { Wanted } from "./types.ts";
import { mentionsIn, readablePart } from "./values.ts";

/** The options that a message may mean, as "the lamp" does both of the charges for it. */
export function candidatesIn(message: string, wanted: Wanted, isAsked: boolean): Value[] {
  const mentions = mentionsIn(readablePart(message), [wanted], isAsked ? wanted.spec.name : null);
  return optionsOf(wanted)
    .map(({ value }) => value)
    .filter((value) => mentions.some((one) => !one.isRejected && isSame(one.value, value)));
}
