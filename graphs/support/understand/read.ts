import { type Act, actOf, findAct, type MessageKind, type Understanding } from "../../../src/domain/acts.ts";
import type { Antecedent, Classification, IntentClassifier } from "../../../src/domain/intent.ts";
import type { Content } from "../../../src/domain/message.ts";
import { isQuestion } from "../../../src/domain/question-form.ts";
import { ownWords, quotedWords } from "../../../src/domain/quotes.ts";
import { wordCount } from "../../../src/domain/text.ts";
import { asReferringBack } from "../recall/reading.ts";
import { unlessNotOver, withNumberedTicket } from "./closing.ts";
import { readConsent } from "./consent.ts";
import { type Details, readDetails } from "./details.ts";
import { requestIn } from "./request.ts";
import { asCustomers, asStaffs, followsProblem, guess, questionBeside } from "./second-look.ts";
import { BEYOND_DOUBT, placeAct, type Situation } from "./tickets.ts";

const LEAD_IN_LENGTH = 80;
/** In words. A message this long that the classifier cannot place may be a request in another language. */
const LONGER_THAN_CHATTER = 8;
/** The word on a button under "How did we do?", typed. */
const RATING_BUTTON = /^(good|bad)[.!]*$/i;
const LONGEST_VALUE_WORDS = { name: 5, email: 1, phone: 1 };

export interface Reading extends Understanding {
  details: Details;
  /** False where most of its words are unknown, as in another language. */
  isFamiliar?: boolean;
  /** Whatever was made of it came from the encoder alone. */
  isByMeaning?: boolean;
}

function antecedentsIn(situation: Situation): Antecedent[] {
  const { resolved, about, fromStaff } = situation;
  const follows: Antecedent[] = followsProblem(situation) ? ["problem"] : [];
  if (fromStaff) follows.push("desk work");
  if (about.matter?.page || (about.matter?.isProblem === false && !fromStaff)) follows.push("page");
  if (about.lastQuestion) follows.push("report");
  if (resolved?.awaitsRating && resolved.intentsSince.length === 0) follows.push("rating request");
  return follows;
}

/** The details of a message that gives the value which the bot asked for, or corrects the one that it proposed. */
function asAwaitedValue(
  text: string,
  { intents, sure }: Classification,
  { about }: Situation,
): Details | null {
  const details = readDetails(text);
  const namesSomeone =
    details.customerIds.length > 0 || /\w's\b/.test(text.replace(/\b(?:it|that)'s\b/gi, ""));
  if (!about.awaiting || namesSomeone) return null;
  const { field, isCorrection, customerId } = about.awaiting;
  const isGiven = { email: details.newEmail, phone: details.phone, name: null }[field] !== null;
  const asksSomethingElse =
    sure && !["update_contact", "question", "account_info"].includes(intents[0].intent);
  const isAnAttempt =
    !isCorrection && !asksSomethingElse && !isQuestion(text) && wordCount(text) <= LONGEST_VALUE_WORDS[field];
  const isTheValue = isGiven && (details.otherWords.length <= 3 || !asksSomethingElse);
  if (!isTheValue && !isAnAttempt) return null;
  const given = field === "name" ? { newName: details.newName ?? text } : { newValue: text };
  return { ...details, ...given, customerIds: [customerId] };
}

/** A message that says both "it works" and something against that closes nothing. */
function withoutContradiction(acts: Act[]): Act[] {
  const isContradicted = (solved: Act): boolean =>
    acts.some(
      ({ type, ticketId }) =>
        ["add", "not_solved"].includes(type) && [null, solved.ticketId].includes(ticketId),
    );
  return acts.filter((act) => act.type !== "solved" || !isContradicted(act));
}

/** Someone else's "it works now" closes and rates nothing in the name of whoever passes it on. */
function asHearsay(act: Act): Act {
  const settles = act.type === "solved" || act.type === "rate" || act.topic === "close";
  return settles
    ? actOf({ type: "chatter", intent: "small_talk", topic: "acknowledge", words: act.words })
    : act;
}

function kindOf(
  { acts, isSure, isUrgent, request }: Omit<Understanding, "kind">,
  hasFiles: boolean,
): MessageKind {
  if (findAct(acts, "want_person")) return "person";
  if (readConsent(request) && !findAct(acts, "rate")) return "answer";
  const isProblem = ({ type, intent }: Act): boolean =>
    type !== "ask" && (intent === "report_problem" || type === "dispute");
  if (isUrgent || (isSure && (acts.some(isProblem) || findAct(acts, "sensitive")))) return "problem";
  if (hasFiles) return "request";
  if (!isSure)
    return request.includes("?") || wordCount(request) >= LONGER_THAN_CHATTER ? "request" : "unclear";
  const asksNothing = ({ type, ticketId }: Act): boolean =>
    type === "chatter" || (type === "solved" && ticketId === null);
  const topic = acts[0]?.topic ?? "";
  if (!acts.every(asksNothing) || topic === "about_bot" || topic === "close") return "request";
  if (["thanks", "solved", "wishes"].includes(topic)) return "thanks";
  return ["greeting", "lead_in"].includes(topic) && request.length <= LEAD_IN_LENGTH ? "lead_in" : "chatter";
}

function readWords(text: string, situation: Situation, classifier: IntentClassifier): Omit<Reading, "kind"> {
  const request = requestIn(text, classifier);
  const own = ownWords(text);
  const follows = antecedentsIn(situation);
  const classified = classifier.classify(request, follows);
  const { intents, sure } = classified;
  const plain = { request, isSure: true, isUrgent: false, mayMean: null };

  const value = own ? asAwaitedValue(own, classified, situation) : null;
  const field = situation.about.awaiting?.field;
  if (value && field)
    return {
      ...plain,
      details: value,
      acts: [actOf({ intent: "update_contact", topic: field, words: own })],
    };
  const ofRequest = readDetails(request);
  const rating = RATING_BUTTON.exec(request)?.[1]?.toLowerCase();
  if (rating && follows.includes("rating request")) {
    const acts = placeAct(
      actOf({ intent: "small_talk", topic: rating, words: request }),
      situation,
      classified,
    );
    return { ...plain, details: ofRequest, acts };
  }
  // A new phone number on a line of its own looks like a signature.
  const details =
    intents[0].intent === "update_contact" && !ofRequest.newValue ? readDetails(text) : ofRequest;
  const consent = readConsent(request);
  const isAboutMore =
    sure &&
    (["rate", "solved", "not_solved"].includes(actOf(intents[0]).type) || intents[0].topic === "goodbye");
  // "No need, I'll think about it" asks nothing further.
  const onlyDeclines =
    consent?.answer === "no" && !sure && !isQuestion(request) && !followsProblem(situation);
  if (consent && (!consent.rest || onlyDeclines) && !isAboutMore) {
    const topic = consent.answer !== "no" && intents[0].topic === "thanks" ? "thanks" : "acknowledge";
    const type = consent.answer === "yes" || consent.answer === "no" ? "answer" : "chatter";
    return { ...plain, details, acts: [actOf({ type, intent: "small_talk", topic, words: request })] };
  }

  const all = sure ? intents.map(actOf) : [guess(request, classified, details, situation)];
  const read = quotedWords(request) ? all.map(asHearsay) : all;
  const asked = questionBeside(read, request);
  const acts = [...read.filter(({ type }) => asked.length === 0 || type === "solved"), ...asked]
    .map((act) =>
      situation.fromStaff
        ? asStaffs(act, details, situation)
        : asCustomers(act, details, classified, situation),
    )
    .map((act) => unlessNotOver(act, situation, classifier))
    .map((act) => (act.type === "solved" ? withNumberedTicket(act, request, situation) : act))
    .flatMap((act) => placeAct(act, situation, classified));
  const isPressing = ({ topic, confidence }: Act): boolean =>
    (topic === "outage" || topic === "raise") && confidence >= BEYOND_DOUBT;
  return {
    request,
    details,
    acts: withoutContradiction(acts),
    changesSubject: classified.changesSubject,
    isSure: sure,
    isFamiliar: classified.isFamiliar,
    isByMeaning: classified.isByMeaning,
    isUrgent:
      acts.some(isPressing) || (classified.urgent && !acts.every(({ type }) => type === "ask_ticket")),
    // An outage that was put as a question is answered as one, but a person must still hear of it.
    mayMean: (sure && intents[0].topic !== "outage") || intents[0].confidence === 0 ? null : intents[0],
  };
}

/** Reads a message in its situation, with no chat model. The decision to speak and the graph both go by this. */
export async function understand(
  content: Content,
  situation: Situation,
  classifier: IntentClassifier,
): Promise<Reading> {
  const request = content.press ? "" : requestIn(content.text, classifier);
  return skim(content, situation, request ? await classifier.withMeaningOf(request) : classifier);
}

/** The same at once, without waiting for the encoder. */
export function skim(
  { text, press, files = [] }: Content,
  situation: Situation,
  classifier: IntentClassifier,
): Reading {
  if (text.trim() && !press) {
    const reading = readWords(text, situation, classifier);
    return asReferringBack({ ...reading, kind: kindOf(reading, files.length > 0) }, situation);
  }
  const ticket = press || files.length === 0 || situation.fromStaff ? undefined : situation.tickets.at(-1);
  return {
    acts: ticket
      ? [actOf({ intent: "report_problem", topic: "detail", words: "", ticketId: ticket.id })]
      : [],
    kind: press || files.length > 0 ? "request" : "unclear",
    isSure: true,
    isUrgent: false,
    mayMean: null,
    request: "",
    details: readDetails(""),
  };
}
