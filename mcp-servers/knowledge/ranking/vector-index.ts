import { forEachPaced } from "../../../src/domain/pacing.ts";
import { dot, standingOf } from "../../../src/models/embedder.ts";
import type { IndexedPage } from "../page.ts";
import { bestPositions } from "./best.ts";

/** So many passages are compared exactly. */
const SHORTLIST = 300;
const MAX_MATCHES = 30;

interface Entry {
  page: number;
  passage: number;
  vector: Float32Array;
}

interface VectorMatch {
  page: number;
  passage: number;
  standing: number;
}

/** How near a question is to the pages, by their vectors. */
export interface Meaning {
  /** The nearest pages, best first, each with its nearest passage. */
  matches: VectorMatch[];
  ofPassage(page: number, passage: number): number;
  /** The standing of its nearest passage, and at least 0. */
  ofPage(page: number): number;
  passageCount: number;
}

function countBits(word: number): number {
  const pairs = word - ((word >>> 1) & 0x55555555);
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

/** Nearest passages. Comparing every vector is too slow, so one bit for each dimension picks a shortlist. */
export class VectorIndex {
  private readonly entries: Entry[] = [];
  private readonly entriesByPage = new Map<number, Entry[]>();
  private readonly mean: Float32Array;
  private readonly wordsPerSketch: number;
  private sketches = new Int32Array();

  private constructor(dimension: number) {
    this.mean = new Float32Array(dimension);
    this.wordsPerSketch = Math.ceil(dimension / 32);
  }

  /** Leaves out pages that have no vectors of this dimension. */
  static async build(pages: IndexedPage[], dimension: number): Promise<VectorIndex> {
    const index = new VectorIndex(dimension);
    const { entries, entriesByPage, mean, wordsPerSketch } = index;
    await forEachPaced(pages, ({ vectors, passages }, page) => {
      if (vectors?.dimension !== dimension) return;
      const own = passages.map((_, passage) => ({
        page,
        passage,
        vector: vectors.values.subarray(passage * dimension, (passage + 1) * dimension),
      }));
      entriesByPage.set(page, own);
      entries.push(...own);
    });
    await forEachPaced(entries, ({ vector }) => {
      for (let at = 0; at < dimension; at++) mean[at] = (mean[at] ?? 0) + (vector[at] ?? 0) / entries.length;
    });
    index.sketches = new Int32Array(entries.length * wordsPerSketch);
    await forEachPaced(entries, ({ vector }, at) =>
      index.sketches.set(index.sketch(vector), at * wordsPerSketch),
    );
    return index;
  }

  /** How near a query is to the pages. */
  measure(query: Float32Array): Meaning {
    const { entries, entriesByPage } = this;
    const average = dot(query, this.mean);
    const standing = ({ vector }: Entry): number => standingOf(dot(query, vector), average);
    const nearest = this.shortlist(query)
      .map((entry) => ({ page: entry.page, passage: entry.passage, standing: standing(entry) }))
      .filter((match) => match.standing > 0.001)
      .sort((a, b) => b.standing - a.standing);
    const byPage = new Map<number, VectorMatch>();
    for (const match of nearest) if (!byPage.has(match.page)) byPage.set(match.page, match);
    return {
      matches: [...byPage.values()].slice(0, MAX_MATCHES),
      ofPassage(page, passage) {
        const entry = entriesByPage.get(page)?.[passage];
        return entry ? standing(entry) : 0;
      },
      ofPage: (page) => Math.max(0, ...(entriesByPage.get(page) ?? []).map(standing)),
      passageCount: entries.length,
    };
  }

  private sketch(vector: Float32Array): Int32Array {
    const bits = new Int32Array(this.wordsPerSketch);
    for (let at = 0; at < vector.length; at++)
      bits[at >> 5] = (bits[at >> 5] ?? 0) | (Number((vector[at] ?? 0) > (this.mean[at] ?? 0)) << (at & 31));
    return bits;
  }

  private shortlist(query: Float32Array): Entry[] {
    const { entries, sketches, wordsPerSketch } = this;
    if (entries.length <= SHORTLIST) return entries;
    const wanted = this.sketch(query);
    const agreement = new Float32Array(entries.length);
    for (let entry = 0; entry < entries.length; entry++) {
      let same = 1;
      for (let word = 0; word < wordsPerSketch; word++)
        same += countBits(~((wanted[word] ?? 0) ^ (sketches[entry * wordsPerSketch + word] ?? 0)));
      agreement[entry] = same;
    }
    return bestPositions(agreement, SHORTLIST).map((entry) => entries[entry] as Entry);
  }
}
