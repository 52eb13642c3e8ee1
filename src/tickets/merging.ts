import { Refused } from "../domain/errors.ts";
import { isHigher } from "../domain/records.ts";
import type { Transaction } from "../infra/postgres/database.ts";
import type { Actor } from "./actor.ts";
import { requireStaff } from "./actor.ts";
import { beginEscalation } from "./escalations.ts";
import { type EventLog, trackIf } from "./event-log.ts";
import type { TicketChange } from "./events.ts";
import { resolving } from "./handling.ts";
import { moveParticipants } from "./participants.ts";
import { lockOpenTicket, lockTicket } from "./store.ts";
import { MOST_TAGS, tagChange } from "./tags.ts";
import type { TicketState } from "./ticket.ts";
import { titleOf } from "./ticket.ts";

export interface Merge {
  /** The duplicate, which is closed. */
  ticketId: number;
  intoId: number;
}

function askersOf({ participants }: TicketState): Set<string> {
  return new Set(participants.map(({ person }) => person.id));
}

/** Whoever takes part in a ticket can read it, so a merge must bring nobody to words that were not for them. */
function refuseIfApart({ origin }: Actor, duplicate: TicketState, kept: TicketState): void {
  const both = `${titleOf(duplicate)} and #${kept.id}`;
  if (duplicate.customerId !== kept.customerId)
    throw new Refused(`${both} belong to different customers, so I've not merged them.`);
  const bringsOthers = [...askersOf(duplicate)].some((asker) => !askersOf(kept).has(asker));
  if (bringsOthers && kept.customerId === null)
    throw new Refused(
      `${both} were raised by different guests, so I've not merged them. Link both to their customer first.`,
    );
  if (bringsOthers && kept.isPrivate) {
    const reverse =
      origin === "console"
        ? `merge #${kept.id} into #${duplicate.id}`
        : `say “merge ${kept.id} into ${duplicate.id}”`;
    const otherWay = duplicate.isPrivate ? "" : ` You can ${reverse}.`;
    throw new Refused(
      `${titleOf(kept)} was raised in private, and the askers of #${duplicate.id} would be able to read it, so I've not merged them.${otherWay}`,
    );
  }
}

/** What the remaining ticket takes from its duplicate, so that nothing becomes less pressing. */
async function inherited(
  tx: Transaction,
  duplicate: TicketState,
  kept: TicketState,
): Promise<TicketChange[]> {
  const { id, issue, priority, owner, escalation, intents, tags } = duplicate;
  const changes: TicketChange[] = [
    ...trackIf(true, kept),
    ...tagChange(kept.tags, tags.slice(0, MOST_TAGS - kept.tags.length)),
  ];
  if (isHigher(priority, kept.priority)) changes.push({ type: "priority_set", priority });
  if (owner && !kept.owner) changes.push({ type: "assigned", owner });
  if (escalation && !kept.escalation) {
    const begun = await beginEscalation(tx, kept.id, escalation.reason);
    changes.push({ type: "escalated", escalation: begun, intents, words: "", tried: "" });
  }
  // Last, since an escalation starts a missed deadline again, and whoever has waited longest must stay late.
  const waits = [duplicate, kept].flatMap(({ responseOwedSince }) => responseOwedSince?.getTime() ?? []);
  const owedSince = duplicate.responseOwedSince && new Date(Math.min(...waits));
  return [...changes, { type: "absorbed", ticketId: id, words: issue, owedSince }];
}

/** Closes a ticket in favour of another, which gets its askers. They are told nothing, since their request goes on. */
export async function merge(
  log: EventLog,
  tx: Transaction,
  actor: Actor,
  { ticketId, intoId }: Merge,
): Promise<TicketState> {
  requireStaff(actor);
  if (ticketId === intoId) throw new Refused("A ticket cannot be merged into itself, so I've done nothing.");
  for (const id of [ticketId, intoId].sort((a, b) => a - b)) await lockTicket(tx, id);
  const duplicate = await lockOpenTicket(tx, ticketId);
  const kept = await lockOpenTicket(tx, intoId);
  refuseIfApart(actor, duplicate, kept);

  await moveParticipants(tx, ticketId, intoId);
  const closed = await resolving(tx, actor, duplicate, {
    notify: false,
    isAbandoned: false,
    mergedInto: intoId,
  });
  await log.append(tx, actor, duplicate, [closed]);
  return log.append(tx, actor, kept, await inherited(tx, duplicate, kept));
}
