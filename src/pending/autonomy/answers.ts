import { PAGE_KEY } from "../../domain/answer-topics.ts";
import { type Address, filedUnder } from "../../domain/people.ts";
import type { TurnMessage } from "../../domain/turn.ts";
import { maybeOne, one, type Sql, type Transaction } from "../../infra/postgres/database.ts";
import type { AutonomyRule, TopicRecord } from "./rule.ts";
import type { AnswerOutcome, Topic } from "./topics.ts";

// The answers that a topic's record is made of.

/** An edited answer is staff's own, and what is said of it is not held against the bot. */
const WENT_AS_WRITTEN = "outcome in ('unchanged', 'automatic')";

export interface AnswerRef {
  id: string;
  topic_id: number;
}

export type Complaint = "disliked" | "corrected";

/** One of the bot's answers, in whose place a lead has published another. */
export interface Correction {
  turnId: string;
  asker: Address;
  /** The pages and saved answers that it came from. `key` is the address, or else the path. */
  pages: { key: string; title: string }[];
}

export async function addAnswer(
  tx: Transaction,
  { turnId, conversationId, caller: { person } }: TurnMessage,
  topics: Topic[],
  outcome: "held" | "automatic",
): Promise<void> {
  const customer = String(filedUnder(person) ?? person.id);
  await tx.query(
    `insert into topic_answers (topic_id, turn_id, conversation_id, asker, customer, outcome)
     select unnest($1::int[]), $2, $3, $4, $5, $6 on conflict (turn_id, topic_id) do nothing`,
    [topics.map(({ id }) => id), turnId, conversationId, person.id, customer, outcome],
  );
}

export async function addAnswerFromElsewhere(
  tx: Transaction,
  { turnId, asker }: Correction,
  topics: Topic[],
): Promise<void> {
  await tx.query(
    `insert into topic_answers (topic_id, turn_id, asker, customer, outcome)
     select unnest($1::int[]), $2, $3, $3, 'elsewhere' on conflict (turn_id, topic_id) do nothing`,
    [topics.map(({ id }) => id), turnId, asker],
  );
}

export async function tieToDraft(tx: Transaction, turnId: string, draftId: string): Promise<void> {
  await tx.query("update topic_answers set draft_id = $2 where turn_id = $1", [turnId, draftId]);
}

export async function topicsOfDraft(sql: Sql, draftId: string): Promise<Topic[]> {
  const { rows } = await sql.query<Topic>(
    "select * from answer_topics where id in (select topic_id from topic_answers where draft_id = $1) order by id",
    [draftId],
  );
  return rows;
}

export async function settleAnswer(tx: Transaction, draftId: string, outcome: AnswerOutcome): Promise<void> {
  await tx.query("update topic_answers set outcome = $2, at = clock_timestamp() where draft_id = $1", [
    draftId,
    outcome,
  ]);
}

async function answersWhere(sql: Sql, condition: string, values: unknown[]): Promise<AnswerRef[]> {
  return (await sql.query<AnswerRef>(`select id, topic_id from topic_answers where ${condition}`, values))
    .rows;
}

export function answersOfTurn(sql: Sql, turnId: string): Promise<AnswerRef[]> {
  return answersWhere(sql, "turn_id = $1", [turnId]);
}

export function answersInPeriod(
  sql: Sql,
  asker: Address,
  conversationIds: string[],
  from: Date,
  to: Date,
): Promise<AnswerRef[]> {
  return answersWhere(sql, "asker = $1 and conversation_id = any($2) and at between $3 and $4", [
    asker,
    conversationIds,
    from,
    to,
  ]);
}

export async function lastTurnWithPage(
  sql: Sql,
  conversationId: string,
  asker: Address,
): Promise<string | null> {
  const last = await maybeOne<{ turn_id: string }>(
    sql,
    `select turn_id from topic_answers join answer_topics topic on topic.id = topic_id
     where conversation_id = $1 and asker = $2 and starts_with(key, $3) and outcome not in ('held', 'discarded', 'elsewhere')
       and at > now() - interval '1 day'
     order by at desc limit 1`,
    [conversationId, asker, PAGE_KEY],
  );
  return last?.turn_id ?? null;
}

/** Only an answer's first complaint of a kind counts. */
export async function markAnswers(
  tx: Transaction,
  answers: AnswerRef[],
  complaint: Complaint,
): Promise<void> {
  const applies = complaint === "disliked" ? WENT_AS_WRITTEN : "outcome <> 'edited'";
  await tx.query(
    `update topic_answers set ${complaint}_at = clock_timestamp()
     where id = any($1) and ${complaint}_at is null and ${applies}`,
    [answers.map(({ id }) => id)],
  );
}

/** A complaint counts from when it was made, however old its answer. */
export function recordOf(sql: Sql, { id }: Topic, { drafts, within }: AutonomyRule): Promise<TopicRecord> {
  return one<TopicRecord>(
    sql,
    `with starts as (
       select record_since, greatest(granted_at, now() - $3 * interval '1 millisecond') as period
       from answer_topics where id = $1
     ), latest as (
       select outcome from topic_answers
       where topic_id = $1 and at > (select record_since from starts) and outcome in ('unchanged', 'edited', 'discarded')
       order by at desc limit $2
     ), unhappy as (
       select distinct customer from topic_answers where topic_id = $1 and disliked_at > (select period from starts)
     ), answered as (
       select customer from topic_answers where topic_id = $1 and at > (select period from starts) and ${WENT_AS_WRITTEN}
       union table unhappy
     )
     select count(*) filter (where outcome = 'unchanged')::int as unchanged,
            count(*) filter (where outcome = 'edited')::int as edited,
            count(*) filter (where outcome = 'discarded')::int as discarded,
            (select count(*)::int from answered) as customers,
            (select count(*)::int from unhappy) as unhappy,
            (select count(*)::int from topic_answers
             where topic_id = $1 and corrected_at > (select period from starts)) as corrections
     from latest`,
    [id, drafts, within],
  );
}
