import { UUID } from "../../domain/ids.ts";
import type { Person } from "../../domain/people.ts";
import { maybeOne, one, type Sql, type Transaction } from "../../infra/postgres/database.ts";
import { statesOf } from "../../messaging/outbox/card-posts.ts";

/** A lead's words for customers. */
export interface Words {
  words: string;
  /** The same words with their formatting, which are then what is sent. */
  markdown: string | null;
}

export interface NewBroadcast extends Words {
  kind: "update" | "resolution" | "announcement";
  /** Null for an announcement, which has the next two instead. */
  incidentId: number | null;
  audience: string | null;
  accountIds: number[];
}

export interface Broadcast extends NewBroadcast {
  id: string;
  status: "previewed" | "sent" | "discarded" | "outdated";
  sentBy: Person | null;
  sentAt: Date | null;
  recipients: number;
}

export interface SentBroadcast extends Broadcast {
  sentBy: Person;
  sentAt: Date;
}

export interface Step {
  broadcastId: string;
  postIds: string[];
  ticketId: number | null;
}

const COLUMNS = `id, kind, incident_id as "incidentId", audience, account_ids as "accountIds", words, markdown, status,
  sent_by as "sentBy", sent_at as "sentAt", recipients`;

export function insertBroadcast(tx: Transaction, broadcast: NewBroadcast): Promise<Broadcast> {
  const { kind, incidentId, audience, accountIds, words, markdown } = broadcast;
  return one(
    tx,
    `insert into broadcasts (kind, incident_id, audience, account_ids, words, markdown)
     values ($1, $2, $3, $4, $5, $6) returning ${COLUMNS}`,
    [kind, incidentId, audience, accountIds, words, markdown],
  );
}

export async function lockBroadcast(tx: Transaction, id: string): Promise<Broadcast | null> {
  if (!UUID.test(id)) return null;
  return maybeOne(tx, `select ${COLUMNS} from broadcasts where id = $1 for no key update`, [id]);
}

export function sentBroadcast(sql: Sql, id: string): Promise<SentBroadcast> {
  return one(sql, `select ${COLUMNS} from broadcasts where id = $1 and status = 'sent'`, [id]);
}

export async function markDiscarded(tx: Transaction, id: string): Promise<void> {
  await tx.query("update broadcasts set status = 'discarded' where id = $1", [id]);
}

/** The other previews for its incident would now be old news, and those of the same announcement a repeat. */
export async function markSent(
  tx: Transaction,
  broadcast: Broadcast,
  sender: Person,
): Promise<SentBroadcast> {
  const { id, incidentId, words, accountIds } = broadcast;
  await tx.query(
    `update broadcasts set status = 'outdated' where status = 'previewed' and id <> $1
       and (incident_id = $2 or words = $3 and account_ids && $4)`,
    [id, incidentId, words, accountIds],
  );
  return one(
    tx,
    `update broadcasts set status = 'sent', sent_by = $2, sent_at = clock_timestamp() where id = $1 returning ${COLUMNS}`,
    [id, sender],
  );
}

/** Oldest first. */
export async function updatesOf(sql: Sql, incidentId: number): Promise<SentBroadcast[]> {
  const query = `select ${COLUMNS} from broadcasts where incident_id = $1 and status = 'sent' order by sent_at`;
  return (await sql.query<SentBroadcast>(query, [incidentId])).rows;
}

export async function latestUpdate(sql: Sql, incidentId: number): Promise<SentBroadcast | null> {
  return (await updatesOf(sql, incidentId)).at(-1) ?? null;
}

export async function lastAnnouncements(sql: Sql, count: number): Promise<SentBroadcast[]> {
  const query = `select ${COLUMNS} from broadcasts where incident_id is null and status = 'sent' order by sent_at desc limit $1`;
  return (await sql.query<SentBroadcast>(query, [count])).rows;
}

export async function insertSteps(
  tx: Transaction,
  id: string,
  steps: Omit<Step, "broadcastId">[],
): Promise<void> {
  await tx.query(
    `with counted as (update broadcasts set recipients = $3 where id = $1)
     insert into broadcast_steps (broadcast_id, post_ids, ticket_id)
     select $1, * from jsonb_to_recordset($2) as step ("postIds" bigint[], "ticketId" int)`,
    [id, JSON.stringify(steps), steps.flatMap(({ postIds }) => postIds).length],
  );
}

/** Marks the next steps as done, and returns them in order. An incident's go before those of any announcement. */
export async function takeSteps(tx: Transaction, count: number): Promise<Step[]> {
  const { rows } = await tx.query<Step>(
    `with taken as (
       update broadcast_steps set is_done = true where id in (
         select s.id from broadcast_steps s join broadcasts b on b.id = broadcast_id
         where not is_done order by kind = 'announcement', s.id limit $1)
       returning *
     )
     select broadcast_id as "broadcastId", post_ids::text[] as "postIds", ticket_id as "ticketId" from taken order by id`,
    [count],
  );
  return rows;
}

export interface Progress {
  reached: number;
  waiting: number;
  failed: number;
}

/** Of its posts, as far as retention has kept them. */
export async function progressOf(sql: Sql, id: string): Promise<Progress> {
  const query = "select unnest(post_ids) as id from broadcast_steps where broadcast_id = $1";
  const { rows } = await sql.query<{ id: string }>(query, [id]);
  const posts = await statesOf(
    sql,
    rows.map((row) => row.id),
  );
  return {
    reached: posts.filter(({ status }) => status === "sent").length,
    waiting: posts.filter(({ status }) => status === "held" || status === "pending").length,
    failed: posts.filter(({ status }) => status === "failed" || status === "dropped").length,
  };
}
