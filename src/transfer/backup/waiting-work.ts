import { PLATFORMS } from "../../app/platforms.ts";
import { readCommand } from "../../desk/commands/read.ts";
import { MAIL, WEBHOOK } from "../../domain/adapter.ts";
import type { Content } from "../../domain/message.ts";
import { say } from "../../domain/reply.ts";
import { minute } from "../../domain/text.ts";
import { OUTCOME_UNKNOWN, PLUGIN_SEPARATOR } from "../../domain/tools.ts";
import { one, type Sql } from "../../infra/postgres/database.ts";
import { staffPost } from "../../messaging/outbox/staff-posts.ts";
import { enqueue } from "../../messaging/outbox/store.ts";
import type { Approval } from "../../pending/approvals.ts";

// What waited in a backup may have been done afterwards, by the database that was lost.

export interface WaitingWork {
  /** On a platform that can be searched for them. */
  postsToReadBack: number;
  /** Those that go where nobody can look: to another platform, by mail, to a webhook, or as a file. */
  postsInDoubt: number;
  messages: number;
  /** The ids of those whose call goes to another system, where it may have run. */
  approvalsInDoubt: string[];
}

/** A held post may have been released since, and a failed one retried. */
function markPosts(sql: Sql): Promise<Pick<WaitingWork, "postsToReadBack" | "postsInDoubt">> {
  const searchable = [...PLATFORMS].filter(([, kind]) => kind.canReadBack).map(([name]) => name);
  return one(
    sql,
    `with marked as (
       update outbox set maybe_sent_since = least(maybe_sent_since, in_flight_since, created_at), resumed_at = null
       where status in ('pending', 'held', 'failed') and kind <> 'update'
       returning platform, platform = any($1) and file_id is null as can_read_back
     )
     select count(*) filter (where can_read_back)::int as "postsToReadBack",
            count(*) filter (where not can_read_back)::int as "postsInDoubt"
     from marked where platform = any($2)`,
    [searchable, [...PLATFORMS.keys(), MAIL, WEBHOOK]],
  );
}

/** They are handled again, since the tickets that they led to are lost. Their answers are read back first. */
async function markMessages(sql: Sql): Promise<number> {
  const { count } = await one<{ count: number }>(
    sql,
    `with waiting as (select trace, received_at from inbox where status in ('pending', 'failed')),
     marked as (
       insert into restored_work select split_part(trace, '-', 1), received_at from waiting where trace is not null
       on conflict do nothing
     )
     select count(*)::int from waiting`,
  );
  return count;
}

/** The approvals that a waiting message grants. It would run them again with nobody looking. */
async function grantedByWaitingMessages(sql: Sql): Promise<Set<string>> {
  const { rows } = await sql.query<{ content: Content }>(
    `select content from inbox where status in ('pending', 'failed')
       and (content -> 'press' ->> 'action' = 'approve' or length(content ->> 'text') < 100 and content ->> 'text' ilike '%approve%')`,
  );
  return new Set(
    rows.flatMap(({ content: { press, text } }) => {
      if (press) return press.action === "approve" ? [press.id] : [];
      const command = readCommand(text);
      return command?.name === "approval" && command.approves ? [String(Number(command.id))] : [];
    }),
  );
}

/** Our own changes were lost with the database, so their approvals stand. A plug-in's call was not. */
async function markApprovals(sql: Sql, backedUpAt: Date): Promise<string[]> {
  const { rows } = await sql.query<Pick<Approval, "id" | "tool" | "status" | "triage" | "card_id">>(
    `select id, tool, status, triage, card_id from approvals
     where position($1 in tool) > 0 and (status = 'pending' or status = 'approved' and not is_announced) order by id`,
    [PLUGIN_SEPARATOR],
  );
  const granted = await grantedByWaitingMessages(sql);
  for (const { id, tool, status, triage, card_id: cardId } of rows) {
    if (status === "approved" || granted.has(id)) {
      await sql.query(
        "insert into tool_writes (key, tool, result) values ($1, $2, $3) on conflict do nothing",
        [`approval:${id}`, tool, OUTCOME_UNKNOWN],
      );
    } else if (triage && cardId) {
      const warning = [
        say(
          `My records were restored from a backup of ${minute(backedUpAt)} UTC. Approval ${id} may have been decided ` +
            "and run since then, so check in the other system before you approve it.",
        ),
      ];
      await enqueue(sql, { ...staffPost(triage, "note", warning, warning), underPostId: cardId });
    }
  }
  return rows.map(({ id }) => id);
}

/** Its asker may have refused a change since, or have confirmed a plug-in's call, which must not run twice. */
async function markConfirmations(sql: Sql): Promise<void> {
  await sql.query(
    `update confirmations set restored_at = now(), expires_at = case when position($1 in tool) > 0 then now() else expires_at end
     where kind = 'change' and status = 'pending' and expires_at > now()`,
    [PLUGIN_SEPARATOR],
  );
}

export async function markWaitingWork(sql: Sql, backedUpAt: Date): Promise<WaitingWork> {
  const posts = await markPosts(sql);
  const messages = await markMessages(sql);
  await markConfirmations(sql);
  return { ...posts, messages, approvalsInDoubt: await markApprovals(sql, backedUpAt) };
}
