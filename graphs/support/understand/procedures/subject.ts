import type { Procedure } from "../../../../src/domain/procedures.ts";
import { toWords } from "../../../../src/models/classifier/words.ts";
import { isListed, isStemListed } from "../../../../src/models/procedure-words.ts";
import { isWish, joined, LIKENESS, likeness, mended, type Term, termsOf } from "./terms.ts";

/** What a procedure is about, as its title, description and examples have it. */
export interface Subject {
  /** What it does, such as "cancel". */
  action: Term | null;
  /** What it does that to: the last term of the title. */
  thing: Term | null;
  /** That is an "item", which a message calls by its own name. */
  takesAnything: boolean;
  /** Its verb alone names it, as "reschedule" does and "change" does not. */
  isActionTelling: boolean;
  /** The ways in which it is asked for: its title, its examples, and pairs of their main terms. */
  phrasings: Phrasing[];
  /** Those of its terms that are in the title, or that it uses more than once. */
  mainTerms: Term[];
  terms: Term[];
  words: Set<string>;
}

export interface Phrasing {
  isExample: boolean;
  /** The most that a message can fit it. */
  worth: number;
  words: string[];
  /** A term weighs more, the more of the procedure's texts have it. */
  terms: { term: Term; weight: number }[];
}

/** The examples in starts.yaml and replies.yaml hold for any procedure, and have these in the place of its words. */
export const STAND_INS = {
  action: "zap",
  does: "zaps",
  done: "zapped",
  doing: "zapping",
  thing: "widget",
  value: "xyz",
};

/** Two terms that no example has together are a weaker sign, unless they are the two that are used most. */
const WORTH_OF_PAIR = 0.78;
const MOST_PAIRED = 4;
const WEIGHT_OF_SLIGHT = 0.5;

const subjects = new WeakMap<Procedure, Subject>();

export function isAmong(term: Term, terms: Term[], least = LIKENESS.loose): boolean {
  return terms.some((other) => likeness(term, other) >= least);
}

function study({ title, description, examples }: Procedure): Subject {
  const written = [title, ...examples].map(toWords);
  const words = new Set(written.flat());
  const [verb] = written[0] ?? [];
  const isLight = isListed(verb, "light");
  const texts = written.map((text, at) => joined(text.slice(at === 0 && isLight ? 1 : 0), words));
  const termsByText = [...texts, toWords(description)].map(termsOf);
  const [ofTitle = []] = termsByText;
  const terms = termsByText.flat();
  const usesOf = (term: Term): number =>
    [ofTitle, ...termsByText].filter((some) => isAmong(term, some)).length;
  // As "debit" is in "block my debit card", if no other example has it.
  const isSlight = ({ isOrdinary, places }: Term, beside: Term[], uses: number): boolean =>
    isOrdinary || (uses === 1 && beside.some((next) => next.places[0] === (places.at(-1) ?? 0) + 1));
  const weighed = (some: Term[], least: number): Phrasing["terms"] =>
    some
      .filter((term, at) => !isAmong(term, some.slice(0, at), least))
      .map((term) => ({
        term,
        weight: Math.sqrt(usesOf(term)) * (isSlight(term, some, usesOf(term)) ? WEIGHT_OF_SLIGHT : 1),
      }))
      .sort((a, b) => b.weight - a.weight);
  const mainTerms = terms.filter((term) => usesOf(term) > 1 && !term.isOrdinary);
  const action = isLight ? null : (ofTitle.find(({ isAction }) => isAction) ?? ofTitle[0] ?? null);
  const main = weighed(mainTerms, LIKENESS.loose).slice(0, MOST_PAIRED);
  const thing = ofTitle.findLast((term) => term !== action) ?? null;
  const pairs = main
    .flatMap((first, at) => main.slice(at + 1).map((second) => [first, second]))
    .map((pair, at) => ({ isExample: false, worth: at === 0 ? 1 : WORTH_OF_PAIR, words: [], terms: pair }))
    .filter(
      ({ worth, terms: pair }) => worth === 1 || pair.some(({ term }) => thing && likeness(term, thing) > 0),
    );
  return {
    action,
    thing,
    takesAnything: isStemListed(thing?.key, "anything"),
    isActionTelling: action !== null && isStemListed(action.key, "telling"),
    phrasings: [
      ...texts.map((text, at) => ({
        isExample: at > 0,
        worth: 1,
        words: text,
        terms: weighed(termsOf(text), LIKENESS.same),
      })),
      ...pairs,
    ],
    mainTerms,
    terms,
    words,
  };
}

export function subjectOf(procedure: Procedure): Subject {
  const subject = subjects.get(procedure) ?? study(procedure);
  subjects.set(procedure, subject);
  return subject;
}

export function wordsAbout(subject: Subject, text: string): string[] {
  return joined(toWords(text), subject.words).map((word) => mended(word, subject.words));
}

function standInFor(verb: string): string {
  if (verb.endsWith("ed")) return STAND_INS.done;
  if (verb.endsWith("s") && !verb.endsWith("ss")) return STAND_INS.does;
  return verb.endsWith("ing") ? STAND_INS.doing : STAND_INS.action;
}

/** The words with stand-ins for the procedure's own. `least` is how like its action a word must be. */
export function withStandIns(
  { action, mainTerms, terms, takesAnything }: Subject,
  words: string[],
  least = LIKENESS.synonym,
): string {
  const general = [...words];
  for (const term of termsOf(words)) {
    const [first = 0, ...others] = term.places;
    if (isWish(term) || term.isOrdinary) continue;
    const likeAction = action ? likeness(term, action) : 0;
    const isFault = term.key.startsWith("not ") && isAmong(term, terms);
    const isObject = takesAnything && !term.isAction && general.slice(0, first).includes(STAND_INS.action);
    if (likeAction >= least) general[first] = standInFor(words[first] ?? "");
    else if (
      likeAction < LIKENESS.synonym &&
      (isAmong(term, mainTerms, term.isAction ? LIKENESS.same : LIKENESS.loose) || isFault || isObject)
    )
      general[first] = STAND_INS.thing;
    else continue;
    for (const place of others) general[place] = "";
  }
  return general.map((word) => (word === "<number>" ? "0" : word)).join(" ");
}
