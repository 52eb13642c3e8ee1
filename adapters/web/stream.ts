import type { ServerResponse } from "node:http";
import { pipeline } from "node:stream/promises";
import { setTimeout as sleep } from "node:timers/promises";
import type { Transcripts } from "../../src/domain/adapter.ts";
import { conversationKey } from "../../src/domain/message.ts";
import type { OutlineEntry, Outlines } from "../../src/domain/outline.ts";
import type { Entry } from "../../src/domain/web.ts";
import { SECOND_MS } from "../../src/infra/time.ts";
import { placeOf } from "./chat.ts";
import type { ChatEvent, PageEntry } from "./page-types.ts";
import { allForPage } from "./render.ts";

const POLL_MS = 400;
/** A stream then ends and is opened again, so that a token is checked again and no proxy tires of it. */
const STREAM_MS = 45 * SECOND_MS;
/** For a client that has not read to the end by then. */
const CUT_OFF_MS = 2 * STREAM_MS;
/** A client that stops reading leaves this much, or one entry, in memory. */
const BATCH_BYTES = 64_000;

type Source = Outlines & Pick<Transcripts, "versionOf">;
type Load = (outline: OutlineEntry[]) => AsyncIterable<PageEntry>;

export interface StreamOptions {
  withTraces: boolean;
  /** The ids of the entries that the client holds. Null asks for the whole list in every event. */
  have: string[] | null;
}

/** It asks the database, so any web process can serve a stream. */
async function* changingOutline(
  source: Source,
  key: string,
  signal: AbortSignal,
): AsyncGenerator<OutlineEntry[]> {
  const end = Date.now() + STREAM_MS;
  let sent: string | undefined;
  while (Date.now() < end) {
    const version = await source.versionOf(key);
    if (version !== sent) yield await source.outlineOf(key);
    sent = version;
    await sleep(POLL_MS, null, { signal });
  }
}

function* inBatches(outline: OutlineEntry[]): Generator<OutlineEntry[]> {
  let batch: OutlineEntry[] = [];
  let bytes = 0;
  for (const entry of outline) {
    if (batch.length > 0 && bytes + entry.bytes > BATCH_BYTES) {
      yield batch;
      batch = [];
      bytes = 0;
    }
    batch.push(entry);
    bytes += entry.bytes;
  }
  if (batch.length > 0) yield batch;
}

function withoutWorkings({ reason: _reason, trace: _trace, ...entry }: Entry): Entry {
  return entry;
}

function asEvent(event: ChatEvent): string {
  return `data: ${JSON.stringify(event)}\n\n`;
}

async function* whatIsNew(
  outlines: AsyncIterable<OutlineEntry[]>,
  load: Load,
  have: string[],
): AsyncGenerator<string> {
  let held = new Set(have);
  for await (const outline of outlines) {
    for await (const entry of load(outline.filter(({ id }) => !held.has(id)))) yield asEvent({ entry });
    const ids = outline.map(({ id }) => id);
    yield asEvent({ ids, pending: outline.filter(({ isPending }) => isPending).map(({ id }) => id) });
    held = new Set(ids);
  }
}

/** A long list is written in pieces, and is never whole in memory. */
async function* wholeLists(outlines: AsyncIterable<OutlineEntry[]>, load: Load): AsyncGenerator<string> {
  for await (const outline of outlines) {
    let unsent = "data: [";
    let separator = "";
    for await (const entry of load(outline)) {
      unsent += separator + JSON.stringify(entry);
      separator = ",";
      if (unsent.length < BATCH_BYTES) continue;
      yield unsent;
      unsent = "";
    }
    yield `${unsent}]\n\n`;
  }
}

/** Sends the conversation and its changes, no faster than the client reads. It resolves when the stream has closed. */
export async function streamTo(
  response: ServerResponse,
  visitor: string,
  source: Source,
  { withTraces, have }: StreamOptions,
): Promise<void> {
  async function* load(outline: OutlineEntry[]): AsyncGenerator<PageEntry> {
    for (const batch of inBatches(outline)) {
      const entries = await source.fillIn(batch);
      yield* await allForPage(withTraces ? entries : entries.map(withoutWorkings));
    }
  }

  if (response.destroyed) return;
  const closed = new AbortController();
  response.once("close", () => closed.abort());
  const cutOff = setTimeout(() => response.destroy(), CUT_OFF_MS);
  const outlines = changingOutline(source, conversationKey(placeOf(visitor)), closed.signal);
  response.writeHead(200, { "content-type": "text/event-stream", "x-accel-buffering": "no" });
  try {
    await pipeline(have ? whatIsNew(outlines, load, have) : wholeLists(outlines, load), response);
  } catch (error) {
    // A client that leaves is no failure.
    if (!closed.signal.aborted) throw error;
  } finally {
    clearTimeout(cutOff);
  }
}
