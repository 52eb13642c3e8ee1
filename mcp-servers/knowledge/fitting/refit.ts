import { findAnswer } from "../answering/answer.ts";
import { candidatesFor } from "../answering/candidates.ts";
import { mayAnswer, pageFeatures } from "../answering/fit.ts";
import { passageFeatures } from "../answering/passage.ts";
import { readQuestion } from "../answering/question.ts";
import { threadOf } from "../answering/thread.ts";
import { WEIGHTS, type Weights } from "../answering/weights.ts";
import { PRIOR } from "./prior.ts";
import type { Example } from "./questions.ts";
import { type Choice, fitWeights } from "./regression.ts";

/** How firmly the weights are held to the prior. The example help centres are all small, and real ones are not. */
const PULL = 10;

export const OUTCOMES = [
  "answered",
  "wrong part",
  "wrong page",
  "declined",
  "rightly declined",
  "wrongly answered",
] as const;

function choicesIn({ text, context, library, pages, holds }: Example): Record<keyof Weights, Choice> {
  const question = readQuestion(text, threadOf(text, context, library), context.isProblem ?? false, library);
  const found = candidatesFor(question, library).filter((page) => mayAnswer(question, page));
  const right = found.filter(({ page }) => pages.includes(library.pages[page]?.path ?? ""));
  const options = found.map((page) => ({
    features: pageFeatures(question, page, found),
    isRight: right.includes(page),
  }));
  return {
    // To decline is an option with no features, which so scores zero.
    page: [...options, { features: {}, isRight: right.length === 0 }],
    passage: right.slice(0, 1).flatMap((page) =>
      page.passages.map((passage) => ({
        features: passageFeatures(question, page, passage),
        isRight: passage.blocks.some((block) => block.includes(holds)),
      })),
    ),
  };
}

export function refit(examples: Example[]): Weights {
  // The router misses some follow-ups, so their answers must also be found without its hint.
  const unhinted = examples
    .filter(({ context, pages }) => context.isFollowUp && pages.length > 0)
    .map((example) => ({ ...example, context: { ...example.context, isFollowUp: false } }));
  const choices = [...examples, ...unhinted].map(choicesIn);
  const fit = <Kind extends keyof Weights>(kind: Kind) =>
    fitWeights(
      Object.keys(WEIGHTS[kind]),
      choices.map((one) => one[kind]),
      PRIOR[kind],
      PULL,
    ) as Weights[Kind];
  return { page: fit("page"), passage: fit("passage") };
}

export function outcomeOf(
  { text, context, library, pages, holds }: Example,
  weights: Weights,
): (typeof OUTCOMES)[number] {
  const answer = findAnswer(
    text,
    threadOf(text, context, library),
    context.isProblem ?? false,
    library,
    weights,
  );
  if (pages.length === 0) return answer ? "wrongly answered" : "rightly declined";
  if (!answer) return "declined";
  if (!pages.includes(library.pages[answer.candidate.page]?.path ?? "")) return "wrong page";
  return answer.text.includes(holds) ? "answered" : "wrong part";
}
