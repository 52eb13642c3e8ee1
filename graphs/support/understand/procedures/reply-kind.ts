import { classifierFromExamples } from "../../../../src/models/classifier/from-examples.ts";
import { likeliest } from "../../../../src/models/classifier/likeliest.ts";
import { splitClauses } from "../../../../src/models/intents/clauses.ts";
import { isListed } from "../../../../src/models/procedure-words.ts";
import { isAmong, STAND_INS, subjectOf, withStandIns, wordsAbout } from "./subject.ts";
import { LIKENESS, saysLittle, termsOf } from "./terms.ts";
import type { Mention, Span, Waiting } from "./types.ts";
import { mentionsIn } from "./values.ts";

/** The headings in src/models/examples/replies.yaml. */
export type ReplyKind =
  | ("gives" | "spares" | "any" | "all" | "none" | "wrong" | "other one")
  | ("stop" | "regret" | "chase" | "agrees" | "no")
  | ("unsure" | "why" | "pause" | "remark" | "aside");

/** What the examples make of a message to a procedure that waits. */
export interface ReadReply {
  text: string;
  words: string[];
  kind: ReplyKind;
  chance: number;
  mentions: Mention[];
  /** It has the verb of the procedure's title. */
  namesAction: boolean;
  /** It speaks of what the procedure does that to. */
  namesThing: boolean;
}

const LIKELY = 0.6;
export const SURE = 0.8;

const MOST_CLAUSES = 6;
/** One clause is enough for these. */
const TELLING: ReplyKind[] = ["stop", "regret", "wrong", "other one", "none", "chase"];

const replies = classifierFromExamples<ReplyKind>("replies");

export function isLikely({ kind, chance }: ReadReply, ...kinds: ReplyKind[]): boolean {
  return chance >= LIKELY && kinds.includes(kind);
}

export function isSure({ kind, chance }: ReadReply, ...kinds: ReplyKind[]): boolean {
  return chance >= SURE && kinds.includes(kind);
}

/** Whether it is a word of the examples, and so no code. */
export function isReplyWord(word: string): boolean {
  return Object.values(replies.vocabulary).some((words) => words.has(word));
}

/** "No need to zap shipping" has an object that no example of a stop has, and so leaves out only that. */
function stopsOnlyPart(general: string): boolean {
  const words = general.split(" ");
  const at = words.indexOf(STAND_INS.action);
  if (at === -1 || isListed(words[at - 1], "determiners")) return false;
  const object = words.slice(at + 1).find((word) => word && !isListed(word, "determiners"));
  return object !== undefined && !saysLittle(object) && !replies.vocabulary.stop.has(object);
}

function isWithin(inner: Span, outer: Span): boolean {
  return inner.start >= outer.start && inner.start < outer.end;
}

export function withoutValues(
  text: string,
  mentions: Mention[],
  part: Span = { start: 0, end: text.length },
): string {
  let general = "";
  let from = part.start;
  for (const { start, end } of mentions
    .filter((one) => isWithin(one, part))
    .sort((a, b) => a.start - b.start)) {
    if (start >= from) general += `${text.slice(from, start)} ${STAND_INS.value} `;
    from = Math.max(from, end);
  }
  return general + text.slice(from, part.end);
}

export function readReply({ procedure, wanted, asked }: Waiting, text: string): ReadReply {
  const subject = subjectOf(procedure);
  const found = mentionsIn(text, wanted, asked);
  const general = withoutValues(text, found);
  const words = wordsAbout(subject, general);
  const terms = termsOf(words).filter(({ isOrdinary }) => !isOrdinary);
  const things = subject.mainTerms.filter((term) => !isAmong(term, subject.action ? [subject.action] : []));
  const namesThing = terms.some((term) =>
    isAmong(term, things, term.isAction ? LIKENESS.same : LIKENESS.synonym),
  );
  const namesAction = subject.action !== null && isAmong(subject.action, terms, LIKENESS.same);
  // By itself "stop" is said to the bot, also where the procedure stops orders.
  const least = namesThing || found.length > 0 ? LIKENESS.synonym : LIKENESS.same;
  const inGeneral = (part: string): string => withStandIns(subject, wordsAbout(subject, part), least);
  const kindOf = (part: string): { kind: ReplyKind; chance: number } => {
    const chances = replies.probabilities(inGeneral(part));
    const kind = likeliest(chances);
    const ends = kind === "stop" || kind === "regret";
    if (!ends) return { kind, chance: chances[kind] };
    const isPartial = splitClauses(part).some(({ start, end }) =>
      stopsOnlyPart(inGeneral(part.slice(start, end))),
    );
    return { kind: isPartial ? "remark" : kind, chance: chances.stop + chances.regret };
  };

  const whole = kindOf(general);
  const spares = ({ kind, chance }: typeof whole): boolean => kind === "spares" && chance >= LIKELY;
  // "CH-701 was fine" names the one that is not meant.
  const sparing = (found.length > 0 ? splitClauses(text).slice(0, MOST_CLAUSES) : []).filter((clause) =>
    spares(kindOf(withoutValues(text, found, clause))),
  );
  const wantsOther = whole.kind === "other one" && whole.chance >= LIKELY;
  const sparesAll =
    (spares(whole) || (wantsOther && asked !== null)) && new Set(found.map(({ start }) => start)).size === 1;
  const mentions = found.map((one) => ({
    ...one,
    isRejected: one.isRejected || sparesAll || sparing.some((clause) => isWithin(one, clause)),
  }));
  // A reason or a story, as in "never mind, my wife found it", can hide its kind from a reading of the whole.
  const isHidden = whole.chance < SURE && !mentions.some(({ isRejected }) => !isRejected);
  const ofClause = (isHidden ? splitClauses(general).slice(0, MOST_CLAUSES) : [])
    .map(({ start, end }) => kindOf(general.slice(start, end)))
    .find(({ kind, chance }) => chance >= SURE && TELLING.includes(kind));
  return { text, words, mentions, ...(ofClause ?? whole), namesAction, namesThing };
}
