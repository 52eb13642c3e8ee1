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
import { allForPage, markdownPart } from "./render.ts";

const POLL_MS = 400;
/** A stream then ends and is opened again, so that a token is checked again and no proxy tires of it. */
const STREAM_MS = 45 * SECOND_MS;
/** For a client that has not read to the end by then. */
const CUT_OFF_MS = 2 * STREAM_MS;
/** A client that stops reading leaves this much, or one entry, in memory. */
const BATCH_BYTES = 64_000;

interface Source extends Outlines, Pick<Transcripts, "versionOf"> {
  writingIn(conversationKey: string): Promise<string | null>;
}

type Load = (outline: OutlineEntry[]) => AsyncIterable<PageEntry>;

export interface StreamOptions {
  withTraces: boolean;
  /** The ids of the entries that the client holds. Null asks for the whole list in every event. */
  have: string[] | null;
}

interface View {
  outline: OutlineEntry[];
  writing: string | null;
}

/** It asks the database, so any web process can serve a stream. */
async function* changingView(
  source: Source,
  key: string,
  withWriting: boolean,
  signal: AbortSignal,
): AsyncGenerator<View> {
  const end = Date.now() + STREAM_MS;
  let sent: (View & { version: string }) | undefined;
  while (Date.now() < end) {
    const version = await source.versionOf(key);
    const isIdle =
      version === sent?.version && !sent.writing && !sent.outline.some(({ isPending }) => isPending);
    const writing = withWriting && !isIdle ? await source.writingIn(key) : null;
    if (version !== sent?.version || writing !== sent.writing) {
      sent = { version, writing, outline: await source.outlineOf(key) };
      yield sent;
    }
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

async function* whatIsNew(views: AsyncIterable<View>, load: Load, have: string[]): AsyncGenerator<string> {
  let held = new Set(have);
  for await (const { outline, writing } of views) {
    for await (const entry of load(outline.filter(({ id }) => !held.has(id)))) yield asEvent({ entry });
    const ids = outline.map(({ id }) => id);
    const pending = outline.filter(({ isPending }) => isPending).map(({ id }) => id);
    yield asEvent({ ids, pending, ...(writing && { writing: markdownPart(writing) }) });
    held = new Set(ids);
  }
}

/** A long list is written in pieces, and is never whole in memory. */
async function* wholeLists(views: AsyncIterable<View>, load: Load): AsyncGenerator<string> {
  for await (const { outline } of views) {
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
  const views = changingView(source, conversationKey(placeOf(visitor)), have !== null, closed.signal);
  response.writeHead(200, { "content-type": "text/event-stream", "x-accel-buffering": "no" });
  try {
    await pipeline(have ? whatIsNew(views, load, have) : wholeLists(views, load), response);
  } catch (error) {
    // A client that leaves is no failure.
    if (!closed.signal.aborted) throw error;
  } finally {
    clearTimeout(cutOff);
  }
}
