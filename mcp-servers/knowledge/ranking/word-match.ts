import { bestPositions } from "./best.ts";
import { type PageTerms, type QueryTerm, saturate, type WordIndex } from "./word-index.ts";

/** So many of the best pages are read closely. */
const CANDIDATES = 30;
const PASSAGE_WEIGHT = 0.5;
const TITLE_WEIGHT = 0.5;
const PHRASE_WEIGHT = 0.25;
const HEADING_COUNT = 2;
/** Two query words so close together in a page count as a phrase. */
const PHRASE_REACH = 2;

export interface WordMatch {
  page: number;
  passage: number;
  score: number;
}

interface Query {
  rarities: Map<number, number>;
  /** For each term, those that follow it in the query. */
  followers: Map<number, Set<number>>;
}

function toQuery(terms: QueryTerm[]): Query {
  const followers = new Map(terms.map(({ id }) => [id, new Set<number>()]));
  for (const [at, { id }] of terms.entries()) {
    const next = terms[at + 1];
    if (next && next.id !== id) followers.get(id)?.add(next.id);
  }
  return { rarities: new Map(terms.map(({ id, rarity }) => [id, rarity])), followers };
}

function sum(values: Iterable<number>): number {
  let total = 0;
  for (const value of values) total += value;
  return total;
}

/** Which of the query's terms and phrases some stretches of text hold. */
class Tally {
  private readonly counts = new Map<number, number>();
  private readonly phrases = new Map<string, number>();
  private readonly query: Query;

  constructor(query: Query) {
    this.query = query;
  }

  add(terms: Int32Array, weight: number): this {
    const { rarities, followers } = this.query;
    for (let at = 0; at < terms.length; at++) {
      const id = terms[at] ?? 0;
      const following = followers.get(id);
      if (!following) continue;
      this.counts.set(id, (this.counts.get(id) ?? 0) + weight);
      for (let ahead = at + 1; ahead <= at + PHRASE_REACH && ahead < terms.length; ahead++) {
        const next = terms[ahead] ?? 0;
        if (following.has(next))
          this.phrases.set(`${id} ${next}`, (rarities.get(id) ?? 0) + (rarities.get(next) ?? 0));
      }
    }
    return this;
  }

  score(relativeLength: number): number {
    const words = [...this.counts].map(
      ([id, count]) => (this.query.rarities.get(id) ?? 0) * saturate(count, relativeLength),
    );
    return sum(words) + PHRASE_WEIGHT * sum(this.phrases.values());
  }
}

function matchPage(index: WordIndex, query: Query, page: number, pageScore: number): WordMatch {
  const { title, passages } = index.pages[page] as PageTerms;
  const rarityOf = (ids: Iterable<number>): number =>
    sum([...new Set(ids)].map((id) => query.rarities.get(id) ?? 0));
  let best = { passage: 0, score: -1 };
  for (const [passage, { heading, body }] of passages.entries()) {
    // The title speaks for every passage, and is the heading of an opening that has none.
    const tally = new Tally(query).add(title, heading.length === 0 && passage === 0 ? 1 + HEADING_COUNT : 1);
    const score = tally
      .add(heading, HEADING_COUNT)
      .add(body, 1)
      .score(body.length / index.meanPassageLength);
    if (score > best.score) best = { passage, score };
  }
  const titleTerms = new Set(title);
  const titleInQuery = [...titleTerms].filter((id) => query.rarities.has(id)).length / (titleTerms.size || 1);
  return {
    page,
    passage: best.passage,
    score: pageScore + PASSAGE_WEIGHT * best.score + TITLE_WEIGHT * rarityOf(title) * (1 + titleInQuery),
  };
}

/** The best pages by their words, best first, each with its best passage. */
export function matchWords(index: WordIndex, text: string, atLeast: number): WordMatch[] {
  const terms = index.readQuery(text);
  const query = toQuery(terms);
  const scores = index.score([...query.rarities].map(([id, rarity]) => ({ id, rarity })));
  return bestPositions(scores, Math.max(CANDIDATES, atLeast))
    .map((page) => matchPage(index, query, page, scores[page] ?? 0))
    .sort((a, b) => b.score - a.score);
}
