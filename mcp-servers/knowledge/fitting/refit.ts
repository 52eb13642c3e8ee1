import { findAnswer } from "../answering/answer.ts";
import { candidatesFor } from "../answering/candidates.ts";
import { mayAnswer, pageFeatures } from "../answering/fit.ts";
import { passageFeatures } from "../answering/passage.ts";
import { type Question, readQuestion } from "../answering/question.ts";
import { threadOf } from "../answering/thread.ts";
import type { Weights } from "../answering/weights.ts";
import type { Restraint } from "./prior.ts";
import type { Example } from "./questions.ts";
import { type Choice, fitWeights } from "./regression.ts";

export const OUTCOMES = [
  "answered",
  "wrong part",
  "wrong page",
  "declined",
  "rightly declined",
  "wrongly answered",
] as const;

type Choices = Record<keyof Weights, Choice>;

function questionOf({ text, context, library, meaning }: Example): Question {
  const thread = threadOf(text, context, library);
  return readQuestion(text, { thread, isProblem: context.isProblem ?? false, meaning }, library);
}

function choicesIn(example: Example): Choices {
  const { library, pages, holds } = example;
  const question = questionOf(example);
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

/** What a fit learns from one example. */
export function lessonsIn(example: Example): Choices[] {
  const { context, pages } = example;
  // The router misses some follow-ups, so their answers must also be found without its hint.
  const unhinted =
    context.isFollowUp && pages.length > 0
      ? [{ ...example, context: { ...context, isFollowUp: false } }]
      : [];
  return [example, ...unhinted].map(choicesIn);
}

/** Fits anew the features that `current` has weights for. */
export function refit(choices: Choices[], current: Weights, { prior, pull }: Restraint): Weights {
  const fit = <Kind extends keyof Weights>(kind: Kind) =>
    fitWeights(
      Object.keys(current[kind]),
      choices.map((one) => one[kind]),
      prior[kind],
      pull,
    ) as Weights[Kind];
  return { page: fit("page"), passage: fit("passage") };
}

export function outcomeOf(example: Example, weights: Weights): (typeof OUTCOMES)[number] {
  const { library, pages, holds } = example;
  const answer = findAnswer(questionOf(example), library, weights);
  if (pages.length === 0) return answer ? "wrongly answered" : "rightly declined";
  if (!answer) return "declined";
  if (!pages.includes(library.pages[answer.candidate.page]?.path ?? "")) return "wrong page";
  return answer.text.includes(holds) ? "answered" : "wrong part";
}
