import { randomUUID } from "node:crypto";
import type { Decisions, QueueItem } from "../../../adapters/web/page-types.ts";
import type { Core } from "../../app/core.ts";
import type { Outcome, Visit } from "../../desk/desk.ts";
import { pressStep } from "../../desk/dispatch.ts";
import { REASONS, standingOf } from "../../desk/escalations/card.ts";
import { listActive, titleOf } from "../../desk/escalations/store.ts";
import type { Action } from "../../domain/message.ts";
import type { Person } from "../../domain/people.ts";
import { maskSecrets } from "../../domain/secrets.ts";
import { cleanText } from "../../domain/text.ts";
import { WEB } from "../../domain/web.ts";
import { sha256 } from "../../infra/hashing.ts";
import type { Sql } from "../../infra/postgres/database.ts";
import { describeApproval, pendingApprovals, unfinishedApprovals } from "../../pending/approvals.ts";
import { pendingDrafts } from "../../pending/drafts.ts";
import { onceForKey } from "../../tools/writes.ts";

const NEWS_LENGTH = 300;

/** By escalation: its customer's tier, and a message of the asker's that staff have not answered. */
async function newsOf(sql: Sql, ids: string[]): Promise<Map<string, Pick<QueueItem, "tier" | "unanswered">>> {
  const { rows } = await sql.query<Pick<QueueItem, "id" | "tier" | "unanswered">>(
    `select e.id, (select tier from customers where id = e.customer_id) as tier,
       case when sender = asker ->> 'id' and received_at > greatest(opened_at,
         (select max(created_at) from outbox where conversation_id = any(conversation_ids) and kind = 'notice'))
       then left(coalesce(nullif(content ->> 'text', ''), '(A file)'), ${NEWS_LENGTH}) end as unanswered
     from escalations e left join lateral (
       select sender, received_at, content from inbox
       where conversation_id = any(conversation_ids) and not content ? 'press' order by id desc limit 1
     ) latest on true
     where e.id = any($1)`,
    [ids],
  );
  return new Map(rows.map(({ id, ...news }) => [id, news]));
}

/** The one that is due soonest comes first. */
export async function queueOf(sql: Sql, person: Person): Promise<QueueItem[]> {
  const active = await listActive(sql);
  const news = await newsOf(
    sql,
    active.map(({ id }) => id),
  );
  const items = active.map((escalation) => {
    const { id, asker, request, priority, owner, brief, respondedAt, respondBy, resolveBy, conversationIds } =
      escalation;
    return {
      id,
      title: titleOf(escalation),
      ...(news.get(id) ?? { tier: null, unanswered: null }),
      asker: asker.name,
      standing: standingOf(asker),
      isGuest: asker.role === "guest",
      request,
      priority,
      owner: owner?.name ?? null,
      isMine: owner?.id === person.id,
      reason: REASONS[escalation.reason],
      ticketId: escalation.ticketId,
      customerId: escalation.customerId,
      due: respondedAt
        ? { what: "Resolve", at: resolveBy.toISOString() }
        : { what: "Respond", at: respondBy.toISOString() },
      brief,
      conversationId: conversationIds.at(-1) ?? null,
    };
  });
  return items.sort((a, b) => a.due.at.localeCompare(b.due.at));
}

export async function decisionsFor(sql: Sql, person: Person): Promise<Decisions> {
  const approvals = [...(await unfinishedApprovals(sql, person)), ...(await pendingApprovals(sql))];
  return {
    approvals: approvals.map((approval) => ({
      id: approval.id,
      text: describeApproval(approval),
      begun: approval.status === "pending" ? null : approval.status === "approved" ? "approve" : "decline",
    })),
    drafts: (await pendingDrafts(sql)).map(({ id, asker, request, answer }) => ({
      id,
      asker: asker.name,
      request,
      answer,
    })),
  };
}

export interface Acting {
  id: string;
  action: Action;
  text: string;
  /** The page's own, so that a request which is sent again does nothing again. */
  key: string;
}

/** Does what the same button on the card does. */
export async function act(
  { desk, gateway, transact }: Core,
  person: Person,
  { id, action, text, key }: Acting,
): Promise<Outcome> {
  const visit: Visit = {
    // There is no turn. With this id, pressing again after a crash finishes an approval as a turn's retry would.
    turnId: sha256(`${person.id}:${action}:${id}`).toString("hex", 0, 16),
    // Nor is there a conversation, and so there are no files of theirs to pass on.
    conversationId: randomUUID(),
    caller: { person, audience: { kind: "staff" } },
    place: { platform: WEB, channel: "console", kind: "channel", thread: null },
    content: { text: maskSecrets(cleanText(text)).trim() },
  };
  const step = await pressStep(desk, gateway, visit, { action, id });
  const once = { key: `console:${person.id}:${key}`, turn: null, tool: action };
  return transact((work) => onceForKey(work.sql, once, async () => ({ ...(await step(work)) })));
}
