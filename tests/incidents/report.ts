import { STRANGER } from "../../graphs/support/memory.ts";
import { skim } from "../../graphs/support/understand/read.ts";
import { NO_CONTEXT } from "../../src/domain/acts.ts";
import { loadClassifier } from "../../src/models/intents/classifier.ts";

const classifier = loadClassifier();

/** A customer's first message, as the matching gets it. */
export function report(text) {
  return { text, reading: skim({ text }, { ...NO_CONTEXT, about: STRANGER }, classifier) };
}
