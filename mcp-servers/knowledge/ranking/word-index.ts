import { runPaced } from "../../../src/domain/pacing.ts";
import { respell } from "../../../src/domain/spelling.ts";
import { wordsOf } from "../../../src/domain/words.ts";
import { type HelpPage, withoutAddresses } from "../page.ts";
import { termOf } from "../terms.ts";

const SATURATION = 1.5;
const LENGTH_EFFECT = 0.75;
const TITLE_WEIGHT = 4;
const HEADING_WEIGHT = 2;
const MAX_QUERY_WORDS = 64;

/** Terms are numbered. A page's are kept in order, so that its passages can be scored on demand. */
export interface PageTerms {
  title: Int32Array;
  description: Int32Array;
  passages: { heading: Int32Array; body: Int32Array }[];
}

export interface QueryTerm {
  /** Negative for a word that no page has. */
  id: number;
  rarity: number;
}

export function saturate(count: number, relativeLength = 1): number {
  return (
    (count * (SATURATION + 1)) / (count + SATURATION * (1 - LENGTH_EFFECT + LENGTH_EFFECT * relativeLength))
  );
}

/** BM25 over whole pages, with titles and headings counted more. */
export class WordIndex {
  readonly pages: PageTerms[] = [];
  private readonly idsByTerm = new Map<string, number>();
  /** Spares stemming a word twice. */
  private readonly idsByWord = new Map<string, number>();
  /** For each term: a page, its weighted count there, the next page, and so on. */
  private readonly postings: number[][] = [];
  private readonly lengths: number[] = [];
  private totalLength = 0;
  private passageCount = 0;

  static async build(pages: HelpPage[]): Promise<WordIndex> {
    const index = new WordIndex();
    await runPaced(index.addAll(pages));
    return index;
  }

  get meanPassageLength(): number {
    return this.totalLength / this.passageCount || 1;
  }

  /** The query's terms in order, repeats included. */
  readQuery(query: string): QueryTerm[] {
    const words = wordsOf(query).slice(0, MAX_QUERY_WORDS);
    return words.map((word) => {
      const id = this.idsByTerm.get(termOf(this.spell(word))) ?? -1 - words.indexOf(word);
      return { id, rarity: this.rarityAt((this.postings[id]?.length ?? 0) / 2) };
    });
  }

  /** From 0 to 1, which is for a term that one page has, or none. */
  rarityOf(term: string): number {
    const posting = this.postings[this.idsByTerm.get(term) ?? -1];
    return this.rarityAt((posting?.length ?? 2) / 2) / this.rarityAt(1);
  }

  has(term: string): boolean {
    return this.idsByTerm.has(term);
  }

  /** The word as the pages spell it. */
  spell(word: string): string {
    return this.idsByTerm.has(termOf(word)) ? word : respell(word, this.idsByWord);
  }

  /** One score for each page. */
  score(terms: QueryTerm[]): Float32Array {
    const scores = new Float32Array(this.pages.length);
    const meanLength = this.totalLength / this.pages.length || 1;
    for (const { id, rarity } of terms) {
      const posting = this.postings[id] ?? [];
      for (let at = 0; at < posting.length; at += 2) {
        const page = posting[at] ?? 0;
        const weight = saturate(posting[at + 1] ?? 0, (this.lengths[page] ?? 0) / meanLength);
        scores[page] = (scores[page] ?? 0) + rarity * weight;
      }
    }
    return scores;
  }

  private rarityAt(pagesWithTerm: number): number {
    return Math.log(1 + (this.pages.length - pagesWithTerm + 0.5) / (pagesWithTerm + 0.5));
  }

  private idOf(word: string): number {
    const known = this.idsByWord.get(word);
    if (known !== undefined) return known;
    const term = termOf(word);
    const id = this.idsByTerm.get(term) ?? this.postings.push([]) - 1;
    this.idsByTerm.set(term, id);
    this.idsByWord.set(word, id);
    return id;
  }

  private *addAll(pages: HelpPage[]): Generator<void> {
    for (const page of pages) yield* this.add(page);
  }

  /** Yields after each passage, since one large page takes seconds. */
  private *add(page: HelpPage): Generator<void> {
    const counts = new Map<number, number>();
    const read = (text: string, weight: number): Int32Array => {
      const ids = new Int32Array(wordsOf(text).map((word) => this.idOf(word)));
      for (const id of ids) counts.set(id, (counts.get(id) ?? 0) + weight);
      return ids;
    };
    const passages: PageTerms["passages"] = [];
    for (const [index, { heading, text }] of page.passages.entries()) {
      passages.push({
        heading: read(heading ?? "", heading === page.passages[index - 1]?.heading ? 0 : HEADING_WEIGHT),
        body: read(withoutAddresses(text), 1),
      });
      yield;
    }
    const terms = { title: read(page.title, TITLE_WEIGHT), description: read(page.description, 1), passages };
    for (const [id, count] of counts) this.postings[id]?.push(this.pages.length, count);
    const length = passages.reduce((sum, { body }) => sum + body.length, 0);
    this.pages.push(terms);
    this.lengths.push(length);
    this.totalLength += length;
    this.passageCount += passages.length;
  }
}
