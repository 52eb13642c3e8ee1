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

export interface VectorMatch {
  page: number;
  passage: number;
  standing: number;
}

function countBits(word: number): number {
  const pairs = word - ((word >>> 1) & 0x55555555);
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

/** Nearest passages. Comparing every vector is too slow, so one bit for each dimension picks a shortlist. */
export class VectorIndex {
  private readonly entries: Entry[] = [];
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
    const { entries, mean, wordsPerSketch } = index;
    await forEachPaced(pages, ({ vectors, passages }, page) => {
      if (vectors?.dimension !== dimension) return;
      for (const passage of passages.keys())
        entries.push({
          page,
          passage,
          vector: vectors.values.subarray(passage * dimension, (passage + 1) * dimension),
        });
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

  /** The nearest pages, best first, each with its nearest passage. */
  match(query: Float32Array): VectorMatch[] {
    const average = dot(query, this.mean);
    const nearest = this.shortlist(query)
      .map(({ page, passage, vector }) => ({
        page,
        passage,
        standing: standingOf(dot(query, vector), average),
      }))
      .filter(({ standing }) => standing > 0.001)
      .sort((a, b) => b.standing - a.standing);
    const byPage = new Map<number, VectorMatch>();
    for (const match of nearest) if (!byPage.has(match.page)) byPage.set(match.page, match);
    return [...byPage.values()].slice(0, MAX_MATCHES);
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
