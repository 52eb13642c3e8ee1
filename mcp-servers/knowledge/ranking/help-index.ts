import type { Found, Passage, QuestionContext } from "../../../src/domain/help.ts";
import { head } from "../../../src/domain/text.ts";
import { SECOND_MS } from "../../../src/infra/time.ts";
import { type Embedder, embedInTime } from "../../../src/models/embedder.ts";
import { findAnswer } from "../answering/answer.ts";
import { readQuestion } from "../answering/question.ts";
import { inThread, threadOf } from "../answering/thread.ts";
import type { IndexedPage, PagePassage } from "../page.ts";
import { fuseRanks, fuseScores } from "./fusion.ts";
import { type Meaning, VectorIndex } from "./vector-index.ts";
import { WordIndex } from "./word-index.ts";
import { matchWords } from "./word-match.ts";

const MAX_QUERY_LENGTH = 2000;
/** Someone is waiting, and words alone give a fair answer. */
const QUERY_TIMEOUT_MS = 3 * SECOND_MS;

/** A fixed set of pages, searched by words and by meaning. */
export class HelpIndex {
  private readonly pages: IndexedPage[];
  private readonly passageCount: number;
  private readonly words: WordIndex;
  private readonly vectorsByDimension: Map<number, VectorIndex>;

  private constructor(pages: IndexedPage[], words: WordIndex, vectorsByDimension: Map<number, VectorIndex>) {
    this.pages = pages;
    this.passageCount = pages.reduce((sum, { passages }) => sum + passages.length, 0);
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
    const library = { pages, words };
    const thread = threadOf(query, context, library);
    const whole = inThread(query, thread);
    const nearness = await this.measure(whole, embedder);
    const byWords = [...new Set([whole, query])].map((one) => matchWords(words, one, limit));
    // Where some pages have no vectors, the others would seem the nearest for that alone.
    const meaning = nearness?.passageCount === this.passageCount ? nearness : null;
    const question = readQuestion(query, { thread, isProblem: context.isProblem ?? false, meaning }, library);
    const answer = findAnswer(question, library);
    const hits = meaning
      ? fuseScores(meaning, byWords[0] ?? [])
      : fuseRanks([...byWords, nearness?.matches ?? []]);
    const ranked = answer
      ? [answer.candidate, ...hits.filter(({ page }) => page !== answer.candidate.page)]
      : hits;
    const passages = ranked.slice(0, limit).map(({ page, passage }) => this.passageOf(page, passage));
    if (answer && answer.text !== passages[0]?.text)
      return { passages, confident: true, excerpt: answer.text };
    return { passages, confident: answer !== null };
  }

  read(path: string): Passage[] {
    const page = this.pages.findIndex((one) => one.path === path);
    return this.pages[page]?.passages.map((_, passage) => this.passageOf(page, passage)) ?? [];
  }

  private async measure(query: string, embedder: Embedder | null): Promise<Meaning | null> {
    if (!embedder || this.vectorsByDimension.size === 0 || query.trim() === "") return null;
    const vector = await embedInTime(embedder, query, QUERY_TIMEOUT_MS);
    return (vector && this.vectorsByDimension.get(vector.length)?.measure(vector)) ?? null;
  }

  private passageOf(page: number, passage: number): Passage {
    const { path, title, url, internal, passages } = this.pages[page] as IndexedPage;
    const { heading, text } = passages[passage] as PagePassage;
    return { path, title, heading, url, text, internal };
  }
}
