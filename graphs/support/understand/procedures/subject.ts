import type { Procedure } from "../../../../src/domain/procedures.ts";
import { toWords } from "../../../../src/models/classifier/words.ts";
import { LIKENESS, likeness, mended, type Term, termsOf } from "./terms.ts";

/** What a procedure is about, as its title, description and examples have it. */
export interface Subject {
  /** What it does, such as "cancel". */
  action: Term | null;
  /** Each way in which it is asked for: the title, then the examples. */
  wordings: Wording[];
  /** Those of its terms that are in the title, or that it uses more than once. */
  mainTerms: Term[];
  terms: Term[];
  words: Set<string>;
}

export interface Wording {
  words: string[];
  /** A term weighs more, the more of the procedure's texts have it. */
  terms: { term: Term; weight: number }[];
}

/** The examples in starts.yaml and replies.yaml hold for any procedure, and have these in the place of its words. */
export const STAND_INS = { action: "zap", done: "zapped", doing: "zapping", thing: "widget", value: "xyz" };

const WEIGHT_OF_ORDINARY = 0.5;

const subjects = new WeakMap<Procedure, Subject>();

export function isAmong(term: Term, terms: Term[], least = LIKENESS.loose): boolean {
  return terms.some((other) => likeness(term, other) >= least);
}

function study({ title, description, examples }: Procedure): Subject {
  const texts = [title, ...examples].map(toWords);
  const termsByText = [...texts, toWords(description)].map(termsOf);
  const [ofTitle = []] = termsByText;
  const usesOf = (term: Term): number =>
    [ofTitle, ...termsByText].filter((terms) => isAmong(term, terms, LIKENESS.synonym)).length;
  const weighed = (words: string[]): Wording => ({
    words,
    terms: termsOf(words)
      .filter((term, at, all) => !isAmong(term, all.slice(0, at), LIKENESS.same))
      .map((term) => ({
        term,
        weight: Math.sqrt(usesOf(term)) * (term.isOrdinary ? WEIGHT_OF_ORDINARY : 1),
      })),
  });
  const terms = termsByText.flat();
  return {
    action: ofTitle.find(({ isAction }) => isAction) ?? ofTitle[0] ?? null,
    wordings: texts.map(weighed),
    mainTerms: terms.filter((term) => usesOf(term) > 1 && !term.isOrdinary),
    terms,
    words: new Set(texts.flat()),
  };
}

export function subjectOf(procedure: Procedure): Subject {
  const subject = subjects.get(procedure) ?? study(procedure);
  subjects.set(procedure, subject);
  return subject;
}

export function wordsAbout(subject: Subject, text: string): string[] {
  return toWords(text).map((word) => mended(word, subject.words));
}

function standInFor(verb: string): string {
  if (verb.endsWith("ed")) return STAND_INS.done;
  return verb.endsWith("ing") ? STAND_INS.doing : STAND_INS.action;
}

/** The words with stand-ins for the procedure's own. `least` is how like its action a word must be. */
export function withStandIns(
  { action, mainTerms }: Subject,
  words: string[],
  least = LIKENESS.synonym,
): string {
  const general = [...words];
  for (const term of termsOf(words)) {
    const [first = 0, ...others] = term.places;
    // "Don't want" may ask for it or refuse it, which only the words around can tell.
    if (term.key.startsWith("not ") || term.isOrdinary) continue;
    const likeAction = action ? likeness(term, action) : 0;
    if (likeAction >= least) general[first] = standInFor(words[first] ?? "");
    else if (likeAction < LIKENESS.synonym && isAmong(term, mainTerms)) general[first] = STAND_INS.thing;
    else continue;
    for (const place of others) general[place] = "";
  }
  return general.map((word) => (word === "<number>" ? "0" : word)).join(" ");
}
