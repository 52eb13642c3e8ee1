import type { IndexedPage } from "../page.ts";
import { matchWords } from "../ranking/word-match.ts";
import { type Concept, type Library, telling } from "./concepts.ts";
import { type Label, type ReadPassage, readLabels, readPassage } from "./reading.ts";
import { synonymsOf } from "./thesaurus.ts";

const PAGES_READ = 6;
/** Of a longer page, only the passages around the best one are read. */
const PASSAGES_READ = 40;
/** In informative words. */
const LONG_QUESTION = 4;
/** The rarity of a word that nearly every page has. */
const EVERYWHERE = 0.08;

/** A passage that may answer. */
export interface Candidate extends ReadPassage {
  page: number;
  passage: number;
  title: Label;
  keywords: Label;
  /** The terms of the title, the keywords and the heading, and those that it defines. */
  labels: Set<string>[];
  /** Its page's score in the search by words, as a share of the best. */
  standing: number;
}

export function passagesOn(page: number, { pages, words }: Library, around = 0, standing = 1): Candidate[] {
  const source = pages[page] as IndexedPage;
  const { title, keywords } = readLabels(source);
  // The name of the product is in many titles, and in few questions.
  title.telling = title.telling.filter((term) => words.rarityOf(term) > EVERYWHERE);
  const from = source.passages.length > PASSAGES_READ ? Math.max(0, around - PASSAGES_READ / 2) : 0;
  return source.passages.slice(from, from + PASSAGES_READ).map((passage, at) => {
    const read = readPassage(passage);
    const labels = [title.terms, keywords.terms, read.heading.terms, read.defined];
    return { ...read, page, passage: from + at, title, keywords, labels, standing };
  });
}

/** The passages of the pages that the question's own words find, and of those that their synonyms do. */
export function candidatesFor(text: string, concepts: Concept[], library: Library): Candidate[] {
  const reworded = telling(concepts).map(({ word }) => word);
  const others = [reworded, [...reworded, ...reworded.flatMap(synonymsOf)]].map((words) => words.join(" "));
  // A long question has enough words of its own, and their synonyms would only blur it.
  const isLong = reworded.length > LONG_QUESTION;
  const queries = isLong ? [text] : [text, ...others];
  const byPage = new Map<number, { passage: number; standing: number }>();
  for (const query of queries) {
    const matches = matchWords(library.words, query, PAGES_READ).slice(
      0,
      isLong ? PAGES_READ / 2 : PAGES_READ,
    );
    for (const { page, passage, score } of matches) {
      const known = byPage.get(page) ?? { passage, standing: 0 };
      known.standing += score / (matches[0]?.score ?? score) / queries.length;
      byPage.set(page, known);
    }
  }
  return [...byPage].flatMap(([page, { passage, standing }]) => passagesOn(page, library, passage, standing));
}
