import { z } from "zod";
import { reviewPrompt } from "../prompts.ts";
import { type AnalyticsNode, MOST_RETRIES } from "../state.ts";

const reviewing = z.object({
  case_for: z.string(),
  case_against: z.string(),
  flaw: z.string().nullable(),
  mend: z.enum(["sql", "analysis"]),
});

/** A flaw that is never mended stays in `problem`, and the answer then warns of it. */
export const review: AnalyticsNode = async (state, inquiry) => {
  const verdict = await inquiry.model.use("main", (chat, budget) =>
    chat.extract(reviewPrompt(state, inquiry), reviewing, budget),
  );
  if (!verdict)
    return {
      notes: [...state.notes, "I couldn't review this finding."],
      next: "answer",
      decision: "the model failed",
    };
  const { flaw: problem, mend } = verdict;
  if (!problem) return { next: "answer", decision: "no flaw" };
  if (state.reviews === MOST_RETRIES) return { problem, next: "answer", decision: "still flawed" };
  return {
    problem,
    reviews: state.reviews + 1,
    next: mend === "sql" ? "write-sql" : "analyse",
    decision: `sent the ${mend} back`,
  };
};
