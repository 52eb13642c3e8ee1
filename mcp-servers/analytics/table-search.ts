import { termOf, wordsOf } from "../../src/domain/words.ts";
import { SECOND_MS } from "../../src/infra/time.ts";
import { dot, type Embedder, embedInTime, standingOf } from "../../src/models/embedder.ts";
import type { Table } from "./warehouse.ts";

const NAME_WEIGHT = 3;
/** What the best match of words is worth, against 1 for the same meaning. */
const WORDS_WEIGHT = 0.4;
/** Each question embeds tables for this long at most, so a large schema is learnt over a few of them. */
const EMBEDDING_LIMIT_MS = 5 * SECOND_MS;

function textOf({ name, description, columns }: Table): string {
  const lines = [{ name, description }, ...columns].map(
    (one) => `${one.name.replaceAll("_", " ")} ${one.description ?? ""}`,
  );
  return lines.map((line) => line.trim()).join("\n");
}

/** A word counts more in a table's name, and less the more tables have it. */
function scoreWords(tables: Table[], query: string): number[] {
  const termsIn = (...texts: (string | null)[]): Set<string> => new Set(wordsOf(texts.join(" ")).map(termOf));
  const indexed = tables.map((table) => ({
    inName: termsIn(table.name),
    anywhere: termsIn(
      table.name,
      table.description,
      ...table.columns.flatMap(({ name, description }) => [name, description]),
    ),
    score: 0,
  }));
  for (const term of termsIn(query)) {
    const holders = indexed.filter(({ anywhere }) => anywhere.has(term));
    for (const holder of holders)
      holder.score +=
        (holder.inName.has(term) ? NAME_WEIGHT : 1) * Math.log(1 + tables.length / holders.length);
  }
  return indexed.map(({ score }) => score);
}

/** Ranks tables by their words and, with an embedder, by their meaning. */
export class TableSearch {
  private readonly embedder: Embedder | null;
  /** By the embedder's name and the table's text. */
  private vectors = new Map<string, Float32Array>();

  constructor(embedder: Embedder | null) {
    this.embedder = embedder;
  }

  /** Best first. */
  async rank(tables: Table[], query: string): Promise<Table[]> {
    const byWords = scoreWords(tables, query);
    const best = Math.max(...byWords) || 1;
    const byMeaning = this.embedder && query ? await this.scoreMeaning(this.embedder, tables, query) : [];
    return tables
      .map((table, at) => ({
        table,
        score: (WORDS_WEIGHT * (byWords[at] ?? 0)) / best + (byMeaning[at] ?? 0),
      }))
      .sort((a, b) => b.score - a.score)
      .map(({ table }) => table);
  }

  /** Empty until every table has its vector. */
  private async scoreMeaning(embedder: Embedder, tables: Table[], query: string): Promise<number[]> {
    const deadline = performance.now() + EMBEDDING_LIMIT_MS;
    const embed = (text: string): Promise<Float32Array | null> =>
      embedInTime(embedder, text, Math.max(Math.ceil(deadline - performance.now()), 0));
    const asked = await embed(query);
    if (!asked) return [];
    const current = new Map<string, Float32Array>();
    const nearness: number[] = [];
    for (const text of tables.map(textOf)) {
      const key = `${embedder.name}\n${text}`;
      const vector = this.vectors.get(key) ?? (await embed(text));
      if (!vector) return [];
      this.vectors.set(key, vector);
      current.set(key, vector);
      nearness.push(dot(asked, vector));
    }
    this.vectors = current;
    const average = nearness.reduce((sum, each) => sum + each, 0) / nearness.length;
    return nearness.map((each) => standingOf(each, average));
  }
}
