import type { Passage } from "../../../src/domain/help.ts";
import { allWordsOf, isStopWord, termOf, wordsOf } from "../../../src/domain/words.ts";
import type { LookUp } from "../findings.ts";
import { answerIn, passagesIn } from "./find.ts";

/** A page must account for so many of the answer's words, or for half of a short answer's. */
const SHARED_WORDS = 4;
/** And for this share of a long one's, since any two texts on one product share a few words. */
const SHARED_SHARE = 0.2;
const FIGURE = /^\d+$/;
/** English has more stop words than this share, and other languages only a few that look the same. */
const FEWEST_STOP_WORDS = 0.18;
const LATIN = /^[a-z]+$/;

function termsOf(text: string): Set<string> {
  // The numbers of a list's steps are no figures.
  return new Set(wordsOf(text.replace(/^\s*\d+\. /gm, "")).map(termOf));
}

/** A language detector would tell more, but takes 90 MB in each worker. */
function isEnglish(text: string): boolean {
  const words = allWordsOf(text);
  return (
    words.filter((word) => LATIN.test(word) && isStopWord(word)).length >= FEWEST_STOP_WORDS * words.length
  );
}

function isNamed({ title, url }: Passage, prose: string): boolean {
  // A title of one word turns up in any answer on the subject.
  return (title.includes(" ") && prose.includes(title)) || (url !== null && prose.includes(url));
}

/** The pages that a model's answer drew on, each once. One that was only retrieved is left out. */
export function pagesUsed(prose: string, lookUps: LookUp[]): Passage[] {
  const answers = lookUps.flatMap((lookUp) => answerIn(lookUp) ?? []);
  const passages = [...answers, ...lookUps.flatMap(passagesIn)];
  const used = passages.filter((passage) => isNamed(passage, prose));
  const terms = termsOf(prose);
  // An answer that repeats the question has learnt that from no page.
  const asked = termsOf(lookUps.map(({ args }) => args.query ?? "").join(" "));
  let unexplained = [...terms].filter((term) => !asked.has(term));
  const needed = Math.max(
    Math.min(SHARED_WORDS, unexplained.length / 2),
    SHARED_SHARE * unexplained.length,
    2,
  );
  const weighed = passages.map((passage) => ({
    passage,
    terms: termsOf(`${passage.heading ?? ""}\n${passage.text}`),
  }));
  const weightIn = (known: Set<string>): number =>
    unexplained.filter((term) => known.has(term)).reduce((sum, term) => sum + (FIGURE.test(term) ? 2 : 1), 0);
  // Each word counts for one passage only, so a page that merely repeats another is not cited.
  while (unexplained.length > 0) {
    const [best] = weighed.toSorted((a, b) => weightIn(b.terms) - weightIn(a.terms));
    if (!best || weightIn(best.terms) < needed) break;
    used.push(best.passage);
    unexplained = unexplained.filter((term) => !best.terms.has(term));
  }
  // A translation shares no words with its page, so the search is trusted.
  const translated = answers.filter(({ text }) => !isEnglish(prose) || !isEnglish(text));
  const cited = used.length > 0 ? used : translated;
  return cited.filter(({ path }, at) => cited.findIndex((other) => other.path === path) === at);
}
