import type {
  ConfirmationAnswer,
  ConfirmationStore,
  PendingConfirmation,
  Proposal,
  StoredProposal,
  Undecidable,
} from "../domain/confirmations.ts";
import { UUID } from "../domain/ids.ts";
import type { Address, Caller } from "../domain/people.ts";
import type { Reply } from "../domain/reply.ts";
import { buttonsIn } from "../domain/reply.ts";
import type { Confirmation } from "../domain/tools.ts";
import type { TurnRef } from "../domain/turn.ts";
import { type Database, maybeOne, one, type Sql, transaction } from "../infra/postgres/database.ts";
import { holdFence } from "../infra/postgres/fence.ts";
import { buttonIdsIn, findQuestions, wasAsked } from "../messaging/questions.ts";
import { approvalUnder, isWithLead } from "./approval-look-ups.ts";

const LIFETIME = { change: "24 hours", offer: "7 days", choice: "7 days", question: "24 hours" };
const COLUMNS = "id, kind, tool, args, words, procedure";

interface OpenRow extends Required<Confirmation> {
  conversation_id: string;
  shown_privately: boolean;
  decided_in: string | null;
  restored_at: Date | null;
}

async function propose(
  sql: Sql,
  turn: TurnRef,
  { key, kind, person, shownPrivately, tool, args, words, procedure, replaces }: Proposal,
  target: string | null,
): Promise<StoredProposal> {
  // Nobody has seen what an earlier attempt at this turn proposed, so this attempt's version stands.
  const confirmation = await one<Confirmation>(
    sql,
    `insert into confirmations (key, kind, conversation_id, person, shown_privately, tool, args, expires_at, words, procedure)
     values ($1, $2, $3, $4, $5, $6, $7, now() + $8::interval, $9, $10)
     on conflict (key) do update set args = excluded.args, words = excluded.words, procedure = excluded.procedure, status = 'pending'
     returning ${COLUMNS}`,
    [key, kind, turn.conversationId, person, shownPrivately, tool, args, LIFETIME[kind], words, procedure],
  );
  if (replaces) return { confirmation, replaced: await replaceCalls(sql, confirmation.id, replaces) };
  if (target === null) return { confirmation, replaced: [] };
  const changedFields = Object.keys(args).filter((name) => name !== target);
  const { rows } = await sql.query<{ id: string }>(
    `update confirmations set status = 'replaced'
     where person = $1 and status = 'pending' and kind = 'change' and key <> $2
       and tool = $3 and args ->> $4 = $5 and args ?| $6 returning id`,
    [person, key, tool, target, String(args[target]), changedFields],
  );
  return { confirmation, replaced: rows.map(({ id }) => id) };
}

async function replaceCalls(sql: Sql, newId: string, ids: string[]): Promise<string[]> {
  const { rows } = await sql.query<{ id: string }>(
    `update confirmations earlier set status = 'replaced' from confirmations later
     where later.id = $1 and earlier.id <> later.id and earlier.status = 'pending' and earlier.procedure is null
       and (earlier.person, earlier.tool) = (later.person, later.tool) and (earlier.args = later.args or earlier.id = any($2))
     returning earlier.id`,
    [newId, ids],
  );
  return rows.map(({ id }) => id);
}

async function withdraw(sql: Sql, turn: TurnRef): Promise<void> {
  await sql.query(
    `update confirmations set status = 'replaced'
     where conversation_id = $1 and starts_with(key, $2) and status = 'pending'`,
    [turn.conversationId, `${turn.id}:`],
  );
}

/**
 * A confirmation waits only where a post asks about it, so one whose post was dropped or refused waits for nobody.
 * A retried turn still sees what it has decided itself.
 */
async function pending(
  sql: Sql,
  turn: TurnRef,
  { person, audience }: Caller,
): Promise<PendingConfirmation[]> {
  const { rows: open } = await sql.query<OpenRow>(
    `select ${COLUMNS}, conversation_id, shown_privately, decided_in, restored_at from confirmations
     where person = $1 and (status = 'pending' and expires_at > now() or decided_in = $2) order by created_at`,
    [person.id, turn.id],
  );
  if (open.length === 0) return [];
  const sentToThisChat = audience.kind === "private" ? open.filter((row) => row.shown_privately) : [];
  const questions = await findQuestions(sql, {
    turn,
    asker: person.id,
    buttonIds: open.map(({ id }) => id),
    privatePostsOf: sentToThisChat.map((row) => row.conversation_id),
  });
  return open.flatMap(
    ({ id, kind, tool, args, words, procedure, conversation_id, decided_in, restored_at }) => {
      const question = questions.find(({ buttonId }) => buttonId === id);
      if (!question) return [];
      // What was said between a backup and its restore is lost, so the question may not have been the last thing.
      const isRestoredSince = restored_at !== null && restored_at > question.createdAt;
      return {
        id,
        kind,
        tool,
        args,
        words,
        procedure,
        conversationId: conversation_id,
        isJustAsked: decided_in === turn.id || (question.isLastSaid && !isRestoredSince),
        wasAskedAgain: question.isRepeat,
        wasAskedPrivately: question.wentPrivately,
      };
    },
  );
}

async function decide(
  sql: Sql,
  turn: TurnRef,
  person: Address,
  { agrees, id, isReplaced, isFeedback = false }: ConfirmationAnswer,
): Promise<Confirmation | Undecidable> {
  if (!UUID.test(id)) return "unknown";
  const refusal = isReplaced ? "replaced" : "cancelled";
  const decided = await maybeOne<Confirmation>(
    sql,
    `update confirmations set status = $4, decided_in = $3
     where id = $1 and person = $2 and (status = 'pending' and expires_at > now() or decided_in = $3
       or $5 and kind = 'choice' and status in ('pending', 'confirmed'))
     returning ${COLUMNS}`,
    [id, person, turn.id, agrees ? "confirmed" : refusal, isFeedback],
  );
  if (decided) return decided;
  const obstacle = await maybeOne<{ why: Undecidable }>(
    sql,
    `select case when person <> $2 then 'not_yours' when status = 'pending' then 'expired' else status end as why
     from confirmations where id = $1`,
    [id, person],
  );
  return obstacle?.why ?? "unknown";
}

export function confirmationStore(db: Database): ConfirmationStore {
  const fenced = <Result>(turn: TurnRef, write: (sql: Sql) => Promise<Result>): Promise<Result> =>
    transaction(db, async (sql) => {
      await holdFence(sql, turn);
      return write(sql);
    });
  return {
    propose: (turn, proposal, target) => fenced(turn, (sql) => propose(sql, turn, proposal, target)),
    withdraw: (turn) => fenced(turn, (sql) => withdraw(sql, turn)),
    pending: (turn, caller) => pending(db, turn, caller),
    decide: (turn, person, answer) => fenced(turn, (sql) => decide(sql, turn, person, answer)),
    approvalUnder: (person, key) => approvalUnder(db, person, key),
    isWithLead: (person, call, exceptKey) => isWithLead(db, person, call, exceptKey),
  };
}

export async function personAsked(sql: Sql, id: string): Promise<Address | null> {
  if (!UUID.test(id)) return null;
  const row = await maybeOne<{ person: Address }>(sql, "select person from confirmations where id = $1", [
    id,
  ]);
  return row?.person ?? null;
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
     where person = $1 and kind in ('change', 'question') and status = 'pending' and (conversation_id = $2 or $3 and shown_privately)`,
    [person, turn.conversationId, isPrivate, turn.id],
  );
}

/** The changes that a post asks about. */
export async function changesAskedIn(sql: Sql, postId: string): Promise<Confirmation[]> {
  const ids = (await buttonIdsIn(sql, postId)).filter((id) => UUID.test(id));
  const { rows } = await sql.query<Confirmation>(
    `select ${COLUMNS} from confirmations where id = any($1) and kind = 'change' and status = 'pending'
     order by created_at`,
    [ids],
  );
  return rows;
}

/**
 * For words that will never be sent. What they asked about goes too, so that a later "yes" cannot agree to it unseen.
 * A question that they only repeated stays.
 */
export async function withdrawQuestions(sql: Sql, unsent: Reply): Promise<void> {
  const { rows } = await sql.query<{ id: string; conversation_id: string }>(
    "select id, conversation_id from confirmations where status = 'pending' and id = any($1)",
    [buttonsIn(unsent).map(({ press }) => press.id)],
  );
  for (const { id, conversation_id } of rows)
    if (!(await wasAsked(sql, conversation_id, id)))
      await sql.query("update confirmations set status = 'replaced' where id = $1 and status = 'pending'", [
        id,
      ]);
}

/** The words of the change that a turn has confirmed. */
export async function wordsConfirmedIn(sql: Sql, person: Address, turnId: string): Promise<string | null> {
  const query =
    "select words from confirmations where person = $1 and decided_in = $2 and status = 'confirmed' and words is not null";
  return (await maybeOne<{ words: string }>(sql, query, [person, turnId]))?.words ?? null;
}
