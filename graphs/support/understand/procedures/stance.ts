import { classifierFromExamples } from "../../../../src/models/classifier/from-examples.ts";
import { type Subject, withStandIns } from "./subject.ts";

/** What words on a procedure's subject do. They are the headings in src/models/examples/starts.yaml. */
export type Stance = "asks" | "how" | "about" | "status" | "past" | "refuses";

const starts = classifierFromExamples<Stance>("starts");

export function stancesOf(subject: Subject, words: string[]): Record<Stance, number> {
  return starts.probabilities(withStandIns(subject, words));
}
