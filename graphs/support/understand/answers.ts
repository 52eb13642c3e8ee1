import type { PendingConfirmation } from "../../../src/domain/confirmations.ts";
import type { Intent, IntentClassifier } from "../../../src/domain/intent.ts";
import { ownWords, quotedWords } from "../../../src/domain/quotes.ts";
import { wordCount } from "../../../src/domain/text.ts";
import { PLUGIN_SEPARATOR } from "../../../src/domain/tools.ts";
import { allWordsOf } from "../../../src/domain/words.ts";
import { cancellingTerms } from "./cancelling.ts";
import { type Clause, clausesOf, readClause } from "./clauses.ts";
import { addsNothing, FIELD_WORDS, hedges, isRelief, type Opening, openingOf, termsIn } from "./consent.ts";
import { CONTACT_FIELDS, readDetails } from "./details.ts";
import { SURELY_OVER } from "./tickets.ts";

// What a typed message does to the changes and offers that wait for its writer.

const SHORT_ANSWER_WORDS = 6;
const LOOK_UPS: Intent[] = ["account_info", "ticket_status", "report"];
const VALUE = /[\d@]/;

export interface Verdict {
  does: "confirm" | "cancel" | "ask again";
  about: PendingConfirmation[];
  /** A further request, which is still to be read. */
  rest: string;
}

interface Asking {
  classifier: IntentClassifier;
  /** The bot's last reply. With a change's tool and arguments, it is what was asked. */
  lastAnswer: string;
}

function actionTerms({ tool }: PendingConfirmation): string[] {
  return termsIn(tool.split(PLUGIN_SEPARATOR).at(-1) ?? "");
}

function termsAsked(change: PendingConfirmation, lastAnswer: string): Set<string> {
  const fields = CONTACT_FIELDS.filter((field) => field in change.args);
  const stored = termsIn(
    `${JSON.stringify(change.args)} ${fields.map((field) => FIELD_WORDS[field]).join(" ")}`,
  );
  // The reply may speak of a field that this change leaves alone.
  const otherFields: string[] = fields.length > 0 ? [...CONTACT_FIELDS] : [];
  const said = termsIn(lastAnswer).filter((term) => !otherFields.includes(term));
  const terms = ["item", ...actionTerms(change), ...stored, ...said];
  return new Set(terms.flatMap((term, at) => [term, `${term} ${terms[at + 1]}`]));
}

/** A change's own words are no refusal: "cancel it" where it cancels an order, or a reason such as "not needed". */
function inLightOf(change: PendingConfirmation, clause: Clause): Clause {
  const verbs = [...actionTerms(change).slice(0, 1), ...cancellingTerms(change)];
  const phrases = Object.values(change.args).filter(
    (value) => typeof value === "string" && value.includes(" "),
  );
  const phrase = phrases.map(String).find((one) => clause.text.includes(one));
  const text = phrase && clause.isDoubtful ? clause.text.replace(phrase, "item") : clause.text;
  const neutral = text.replace(/\p{L}+/gu, (word) =>
    clause.label === "no" && verbs.includes(termsIn(word)[0] ?? "") ? "process" : word,
  );
  return neutral === clause.text ? clause : { ...clause, ...readClause(neutral) };
}

/** Whether a message is a no only by the word for what a change does, as "cancel it" is where that cancels an order. */
function mayMeanEither(clauses: Clause[], waiting: PendingConfirmation[]): boolean {
  const refusals = clauses.filter(({ label, isSure }) => label === "no" && isSure);
  return waiting.some(
    (change) =>
      cancellingTerms(change).length > 0 &&
      refusals.every((clause) => inLightOf(change, clause).label !== "no"),
  );
}

/** The reply may show the old address beside the new one, so only the arguments count. */
function givesAnotherContact(text: string, { args }: PendingConfirmation): boolean {
  const { newEmail, phone } = readDetails(text);
  const plain = (value: unknown): string =>
    String(value)
      .toLowerCase()
      .replace(/[\s()-]/g, "");
  const stored = Object.values(args).flat().map(plain);
  if (text.includes("@") && !(newEmail && stored.includes(plain(newEmail)))) return true;
  return "phone" in args && phone !== null && !stored.includes(plain(phone));
}

/** "Yes, and show my tickets" is a yes. "Yes, and use the other address" and "yes, and ask my boss first" are not. */
function isAnotherMatter(
  clauses: Clause[],
  change: PendingConfirmation,
  classifier: IntentClassifier,
): boolean {
  const [first] = clauses;
  if (!first || readDetails(first.onwards).negated) return false;
  if (clauses.some((clause) => clause.isDoubtful || hedges(clause.text, "request"))) return false;
  const { intents, sure } = classifier.classify(first.onwards);
  const isUpdate = intents.some(({ intent }) => intent === "update_contact");
  const leavesItAlone = intents.every(({ intent, topic }) =>
    intent === "update_contact"
      ? CONTACT_FIELDS.some((field) => field === topic && !(field in change.args))
      : LOOK_UPS.includes(intent),
  );
  const areRequests = clauses.every(({ label }) => label === "request");
  if (sure && leavesItAlone && (areRequests || (first.followsAnd && isUpdate))) return true;
  const [verb = ""] = actionTerms(change);
  const mayAmendIt = isUpdate || VALUE.test(first.onwards) || termsIn(first.onwards).includes(verb);
  return areRequests && !mayAmendIt;
}

/** Whether words that are no yes and no no may still be meant as one, since they ask for nothing else. */
function mayBeAnAnswer(text: string, classifier: IntentClassifier, followsYes: boolean): boolean {
  const { intents, sure, urgent } = classifier.classify(text);
  if (urgent || VALUE.test(text)) return false;
  if (sure) return intents.every(({ intent }) => intent === "small_talk");
  return followsYes || (wordCount(text) <= SHORT_ANSWER_WORDS && !text.includes("?"));
}

function asksForPerson(text: string, classifier: IntentClassifier): boolean {
  const { intents, sure } = classifier.classify(text);
  return sure && intents.some(({ intent }) => intent === "human");
}

function verdictOnChange(
  change: PendingConfirmation,
  text: string,
  opening: Opening | null,
  { classifier, lastAnswer }: Asking,
): Verdict | null {
  const about = [change];
  const askAgain: Verdict = { does: "ask again", about, rest: "" };
  // "You're welcome" would read as if the change had been made.
  if (!opening) {
    const [first] = clausesOf(text);
    const putsOff =
      first?.label === "doubt" && first.isSure && !/[\d@?]/.test(text) && !classifier.classify(text).sure;
    return putsOff || mayBeAnAnswer(text, classifier, false) ? askAgain : null;
  }
  const { answer, isFirm, others } = opening;
  const asked = termsAsked(change, lastAnswer);
  const saysGoAhead = clausesOf(text).some(({ label, isSure }) => label === "go ahead" && isSure);
  const more = others.filter(
    (clause) => !addsNothing(clause, asked) && !(saysGoAhead && isRelief(clause, asked)),
  );
  const rest = more[0]?.onwards ?? "";
  if (givesAnotherContact(text.slice(0, text.length - rest.length), change)) return null;

  // After a hedge, "ok thanks" acknowledges that nothing was done.
  const isFirmEnough = change.wasAskedAgain ? isFirm : answer === "yes" || answer === "mild yes";
  const isClear = rest === "" || (answer === "yes" && isAnotherMatter(more, change, classifier));
  if (isFirmEnough && isClear) return { does: "confirm", about, rest };
  // What follows the yes may correct the change, or ask for a person.
  if (asksForPerson(rest, classifier)) {
    const isBoth = isFirmEnough && more[0]?.followsAnd && !more.some(({ text }) => hedges(text, "request"));
    return isBoth ? { does: "confirm", about, rest } : null;
  }
  const isAboutIt = more.every(
    ({ label, text }) => ["restatement", "doubt"].includes(label) && !VALUE.test(text),
  );
  return isAboutIt || mayBeAnAnswer(rest, classifier, answer === "yes") ? askAgain : null;
}

function asksOfProduct(text: string, classifier: IntentClassifier): boolean {
  return text.includes("?") && classifier.classify(text, ["page"]).intents[0].intent === "question";
}

/** At worst, a misread offer fetches a person, so the classifier's word is enough. */
function verdictOnOffer(
  offer: PendingConfirmation,
  text: string,
  opening: Opening | null,
  { classifier }: Asking,
): Verdict | null {
  const [next] = opening?.others ?? [];
  // A break-in calls the leads itself, and must not go to them as the question that was waiting.
  const unprompted = classifier.classify(text);
  if (unprompted.sure && unprompted.intents.some(({ topic }) => topic === "security")) return null;
  // "Yep, that did it" needs nobody any more, and "ok, now it crashes" has moved on.
  const [{ topic, confidence }] = unprompted.intents;
  const hasMovedOn = topic === "solved" || (topic === "fault" && opening?.answer !== "yes");
  if (hasMovedOn && confidence >= SURELY_OVER) return null;
  const putsOff =
    opening?.answer === "yes" &&
    next?.isDoubtful &&
    next.isSure &&
    !asksOfProduct(next.onwards, classifier) &&
    classifier.classify(next.text).intents[0].intent !== "human";
  if (putsOff) return { does: "ask again", about: [offer], rest: "" };
  const { intents, sure } = classifier.classify(text, ["offer"]);
  const answer = sure ? intents.find(({ topic }) => topic === "accept" || topic === "decline") : undefined;
  const rest =
    intents.find((one) => one !== answer && one.intent !== "small_talk" && one.intent !== "human")?.words ??
    "";
  if (answer) return { does: answer.topic === "accept" ? "confirm" : "cancel", about: [offer], rest };
  // "Ok thanks" moves on, and a dispute is acted on as one.
  const isMildYes =
    opening?.answer === "mild yes" && opening.others.length === 0 && intents[0].topic !== "thanks";
  const agrees =
    isMildYes || (opening?.answer === "yes" && !(sure && intents[0].intent === "billing_dispute"));
  return agrees
    ? { does: "confirm", about: [offer], rest: intents[0].intent === "human" ? "" : (next?.onwards ?? "") }
    : null;
}

/** A platform may cut a quotation short, also within its last word. */
function quotesOnly(quoted: string, question: string): boolean {
  const asked = new Set(allWordsOf(question));
  const words = allWordsOf(quoted);
  const isCut = /(?:…|\.{3})$/.test(quoted);
  return (isCut ? words.slice(0, -1) : words).every((word) => asked.has(word));
}

/** Null when the message is about nothing that waits. Only its writer's own words can answer. */
export function verdictOn(waiting: PendingConfirmation[], text: string, situation: Asking): Verdict | null {
  const [own, quoted] = [ownWords(text), quotedWords(text)];
  const verdict = own ? verdictOnWords(waiting, own, situation) : null;
  if (!verdict || quotesOnly(quoted, situation.lastAnswer)) return verdict;
  // A yes beside other words than the question's may be a yes to those.
  if (verdict.does === "confirm" && verdict.about.some(({ kind }) => kind === "change"))
    return { ...verdict, does: "ask again", rest: "" };
  return { ...verdict, rest: `${verdict.rest}\n${quoted.replace(/^/gm, "> ")}`.trim() };
}

/** A yes counts only when exactly one thing waits. */
function verdictOnWords(waiting: PendingConfirmation[], text: string, situation: Asking): Verdict | null {
  if (waiting.length === 0) return null;
  const latest = waiting.findLast(({ kind }) => kind === "change");
  const written = clausesOf(text);
  const clauses = written.map((clause, at) => (latest && at > 0 ? inLightOf(latest, clause) : clause));
  const opening = openingOf(clauses);
  const rest = opening?.others[0]?.onwards ?? "";
  // Only a plain yes or no can mean a change that was asked about earlier. An "ok" is about what was said since.
  const isPlain = opening?.answer === "yes" || (opening?.answer === "no" && rest === "");
  // "Yes, please ask someone" says which question it answers.
  const picksOffer =
    waiting.some(({ kind, isJustAsked }) => kind === "offer" && isJustAsked) &&
    rest !== "" &&
    situation.classifier.classify(rest).intents[0].intent === "human";
  const reachesBack = isPlain && !picksOffer;
  const about = waiting.filter(
    ({ kind, isJustAsked }) => kind !== "choice" && (isJustAsked || (kind === "change" && reachesBack)),
  );
  const [first] = about;
  if (!first) return null;
  if (opening?.answer === "no" && mayMeanEither(written, about)) {
    const asksMore = rest !== "" && !mayBeAnAnswer(rest, situation.classifier, false);
    return asksMore ? null : { does: "ask again", about, rest: "" };
  }
  if (opening?.answer === "no") {
    const asksMore =
      opening.others.some(({ label }) => label === "request") ||
      !mayBeAnAnswer(rest, situation.classifier, false);
    return { does: "cancel", about, rest: asksMore ? rest : "" };
  }
  const change = about.findLast(({ kind }) => kind === "change");
  const endsInNo = !opening && openingOf(clauses.slice(-1))?.answer === "no";
  if (endsInNo && !VALUE.test(text)) return { does: "cancel", about, rest: "" };
  const verdict = change
    ? verdictOnChange(change, text, opening, situation)
    : verdictOnOffer(first, text, opening, situation);
  const isDirect = about.length === 1 && first.isJustAsked;
  return verdict && !isDirect ? { does: "ask again", about, rest: "" } : verdict;
}
