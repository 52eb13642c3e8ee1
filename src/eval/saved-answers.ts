import type { SavedAnswer } from "../domain/saved-answers.ts";

/** A line for each way to ask. It holds no answer for the bot to use, so it fails once the saved one is gone. */
export function evalLinesOf({ questions, answer }: SavedAnswer): string[] {
  return questions.map((text) =>
    JSON.stringify({
      as: "guest",
      saved_answers: true,
      conversation: [{ text, expect: { includes: [answer] } }],
    }),
  );
}
