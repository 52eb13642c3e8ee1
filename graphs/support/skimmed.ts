import { STRANGER } from "./memory.ts";
import type { TurnContext } from "./state.ts";
import { type Reading, skim } from "./understand/read.ts";

/** Reads some of a message's words by themselves. */
export function skimmed(text: string, { input, classifier }: TurnContext): Reading {
  return skim({ text }, { ...input.desk, about: STRANGER }, classifier);
}
