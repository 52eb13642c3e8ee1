import { say } from "../../domain/reply.ts";
import { deleteCheckpoints } from "../../infra/postgres/checkpoints.ts";
import type { Sql } from "../../infra/postgres/database.ts";
import { ERASED } from "./mentions.ts";
import { isBuiltIn, namesTheirRecord, TRACE_ID } from "./theirs.ts";

// Removes the rows that `findTheirs` found.

export interface Removed {
  tickets: number;
  messages: number;
  posts: number;
  /** Staff's, which showed their records and no others. */
  answers: number;
  files: number;
  confirmations: number;
  approvals: number;
  drafts: number;
}

const BLANK_BODY = `'${JSON.stringify([say(ERASED)])}'`;
const THEIR_TURNS = "(select turn_id from their_messages)";
const TURNS_ABOUT_THEM = "(select turn_id from turns_about_them)";
const TURNS_ONLY_ABOUT_THEM = "(select turn_id from turns_about_them where only_them)";

async function count(sql: Sql, statement: string): Promise<number> {
  return (await sql.query(statement)).rowCount ?? 0;
}

/** The rows stay, so that a redelivered message is still known. */
function blankMessages(sql: Sql): Promise<number> {
  const isUnanswered = "status in ('pending', 'failed')";
  return count(
    sql,
    `update inbox set content = '${JSON.stringify({ text: ERASED })}',
       status = case when ${isUnanswered} then 'silent' else status end,
       reason = case when ${isUnanswered} then 'erased' else reason end
     where id in (select id from their_messages)`,
  );
}

async function blankPosts(sql: Sql): Promise<Pick<Removed, "posts" | "answers">> {
  await sql.query(
    `delete from outbox where kind = 'mail' and (lower(destination ->> 'user') in (table unshared_emails)
       or ${TRACE_ID} in (select trace_id from their_messages where is_own))`,
  );
  const posts = await count(
    sql,
    `update outbox set body = ${BLANK_BODY}, guard = null, notices = '[]', if_taken_over = null, file_id = null,
       status = case when status in ('held', 'pending', 'failed') then 'dropped' else status end
     where id in (table their_posts)`,
  );
  // One that waits still goes, so that its asker is not left with silence.
  const answers = await count(
    sql,
    `update outbox set body = ${BLANK_BODY}, pages_sent = case when status = 'sent' then pages_sent else 0 end,
       fence = fence + 1, busy_until = '-infinity'
     where kind = 'reply' and ${TRACE_ID} in (select trace_id from messages_about_them where only_them)
       and id not in (table their_posts union table posts_of_waiting_changes)`,
  );
  return { posts, answers };
}

/** A write to their records cannot be repeated once those are gone. A plug-in's can, so its key stays. */
async function forgetWrites(sql: Sql): Promise<void> {
  await sql.query(
    `delete from tool_writes where ${isBuiltIn("tool")} and (
       turn_id in (select turn_id from their_messages where is_own)
       or ${namesTheirRecord("result -> 'data'")}
       or tool = 'update_customer' and result #>> '{data,id}' = (select id::text from the_customer))`,
  );
  // Null arguments would mark a write of the first release, and a retry of its turn would look for it by another key.
  await sql.query(
    `update tool_writes set args = case when args is not null then '{}'::json end,
       result = json_strip_nulls(json_build_object('success', result -> 'success', 'outcome', result -> 'outcome'))
     where not ${isBuiltIn("tool")} and (turn_id in ${THEIR_TURNS} or turn_id in ${TURNS_ABOUT_THEM}
       or key in (select 'approval:' || id from their_approvals
                  union select 'confirmation:' || id from their_confirmations))`,
  );
}

async function forgetPeople(sql: Sql): Promise<void> {
  for (const table of ["carried_focus", "deferred_requests", "verifications"])
    await sql.query(`delete from ${table} where person in (table their_people)`);
  // What an adapter knows of their channel stays while someone else's post needs it to get there.
  await sql.query(
    `delete from adapter_state using their_people
     where starts_with(address, platform || ':') and position(substr(address, length(platform) + 1) || ':' in key || ':') > 0
       and not exists (select from outbox where status in ('held', 'pending', 'failed') and split_part(lane, '/', 1) = address)`,
  );
  const { rows } = await sql.query<{ id: string }>(
    "update conversations set checkpoint_id = null where id in (table their_conversations) returning id",
  );
  await deleteCheckpoints(
    sql,
    rows.map(({ id }) => id),
  );
}

export async function removeTheirs(sql: Sql): Promise<Removed> {
  const remove = (table: string): Promise<number> =>
    count(sql, `delete from ${table} where id in (select id from their_${table})`);
  const messages = await blankMessages(sql);
  const posts = await blankPosts(sql);
  await sql.query(
    `update turns set report = report - 'escalation', last_error = null
     where id in ${THEIR_TURNS} or id in ${TURNS_ABOUT_THEM}`,
  );
  await sql.query(`delete from help_questions where turn_id in ${THEIR_TURNS}`);
  const files = await count(
    sql,
    `delete from files where turn_id in ${THEIR_TURNS} or position < 0 and turn_id in ${TURNS_ONLY_ABOUT_THEM}`,
  );
  await forgetWrites(sql);
  await forgetPeople(sql);
  const confirmations = await remove("confirmations");
  const approvals = await remove("approvals");
  const drafts = await remove("drafts");
  await sql.query("delete from ticket_participants where id in (select id from their_participants)");
  await sql.query("delete from ticketless_alerts where actor #>> '{person,id}' in (table their_people)");
  const tickets = await remove("tickets");
  await sql.query("delete from customers where id = (select id from the_customer)");
  return { tickets, messages, ...posts, files, confirmations, approvals, drafts };
}
