import type { IntentClassifier } from "../../../../src/domain/intent.ts";
import type { Value, Values } from "../../../../src/domain/procedures.ts";
import { isQuestion } from "../../../../src/domain/question-form.ts";
import { isListed } from "../../../../src/models/procedure-words.ts";
import { CONTRAST, WORDS_BY_LABEL } from "../clauses.ts";
import { readConsent } from "../consent.ts";
import type { Reading } from "../read.ts";
import { LIKELY, type Reply, readReply, SURE } from "./moves.ts";
import { isLabelWord, isSame, type Mention, optionsOf } from "./options.ts";
import type { ProcedureReply, Waiting, Wanted } from "./types.ts";
import { isFreeText, readablePart, valuesAmong } from "./values.ts";

const NOTHING: ProcedureReply = { does: "nothing" };
const MISS: ProcedureReply = { does: "miss" };

function give({ spec }: Wanted, value: Value): ProcedureReply {
  return { does: "give", values: { [spec.name]: value } };
}

function questionOf({ wanted, asked }: Waiting): Wanted | undefined {
  return wanted.find(({ spec }) => spec.name === asked);
}

function isCurrent({ wanted }: Waiting, { name, value }: Pick<Mention, "name" | "value">): boolean {
  return wanted.some(({ spec, current }) => spec.name === name && isSame(current, value));
}

function newValues(waiting: Waiting, { mentions }: Reply): Values | null {
  const given = Object.entries(valuesAmong(mentions, waiting.wanted));
  const changed = given.filter(([name, value]) => !isCurrent(waiting, { name, value }));
  return changed.length > 0 ? Object.fromEntries(changed) : null;
}

/** The value that "wrong one" is about: the one named, or else the last that was picked from a list, or given. */
function disputed({ wanted }: Waiting, { words, mentions }: Reply): Wanted | undefined {
  const given = wanted.filter(({ current }) => current !== null);
  return (
    given.find(({ spec }) => mentions.some(({ name }) => name === spec.name)) ??
    given.find((one) => words.some((word) => isLabelWord(one, word))) ??
    given.findLast((one) => optionsOf(one).length > 0) ??
    given.at(-1)
  );
}

function correction(waiting: Waiting, reply: Reply): ProcedureReply {
  const question = questionOf(waiting);
  const ruledOut = reply.mentions.filter(({ name }) => name === waiting.asked);
  if (question && ruledOut.length > 0) {
    const [left, ...more] = optionsOf(question).filter(
      ({ value }) => !ruledOut.some((one) => one.value === value),
    );
    return left && more.length === 0 ? give(question, left.value) : MISS;
  }
  const wrong = disputed(waiting, reply);
  if (!wrong) return question ? MISS : NOTHING;
  const options = optionsOf(wrong).slice(0, wrong.listed);
  const [other, ...more] = options.filter(({ value }) => !isSame(value, wrong.current));
  const isTheOther = reply.move === "other one" && other && more.length === 0 && options.length === 2;
  return isTheOther ? give(wrong, other.value) : { does: "take back", name: wrong.spec.name };
}

/** Almost any words can be a reason or an address, so only the plainest are taken for anything else. */
function answerInWords(waiting: Waiting, question: Wanted, reply: Reply, reading: Reading): ProcedureReply {
  const { text, words, move, chance } = reply;
  const isSure = chance >= SURE;
  if (isSure && move === "stop") return { does: "stop" };
  // "Wrong item" is a reason, and "wrong order" a correction.
  const namesValue = waiting.wanted.some(
    (one) =>
      one.current !== null && words.some((word) => isLabelWord(one, word) && !isListed(word, "anything")),
  );
  const values = newValues(waiting, reply);
  if (isSure && move === "gives" && values && namesValue) return { does: "give", values };
  if (isSure && (move === "other one" || (move === "wrong" && namesValue))) return correction(waiting, reply);
  return isQuestion(text) || reading.changesSubject ? NOTHING : give(question, text);
}

/** By the words alone, since beside an open ticket the reading takes almost anything for a remark on that. */
function isOtherRequest(text: string, classifier: IntentClassifier): boolean {
  const { intents, changesSubject } = classifier.classify(text);
  return (
    changesSubject ||
    isQuestion(text) ||
    (intents[0].confidence >= SURE && intents[0].intent !== "small_talk")
  );
}

/** In "yes, I ordered the wrong one" the rest says why, and corrects nothing. */
function isYesWithReason({ waitsFor }: Waiting, { text, move, chance }: Reply): boolean {
  const mayBeReason = move === "wrong" || move === "regret" || (move === "stop" && chance < SURE);
  if (waitsFor !== "consent" || !mayBeReason || CONTRAST.test(text)) return false;
  const [firstWord = ""] = text.split(/\s/, 1);
  const opening = readConsent(firstWord);
  return (
    opening?.answer === "yes" && (/[,.!]$/.test(firstWord) || WORDS_BY_LABEL.yes.has(firstWord.toLowerCase()))
  );
}

function promptReply(waiting: Waiting, reply: Reply, classifier: IntentClassifier): ProcedureReply {
  const { text, chance, mentions } = reply;
  const move = chance >= LIKELY ? reply.move : null;
  const values = newValues(waiting, reply);
  if (!values && isYesWithReason(waiting, reply)) return NOTHING;
  if ((move === "stop" || move === "regret") && !(values && (chance < SURE || move === "regret")))
    return { does: "stop" };
  if (move === "chase" && !values) return { does: "chase" };
  const isAside =
    ["aside", "chase"].includes(reply.move) &&
    (chance >= SURE || (move !== null && isOtherRequest(text, classifier)));
  if (values) return isAside ? NOTHING : { does: "give", values };

  const rejectsOne = mentions.some(
    (one) => one.isRejected && (one.name === waiting.asked || isCurrent(waiting, one)),
  );
  const keepsOne = mentions.some((one) => !one.isRejected && isCurrent(waiting, one)) && move !== "wrong";
  if (!isAside && !keepsOne && (rejectsOne || move === "wrong" || move === "other one"))
    return correction(waiting, reply);
  const question = questionOf(waiting);
  if (!question || isAside || move === "aside") return NOTHING;

  const [only, ...others] = optionsOf(question);
  const consent = readConsent(text);
  const agrees = move === "agrees" || (consent?.answer === "yes" && !consent.rest);
  if (agrees && only && others.length === 0) return give(question, only.value);
  return move === null && isOtherRequest(text, classifier) ? NOTHING : MISS;
}

/** Other things have been said since, or days may have passed, so the message must show what it is about. */
function lateReply(waiting: Waiting, reply: Reply, classifier: IntentClassifier): ProcedureReply {
  const { move, chance, mentions, namesAction, namesThing } = reply;
  if (move === "aside") return NOTHING;
  // Where nothing has been said since the lead was asked, there is nothing else to chase.
  if (move === "chase" && chance >= LIKELY && waiting.isJustAsked) return { does: "chase" };
  // To end it by mistake costs most, so there the name of its thing is enough only with very plain words.
  const ends = move === "stop" || move === "regret";
  const isOnSubject = namesAction || (namesThing && (!ends || chance >= SURE));
  if (!isOnSubject && !mentions.some((one) => isCurrent(waiting, one))) return NOTHING;
  return promptReply({ ...waiting, asked: null }, reply, classifier);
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
  const reply = readReply(waiting, text);
  const wantsPerson = reading.acts.some(
    ({ type, confidence }) => type === "want_person" && (confidence >= SURE || reply.move === "aside"),
  );
  if (wantsPerson) return NOTHING;
  if (!waiting.isJustAsked || waiting.waitsFor === "approval") return lateReply(waiting, reply, classifier);
  const question = questionOf(waiting);
  if (question && isFreeText(question)) return answerInWords(waiting, question, reply, reading);
  return promptReply(waiting, reply, classifier);
}
