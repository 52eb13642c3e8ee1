import type { Found, Passage, QuestionContext } from "../../../src/domain/help.ts";
import { head } from "../../../src/domain/text.ts";
import type { Embedder } from "../../../src/models/embedder.ts";
import { findAnswer } from "../answering/answer.ts";
import { threadOf } from "../answering/thread.ts";
import { embedQuery } from "../embedding.ts";
import type { IndexedPage, PagePassage } from "../page.ts";
import { VectorIndex, type VectorMatch } from "./vector-index.ts";
import { WordIndex } from "./word-index.ts";
import { matchWords } from "./word-match.ts";

const MAX_QUERY_LENGTH = 2000;
/** In reciprocal rank fusion, a larger number flattens the difference between first and tenth. */
const RANK_DAMPING = 10;
/** Set by reasoning, not measured with a real model. */
const CONVINCING_STANDING = 0.35;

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

  async search(
    text: string,
    limit: number,
    embedder: Embedder | null,
    context: QuestionContext = {},
  ): Promise<Found> {
    const { pages, words } = this;
    const query = head(text, MAX_QUERY_LENGTH);
    const thread = threadOf(query, context, { pages, words });
    const whole = thread.leans ? `${query} ${thread.subject}` : query;
    const byMeaning = await this.matchMeaning(whole, embedder);
    const byWords = [...new Set([whole, query])].map((one) => matchWords(words, one, limit));
    const answer = findAnswer(query, thread, context.isProblem ?? false, { pages, words });
    const hits = fuse([
      ...byWords.map((matches) => matches.map((match) => ({ ...match, convincing: false }))),
      byMeaning.map((match) => ({ ...match, convincing: match.standing >= CONVINCING_STANDING })),
    ]);
    const ranked = answer
      ? [answer.candidate, ...hits.filter(({ page }) => page !== answer.candidate.page)]
      : hits;
    const passages = ranked.slice(0, limit).map(({ page, passage }) => this.passageOf(page, passage));
    if (answer && answer.text !== passages[0]?.text)
      return { passages, confident: true, excerpt: answer.text };
    // Nearness in meaning shows the subject, but not that a page fixes a fault or answers a follow-up.
    const isNear = hits[0]?.convincing === true && !context.isProblem && !thread.leans;
    return { passages, confident: answer !== null || isNear };
  }

  read(path: string): Passage[] {
    const page = this.pages.findIndex((one) => one.path === path);
    return this.pages[page]?.passages.map((_, passage) => this.passageOf(page, passage)) ?? [];
  }

  private async matchMeaning(query: string, embedder: Embedder | null): Promise<VectorMatch[]> {
    if (!embedder || this.vectorsByDimension.size === 0 || query.trim() === "") return [];
    const vector = await embedQuery(embedder, query);
    return (vector && this.vectorsByDimension.get(vector.length)?.match(vector)) ?? [];
  }

  private passageOf(page: number, passage: number): Passage {
    const { path, title, url, internal, passages } = this.pages[page] as IndexedPage;
    const { heading, text } = passages[passage] as PagePassage;
    return { path, title, heading, url, text, internal };
  }
}
