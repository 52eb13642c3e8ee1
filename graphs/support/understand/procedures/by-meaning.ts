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

interface Comparison {
  isForeign: boolean;
  /** Whether one of the other requests is in truth for this procedure. */
  asksFor(procedure: Procedure, other: string): boolean;
}

const READING_LIMIT_MS = SECOND_MS;
const CHARACTERS_READ = 400;
/** How far a procedure must stand above the average of all sorts of requests, and lead the nearest of them. */
const LEAST = { english: { standing: 0.5, lead: 0.15 }, foreign: { standing: 0.3, lead: 0.05 } };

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

/** The procedure whose examples are nearer to a text than anything else is. Null also while the encoder is not ready. */
export async function nearestByMeaning(
  text: string,
  procedures: Procedure[],
  embedder: Embedder,
  { isForeign, asksFor }: Comparison,
): Promise<Procedure | null> {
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
  const least = isForeign ? LEAST.foreign : LEAST.english;
  if (!best || best.standing < least.standing) return null;
  const isRival = (other: string): boolean => standingBy([other]) > best.standing - least.lead;
  const hasRival =
    best.procedure.notFor.some(isRival) ||
    OTHERS.some((other) => isRival(other) && !asksFor(best.procedure, other));
  return hasRival ? null : best.procedure;
}
