import type { Found, Passage } from "../../../src/domain/help.ts";
import { head } from "../../../src/domain/text.ts";
import { wordsOf } from "../../../src/domain/words.ts";
import type { Embedder } from "../../../src/models/embedder.ts";
import { embedQuery } from "../embedding.ts";
import type { IndexedPage, PagePassage } from "../page.ts";
import { isConvincing } from "./confidence.ts";
import { VectorIndex, type VectorMatch } from "./vector-index.ts";
import { WordIndex } from "./word-index.ts";
import { matchWords } from "./word-match.ts";

const MAX_QUERY_LENGTH = 2000;
/** In reciprocal rank fusion, a larger number flattens the difference between first and tenth. */
const RANK_DAMPING = 10;
/** Set by reasoning, not measured with a real model. */
const CONVINCING_STANDING = 0.35;

const CLAUSE_END = /[.,!?;]\s|\n/;
const QUESTION = /\b(?:how|where|what|which|when|why|can|could|is there|does|do you)\b.*/i;
const MOST_CLAUSES = 3;

interface Hit {
  page: number;
  passage: number;
  convincing: boolean;
}

/** Merges rankings by reciprocal rank. One that a convincing hit leads counts double. */
function fuse(rankings: Hit[][]): Hit[] {
  const byPage = new Map<number, { hit: Hit; score: number }>();
  for (const ranking of rankings) {
    const weight = ranking[0]?.convincing ? 2 : 1;
    for (const [rank, hit] of ranking.entries()) {
      const fused = byPage.get(hit.page) ?? { hit, score: 0 };
      fused.score += weight / (RANK_DAMPING + rank);
      if (hit.convincing && !fused.hit.convincing) fused.hit = hit;
      byPage.set(hit.page, fused);
    }
  }
  return [...byPage.values()].sort((a, b) => b.score - a.score).map(({ hit }) => hit);
}

/** A fixed set of pages, searched by words and by meaning. */
export class HelpIndex {
  private readonly pages: IndexedPage[];
  private readonly words: WordIndex;
  private readonly vectorsByDimension: Map<number, VectorIndex>;

  private constructor(pages: IndexedPage[], words: WordIndex, vectorsByDimension: Map<number, VectorIndex>) {
    this.pages = pages;
    this.words = words;
    this.vectorsByDimension = vectorsByDimension;
  }

  static async build(pages: IndexedPage[]): Promise<HelpIndex> {
    const vectorsByDimension = new Map<number, VectorIndex>();
    for (const dimension of new Set(pages.flatMap(({ vectors }) => vectors?.dimension ?? [])))
      vectorsByDimension.set(dimension, await VectorIndex.build(pages, dimension));
    return new HelpIndex(pages, await WordIndex.build(pages), vectorsByDimension);
  }

  async search(text: string, limit: number, embedder: Embedder | null): Promise<Found> {
    const query = head(text, MAX_QUERY_LENGTH);
    const byMeaning = await this.matchMeaning(query, embedder);
    const hits = fuse([
      matchWords(this.words, query, limit).map((match) => ({ ...match, convincing: isConvincing(match) })),
      byMeaning.map((match) => ({ ...match, convincing: match.standing >= CONVINCING_STANDING })),
    ]);
    return {
      passages: hits.slice(0, limit).map((hit) => this.passageOf(hit)),
      confident: hits[0] !== undefined && (hits[0].convincing || this.answersAClause(hits[0], query)),
    };
  }

  /** No page covers the pleasantries and the story around a question, so the question is also weighed alone. */
  private answersAClause({ page }: Hit, query: string): boolean {
    const questions = query.split(CLAUSE_END).flatMap((clause) => QUESTION.exec(clause)?.[0] ?? []);
    return questions.slice(0, MOST_CLAUSES).some((question) => {
      const [best] = matchWords(this.words, question, 1);
      return wordsOf(question).length > 1 && best?.page === page && isConvincing(best);
    });
  }

  private async matchMeaning(query: string, embedder: Embedder | null): Promise<VectorMatch[]> {
    if (!embedder || this.vectorsByDimension.size === 0 || query.trim() === "") return [];
    const vector = await embedQuery(embedder, query);
    return (vector && this.vectorsByDimension.get(vector.length)?.match(vector)) ?? [];
  }

  private passageOf(hit: Hit): Passage {
    const { path, title, url, internal, passages } = this.pages[hit.page] as IndexedPage;
    const { heading, text } = passages[hit.passage] as PagePassage;
    return { path, title, heading, url, text, internal };
  }
}
