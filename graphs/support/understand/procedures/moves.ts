import { classifierFromExamples } from "../../../../src/models/classifier/from-examples.ts";
import { splitClauses } from "../../../../src/models/intents/clauses.ts";
import type { Mention } from "./options.ts";
import { likeliest } from "./stance.ts";
import { isAmong, STAND_INS, subjectOf, withStandIns, wordsAbout } from "./subject.ts";
import { LIKENESS, termsOf } from "./terms.ts";
import type { Waiting } from "./types.ts";
import { mentionsIn } from "./values.ts";

/** The headings in src/models/examples/replies.yaml. */
type Move =
  "gives" | "wrong" | "other one" | "stop" | "regret" | "chase" | "agrees" | "no" | "unsure" | "aside";

/** What the examples make of a message to a procedure that waits. */
export interface Reply {
  text: string;
  words: string[];
  move: Move;
  chance: number;
  mentions: Mention[];
  /** It has the verb of the procedure's title. */
  namesAction: boolean;
  /** It speaks of what the procedure does that to. */
  namesThing: boolean;
}

export const LIKELY = 0.6;
export const SURE = 0.8;

const MOST_CLAUSES = 6;
/** One clause is enough for these. */
const TELLING: Move[] = ["stop", "regret", "wrong", "other one", "chase"];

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

export function readReply({ procedure, wanted, asked }: Waiting, text: string): Reply {
  const subject = subjectOf(procedure);
  const mentions = mentionsIn(text, wanted, asked);
  const general = withoutValues(text, mentions);
  const words = wordsAbout(subject, general);
  const terms = termsOf(words).filter(({ isOrdinary }) => !isOrdinary);
  const things = subject.mainTerms.filter((term) => !isAmong(term, subject.action ? [subject.action] : []));
  const namesThing = terms.some((term) =>
    isAmong(term, things, term.isAction ? LIKENESS.same : LIKENESS.synonym),
  );
  const namesAction = subject.action !== null && isAmong(subject.action, terms, LIKENESS.same);
  // By itself "stop" is said to the bot, also where the procedure stops orders.
  const least = namesThing || mentions.length > 0 ? LIKENESS.synonym : LIKENESS.same;
  const moveOf = (part: string): { move: Move; chance: number } => {
    const chances = replies.probabilities(withStandIns(subject, wordsAbout(subject, part), least));
    const move = likeliest(chances);
    const ends = move === "stop" || move === "regret";
    return { move, chance: ends ? chances.stop + chances.regret : chances[move] };
  };

  const whole = moveOf(general);
  // A reason or a story, as in "never mind, my wife found it", can hide the move from a reading of the whole.
  const isHidden = whole.chance < SURE && !mentions.some(({ isRejected }) => !isRejected);
  const ofClause = (isHidden ? splitClauses(general).slice(0, MOST_CLAUSES) : [])
    .map(({ start, end }) => moveOf(general.slice(start, end)))
    .find(({ move, chance }) => chance >= SURE && TELLING.includes(move));
  return { text, words, mentions, ...(ofClause ?? whole), namesAction, namesThing };
}
