import { tellStaff } from "../desk/tell-staff.ts";
import { transaction } from "../infra/postgres/database.ts";
import { MINUTE_MS, SECOND_MS } from "../infra/time.ts";
import type { Outbox } from "../messaging/outbox/outbox.ts";
import type { Roster } from "../people/roster.ts";
import type { Connection } from "./connections.ts";
import { createOnce, giveUpFiling } from "./filing/create.ts";
import { countFilingFailure, takeDueFiling } from "./filing/store.ts";
import { type NewsOptions, passOnNews } from "./following/news.ts";
import * as store from "./following/store.ts";
import { TrackerError } from "./tracker.ts";

const RETRY_MS = 10 * SECOND_MS;
const READ_LIMIT_MS = MINUTE_MS;
const READS_AT_ONCE = 10;
/** A tracker that is only down is not worth a message any sooner. */
const PATIENCE_MS = 10 * MINUTE_MS;
/** No poll shows a deletion, so each issue is also read after so many. A tracker with no issue is checked as rarely. */
const POLLS_BETWEEN_READS = 10;
/** With many issues those reads are spread out, to stay well inside every tracker's hourly allowance. */
const READ_SPACING_MS = 10 * SECOND_MS;

export interface WorkerOptions extends NewsOptions {
  outbox: Outbox;
  roster: Roster;
}

/** All the calls that one tracker gets in the background. Any number of processes may run it at once. */
export class TrackerWorker {
  private readonly options: WorkerOptions;
  private readonly connection: Connection;

  constructor(options: WorkerOptions, connection: Connection) {
    this.options = options;
    this.connection = connection;
  }

  async run(): Promise<void> {
    const { db } = this.options;
    const { name, settings } = this.connection;
    const due = await store.whatIsDue(db, name);
    try {
      const poll = due?.poll && (await store.takePoll(db, name, settings.poll_every));
      if (poll) await this.poll(poll.cursor);
      if (due?.filing) await this.fileNext();
      if (due?.read || poll) await this.readSome();
    } catch (error) {
      if (!(error instanceof TrackerError)) throw error;
      await this.backOff(error);
    }
  }

  private async poll(cursor: string | null): Promise<void> {
    const { db } = this.options;
    const { name, client, settings } = this.connection;
    const ids = await store.followedIds(db, name);
    try {
      if (ids.length > 0) await store.saveChanges(db, name, await client.changes(ids, cursor));
      else await client.check();
    } catch (error) {
      if (!(error instanceof TrackerError) || error.failure === "limited") throw error;
      await this.report(error);
      // The token works, so a filing can fail for its own reason, and issues can still be read.
      if (error.failure === "refused") return;
      throw error;
    }
    await transaction(db, async (tx) => {
      if (await store.clearTrackerProblem(tx, name))
        await tellStaff(tx, this.options, `The tracker “${name}” works again.`);
    });
    if (ids.length === 0) await store.pollAfter(db, name, POLLS_BETWEEN_READS * settings.poll_every);
  }

  private async fileNext(): Promise<void> {
    const { db } = this.options;
    const filing = await takeDueFiling(db, this.connection.name, RETRY_MS);
    if (!filing) return;
    try {
      await createOnce(this.options, this.connection, filing);
    } catch (error) {
      const { failure, message } = await this.failureOfOne(error);
      const isLasting =
        failure !== "unavailable" || (await countFilingFailure(db, filing.id)) >= PATIENCE_MS / RETRY_MS;
      if (isLasting) await giveUpFiling(this.options, filing, message);
    }
  }

  private async readSome(): Promise<void> {
    const { db } = this.options;
    const { name, client, settings } = this.connection;
    const count = (await store.followedIds(db, name)).length;
    const againAfterMs = Math.max(POLLS_BETWEEN_READS * settings.poll_every, count * READ_SPACING_MS);
    for (let done = 0; done < READS_AT_ONCE; done++) {
      const known = await store.takeDueIssue(db, name, READ_LIMIT_MS);
      if (!known) return;
      try {
        const issue = await client.read(known.id);
        const comments = issue ? await client.comments(known.id) : [];
        await passOnNews(this.options, known, { issue, comments }, againAfterMs);
      } catch (error) {
        await this.onUnread(known, await this.failureOfOne(error), againAfterMs);
      }
    }
  }

  private async onUnread(
    { rowId, key }: store.DueIssue,
    { failure, message }: TrackerError,
    againAfterMs: number,
  ): Promise<void> {
    const { db } = this.options;
    if (failure === "unavailable" && (await store.countReadFailure(db, rowId)) < PATIENCE_MS / READ_LIMIT_MS)
      return;
    await transaction(db, async (tx) => {
      if (await store.noteIssueProblem(tx, rowId, message, againAfterMs))
        await tellStaff(
          tx,
          this.options,
          `I can't read ${key}, so its tickets will not hear of it. ${message}`,
        );
    });
  }

  /** Returns the error if only this filing or issue has it. One that the whole tracker has is thrown, and all work waits. */
  private async failureOfOne(error: unknown): Promise<TrackerError> {
    if (!(error instanceof TrackerError) || error.failure === "limited") throw error;
    if (error.failure !== "refused")
      await this.poll(await store.cursorOf(this.options.db, this.connection.name));
    return error;
  }

  private report({ failure, message }: TrackerError): Promise<void> {
    const { name } = this.connection;
    return transaction(this.options.db, async (tx) => {
      if (await store.noteTrackerProblem(tx, name, message, failure === "unavailable" ? PATIENCE_MS : 0))
        await tellStaff(
          tx,
          this.options,
          `I can't use the tracker “${name}”. ${message} I'll keep trying, and say when it works.`,
        );
    });
  }

  /** A poll comes first after the pause, since only a poll reports a problem or its end. */
  private async backOff({ failure, waitMs }: TrackerError): Promise<void> {
    const { db } = this.options;
    const { name, settings } = this.connection;
    const usualMs = failure === "unavailable" ? Math.min(RETRY_MS, settings.poll_every) : settings.poll_every;
    await store.pause(db, name, waitMs ?? usualMs);
    await store.pollSoon(db, name);
  }
}
