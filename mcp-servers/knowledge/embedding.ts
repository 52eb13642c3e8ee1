import { SetupError } from "../../src/domain/errors.ts";
import { errorText } from "../../src/domain/text.ts";
import { type Embedder, unitVector } from "../../src/models/embedder.ts";
import { type HelpPage, type PageVectors, withoutAddresses } from "./page.ts";

const BATCH_SIZE = 32;

function cannotEmbed(embedder: Embedder, error: unknown): SetupError {
  return new SetupError(`Cannot make embeddings with ${embedder.name}: ${errorText(error)}.`);
}

/** A model's name does not fix its dimension: a local server may load another under the same name. */
export async function dimensionOf(embedder: Embedder): Promise<number> {
  try {
    return unitVector((await embedder.embed(["help"]))[0]).length;
  } catch (error) {
    throw cannotEmbed(embedder, error);
  }
}

/** Each page's vectors, by its path. Progress is counted in passages. */
export async function embedPages(
  embedder: Embedder,
  dimension: number,
  pages: HelpPage[],
  onProgress?: (done: number, total: number) => void,
): Promise<Map<string, PageVectors>> {
  const byPath = new Map<string, PageVectors>();
  const slots = pages.flatMap(({ path, title, passages }) => {
    const values = new Float32Array(passages.length * dimension);
    byPath.set(path, { model: embedder.name, dimension, values });
    return passages.map(({ heading, text }, index) => ({
      text: [title, heading, withoutAddresses(text)].filter(Boolean).join("\n"),
      vector: values.subarray(index * dimension, (index + 1) * dimension),
    }));
  });
  for (let start = 0; start < slots.length; start += BATCH_SIZE) {
    const batch = slots.slice(start, start + BATCH_SIZE);
    try {
      const vectors = await embedder.embed(batch.map(({ text }) => text));
      for (const [index, { vector }] of batch.entries()) vector.set(unitVector(vectors[index], dimension));
    } catch (error) {
      throw cannotEmbed(embedder, error);
    }
    onProgress?.(start + batch.length, slots.length);
  }
  return byPath;
}
