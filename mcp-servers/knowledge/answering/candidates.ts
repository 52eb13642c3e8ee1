import type { IndexedPage } from "../page.ts";
import { matchWords } from "../ranking/word-match.ts";
import type { Library } from "./concepts.ts";
import type { Question } from "./question.ts";
import { type Label, type ReadPassage, readLabels, readPassage } from "./reading.ts";
import { synonymsOf } from "./thesaurus.ts";

const PAGES_READ = 6;
const NEAREST_READ = 3;
/** Of a longer page, only the passages around the best one are read. */
const PASSAGES_READ = 40;
/** For a question of so many informative words, its own words count as much as their synonyms. */
const EVEN_SHARES_AT = 4;
/** The rarity of a word that nearly every page has. */
const EVERYWHERE = 0.08;

/** A passage that may answer. */
export interface Candidate extends ReadPassage {
  page: number;
  passage: number;
  title: Label;
  /** The terms of the title, the keywords and the heading, and those that it defines. */
  labels: Set<string>[];
}

export interface CandidatePage {
  page: number;
  title: Label;
  keywords: Label;
  passages: Candidate[];
  /** The passage that the search by words liked best. */
  found: number | null;
  /** Its score in the search by words, as a share of the best. */
  standing: number;
  /** How far its standing is above that of every other page. */
  lead: number;
}

function readPage(page: number, around: number, { pages, words }: Library) {
  const source = pages[page] as IndexedPage;
  const { title, keywords } = readLabels(source);
  // The name of the product is in many titles, and in few questions.
  title.telling = title.telling.filter((term) => words.rarityOf(term) > EVERYWHERE);
  const from = source.passages.length > PASSAGES_READ ? Math.max(0, around - PASSAGES_READ / 2) : 0;
  const passages = source.passages.slice(from, from + PASSAGES_READ).map((passage, at): Candidate => {
    const read = readPassage(passage);
    const labels = [title.terms, keywords.terms, read.heading.terms, read.defined];
    return { ...read, page, passage: from + at, title, labels };
  });
  return { page, title, keywords, passages };
}

/** The cited page, and those that the question's own words, their synonyms or its meaning find. */
export function candidatesFor({ text, said, thread, meaning }: Question, library: Library): CandidatePage[] {
  const reworded = said.map(({ word }) => word);
  // The longer a question, the more words of its own it has, and the more their synonyms blur it.
  const ownShare = said.length / (said.length + EVEN_SHARES_AT);
  const queries = [
    { query: text, share: ownShare },
    { query: [...reworded, ...reworded.flatMap(synonymsOf)].join(" "), share: 1 - ownShare },
  ];
  const found = new Map<number, { passage: number; standing: number }>();
  for (const { query, share } of queries) {
    const matches = matchWords(library.words, query, PAGES_READ);
    for (const { page, passage, score } of matches) {
      const known = found.get(page) ?? { passage, standing: 0 };
      known.standing += (share * score) / (matches[0]?.score ?? score);
      found.set(page, known);
    }
  }
  const nearest = meaning?.matches.slice(0, NEAREST_READ) ?? [];
  const alwaysRead = [...nearest, ...(thread.cited === null ? [] : [{ page: thread.cited, passage: 0 }])];
  for (const { page, passage } of alwaysRead) if (!found.has(page)) found.set(page, { passage, standing: 0 });
  const ranked = [...found].sort(([, a], [, b]) => b.standing - a.standing);
  const runnerUp = ranked[1]?.[1].standing ?? 0;
  return ranked
    .filter(([page], rank) => rank < PAGES_READ || alwaysRead.some((one) => one.page === page))
    .map(([page, { passage, standing }]) => ({
      ...readPage(page, passage, library),
      found: standing > 0 ? passage : null,
      standing,
      lead: Math.max(0, standing - runnerUp),
    }));
}
