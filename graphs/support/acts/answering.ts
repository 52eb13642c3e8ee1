import { type Act, findAct } from "../../../src/domain/acts.ts";
import type { HelpOutcome, Passage } from "../../../src/domain/help.ts";
import { isQuestion } from "../../../src/domain/question-form.ts";
import { isSavedAnswer } from "../../../src/domain/saved-answers.ts";
import { wordCount } from "../../../src/domain/text.ts";
import { clarifyingOptions, FEEDBACK } from "../choices.ts";
import { foundAnyAnswer, withoutRepeat } from "../help/find.ts";
import { aboutAsker } from "../memory.ts";
import type { State, SupportResponse, TurnContext } from "../state.ts";
import { file } from "./filing.ts";

// Answers a question from the pages, or says that they don't.

/** In words. */
const LONGEST_REMARK = 12;

type Outcome = Partial<SupportResponse>;

/** A sentence from the page that was just quoted needs no introduction. */
export function quote(passage: Passage, isFromCitedPage: boolean, { line }: TurnContext): Outcome {
  const { title, heading, text } = passage;
  const page = heading && heading !== title ? `${title}: ${heading}` : title;
  const introduction = isFromCitedPage || isSavedAnswer(passage.path) ? [] : [line("from_help", { page })];
  return { explanation: [...introduction, { type: "markdown", text }], sources: [passage] };
}

/** Feedback in words is about the question before it. */
export function outcomeOf(
  outcome: HelpOutcome["outcome"],
  { route, memory, history }: State,
  { input }: TurnContext,
): HelpOutcome {
  const since = aboutAsker(memory, input).matter?.since ?? Number.POSITIVE_INFINITY;
  const asked = route.isChosen
    ? undefined
    : history.find(({ kind, position }) => kind === "message" && position >= since);
  return { question: asked?.text ?? input.content.text, outcome };
}

function withoutPage(act: Act, state: State, turn: TurnContext): Outcome | Promise<Outcome> {
  const { route, findings } = state;
  const { line, model } = turn;
  if (act.ticketId !== null) return file({ ...act, type: "add" }, state, turn);
  if (act.intent === "billing_dispute")
    return { lines: [line("refund_needs_person")], offerLabel: "label_pass_on" };
  const isMetByRecords = act.topic === "task" || !findAct(route.acts, "look_up", "change");
  if (isMetByRecords && findings.records.length > 0) return {};
  if (act.topic === "story")
    return file({ ...act, type: "report", intent: "report_problem", topic: "fault" }, state, turn);
  const options = route.mayMean ? clarifyingOptions(route.mayMean) : [];
  if (options.length > 0) return { lines: [line("clarify")], choice: options };
  const isRestAnswered = findings.records.length > 0 || foundAnyAnswer(state.help);
  const refusal = isRestAnswered ? "cannot_answer_rest" : "cannot_answer";
  return { ...unanswered(act), lines: [line(model.hasFailed ? "cannot_answer_now" : refusal)] };
}

function unanswered({ words }: Act): Outcome {
  return { offerLabel: "label_person", helpOutcome: { question: words, outcome: "unanswered" } };
}

export function answer(act: Act, state: State, turn: TurnContext): Outcome | Promise<Outcome> {
  const { route, help, memory, history } = state;
  const { line, input } = turn;
  const { matter } = aboutAsker(memory, input);
  if (act.topic === "unhelpful") {
    if (matter?.isProblem && !route.isChosen) return file(act, state, turn);
    const helpOutcome = outcomeOf("unhelpful", state, turn);
    return { lines: [line("unhelpful")], offerLabel: "label_person", helpOutcome };
  }
  const found = help.get(act);
  const quoted = history.flatMap(({ kind, text }) => (kind === "answer" ? text : [])).join("\n");
  const passage =
    found?.answer && found.isFromCitedPage ? withoutRepeat(found.answer, act.words, quoted) : found?.answer;
  if (found && passage) {
    const followsRefund = found.isFromCitedPage && matter?.topic.startsWith("billing_dispute.");
    // A lead's answer to a plain question about money is all that a person would say.
    const isSettled = isSavedAnswer(passage.path) && act.topic === "question";
    const offersReview =
      (act.intent === "billing_dispute" || followsRefund) && act.ticketId === null && !isSettled;
    return {
      ...quote(passage, found.isFromCitedPage, turn),
      ...(offersReview ? { offerLabel: "label_pass_on" } : { choice: FEEDBACK }),
    };
  }
  // A remark on a page asks nothing, so there is nothing to decline.
  const isRemark =
    act.topic === "follow_up" && !isQuestion(act.words) && wordCount(act.words) <= LONGEST_REMARK;
  if (isRemark && matter?.page && act.ticketId === null && !route.details.negated)
    return { lines: [line("acknowledge")] };
  return found?.answer && act.ticketId === null
    ? { ...unanswered(act), lines: [line("nothing_further")] }
    : withoutPage(act, state, turn);
}
