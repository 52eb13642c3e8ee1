import { say } from "../../domain/reply.ts";
import { ERASED } from "../../infra/erasure/mentions.ts";
import { countChanged, type Removed } from "../../infra/erasure/part.ts";
import { deleteCheckpoints } from "../../infra/postgres/checkpoints.ts";
import { one, type Sql } from "../../infra/postgres/database.ts";
import { TRACE_ID } from "./theirs.ts";

const BLANK_BODY = `'${JSON.stringify([say(ERASED)])}'`;
const THEIR_TURNS = "(select turn_id from their_messages)";

/** The rows stay, so that a redelivered message is still known. */
function blankMessages(sql: Sql): Promise<number> {
  const isUnanswered = "status in ('pending', 'failed')";
  return countChanged(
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
  const posts = await countChanged(
    sql,
    `update outbox set body = ${BLANK_BODY}, guard = null, notices = '[]', if_taken_over = null, file_id = null,
       delivery_ref = null, status = case when status in ('held', 'pending', 'failed') then 'dropped' else status end
     where id in (table their_posts)`,
  );
  // One that waits still goes, so that its asker is not left with silence.
  const answers = await countChanged(
    sql,
    `update outbox set body = ${BLANK_BODY}, pages_sent = case when status = 'sent' then pages_sent else 0 end,
       fence = fence + 1, busy_until = '-infinity'
     where kind = 'reply' and ${TRACE_ID} in (select trace_id from messages_about_them where only_them)
       and id not in (table their_posts union table posts_of_waiting_changes)`,
  );
  return { posts, answers };
}

/** What an adapter knows of their channel stays while someone else's post needs it to get there. */
async function forgetInAdapters(sql: Sql): Promise<void> {
  await sql.query(
    `delete from adapter_state using their_people
     where starts_with(address, platform || ':')
       and position(substr(address, length(platform) + 1) || ':' in key || ':') > 0
       and not exists (
         select from outbox where status in ('held', 'pending', 'failed') and split_part(lane, '/', 1) = address)`,
  );
}

async function forgetConversations(sql: Sql): Promise<void> {
  const { rows } = await sql.query<{ id: string }>(
    "update conversations set checkpoint_id = null, page = null where id in (table their_conversations) returning id",
  );
  await deleteCheckpoints(
    sql,
    rows.map(({ id }) => id),
  );
}

/** Some have gone with their tickets already, and are counted too. */
async function removeUploads(sql: Sql): Promise<number> {
  await sql.query("delete from files where id in (table their_uploads)");
  return (await one<{ count: number }>(sql, "select count(*)::int from their_uploads")).count;
}

export async function removeTheirs(sql: Sql): Promise<Partial<Removed>> {
  const messages = await blankMessages(sql);
  const posts = await blankPosts(sql);
  await sql.query(
    `update turns set report = report - 'escalation', last_error = null
     where id in ${THEIR_TURNS} or id in (select turn_id from turns_about_them)`,
  );
  const uploads = await removeUploads(sql);
  const files = await countChanged(
    sql,
    `delete from files
     where turn_id in ${THEIR_TURNS}
       or position < 0 and turn_id in (select turn_id from turns_about_them where only_them)`,
  );
  await forgetInAdapters(sql);
  await forgetConversations(sql);
  return { messages, ...posts, files: files + uploads };
}
