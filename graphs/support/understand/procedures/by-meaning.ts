import type { Procedure } from "../../../../src/domain/procedures.ts";
import { head } from "../../../../src/domain/text.ts";
import { SECOND_MS } from "../../../../src/infra/time.ts";
import { dot, type Embedder, embedInTime, standingOf, unitVector } from "../../../../src/models/embedder.ts";
import { otherRequests } from "../../../../src/models/procedure-words.ts";

// An encoder's vectors blur a "not" and a tense, so what it finds is only ever offered.

interface Store {
  /** Of the operator's texts and ours, never a customer's. */
  vectors: Map<string, Float32Array>;
  work: Promise<void> | null;
}

/** How near a text is to a procedure's examples. */
export interface Nearness {
  procedure: Procedure;
  /** How far above the average of all sorts of requests. */
  standing: number;
  /** Over the nearest of those, and of the operator's look-alikes. Below zero when that one is nearer. */
  lead: number;
}

const READING_LIMIT_MS = SECOND_MS;
const CHARACTERS_READ = 400;

const OTHERS = otherRequests();

const stores = new WeakMap<Embedder, Store>();

function storeOf(embedder: Embedder): Store {
  const store = stores.get(embedder) ?? { vectors: new Map(), work: null };
  stores.set(embedder, store);
  return store;
}

function missingTexts(procedures: Procedure[], { vectors }: Store): string[] {
  const own = procedures.flatMap(({ title, examples, notFor }) => [title, ...examples, ...notFor]);
  return [...OTHERS, ...own].filter((text) => !vectors.has(text));
}

/** Embeds what is not yet embedded. It never fails: what is left is tried again at the next call. */
export async function embedExamples(procedures: Procedure[], embedder: Embedder): Promise<void> {
  const store = storeOf(embedder);
  const missing = missingTexts(procedures, store);
  if (!embedder.isReady || missing.length === 0) return;
  // One at a time, so that nobody's message waits behind all of them.
  const embedAll = async (): Promise<void> => {
    for (const text of missing) store.vectors.set(text, unitVector((await embedder.embed([text]))[0]));
  };
  store.work ??= embedAll()
    .catch(() => {})
    .finally(() => {
      store.work = null;
    });
  await store.work;
}

/**
 * The procedure whose examples are nearest to a text. Null while the encoder is not ready.
 * `asksFor` says whether one of the other requests is in truth for that procedure.
 */
export async function nearestByMeaning(
  text: string,
  procedures: Procedure[],
  embedder: Embedder,
  asksFor: (procedure: Procedure, other: string) => boolean,
): Promise<Nearness | null> {
  const store = storeOf(embedder);
  if (missingTexts(procedures, store).length > 0 || !/\p{L}/u.test(text)) return null;
  const message = await embedInTime(embedder, head(text, CHARACTERS_READ), READING_LIMIT_MS);
  if (!message) return null;

  const cosineTo = (other: string): number => dot(message, store.vectors.get(other) ?? new Float32Array());
  const average = OTHERS.reduce((sum, other) => sum + cosineTo(other), 0) / OTHERS.length;
  const standingBy = (texts: string[]): number => standingOf(Math.max(...texts.map(cosineTo)), average);
  const [best] = procedures
    .map((procedure) => ({ procedure, standing: standingBy([procedure.title, ...procedure.examples]) }))
    .sort((a, b) => b.standing - a.standing);
  if (!best) return null;
  const rival = OTHERS.toSorted((a, b) => cosineTo(b) - cosineTo(a)).find(
    (other) => !asksFor(best.procedure, other),
  );
  const rivals = [...best.procedure.notFor, ...(rival ? [rival] : [])];
  return { ...best, lead: best.standing - standingBy(rivals) };
}
