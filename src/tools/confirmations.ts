import { UUID } from "../domain/ids.ts";
import type { Address } from "../domain/people.ts";
import type { Confirmation } from "../domain/tools.ts";
import { LeaseLost, type TurnRef } from "../domain/turn.ts";
import { type Database, maybeOne, type Sql, transaction } from "../infra/postgres/database.ts";
import { holdFence } from "../infra/postgres/fence.ts";

const LIFETIME = { change: "24 hours", offer: "7 days", choice: "7 days" };
/** A question further back than this can be answered only by its button. */
const POSTS_SEARCHED = 50;
const COLUMNS = "id, kind, tool, args";

// Parts of the query in `pendingFor`. A post's `last_message_id` is the newest message that had arrived when it was sent.
const WAS_DELIVERED_FIRST = "post.status = 'sent' and post.last_message_id < answer.id";
const MESSAGE_SINCE = `exists (
  select from inbox where id > post.last_message_id and id < answer.id
    and (conversation_id = $2 or sender = $1 and conversation_id is not null))`;
/** The posts of one turn have one `created_at`, and count as one. */
const POST_SINCE = `exists (
  select from outbox later where later.conversation_id = $2 and later.status = 'sent' and later.kind in ('reply', 'notice')
    and (later.last_message_id, later.id) > (post.last_message_id, post.id) and later.created_at <> post.created_at)`;
const RESTORE_SINCE = "coalesce(restored_at > post.created_at, false)";
const OTHER_TALK_SINCE = [MESSAGE_SINCE, POST_SINCE, RESTORE_SINCE].join(" or ");

export interface Proposal extends Omit<Confirmation, "id"> {
  key: string;
  person: Address;
  shownPrivately: boolean;
}

export interface Waiting extends Confirmation {
  /** Its question was delivered, and nothing else was said between that and the message in hand. */
  isJustAsked: boolean;
  /** An earlier answer left it in doubt. */
  wasAskedAgain: boolean;
  /** Its question went to the asker's direct messages, since others could read the place. */
  wasAskedPrivately: boolean;
}

export interface Answer {
  id: string;
  agrees: boolean;
}

export type Undecidable = "not_yours" | "expired" | "confirmed" | "cancelled" | "replaced" | "unknown";

export interface Proposed {
  confirmation: Confirmation;
  /** The ids of the earlier proposals that it corrects. */
  replaced: string[];
}

/** Stores what the asker is to agree to. With a `target`, it replaces their earlier proposal for that record's field. */
export async function propose(
  db: Database,
  turn: TurnRef,
  proposal: Proposal,
  target: string | null,
): Promise<Proposed> {
  const { key, kind, person, shownPrivately, tool, args } = proposal;
  const store = async (sql: Sql): Promise<Confirmation> => {
    // Nobody has seen what an earlier attempt at this turn proposed, so this attempt's version stands.
    const stored = await maybeOne<Confirmation>(
      sql,
      `insert into confirmations (key, kind, conversation_id, person, shown_privately, tool, args, expires_at)
       select $1, $2, id, $4, $5, $6, $7, now() + $8::interval from conversations where id = $3 and fence = $9 for no key update
       on conflict (key) do update set args = excluded.args, status = 'pending'
       returning ${COLUMNS}`,
      [key, kind, turn.conversationId, person, shownPrivately, tool, args, LIFETIME[kind], turn.fence],
    );
    if (!stored) throw new LeaseLost();
    return stored;
  };
  if (target === null) return { confirmation: await store(db), replaced: [] };
  return transaction(db, async (sql) => {
    const confirmation = await store(sql);
    const { rows } = await sql.query<{ id: string }>(
      `update confirmations set status = 'replaced'
       where person = $1 and status = 'pending' and kind = 'change' and key <> $2
         and tool = $3 and args ->> $4 = $5 and args ?| $6 returning id`,
      [person, key, tool, target, String(args[target]), Object.keys(args).filter((name) => name !== target)],
    );
    return { confirmation, replaced: rows.map(({ id }) => id) };
  });
}

/** Drops what a turn proposed in an attempt whose reply was never sent. */
export async function withdrawProposals(sql: Sql, turn: TurnRef): Promise<void> {
  await sql.query(
    `update confirmations set status = 'replaced'
     where conversation_id = $1 and starts_with(key, $2) and status = 'pending'
       and exists (select from conversations where id = $1 and fence = $3)`,
    [turn.conversationId, `${turn.id}:`, turn.fence],
  );
}

/**
 * What waits for this person here, oldest first. It is found through the posts that ask about it, so one whose post
 * was dropped or refused waits for nobody. A retried turn still sees what it has decided itself.
 */
export async function pendingFor(
  sql: Sql,
  turn: TurnRef,
  person: Address,
  isPrivate: boolean,
): Promise<Waiting[]> {
  const { rows } = await sql.query<Waiting>(
    `with recent_posts as (
       (select id from outbox where conversation_id = $2 and kind = 'reply' order by id desc limit ${POSTS_SEARCHED})
       union
       select id from outbox where $3 and destination ? 'user' and conversation_id in (
         select conversation_id from confirmations where person = $1 and shown_privately and expires_at > now())
     ), asked as (
       -- Each with the last post that has its buttons.
       select distinct on (c.id) c.*, post.id as post_id, min(post.id) over (partition by c.id) as first_post_id
       from recent_posts join outbox post on post.id = recent_posts.id and post.status in ('held', 'pending', 'sent')
       cross join jsonb_path_query(post.body, '$[*].buttons[*].press.id') button
       join confirmations c on c.person = $1 and to_jsonb(c.id) = button
       where c.status = 'pending' and expires_at > now() or decided_in = $4
       order by c.id, post.id desc
     ), answer as (select min(id) as id from inbox where turn_id = $4)
     select asked.id, asked.kind, tool, args, post.destination ? 'user' as "wasAskedPrivately",
       post_id <> first_post_id as "wasAskedAgain",
       coalesce(decided_in = $4 or ${WAS_DELIVERED_FIRST} and not (${OTHER_TALK_SINCE}), false) as "isJustAsked"
     from asked join outbox post on post.id = post_id cross join answer order by asked.created_at`,
    [person, turn.conversationId, isPrivate, turn.id],
  );
  return rows;
}

/** For a "no" that the bot may not answer, since a person has the conversation. */
export async function cancelChanges(
  sql: Sql,
  turn: TurnRef,
  person: Address,
  isPrivate: boolean,
): Promise<void> {
  await sql.query(
    `update confirmations set status = 'cancelled', decided_in = $4
     where person = $1 and kind = 'change' and status = 'pending' and (conversation_id = $2 or $3 and shown_privately)`,
    [person, turn.conversationId, isPrivate, turn.id],
  );
}

/** The changes that a post asks about. */
export async function changesAskedIn(sql: Sql, postId: string): Promise<Confirmation[]> {
  const { rows } = await sql.query<Confirmation>(
    `select ${COLUMNS} from confirmations where kind = 'change' and status = 'pending'
       and id in (select (jsonb_path_query(body, '$[*].buttons[*].press.id') #>> '{}')::uuid from outbox where id = $1)
     order by created_at`,
    [postId],
  );
  return rows;
}

/** Uses up a confirmation, or says why this person cannot. */
export async function decide(
  db: Database,
  turn: TurnRef,
  person: Address,
  { agrees, id }: Answer,
): Promise<Confirmation | Undecidable> {
  if (!UUID.test(id)) return "unknown";
  return transaction(db, async (sql) => {
    await holdFence(sql, turn);
    const decided = await maybeOne<Confirmation>(
      sql,
      `update confirmations set status = $4, decided_in = $3
       where id = $1 and person = $2 and (status = 'pending' and expires_at > now() or decided_in = $3)
       returning ${COLUMNS}`,
      [id, person, turn.id, agrees ? "confirmed" : "cancelled"],
    );
    if (decided) return decided;
    const obstacle = await maybeOne<{ why: Undecidable }>(
      sql,
      `select case when person <> $2 then 'not_yours' when status = 'pending' then 'expired' else status end as why
       from confirmations where id = $1`,
      [id, person],
    );
    return obstacle?.why ?? "unknown";
  });
}
