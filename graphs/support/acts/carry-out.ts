import { type Act, isNewMatter } from "../../../src/domain/acts.ts";
import { shareOfWords } from "../../../src/domain/problems.ts";
import { isQuestion } from "../../../src/domain/question-form.ts";
import { wordCount } from "../../../src/domain/text.ts";
import type { Template } from "../../../src/domain/wording.ts";
import { fixOptions } from "../choices.ts";
import { aboutAsker, lastAnswerIn } from "../memory.ts";
import { combineResponses, type State, type SupportResponse, type TurnContext } from "../state.ts";
import { readConsent } from "../understand/consent.ts";
import { answer, outcomeOf, quote } from "./answering.ts";
import { callsLeads, file } from "./filing.ts";
import { settleTicket, tellOfTicket } from "./following.ts";

type Outcome = Partial<SupportResponse>;

const SAME_AS_PAGE = 0.5;
/** In words. A longer remark tends to list what was tried. */
const LONGEST_CONFIRMATION = 10;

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

/** "I did change my password", just after a page that names that as the cause, does not say that its fix has failed. */
function confirmsCause(act: Act, { route, memory }: State, { input, transcript }: TurnContext): boolean {
  const isDetail = act.topic === "detail" && act.ticketId === null && !route.details.negated;
  const isCalm = !route.isUrgent && !route.isChosen && !isQuestion(act.words);
  const isBrief = wordCount(act.words) <= LONGEST_CONFIRMATION;
  const hasFix = Boolean(aboutAsker(memory, input).matter?.page);
  return (
    isDetail &&
    isCalm &&
    isBrief &&
    hasFix &&
    shareOfWords(act.words, lastAnswerIn(transcript)) >= SAME_AS_PAGE
  );
}

/** The policy alone would read as a yes to "did you refund it?", so the ticket's standing goes with it. */
async function answerBesideDispute(act: Act, state: State, turn: TurnContext): Promise<Outcome> {
  const answered = await answer(act, state, turn);
  if (!answered.sources) return answered;
  return combineResponses([answered, await tellOfTicket({ ...act, type: "ask_ticket" }, state, turn)]);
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
  const tellsWhatItDoes =
    ["greeting", "about_bot"].includes(act.topic) || (act.topic === "chat" && state.history.length === 0);
  if (input.desk.fromStaff && tellsWhatItDoes) return { lines: [line("greeting_staff")] };
  // To staff, "all right" would sound as if something had been done.
  const mayBeOrder = ["acknowledge", "chat", "wait"].includes(act.topic) && wordCount(act.words) > 3;
  if (input.desk.fromStaff && mayBeOrder) return { lines: [line("nothing_changed"), line("see_commands")] };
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
  if (act.topic === "recall" && state.route.recalled?.response) return state.route.recalled.response;
  const page = state.help.get(act)?.answer;
  switch (act.type) {
    case "ask":
      return page && act.intent === "billing_dispute" && act.ticketId !== null
        ? answerBesideDispute(act, state, turn)
        : answer(act, state, turn);
    case "report":
      return report(act, state, turn);
    case "suggest":
    case "add":
      return page ? answer(act, state, turn) : file(act, state, turn);
    case "not_solved":
      if (confirmsCause(act, state, turn)) return { lines: [turn.line("try_fix")], choice: fixOptions(act) };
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
  const asDone = acts.map(
    (act): Act => (act.type === "add" && state.help.get(act)?.answer ? { ...act, type: "ask" } : act),
  );
  return combineResponses([{ acts: asDone }, ...outcomes]);
}
