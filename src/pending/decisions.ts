import type { Address, Person } from "../domain/people.ts";
import type { Sql } from "../infra/postgres/database.ts";
import { maybeOne } from "../infra/postgres/database.ts";
import { statesOf } from "../messaging/outbox/card-posts.ts";
import type { Approval } from "./approvals.ts";
import type { Draft } from "./drafts.ts";

// Approvals, drafts and questions about topics as one list, for staff to decide.

export interface DecisionRef {
  kind: "approval" | "draft" | "topic";
  id: string;
}

interface Decided {
  created_at: Date;
  decided_by: Address | null;
}

export interface StoredApproval extends Approval, Decided {
  expires_at: Date;
  is_announced: boolean;
  /** Null until it has ended, and for one that the first release ended. */
  outcome: string | null;
}

export interface StoredDraft extends Draft, Decided {
  sent_instead: string | null;
}

/** Oldest first. An approval that this person decided waits too, if its process stopped before anyone was told. */
export async function waitingDecisions(sql: Sql, person: Person): Promise<DecisionRef[]> {
  const { rows } = await sql.query<DecisionRef & { postId: string | null }>(
    `select 'approval' as kind, id, created_at, null as "postId" from approvals
     where status = 'pending' and expires_at > now() or decided_by = $1 and not is_announced
     union all select 'draft', id, created_at, post_ids[1] from drafts where status = 'pending'
     union all select 'topic', id, created_at, null from topic_questions where outcome is null
     order by created_at, kind, id`,
    [person.id],
  );
  const states = await statesOf(
    sql,
    rows.flatMap(({ postId }) => postId ?? []),
  );
  const held = new Set(states.filter(({ status }) => status === "held").map(({ id }) => id));
  return rows
    .filter(({ kind, postId }) => kind !== "draft" || held.has(postId ?? ""))
    .map(({ kind, id }) => ({ kind, id }));
}

export function findApproval(sql: Sql, id: string): Promise<StoredApproval | null> {
  return maybeOne(sql, "select * from approvals where id = $1", [id]);
}

export function findDraft(sql: Sql, id: string): Promise<StoredDraft | null> {
  return maybeOne(sql, "select * from drafts where id = $1", [id]);
}
