import { findAct } from "../../../../src/domain/acts.ts";
import type { IntentClassifier } from "../../../../src/domain/intent.ts";
import type { Values } from "../../../../src/domain/procedures.ts";
import { isQuestion } from "../../../../src/domain/question-form.ts";
import { classifierFromExamples } from "../../../../src/models/classifier/from-examples.ts";
import { splitClauses } from "../../../../src/models/intents/clauses.ts";
import { readConsent } from "../consent.ts";
import type { Reading } from "../read.ts";
import { isLabelWord, isSame, type Mention, optionsOf } from "./options.ts";
import { isAmong, STAND_INS, subjectOf, withStandIns, wordsAbout } from "./subject.ts";
import { LIKENESS, termsOf } from "./terms.ts";
import type { ProcedureReply, Waiting, Wanted } from "./types.ts";
import { isFreeText, mentionsIn, readablePart, valuesAmong } from "./values.ts";

// Reads a message to a procedure that waits, by src/models/examples/replies.yaml.

type Move = "gives" | "wrong" | "other one" | "stop" | "chase" | "agrees" | "no" | "unsure" | "aside";

interface Reply {
  text: string;
  words: string[];
  move: Move;
  chance: number;
  mentions: Mention[];
  /** It speaks of what the procedure does, or does it to. */
  isOnSubject: boolean;
}

const NOTHING: ProcedureReply = { does: "nothing" };
const LIKELY = 0.5;
const SURE = 0.8;
const MOST_CLAUSES = 6;

const replies = classifierFromExamples<Move>("replies");

function withoutValues(text: string, mentions: Mention[]): string {
  let general = "";
  let from = 0;
  for (const { start, end } of mentions.toSorted((a, b) => a.start - b.start)) {
    if (start >= from) general += `${text.slice(from, start)} ${STAND_INS.value} `;
    from = Math.max(from, end);
  }
  return general + text.slice(from);
}

function likeliest(general: string): { move: Move; chance: number } {
  const chances = Object.entries(replies.probabilities(general)) as [Move, number][];
  const [move, chance] = chances.reduce((best, one) => (one[1] > best[1] ? one : best));
  return { move, chance };
}

function read({ procedure, wanted, asked }: Waiting, text: string): Reply {
  const subject = subjectOf(procedure);
  const mentions = mentionsIn(text, wanted, asked);
  const plain = withoutValues(text, mentions);
  const words = wordsAbout(subject, plain);
  const terms = termsOf(words).filter(({ isOrdinary }) => !isOrdinary);
  const isLikeAction = (least: number): boolean =>
    subject.action !== null && isAmong(subject.action, terms, least);
  const namesThing = terms.some(
    (term) => !term.isAction && isAmong(term, subject.mainTerms, LIKENESS.synonym),
  );
  // By itself "stop" is said to the bot, also where the procedure stops orders.
  const least = namesThing || mentions.length > 0 ? LIKENESS.synonym : LIKENESS.same;
  const moveOf = (part: string): { move: Move; chance: number } =>
    likeliest(withStandIns(subject, wordsAbout(subject, part), least));

  const whole = moveOf(plain);
  // A reason or a story beside it, as in "never mind, my wife found it", hides the move from a reading of the whole.
  const clauses = splitClauses(plain).slice(0, MOST_CLAUSES);
  const plainest = clauses
    .map(({ start, end }) => moveOf(plain.slice(start, end)))
    .find(({ move, chance }) => chance >= SURE && ["stop", "wrong", "other one", "chase"].includes(move));
  const isHidden = whole.chance < LIKELY || (whole.move === "aside" && whole.chance < SURE);
  return {
    text,
    words,
    mentions,
    ...(isHidden && plainest ? plainest : whole),
    isOnSubject: namesThing || isLikeAction(LIKENESS.same),
  };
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

function give({ spec }: Wanted, value: Values[string]): ProcedureReply {
  return { does: "give", values: { [spec.name]: value } };
}

function correction(waiting: Waiting, reply: Reply): ProcedureReply {
  const question = waiting.wanted.find(({ spec }) => spec.name === waiting.asked);
  const isAboutQuestion = reply.mentions.some(({ name }) => name === waiting.asked);
  const wrong = isAboutQuestion ? undefined : disputed(waiting, reply);
  if (!wrong) {
    if (!question) return NOTHING;
    const left = optionsOf(question).filter(
      ({ value }) => !reply.mentions.some((one) => one.value === value),
    );
    return isAboutQuestion && left.length === 1 && left[0] ? give(question, left[0].value) : { does: "miss" };
  }
  const options = optionsOf(wrong);
  const [other, ...more] = options.filter(({ value }) => !isSame(value, wrong.current));
  const isTheOther = reply.move === "other one" && other && more.length === 0 && options.length === 2;
  return isTheOther ? give(wrong, other.value) : { does: "take back", name: wrong.spec.name };
}

function newValues({ wanted }: Waiting, { mentions }: Reply): Values {
  const isNew = ([name, value]: [string, Values[string]]): boolean =>
    !wanted.some(({ spec, current }) => spec.name === name && isSame(current, value));
  return Object.fromEntries(Object.entries(valuesAmong(mentions, wanted)).filter(isNew));
}

/** The built-in reader is sure that it is a request of its own. */
function isOtherMatter({ isSure, acts, changesSubject }: Reading): boolean {
  const isRequest = acts.some(
    ({ type, confidence }) => confidence >= SURE && !["chatter", "answer", "add"].includes(type),
  );
  return changesSubject === true || (isSure && isRequest);
}

/** Other things have been said since, so the message must show that it is about the procedure. */
function lateReply(waiting: Waiting, reply: Reply, reading: Reading): ProcedureReply {
  const { move, chance, mentions, isOnSubject } = reply;
  const isNamed =
    isOnSubject ||
    mentions.some(({ name, value }) =>
      waiting.wanted.some(({ spec, current }) => spec.name === name && isSame(current, value)),
    );
  if (chance < LIKELY) return NOTHING;
  // Where nothing has been said since the lead was asked, there is nothing else to chase.
  if (move === "chase") return isNamed || waiting.isJustAsked ? { does: "chase" } : NOTHING;
  if (!isNamed) return NOTHING;
  if (move === "stop") return { does: "stop" };
  return promptReply({ ...waiting, asked: null }, reply, reading);
}

function answerInWords(question: Wanted, { text, move, chance }: Reply, reading: Reading): ProcedureReply {
  if (move === "unsure" && chance >= SURE) return { does: "miss" };
  // A reason for a return reads like a report of a fault, so only a question or a change of subject is let go.
  return isQuestion(text) || reading.changesSubject ? NOTHING : give(question, text);
}

function promptReply(waiting: Waiting, reply: Reply, reading: Reading): ProcedureReply {
  const { text, move, chance, mentions } = reply;
  const question = waiting.wanted.find(({ spec }) => spec.name === waiting.asked);
  const isInWords = question !== undefined && isFreeText(question);
  const values = newValues(waiting, reply);
  const hasValues = Object.keys(values).length > 0;
  const isLikely = chance >= (isInWords ? SURE : LIKELY);

  if (isLikely && move === "stop" && (!hasValues || chance >= SURE)) return { does: "stop" };
  if (isLikely && move === "chase" && !hasValues) return { does: "chase" };
  if (isInWords && !(hasValues && move === "gives" && isLikely))
    return answerInWords(question, reply, reading);
  const isAside = move === "aside" && (chance >= SURE || isQuestion(text) || isOtherMatter(reading));
  if (hasValues) return isAside ? NOTHING : { does: "give", values };

  const rejectsOne = mentions.some(
    ({ name, value, isRejected }) =>
      isRejected &&
      waiting.wanted.some(
        ({ spec, current }) => spec.name === name && (current === null || isSame(current, value)),
      ),
  );
  if (rejectsOne || (isLikely && (move === "wrong" || move === "other one")))
    return correction(waiting, reply);
  if (!question || isAside) return NOTHING;

  const [only, ...others] = optionsOf(question);
  const consent = readConsent(text);
  const agrees = (isLikely && move === "agrees") || (consent?.answer === "yes" && !consent.rest);
  if (agrees && only && others.length === 0) return give(question, only.value);
  if (isLikely && move !== "aside") return { does: "miss" };
  return move === "aside" || isOtherMatter(reading) || isQuestion(text) ? NOTHING : { does: "miss" };
}

/** What a message does to a procedure that waits for its writer. */
export function replyTo(
  waiting: Waiting,
  message: string,
  reading: Reading,
  _classifier: IntentClassifier,
): ProcedureReply {
  const text = readablePart(message);
  if (!text || (reading.isSure && findAct(reading.acts, "want_person"))) return NOTHING;
  const reply = read(waiting, text);
  if (!waiting.isJustAsked || waiting.waitsFor === "approval") return lateReply(waiting, reply, reading);
  return promptReply(waiting, reply, reading);
}
