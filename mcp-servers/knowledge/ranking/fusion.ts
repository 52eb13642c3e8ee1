import type { Meaning } from "./vector-index.ts";
import type { WordMatch } from "./word-match.ts";

/** In reciprocal rank fusion, a larger number flattens the difference between first and tenth. */
const RANK_DAMPING = 10;
/** What the best match of words is worth, against 1 for the same meaning. */
const WORDS_WEIGHT = 0.15;

export interface Hit {
  page: number;
  passage: number;
}

/** Merges rankings by reciprocal rank. */
export function fuseRanks(rankings: Hit[][]): Hit[] {
  const byPage = new Map<number, { hit: Hit; score: number }>();
  for (const ranking of rankings) {
    for (const [rank, hit] of ranking.entries()) {
      const fused = byPage.get(hit.page) ?? { hit, score: 0 };
      fused.score += 1 / (RANK_DAMPING + rank);
      byPage.set(hit.page, fused);
    }
  }
  return [...byPage.values()].sort((a, b) => b.score - a.score).map(({ hit }) => hit);
}

/** Ranks by meaning, with the words to settle close cases. */
export function fuseScores(meaning: Meaning, byWords: WordMatch[]): Hit[] {
  const shares = new Map(byWords.map(({ page, score }) => [page, score / (byWords[0]?.score ?? score)]));
  const hits = new Map([...byWords, ...meaning.matches].map((hit) => [hit.page, hit]));
  return [...hits.values()]
    .map((hit) => ({
      hit,
      score: meaning.ofPage(hit.page) + WORDS_WEIGHT * (shares.get(hit.page) ?? 0),
    }))
    .sort((a, b) => b.score - a.score)
    .map(({ hit }) => hit);
}
