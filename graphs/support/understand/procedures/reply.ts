import type { IntentClassifier } from "../../../../src/domain/intent.ts";
import type { Value, Values } from "../../../../src/domain/procedures.ts";
import { isQuestion } from "../../../../src/domain/question-form.ts";
import { splitClauses } from "../../../../src/models/intents/clauses.ts";
import { isKnownWord, isListed } from "../../../../src/models/procedure-words.ts";
import { isIn } from "../../../../src/models/vocabulary.ts";
import { CONTRAST, WORDS_BY_LABEL } from "../clauses.ts";
import { readConsent } from "../consent.ts";
import type { Reading } from "../read.ts";
import { correction, disputes, give, isCurrent, newValues, questionOf, rewording } from "./corrections.ts";
import { isFreeText } from "./free-text.ts";
import { isLabelWord, optionsOf, plainWords, shownOptions, WORD } from "./options.ts";
import {
  isLikely,
  isReplyWord,
  isSure,
  type ReadReply,
  type ReplyKind,
  readReply,
  SURE,
} from "./reply-kind.ts";
import { saysLittle } from "./terms.ts";
import type { ProcedureReply, Waiting, Wanted } from "./types.ts";
import { readablePart } from "./values.ts";

const NOTHING: ProcedureReply = { does: "nothing" };
const MISS: ProcedureReply = { does: "miss" };
const STOP: ProcedureReply = { does: "stop" };
const CHASE: ProcedureReply = { does: "chase" };

/** These are said to the procedure, whatever else their words might be taken for. */
const TO_PROCEDURE: ReplyKind[] = ["unsure", "why", "remark", "any", "all", "none"];

/** A message, with what the readers of all messages make of it. */
interface Heard extends ReadReply {
  /** It is a real question, or clearly another request. */
  isOtherMatter: boolean;
  changesSubject: boolean;
}

/** Almost any words can be a reason or an address, so only the plainest are taken for anything else. */
function answerInWords(waiting: Waiting, question: Wanted, reply: Heard): ProcedureReply {
  const { text, words } = reply;
  if (isSure(reply, "stop")) return STOP;
  if (isSure(reply, "pause")) return CHASE;
  if (isLikely(reply, "why")) return MISS;
  // "Wrong item" is a reason, and "wrong order" a correction.
  const namesValue = waiting.wanted.some(
    (one) =>
      one.current !== null && words.some((word) => isLabelWord(one, word) && !isListed(word, "anything")),
  );
  const values = newValues(waiting, reply);
  if (isSure(reply, "gives") && values && namesValue) return { does: "give", values };
  if (isSure(reply, "other one") || (isSure(reply, "wrong") && namesValue)) return correction(waiting, reply);
  if (!isQuestion(text) && !reply.changesSubject) return give(question, text);
  return reply.isOtherMatter ? NOTHING : MISS;
}

/** An id such as "ABCDEF" is known only by its capitals, and by being no word of the examples. */
function idInLetters(question: Wanted, text: string): string | null {
  if (question.spec.type !== "id" || optionsOf(question).length > 0) return null;
  const [id, ...more] = (text.match(WORD) ?? []).filter((each) => {
    const word = each.toLowerCase().replace(/['’]/, "");
    return !saysLittle(word) && !isListed(word, "linking") && !isLabelWord(question, word);
  });
  if (!id || more.length > 0 || !/^[A-Z]{3,20}$/.test(id)) return null;
  const word = id.toLowerCase();
  const isWord = isKnownWord(word) || isReplyWord(word) || readConsent(word) !== null;
  return isWord ? null : id;
}

/** The yes or no that a text opens with. "No rush" and "right after that" open with none. */
export function openingAnswer(text: string): string | null {
  const [firstWord = ""] = text.split(/\s/, 1);
  const answer = readConsent(firstWord)?.answer ?? null;
  const isPlainYes = answer === "yes" && WORDS_BY_LABEL.yes.has(firstWord.toLowerCase());
  return isPlainYes || /[,.!]$/.test(firstWord) ? answer : null;
}

function afterFirstClause(text: string): string {
  return text.slice(splitClauses(text)[1]?.start ?? 0);
}

function isOnlyYes(text: string): boolean {
  const consent = readConsent(text);
  return consent?.answer === "yes" && !consent.rest;
}

/** In "yes, I ordered the wrong one" the rest says why, and corrects nothing. */
function isYesWithReason({ text, kind, chance }: ReadReply): boolean {
  const mayBeReason = kind === "wrong" || kind === "regret" || (kind === "stop" && chance < SURE);
  return mayBeReason && !CONTRAST.test(text) && openingAnswer(text) === "yes";
}

/** A value beside a question on the side, or in "I was also charged twice for the sensor", is not given. */
function isBeside({ asked }: Waiting, values: Values, reply: Heard): boolean {
  if (isSure(reply, "aside", "chase")) return true;
  if (isLikely(reply, "aside", "chase") && reply.isOtherMatter) return true;
  const answers = asked !== null && asked in values;
  return reply.changesSubject && !answers && !isSure(reply, "gives");
}

/** What gives a value, takes one back, stops or chases. Null for anything else. */
function steering(waiting: Waiting, reply: Heard): ProcedureReply | null {
  const reworded = rewording(waiting, reply);
  if (reworded) return reworded;
  const values = newValues(waiting, reply);
  if (values) {
    if (isSure(reply, "stop")) return STOP;
    return isBeside(waiting, values, reply) ? null : { does: "give", values };
  }
  // "Let's do it" is much like "let's not do it", and the reader of a yes or a no knows them better.
  if (waiting.waitsFor === "consent" && (isOnlyYes(reply.text) || isYesWithReason(reply))) return NOTHING;
  if (isLikely(reply, "stop", "regret")) return STOP;
  if (isLikely(reply, "chase")) return CHASE;
  return disputes(waiting, reply) ? correction(waiting, reply) : null;
}

/** The option that "yes" takes where there is only one, and "either" where there are more. */
function optionAccepted(question: Wanted, reply: ReadReply): Value | undefined {
  const options = shownOptions(question).map(({ value }) => value);
  if (isLikely(reply, "any")) {
    const named = reply.mentions.find(({ name, isRejected }) => name === question.spec.name && !isRejected);
    return named?.value ?? options[0];
  }
  const agrees = isLikely(reply, "agrees") || isOnlyYes(reply.text);
  return agrees && options.length === 1 ? options[0] : undefined;
}

function answerTo(question: Wanted, reply: Heard): ProcedureReply {
  const value = optionAccepted(question, reply) ?? idInLetters(question, reply.text);
  if (value !== null) return give(question, value);
  if (isLikely(reply, "pause")) return CHASE;
  if (isLikely(reply, "none") && optionsOf(question).length > 0) return { does: "reject options" };
  if (isLikely(reply, "all") && optionsOf(question).length > 1) return { does: "miss", wantsSeveral: true };
  return reply.isOtherMatter ? NOTHING : MISS;
}

/** Whatever may be a yes or a no is left to the confirmation's own reader. */
function replyToConfirmation(waiting: Waiting, reply: Heard): ProcedureReply {
  const { text, kind, mentions, namesAction, isOtherMatter } = reply;
  const opening = openingAnswer(text);
  if (isOnlyYes(text) || opening === "no") return NOTHING;
  // "Yes, to my new card" agrees to something else than was asked.
  if (opening === "yes") return isSure(readReply(waiting, afterFirstClause(text)), "remark") ? MISS : NOTHING;
  if (isOtherMatter) return NOTHING;
  if (isLikely(reply, "remark")) return MISS;
  const repeatsIt = namesAction || mentions.some((one) => isCurrent(waiting, one));
  const mayAnswer = kind === "agrees" || kind === "no" || repeatsIt || readConsent(text) !== null;
  return mayAnswer ? NOTHING : MISS;
}

/** "Desk lamp" and "the desk lamp one", but not "2". */
function isOnlyLabel(text: string, label: string): boolean {
  const words = plainWords(text).filter((word) => /\d/.test(word) || !saysLittle(word));
  const own = plainWords(label);
  return !isQuestion(text) && words.length > 0 && words.every((word) => own.includes(word));
}

/** The value that was asked for, where it is named as such, or is the very value or label of an option. */
function lateAnswer(waiting: Waiting, reply: Heard): Values | null {
  const question = questionOf(waiting);
  const values = newValues(waiting, reply);
  const given = question && values?.[question.spec.name];
  if (!question || given === undefined || !isLikely(reply, "gives")) return null;
  const option = optionsOf(question).find(({ value }) => value === given);
  if (option && isOnlyLabel(reply.text, option.label)) return values;
  if (reply.isOtherMatter) return null;
  const isNamed = reply.words.some((word) => isLabelWord(question, word));
  const isOption = option !== undefined && reply.text.includes(String(given));
  return isNamed || isOption ? values : null;
}

/** One clause is enough, as in "never mind, my bank has reversed it". */
function mayGiveUp(waiting: Waiting, reply: Heard): boolean {
  if (isLikely(reply, "stop", "regret")) return true;
  const clauses = splitClauses(reply.text).map(({ start, end }) => reply.text.slice(start, end));
  return (
    !reply.changesSubject && clauses.some((text) => isLikely(readReply(waiting, text), "stop", "regret"))
  );
}

/** Other things have been said since, or days may have passed, so the message must show what it is about. */
function lateReply(waiting: Waiting, reply: Heard): ProcedureReply {
  const { kind, chance, mentions, namesAction, namesThing } = reply;
  // Just after a lead was asked, a stop is only put to the asker, and asking is cheap.
  if (waiting.isJustAsked && mayGiveUp(waiting, reply)) return STOP;
  if (kind === "aside") return NOTHING;
  // Where nothing has been said since the lead was asked, there is nothing else to chase.
  if (isLikely(reply, "chase") && waiting.isJustAsked) return CHASE;
  const values = lateAnswer(waiting, reply);
  if (values) return { does: "give", values };
  // To end it by mistake costs most, so there the name of its thing is enough only with very plain words.
  const ends = kind === "stop" || kind === "regret";
  const isOnSubject = namesAction || (namesThing && (!ends || chance >= SURE));
  if (!isOnSubject && !mentions.some((one) => isCurrent(waiting, one))) return NOTHING;
  return steering({ ...waiting, asked: null }, reply) ?? NOTHING;
}

/** By the words alone, since beside an open ticket the reading takes almost anything for a remark on that. */
function hear(reply: ReadReply, { acts }: Reading, classifier: IntentClassifier): Heard {
  const { intents, changesSubject } = classifier.classify(reply.text);
  const [{ intent, confidence }] = intents;
  // "Has it shipped yet?" is about the matter in hand, and about no ticket.
  const chasesThis =
    acts.every(({ type }) => type === "chase") && !reply.words.some((word) => isIn(word, "ticket"));
  const isRequest =
    confidence >= SURE && intent !== "small_talk" && !isLikely(reply, "gives", "agrees", "no");
  const isApart = changesSubject || isQuestion(reply.text) || isRequest || isSure(reply, "aside");
  return {
    ...reply,
    changesSubject,
    isOtherMatter: isApart && !chasesThis && !isLikely(reply, ...TO_PROCEDURE),
  };
}

/** What a message does to a procedure that waits for its writer. */
export function replyTo(
  waiting: Waiting,
  message: string,
  reading: Reading,
  classifier: IntentClassifier,
): ProcedureReply {
  const text = readablePart(message);
  if (!text) return NOTHING;
  const reply = hear(readReply(waiting, text), reading, classifier);
  const wantsPerson = reading.acts.some(
    ({ type, confidence }) => type === "want_person" && (confidence >= SURE || reply.kind === "aside"),
  );
  if (wantsPerson && !isSure(reply, "remark")) return NOTHING;
  if (!waiting.isJustAsked || waiting.waitsFor === "approval") return lateReply(waiting, reply);
  const question = questionOf(waiting);
  if (question && isFreeText(question)) return answerInWords(waiting, question, reply);
  return (
    steering(waiting, reply) ?? (question ? answerTo(question, reply) : replyToConfirmation(waiting, reply))
  );
}
