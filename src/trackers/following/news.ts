import { truncate } from "../../domain/text.ts";
import { type Database, type Transaction, transaction } from "../../infra/postgres/database.ts";
import type { Voices } from "../../languages/voices.ts";
import { TRACKER } from "../../tickets/actor.ts";
import type { EngineeringCommands } from "../../tickets/engineering.ts";
import { recipientsOf } from "../../tickets/recipients.ts";
import { lockTicketIfAny } from "../../tickets/store.ts";
import type { TicketState } from "../../tickets/ticket.ts";
import {
  hasEnded,
  issuesOfTicket,
  type Link,
  linksTo,
  type StoredIssue,
  setDraft,
  storable,
} from "../store.ts";
import type { Issue, IssueComment } from "../tracker.ts";
import { type DueIssue, readSoon, saveRead } from "./store.ts";

// What a read of an issue means for its tickets. All of it is for staff, and none of it reaches a customer.

const COMMENT_LENGTH = 1500;
const MOST_COMMENTS_AT_ONCE = 5;

export interface NewsOptions {
  db: Database;
  engineering: EngineeringCommands;
  voices: Voices;
}

export interface Reading {
  /** Null when it is gone. */
  issue: Issue | null;
  comments: IssueComment[];
}

/** Of a flood, only the last few. */
function notesFrom(before: DueIssue, { issue, comments }: Reading): string[] {
  const key = issue?.key ?? before.key;
  const fresh = comments.filter(
    ({ id, isByBot, text }) => !isByBot && text.trim() && !before.seenComments.includes(id),
  );
  const notes = fresh
    .slice(-MOST_COMMENTS_AT_ONCE)
    .map(({ author, text }) =>
      storable(`${author} commented on ${key}: “${truncate(text.trim(), COMMENT_LENGTH)}”`),
    );
  const skipped = fresh.length - notes.length;
  return skipped > 0
    ? [`${key} has ${fresh.length} new comments. The last ${notes.length} follow.`, ...notes]
    : notes;
}

/** An issue that is deleted after it has ended changes nothing for anyone. */
function issueAfter(before: DueIssue, { issue, comments }: Reading): DueIssue {
  if (!issue) return hasEnded(before) ? before : { ...before, state: "gone", stateName: "deleted or hidden" };
  const seenComments = [...new Set([...before.seenComments, ...comments.map(({ id }) => id)])];
  return { ...before, ...issue, stateName: storable(issue.stateName), seenComments };
}

/** It names neither the issue nor its title, which may be another customer's words. */
async function draftFor(
  tx: Transaction,
  voices: Voices,
  ticket: TicketState,
  issue: StoredIssue,
): Promise<string | null> {
  const [recipient] = recipientsOf(ticket);
  if (!recipient || (issue.state !== "done" && issue.state !== "cancelled")) return null;
  const { wording } = await voices.of(tx, recipient.language);
  return wording(issue.state === "done" ? "issue_done" : "issue_cancelled", { ticket: ticket.id });
}

async function tellOfState(
  { engineering, voices }: NewsOptions,
  tx: Transaction,
  ticket: TicketState,
  { linkedBy }: Link,
  [before, after]: [StoredIssue, StoredIssue],
): Promise<void> {
  const { rowId, key, state, stateName } = after;
  const ticketId = ticket.id;
  const unfinished = (await issuesOfTicket(tx, ticketId)).flatMap((issue) =>
    hasEnded(issue) ? [] : issue.key,
  );
  // With another issue still open, neither draft would be true.
  const draft = unfinished.length > 0 ? null : await draftFor(tx, voices, ticket, after);
  if (state !== before.state) await setDraft(tx, ticketId, rowId, draft);
  if (state !== before.state && state !== "open" && state !== "in_progress") {
    const change = {
      type: "issue_ended",
      key,
      how: state,
      stateName,
      linkedBy,
      unfinished,
      words: draft ?? "",
    } as const;
    await engineering.bringBack(tx, TRACKER, { ticketId, change });
  } else if (stateName !== before.stateName || key !== before.key || state !== before.state) {
    const change = {
      type: "issue_changed",
      key,
      stateName,
      linkedBy,
      isOpenAgain: hasEnded(before) && !hasEnded(after),
    } as const;
    await engineering.note(tx, TRACKER, { ticketId, change });
  }
}

/** The issue and all its tickets change in one transaction, so each hears of a comment or an ending once. */
export function passOnNews(
  options: NewsOptions,
  before: DueIssue,
  reading: Reading,
  againAfterMs: number,
): Promise<void> {
  const { db, engineering } = options;
  const after = issueAfter(before, reading);
  const notes = notesFrom(before, reading);
  return transaction(db, async (tx) => {
    const linked: [TicketState, Link][] = [];
    for (const link of await linksTo(tx, before.rowId)) {
      const ticket = await lockTicketIfAny(tx, link.ticketId);
      if (ticket) linked.push([ticket, link]);
    }
    // An unlink or a merge may have come while the locks were awaited.
    const idsNow = (await linksTo(tx, before.rowId)).map(({ ticketId }) => ticketId);
    if (idsNow.join() !== linked.map(([{ id }]) => id).join())
      return readSoon(tx, before.tracker, [before.id]);
    if (!(await saveRead(tx, after, againAfterMs))) return;
    for (const [ticket, link] of linked.filter(([{ isDismissed }]) => !isDismissed)) {
      for (const words of notes)
        await engineering.note(tx, TRACKER, {
          ticketId: ticket.id,
          change: { type: "issue_commented", words },
        });
      await tellOfState(options, tx, ticket, link, [before, after]);
    }
  });
}
