import type { ServerResponse } from "node:http";
import { pipeline } from "node:stream/promises";
import { setTimeout as sleep } from "node:timers/promises";
import type { Changes } from "../../src/domain/changes.ts";
import type { OutlineEntry } from "../../src/domain/outline.ts";
import { SECOND_MS } from "../../src/infra/time.ts";
import type { ChatEntry, ChatEvent, ChatState } from "./chat-types.ts";

/** Changes that come closer together than this are read as one. */
const BETWEEN_READS_MS = 50;
/** A stream then ends and is opened again, so that a token is checked again and no proxy tires of it. */
const STREAM_MS = 45 * SECOND_MS;
/** For a client that has not read to the end by then. */
const CUT_OFF_MS = 2 * STREAM_MS;
/** A client that stops reading leaves this much, or one entry, in memory. */
const BATCH_BYTES = 64_000;

/** A visitor's chat as it is now, without its entries' contents. */
export interface View {
  outline: OutlineEntry[];
  state: ChatState;
  /** Of the conversations that it shows. */
  keys: string[];
}

export interface ChatSource {
  /** Of the visitor's own conversation. */
  key: string;
  read(): Promise<View>;
  fillIn(outline: OutlineEntry[]): Promise<ChatEntry[]>;
}

type Load = (outline: OutlineEntry[]) => AsyncIterable<ChatEntry>;

export interface StreamOptions {
  changes: Changes;
  /** The ids of the entries that the client holds. Null asks for the whole list in every event. */
  have: string[] | null;
}

/** Reads the chat at first, and again when Postgres says that it may have changed. So any web process can serve a stream. */
async function* changingView(
  source: ChatSource,
  changes: Changes,
  signal: AbortSignal,
): AsyncGenerator<View> {
  const endsAt = Date.now() + STREAM_MS;
  let changed = new AbortController();
  const wake = (): void => changed.abort();
  let followed = [source.key];
  let unsubscribe = changes.subscribe("chats", followed, wake);

  /** False if it followed these already. */
  function follow(keys: string[]): boolean {
    if (keys.join() === followed.join()) return false;
    followed = keys;
    unsubscribe();
    unsubscribe = changes.subscribe("chats", keys, wake);
    return true;
  }

  try {
    while (Date.now() < endsAt && !signal.aborted) {
      changed = new AbortController();
      const view = await source.read();
      // What it did not follow yet may have changed during that read.
      if (follow(view.keys)) changed.abort();
      yield view;
      const woken = AbortSignal.any([changed.signal, signal]);
      await sleep(Math.max(0, endsAt - Date.now()), null, { signal: woken }).catch(() => {});
      await sleep(BETWEEN_READS_MS);
    }
  } finally {
    unsubscribe();
  }
}

/** Leaves out a view in which nothing has changed that the client is sent. */
async function* distinct(views: AsyncIterable<View>, sentOf: (view: View) => unknown): AsyncGenerator<View> {
  let last = "";
  for await (const view of views) {
    const sent = JSON.stringify(sentOf(view));
    if (sent !== last) yield view;
    last = sent;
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

function asEvent(event: ChatEvent): string {
  return `data: ${JSON.stringify(event)}\n\n`;
}

async function* whatIsNew(views: AsyncIterable<View>, load: Load, have: string[]): AsyncGenerator<string> {
  let held = new Set(have);
  for await (const { outline, state } of distinct(views, ({ state }) => state)) {
    for await (const entry of load(outline.filter(({ id }) => !held.has(id)))) yield asEvent({ entry });
    yield asEvent(state);
    held = new Set(state.ids);
  }
}

/** A long list is written in pieces, and is never whole in memory. */
async function* wholeLists(views: AsyncIterable<View>, load: Load): AsyncGenerator<string> {
  for await (const { outline } of distinct(views, ({ outline }) => outline)) {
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
  source: ChatSource,
  { changes, have }: StreamOptions,
): Promise<void> {
  async function* load(outline: OutlineEntry[]): AsyncGenerator<ChatEntry> {
    for (const batch of inBatches(outline)) yield* await source.fillIn(batch);
  }

  if (response.destroyed) return;
  const closed = new AbortController();
  response.once("close", () => closed.abort());
  const cutOff = setTimeout(() => response.destroy(), CUT_OFF_MS);
  const views = changingView(source, changes, closed.signal);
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
