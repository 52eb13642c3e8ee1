import { randomUUID } from "node:crypto";
import type { StartedStream, Stream, Streaming } from "../../domain/adapter.ts";
import { errorText } from "../../domain/text.ts";
import type { Log } from "../../infra/log.ts";
import { maybeOne, type Sql } from "../../infra/postgres/database.ts";
import { faultPoint } from "../../infra/steps.ts";
import { LEASE_MS } from "../lease.ts";
import type { Turn } from "./store.ts";

/** A process that was frozen for longer may have lost the turn, and would write over the whole answer. */
const STALE_MS = LEASE_MS / 2;

/**
 * The message that one attempt shows while its turn runs. Its words are stored before they are shown, so that whoever
 * ends the turn can replace them. A turn has one stream at most: after a crash, the next attempt shows nothing more.
 */
export class TurnStream {
  private readonly db: Sql;
  private readonly streaming: Streaming | undefined;
  private readonly turn: Turn;
  private readonly log: Log;
  private stored: Stream | null = null;
  private started: StartedStream | null = null;
  private isOver = false;

  constructor(db: Sql, streaming: Streaming | undefined, turn: Turn, log: Log) {
    this.db = db;
    this.streaming = streaming;
    this.turn = turn;
    this.log = log;
  }

  get shows(): ReturnType<Streaming["showsIn"]> {
    return this.streaming?.showsIn(this.turn.place) ?? null;
  }

  /** False when it cannot, and then it shows no more. That is no failure of the turn. */
  async show(text: string): Promise<boolean> {
    if (this.isOver || !this.streaming) return false;
    const isShown = await this.tryToShow(this.streaming, text).catch((error) => {
      this.log.warn({ turn: this.turn.ref.id, error: errorText(error) }, "A stream stopped early");
      return false;
    });
    this.isOver = !isShown;
    return isShown;
  }

  /** In the turn's commit: takes from the turn whatever this attempt or an earlier one has shown. */
  async take(tx: Sql): Promise<Stream | null> {
    if (!this.stored && this.turn.attempts === 1) return null;
    const taken = await maybeOne<{ stream: Stream }>(
      tx,
      `update turns set stream = null from turns before
       where turns.id = $1 and before.id = $1 and before.stream is not null returning before.stream`,
      [this.turn.ref.id],
    );
    return taken?.stream ?? null;
  }

  private async tryToShow(streaming: Streaming, text: string): Promise<boolean> {
    const earlier = this.stored ?? { id: null, marker: randomUUID(), startedAt: new Date().toISOString() };
    const stream = { ...earlier, text };
    const askedAt = performance.now();
    this.stored = stream;
    if (!(await this.storeIfOurs(stream))) return false;
    const isStale = performance.now() - askedAt > STALE_MS;
    if (this.started) {
      if (!isStale) await this.started.extend(text);
      return true;
    }
    const result = isStale ? null : await streaming.start(this.turn.place, text, stream.marker);
    if (result?.outcome !== "sent") {
      if (result?.outcome !== "unknown") await this.replaceStored(stream, null);
      return false;
    }
    this.started = result;
    this.stored = { ...stream, id: result.postId };
    await this.replaceStored(stream, this.stored);
    faultPoint("streaming");
    return true;
  }

  /** Not once the lease is lost. None begins beside an earlier attempt's, or ahead of a post that waits to be sent there. */
  private async storeIfOurs(stream: Stream): Promise<boolean> {
    const { id, fence } = this.turn.ref;
    const { rowCount } = await this.db.query(
      `update turns set stream = $3 from conversations c
       where turns.id = $1 and finished_at is null and c.id = conversation_id and c.fence = $2
         and (stream ->> 'marker' = $4 or stream is null and not exists (
           select from outbox where conversation_id = c.id and status = 'pending' and kind in ('reply', 'notice')))`,
      [id, fence, stream, stream.marker],
    );
    return Boolean(rowCount);
  }

  private async replaceStored({ marker }: Stream, stream: Stream | null): Promise<void> {
    const query = "update turns set stream = $3 where id = $1 and stream ->> 'marker' = $2";
    await this.db.query(query, [this.turn.ref.id, marker, stream]);
  }
}
