import { cardsOf } from "../desk/cards/store.ts";
import { channelState } from "../desk/channels.ts";
import { countWatches } from "../desk/watching/store.ts";
import type { Sql } from "../infra/postgres/database.ts";
import {
  type BacklogItem,
  type BacklogSize,
  backlogSize,
  countMessages,
  latestFailures,
  type MessageCounts,
  oldestWaiting,
} from "../messaging/backlog.ts";
import { statesOf } from "../messaging/outbox/card-posts.ts";
import { describeApproval, pendingApprovals } from "../pending/approvals.ts";
import { describeQuestion, waitingTopicQuestions } from "../pending/autonomy/questions.ts";
import { countUnclaimedEscalations, escalatedTickets } from "../tickets/store.ts";

const MOST_LISTED = 50;

export interface Backlog extends BacklogSize {
  escalations_open: number;
}

export interface Status {
  messages: MessageCounts;
  postsWaiting: number;
  paused: boolean;
  /** The customers who have had no answer, and no ticket yet. */
  unanswered: number;
  approvals: string[];
  /** Those that a lead is asked about. */
  topics: string[];
  waiting: BacklogItem[];
  failures: BacklogItem[];
  escalations: {
    ticket: number | null;
    person: string;
    reason: string;
    owner: string | null;
    card: string;
    at: Date;
  }[];
}

/** Those whose card has not been posted come first. */
async function openEscalations(sql: Sql): Promise<Status["escalations"]> {
  const tickets = await escalatedTickets(sql);
  const cards = await cardsOf(sql, tickets);
  const posts = await statesOf(
    sql,
    [...cards.values()].flatMap(({ postId }) => postId ?? []),
  );
  const statuses = new Map(posts.map(({ id, status }) => [id, status]));
  const rows = tickets.map(({ id, participants, escalation, owner, ownership, clocksStartedAt }) => ({
    ticket: id,
    person: participants[0]?.person.id ?? "nobody in a chat",
    reason: escalation?.reason ?? "",
    owner: ownership === "claimed" ? (owner?.name ?? null) : null,
    at: clocksStartedAt ?? new Date(),
    card: statuses.get(cards.get(id)?.postId ?? "") ?? "no triage channel",
  }));
  return rows.sort((a, b) => Number(a.card === "sent") - Number(b.card === "sent")).slice(0, MOST_LISTED);
}

export async function readStatus(sql: Sql): Promise<Status> {
  return {
    messages: await countMessages(sql),
    postsWaiting: (await backlogSize(sql)).posts_waiting,
    paused: (await channelState(sql, "")).paused,
    unanswered: await countWatches(sql),
    approvals: (await pendingApprovals(sql)).map(describeApproval),
    topics: (await waitingTopicQuestions(sql)).map(describeQuestion),
    waiting: await oldestWaiting(sql, MOST_LISTED),
    failures: await latestFailures(sql, MOST_LISTED),
    escalations: await openEscalations(sql),
  };
}

export async function readBacklog(sql: Sql): Promise<Backlog> {
  return { ...(await backlogSize(sql)), escalations_open: await countUnclaimedEscalations(sql) };
}
