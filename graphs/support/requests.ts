import { z } from "zod";
import { type Classification, INTENTS, type Intent, type ScoredIntent } from "../../src/domain/intent.ts";
import { clarifyingOptions } from "./choices.ts";
import type { AboutPerson } from "./memory.ts";
import { routerPrompt } from "./prompts.ts";
import type { Route, TurnContext } from "./state.ts";
import type { Details } from "./understand/details.ts";

/** Staff often talk about problems without reporting one, so their tickets need a surer reading. */
const STAFF_TICKET_CONFIDENCE = 0.9;
const PLAIN_SMALL_TALK_WORDS = 7;
/** The ways to begin a message that changes the last report. */
const REFINING_OPENINGS = [
  "only|just|by|per|for|same|without|exclud|split|break|as a",
  "make (?:it|that)",
  "(?:what|how) about",
  // A period, an interval or a "why" that is the whole message.
  String.raw`(?:last|this|past) \w+\W*$`,
  String.raw`(?:dai|week|month|year)ly\W*$`,
  String.raw`why\W*$`,
  "why (?:is|was) that",
];
const FILLERS = "(?:(?:ok|okay|and|now|but),? )*";
const OPENS_WITH_REFINEMENT = new RegExp(`^${FILLERS}(?:${REFINING_OPENINGS.join("|")})`, "i");
/** Anywhere in the message: "weekly instead", "break that down by tier". */
const REFINES_WITHIN = /\b(?:instead|(?:that|those|them) (?:down )?(?:by|per))\b/i;
const REFINEMENT_WORDS = 4;
const OPENS_A_TICKET: Intent[] = ["report_problem", "billing_dispute"];

const modelRouting = z.object({
  intents: z.array(z.enum(INTENTS)),
  urgent: z.boolean(),
  customer_id: z.number().nullable(),
  ticket_id: z.number().nullable(),
});

export interface Routing extends Partial<Route> {
  decision: string;
}

/** All that routing needs to know of a turn. */
export interface Asking extends Pick<TurnContext, "model" | "classifier"> {
  about: AboutPerson;
  fromStaff: boolean;
  hasHistory: boolean;
  hasImages: boolean;
  /** Whether the help pages answer the message. */
  isInPages(): Promise<boolean>;
}

export function certain(intent: Intent, topic = "general"): ScoredIntent {
  return { intent, topic, confidence: 1 };
}

/** The message as the value that the bot asked for, or as a correction of the one it proposed. */
function asAwaitedValue(
  { awaiting }: AboutPerson,
  details: Details,
  text: string,
  reading: Classification,
): Routing | null {
  const namesSomeone = details.customerIds.length > 0 || /\w's\b/.test(text);
  if (!awaiting || namesSomeone) return null;
  const { field, isCorrection } = awaiting;
  const asksSomethingElse =
    reading.sure &&
    !reading.intents.every(({ intent }) => ["update_contact", "question", "account_info"].includes(intent));
  const looksLikeOne =
    { email: details.newEmail, phone: details.phone, name: null }[field] !== null &&
    details.otherWords.length <= 3;
  const isAnAttempt =
    !isCorrection &&
    !asksSomethingElse &&
    !/\?|^(?:how|where|what|why|which|can|never ?mind|i)\b/i.test(text) &&
    text.split(/\s+/).length <= (field === "name" ? 5 : 1);
  if (!looksLikeOne && !isAnAttempt) return null;
  const given = field === "name" ? { newName: details.newName ?? text } : { newValue: text };
  const forCustomer = { customerIds: [awaiting.customerId] };
  return {
    decision: "the value asked for",
    requests: [certain("update_contact", field)],
    details: { ...details, ...given, ...forCustomer },
  };
}

/** The answer to what analytics asked back, or a change to its last question, as in "only premium ones, by week". */
function followsOnReport(
  text: string,
  details: Details,
  { intents, sure }: Classification,
  { lastQuestion }: AboutPerson,
): boolean {
  const isAbout = (...wanted: Intent[]): boolean =>
    sure && intents.some(({ intent }) => wanted.includes(intent));
  if (!lastQuestion || isAbout("human", "update_contact") || details.ticketIds.length > 0) return false;
  if (lastQuestion.clarifying) return !isAbout("small_talk");
  return (
    OPENS_WITH_REFINEMENT.test(text) ||
    REFINES_WITHIN.test(text) ||
    (!sure && details.customerIds.length === 0 && text.split(/\s+/).length <= REFINEMENT_WORDS)
  );
}

/** Whether code alone can give the whole answer. */
function isPlain(
  { intent, topic }: ScoredIntent,
  details: Details,
  text: string,
  hasHistory: boolean,
): boolean {
  switch (intent) {
    case "human":
      return true;
    case "account_info":
    case "ticket_status":
    case "update_contact":
      return details.otherWords.length === 0;
    case "small_talk": {
      const continuesTalk = topic === "chat" || (topic === "acknowledge" && hasHistory);
      return !continuesTalk && text.split(/\s+/).length <= PLAIN_SMALL_TALK_WORDS;
    }
    default:
      return false;
  }
}

async function byModel(text: string, details: Details, { model }: Asking): Promise<Routing | null> {
  const routing = await model.use("router", (chat, budget) =>
    chat.extract(routerPrompt(text), modelRouting, budget),
  );
  if (!routing || routing.intents.length === 0) return null;
  const intents = [...new Set(routing.intents)];
  // An id counts only if the message holds it.
  const written = (id: number | null, known: number[]): number[] =>
    known.length === 0 && id !== null && details.bareNumbers.includes(id) ? [id] : known;
  return {
    decision: "by the model",
    requests: intents.map((intent) => certain(intent, intent === "human" ? "request" : "general")),
    urgent: routing.urgent,
    details: {
      ...details,
      customerIds: written(routing.customer_id, details.customerIds),
      ticketIds: written(routing.ticket_id, details.ticketIds),
    },
    needsModel: intents.some((intent) => intent !== "human"),
  };
}

/** What an unclear message most likely is, from what came just before it. None of these changes a record's details. */
function guess(
  text: string,
  details: Details,
  { focus, justReported }: AboutPerson,
  { model }: Asking,
): ScoredIntent {
  if (justReported && !model.isAvailable && !text.includes("?")) return certain("report_problem", "again");
  const isAnotherNumber =
    focus && details.bareNumbers.length === 1 && details.otherWords.length <= 2 && !justReported;
  if (isAnotherNumber)
    return focus.ticketId === null ? certain("account_info", "record") : certain("ticket_status", "one");
  if (details.otherWords.length > 0) return certain("question");
  if (details.ticketIds.length > 0 || details.mentionsTickets || details.ticketStatus)
    return certain("ticket_status", "list");
  return details.customerIds.length > 0 ? certain("account_info", "record") : certain("question");
}

/** Urgency about a ticket, or about nothing that the classifier knows, is a problem that cannot wait. */
function withUrgency(
  { intents, sure, urgent }: Classification,
  details: Details,
  about: AboutPerson,
): ScoredIntent[] | null {
  if (!urgent || (sure && intents.some(({ intent }) => [...OPENS_A_TICKET, "human"].includes(intent))))
    return null;
  const isAboutATicket = details.ticketIds.length > 0 || (about.focus?.ticketId ?? null) !== null;
  const saysLittleElse = !sure || intents.every(({ intent }) => intent === "small_talk");
  const chases = intents.every(({ intent }) => intent === "ticket_status" || intent === "question");
  return saysLittleElse || (isAboutATicket && chases) ? [certain("report_problem", "again")] : null;
}

export async function findRequests(text: string, details: Details, turn: Asking): Promise<Routing> {
  const { about, fromStaff, hasHistory, model, classifier } = turn;
  const reading = classifier.classify(text);
  const { intents: requests, urgent } = reading;

  const value = asAwaitedValue(about, details, text, reading);
  if (value) return value;
  if (fromStaff && followsOnReport(text, details, reading, about))
    return { decision: "it follows a report", requests: [certain("report", "follow_up")], details };
  const pressing = fromStaff ? null : withUrgency(reading, details, about);
  if (pressing) return { decision: "by its urgency", requests: pressing, details, urgent, needsModel: true };

  if (!reading.sure) {
    const likeliest = guess(text, details, about, turn);
    const mayMean = likeliest.intent === "question" ? requests.slice(0, 1).flatMap(clarifyingOptions) : [];
    const guessed = {
      decision: "the classifier is unsure",
      requests: [likeliest],
      mayMean,
      details,
      urgent,
      needsModel: true,
    };
    // A follow-up makes sense only beside the thread, which the support node sees.
    // Nor does a question that the pages answer need a call of its own to route it.
    const asksModel = !hasHistory && model.isAvailable && !(mayMean.length === 0 && (await turn.isInPages()));
    return (asksModel && (await byModel(text, details, turn))) || guessed;
  }

  const problem = requests.find(({ intent }) => OPENS_A_TICKET.includes(intent));
  if (fromStaff && problem && text.endsWith("?") && !/\bticket\b/i.test(text)) {
    return {
      decision: "staff asking about a problem",
      requests: [certain("question", "task")],
      details,
      needsModel: true,
    };
  }
  const needsModel =
    turn.hasImages || !requests.every((request) => isPlain(request, details, text, hasHistory));
  const wantsSecondOpinion =
    fromStaff && problem && problem.confidence < STAFF_TICKET_CONFIDENCE && model.isAvailable;
  return (
    (wantsSecondOpinion && (await byModel(text, details, turn))) || {
      decision: "by the classifier",
      requests,
      details,
      urgent,
      needsModel,
    }
  );
}
