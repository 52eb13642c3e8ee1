import { randomUUID } from "node:crypto";
import type { QueueItem } from "../../../adapters/web/page-types.ts";
import { refuse } from "../../desk/desk.ts";
import { actOnEscalation } from "../../desk/escalations/actions.ts";
import { standingOf } from "../../desk/escalations/card.ts";
import { listActive, lockEscalation, titleOf } from "../../desk/escalations/store.ts";
import type { Action } from "../../domain/message.ts";
import type { Person } from "../../domain/people.ts";
import { maskSecrets } from "../../domain/secrets.ts";
import { cleanText } from "../../domain/text.ts";
import { WEB } from "../../domain/web.ts";
import type { Sql } from "../../infra/postgres/database.ts";
import { audit } from "../../tools/audit.ts";
import { onceForKey } from "../../tools/writes.ts";
import type { Core } from "../core.ts";

/** The one that is due soonest comes first. */
export async function queueOf(sql: Sql): Promise<QueueItem[]> {
  const items = (await listActive(sql)).map((escalation) => {
    const { id, asker, request, priority, owner, brief, respondedAt, respondBy, resolveBy, conversationIds } =
      escalation;
    return {
      id,
      title: titleOf(escalation),
      asker: asker.name,
      standing: standingOf(asker),
      request,
      priority,
      owner: owner?.name ?? null,
      due: respondedAt
        ? { what: "Resolve", at: resolveBy.toISOString() }
        : { what: "Respond", at: respondBy.toISOString() },
      brief,
      conversationId: conversationIds.at(-1) ?? null,
    };
  });
  return items.sort((a, b) => a.due.at.localeCompare(b.due.at));
}

export interface Act {
  id: string;
  action: Action;
  text: string;
  /** The page's own, so that a request which is sent again does nothing again. */
  key: string;
}

/** Does what the same button on the card does. */
export function act(
  { desk, transact }: Core,
  person: Person,
  { id, action, text, key }: Act,
): Promise<{ text: string; refused?: boolean }> {
  const visit = {
    // There is no turn and no conversation, and so there are no files of theirs to pass on.
    turnId: randomUUID(),
    conversationId: randomUUID(),
    caller: { person, audience: { kind: "staff" } },
    place: { platform: WEB, channel: "console", kind: "channel", thread: null },
    content: { text: maskSecrets(cleanText(text)).trim() },
  } as const;
  return transact((work) =>
    onceForKey(work.sql, { key: `console:${person.id}:${key}`, turn: null, tool: action }, async () => {
      const escalation = await lockEscalation(work.sql, id);
      const outcome = escalation
        ? await actOnEscalation(desk, work, escalation, visit, action)
        : refuse("There is no such escalation.");
      const args = { escalation_id: id, ticket_id: escalation?.ticketId ?? null };
      await audit(work.sql, { actor: person, action, args, outcome: outcome.refused ? "refused" : "ok" });
      return { ...outcome };
    }),
  );
}
