import { classifierFromExamples } from "../../../../src/models/classifier/from-examples.ts";
import { readablePart } from "./values.ts";

const SURE = 0.7;

const answers = classifierFromExamples<"withdraw" | "keep" | "other">("withdrawals");

/** An answer to "Shall I withdraw it?" Null for any other message. */
export function readWithdrawal(message: string): "withdraw" | "keep" | null {
  const { withdraw, keep } = answers.probabilities(readablePart(message));
  if (withdraw >= SURE) return "withdraw";
  return keep >= SURE ? "keep" : null;
}
