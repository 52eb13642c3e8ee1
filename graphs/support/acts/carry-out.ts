import { type Act, isNewMatter } from "../../../src/domain/acts.ts";
import type { HelpOutcome, Passage } from "../../../src/domain/help.ts";
import type { Template } from "../../../src/domain/wording.ts";
import { clarifyingOptions, FEEDBACK, fixOptions } from "../choices.ts";
import { repeatsAtLength, restOf } from "../help/find.ts";
import { aboutAsker } from "../memory.ts";
import { combineResponses, type State, type SupportResponse, type TurnContext } from "../state.ts";
import { readConsent } from "../understand/consent.ts";
import { isQuestion } from "../understand/request.ts";
import { callsLeads, file } from "./filing.ts";
import { settleTicket, tellOfTicket } from "./following.ts";

type Outcome = Partial<SupportResponse>;

const SMALL_TALK: Template[] = [
  "greeting",
  "lead_in",
  "thanks",
  "goodbye",
  "about_bot",
  "acknowledge",
  "helpful",
  "solved",
  "wait",
  "wishes",
  "annoyed",
  "kept_open",
];

/** A sentence from the page that was just quoted needs no introduction. */
function quote(passage: Passage, isFromCitedPage: boolean, { line }: TurnContext): Outcome {
  const { title, heading, text } = passage;
  const page = heading && heading !== title ? `${title}: ${heading}` : title;
  const introduction = isFromCitedPage ? [] : [line("from_help", { page })];
  return { explanation: [...introduction, { type: "markdown", text }], sources: [passage] };
}

/** Feedback in words is about the question before it. */
function outcomeOf(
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

async function answer(act: Act, state: State, turn: TurnContext): Promise<Outcome> {
  const { route, help, memory, findings, history } = state;
  const { line, model, input } = turn;
  if (act.topic === "unhelpful") {
    if (aboutAsker(memory, input).matter?.isProblem && !route.isChosen) return file(act, state, turn);
    return {
      lines: [line("unhelpful")],
      offerLabel: "label_person",
      helpOutcome: outcomeOf("unhelpful", state, turn),
    };
  }
  const found = help.get(act);
  const offersReview = act.intent === "billing_dispute" && act.ticketId === null;
  const quoted = history.flatMap(({ kind, text }) => (kind === "answer" ? text : [])).join("\n");
  const isRepeat = found?.answer && act.topic === "follow_up" && repeatsAtLength(found.answer, quoted);
  if (found?.answer && !isRepeat)
    return {
      ...quote(found.answer, found.isFromCitedPage, turn),
      ...(offersReview ? { offerLabel: "label_pass_on" } : { choice: FEEDBACK }),
    };
  const rest = restOf(found?.citedPage ?? [], quoted);
  const unanswered = {
    offerLabel: "label_person",
    helpOutcome: { question: act.words, outcome: "unanswered" },
  } as const;
  if (rest)
    return {
      ...unanswered,
      explanation: [line("rest_of_page", { page: rest.title }), { type: "markdown", text: rest.text }],
      sources: [rest],
    };
  if (isRepeat) return { ...unanswered, lines: [line("nothing_further")] };
  if (act.ticketId !== null) return file({ ...act, type: "add", intent: "question" }, state, turn);
  if (offersReview) return { lines: [line("refund_needs_person")], offerLabel: "label_pass_on" };
  if (act.topic === "task" && findings.records.length > 0) return {};
  const options = route.mayMean ? clarifyingOptions(route.mayMean) : [];
  if (options.length > 0) return { lines: [line("clarify")], choice: options };
  const isPartOfMessage = route.acts.length > 1;
  const refusal = isPartOfMessage ? "cannot_answer_rest" : "cannot_answer";
  return { ...unanswered, lines: [line(model.hasFailed ? "cannot_answer_now" : refusal)] };
}

async function report(act: Act, state: State, turn: TurnContext): Promise<Outcome> {
  const { line, input } = turn;
  const fix = state.help.get(act)?.answer;
  if (fix) return { ...quote(fix, false, turn), lines: [line("offer_fix")], choice: fixOptions(act) };
  const hasNothingToFile =
    act.topic === "ticket" &&
    !aboutAsker(state.memory, input).matter &&
    state.route.details.otherWords.length <= 2;
  return hasNothingToFile ? { lines: [line("ask_for_problem")] } : file(act, state, turn);
}

function chat(act: Act, state: State, turn: TurnContext): Outcome {
  const { line, input } = turn;
  if (act.topic === "settled") return {};
  if (act.type === "answer") {
    const consent = readConsent(act.words);
    if (consent?.answer === "no" && aboutAsker(state.memory, input).awaiting)
      return { lines: [line("change_declined")] };
    return {
      lines: [line(consent?.isFirm ? "nothing_pending" : "acknowledge")],
    };
  }
  // In the middle of a conversation, a remark needs no list of what the bot can do.
  const isRemark = state.history.length > 0 && !isQuestion(act.words);
  return {
    lines: [
      line(SMALL_TALK.find((template) => template === act.topic) ?? (isRemark ? "acknowledge" : "chat")),
    ],
    offerLabel: act.topic === "annoyed" ? "label_person" : null,
    helpOutcome: act.topic === "helpful" ? outcomeOf("helpful", state, turn) : null,
  };
}

function carryOutOne(act: Act, state: State, turn: TurnContext): Outcome | Promise<Outcome> {
  const page = state.help.get(act)?.answer;
  switch (act.type) {
    case "ask":
      return answer(act, state, turn);
    case "report":
      return report(act, state, turn);
    case "suggest":
    case "add":
      return page ? answer(act, state, turn) : file(act, state, turn);
    case "not_solved":
      return page ? report(act, state, turn) : file(act, state, turn);
    case "dispute":
    case "sensitive":
    case "want_person":
      return file(act, state, turn);
    case "chase":
    case "ask_ticket":
      return tellOfTicket(act, state, turn);
    case "solved":
      return settleTicket(act, state, turn);
    case "answer":
    case "chatter":
      return chat(act, state, turn);
    case "rate":
      return { lines: [turn.line("rated")] };
    default:
      // The records have been served, or the analytics node answers.
      return page ? quote(page, false, turn) : {};
  }
}

/** A message goes on each ticket once, and a request for a person goes with the problem beside it. */
function withoutRepeats(acts: Act[]): Act[] {
  const isFiled = (act: Act): boolean =>
    ["add", "not_solved", "dispute"].includes(act.type) || isNewMatter(act) || callsLeads(act);
  const problems = acts.filter((act) => isFiled(act) && !callsLeads(act));
  const isFirstOnItsTicket = (act: Act): boolean =>
    isNewMatter(act) || problems.find(({ ticketId }) => ticketId === act.ticketId) === act;
  const kept =
    problems.length > 0 ? problems.filter(isFirstOnItsTicket) : acts.filter(callsLeads).slice(0, 1);
  return acts.filter((act) => !isFiled(act) || kept.includes(act));
}

/** Checks each act and carries it out, in order, whether the local reader or the model chose it. */
export async function carryOut(acts: Act[], state: State, turn: TurnContext): Promise<SupportResponse> {
  const withActs = { ...state, route: { ...state.route, acts } };
  const outcomes: Outcome[] = [];
  for (const act of withoutRepeats(acts)) outcomes.push(await carryOutOne(act, withActs, turn));
  return combineResponses([{ acts }, ...outcomes]);
}
