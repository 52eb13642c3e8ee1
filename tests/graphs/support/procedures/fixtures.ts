import { STRANGER } from "../../../../graphs/support/memory.ts";
import { skim } from "../../../../graphs/support/understand/read.ts";
import { NO_CONTEXT } from "../../../../src/domain/acts.ts";
import { loadClassifier } from "../../../../src/models/intents/classifier.ts";

export const classifier = loadClassifier();

export function read(text) {
  return skim({ text }, { ...NO_CONTEXT, about: STRANGER }, classifier);
}

export function procedure(title, description, examples, notFor = []) {
  const name = title.split(" ")[0].toLowerCase();
  return {
    name,
    file: `${name}.yaml`,
    version: "1",
    title,
    description,
    examples,
    notFor,
    who: [],
    values: [],
    steps: [],
  };
}

export const CANCEL = procedure(
  "Cancel an order",
  "The customer wants to cancel an order that they have placed.",
  [
    "Please cancel my order",
    "I don't want order 1042 any more",
    "I ordered the wrong thing, can you stop it before it ships?",
    "Call off my purchase",
  ],
);

export const REFUND = procedure(
  "Refund a duplicate charge",
  "The customer was charged more than once for the same thing, and wants the extra charge back.",
  [
    "I was charged twice",
    "There's a duplicate payment on my card, please refund it",
    "You billed me two times for the same order",
    "The same amount has gone out of my account twice",
  ],
);

export const RETURN = procedure("Return an item", "The customer wants to send back something they bought.", [
  "I want to return these shoes",
  "Can I send this back?",
  "It doesn't fit, I need a return label",
]);
