import { nameInWords } from "../../../src/domain/argument-words.ts";
import { type Confirmation, PLUGIN_SEPARATOR } from "../../../src/domain/tools.ts";
import type { Template } from "../../../src/domain/wording.ts";
import { termOf, wordsOf } from "../../../src/domain/words.ts";
import { readClause } from "./clauses.ts";

// Where a change cancels something, "cancel" is both the change and a way to refuse it.

function actionWords({ tool }: Confirmation): string[] {
  return wordsOf(nameInWords(tool.split(PLUGIN_SEPARATOR).at(-1) ?? ""));
}

/** A value further on in the sentence may be a model's, and says nothing of what the change does. */
const OPENING_WORDS = 3;

/** The terms that say what a change does, and that would be a no by themselves. */
export function cancellingTerms(change: Confirmation): string[] {
  const [sentence = ""] = (change.words ?? "").split("\n");
  const words = [...actionWords(change), ...wordsOf(sentence).slice(0, OPENING_WORDS)];
  const isNo = (word: string): boolean => {
    const { label, isSure } = readClause(word);
    return label === "no" && isSure;
  };
  return words.filter((word) => isNo(word) || isNo(termOf(word))).map(termOf);
}

/** How the asker is told to answer, and the labels of the two buttons. */
export function waysToAnswer(change: Confirmation): Record<"hint" | "yes" | "no", Template> {
  return cancellingTerms(change).length > 0
    ? { hint: "how_to_go_ahead", yes: "label_go_ahead", no: "label_leave" }
    : { hint: "how_to_confirm", yes: "label_confirm", no: "label_cancel" };
}
