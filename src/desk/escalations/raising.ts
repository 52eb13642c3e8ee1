import type { Person } from "../../domain/people.ts";
import { PRIORITIES } from "../../domain/records.ts";
import { type Reply, say } from "../../domain/reply.ts";
import type { Handoff } from "../../domain/turn.ts";
import { lockKey } from "../../infra/postgres/database.ts";
import { audit } from "../../tools/audit.ts";
import type { Desk, Visit, Work } from "../desk.ts";
import { takeFiles } from "../files.ts";
import { formatTime, nextOpening } from "../hours.ts";
import { routeFor } from "../policy/rules.ts";
import { namedLeads } from "../roster.ts";
import { setTimer } from "../timers.ts";
import { alertPeople, elsewhereThan } from "../triage.ts";
import { cardPost, noteUnderCard, refreshCard, renderCard } from "./card.ts";
import { caseOf, deadlinesFor, watchDeadlines } from "./deadlines.ts";
import {
  type Escalation,
  insertEscalation,
  lockActiveForTicket,
  lockCurrent,
  titleOf,
  updateEscalation,
} from "./store.ts";
import { repostIfRefused } from "./undelivered.ts";

export interface HandedOff {
  /** The post that tells staff; null when no triage channel is set. */
  postId: string | null;
  card: Reply;
}

/** When to expect someone, if the desk is closed. */
export function outOfHoursLine({ policy: { hours }, wording }: Desk): Reply {
  const now = new Date();
  const opening = nextOpening(hours, now);
  return opening > now ? [say(wording("out_of_hours", { when: formatTime(hours, opening) }))] : [];
}

async function passFilesOn(work: Work, escalation: Escalation, conversationId: string): Promise<void> {
  if (!escalation.cardId) return;
  for (const { id, name, problem } of await takeFiles(work.sql, conversationId)) {
    if (problem)
      await noteUnderCard(work, escalation, [
        say(`They attached ${name}, which I couldn't fetch: ${problem}.`),
      ]);
    else await noteUnderCard(work, escalation, [say(name)], { fileId: id });
  }
}

/** Puts what the asker wrote, and their files, in the card's thread. */
export async function forward(
  work: Work,
  escalation: Escalation,
  visit: Visit,
  callOn: string[] = [],
): Promise<string | null> {
  const { caller, content, conversationId } = visit;
  const quoted = content.text ? [say(`“${content.text}”`)] : [];
  const postId = await noteUnderCard(
    work,
    escalation,
    [{ type: "mentions", people: callOn, text: `${caller.person.name} wrote:` }, ...quoted],
    { conversationId },
  );
  await passFilesOn(work, escalation, conversationId);
  return postId;
}

async function open(
  desk: Desk,
  work: Work,
  asker: Person,
  handoff: Handoff,
  visit: Visit | null,
): Promise<HandedOff> {
  const { sql } = work;
  const subject = await caseOf(desk, sql, handoff);
  const rule = routeFor(desk.policy, subject);
  const stored = await insertEscalation(sql, {
    ...handoff,
    ...deadlinesFor(desk, subject, new Date()),
    asker,
    conversationIds: visit ? [visit.conversationId] : [],
    place: visit?.place ?? null,
    triage: rule?.channel ?? desk.roster.triage,
    leads: rule?.leads ?? namedLeads(desk.roster),
  });
  const card = await cardPost(desk, sql, stored);
  const escalation = card ? await updateEscalation(sql, stored, { cardId: await work.post(card) }) : stored;
  const { id, ticketId, triage, leads, cardId } = escalation;

  await watchDeadlines(desk, sql, escalation, subject);
  if (visit) await passFilesOn(work, escalation, visit.conversationId);
  // The model's summary follows by itself, so that the card never waits for it.
  if (card) await setTimer(sql, { kind: "brief", subject: id }, new Date());
  else
    desk.log.warn(
      { ticketId, reason: handoff.reason },
      "An escalation was stored, but DESKHAND_TRIAGE is not set",
    );
  if (triage && elsewhereThan(triage, leads).length === leads.length) {
    await alertPeople(desk, work, leads, `${titleOf(escalation)} needs a person. Its card is in ${triage}.`);
  }
  await audit(sql, {
    actor: asker,
    turnId: visit?.turnId,
    action: "escalate",
    args: { escalation_id: id, ticket_id: ticketId },
  });
  return { postId: cardId, card: card?.body ?? (await renderCard(desk, sql, escalation)) };
}

async function raiseAgain(
  desk: Desk,
  work: Work,
  earlier: Escalation,
  asker: Person,
  handoff: Handoff,
  visit: Visit | null,
): Promise<HandedOff> {
  const { sql } = work;
  const isMoreUrgent = PRIORITIES.indexOf(handoff.priority) > PRIORITIES.indexOf(earlier.priority);
  const subject = await caseOf(desk, sql, { ...earlier, priority: handoff.priority });
  // Replies follow the asker to where they last wrote, but do not move to someone else's conversation.
  const follows = visit && (asker.id === earlier.asker.id || earlier.place === null);
  const escalation = await updateEscalation(sql, await repostIfRefused(desk, work, earlier), {
    conversationIds: [...new Set([...earlier.conversationIds, ...(follows ? [visit.conversationId] : [])])],
    ...(follows && { place: visit.place, asker }),
    ...(isMoreUrgent && { priority: handoff.priority, ...deadlinesFor(desk, subject, earlier.openedAt) }),
  });
  if (isMoreUrgent) await watchDeadlines(desk, sql, escalation, subject);

  const callOn =
    handoff.reason === "asked" || isMoreUrgent
      ? escalation.owner
        ? [escalation.owner.id]
        : escalation.leads
      : [];
  const postId = visit
    ? await forward(work, escalation, { ...visit, content: { text: handoff.request } }, callOn)
    : await noteUnderCard(work, escalation, [
        { type: "mentions", people: callOn, text: `${asker.name} escalated this again:` },
        say(handoff.request),
      ]);
  if (isMoreUrgent || follows) await refreshCard(desk, work, escalation);
  return { postId, card: await renderCard(desk, sql, escalation) };
}

/** Stores a hand-off and its card in the caller's transaction. A ticket gets one card, and notes under it. */
export async function handOff(
  desk: Desk,
  work: Work,
  asker: Person,
  handoff: Handoff,
  visit: Visit | null,
): Promise<HandedOff> {
  const { sql } = work;
  if (handoff.ticketId !== null) await lockKey(sql, `escalation of ticket ${handoff.ticketId}`);
  const earlier =
    handoff.ticketId === null
      ? visit && (await lockCurrent(sql, visit.conversationId))
      : await lockActiveForTicket(sql, handoff.ticketId);
  // A failure must be seen, so it gets a card of its own.
  return earlier && handoff.reason !== "failure"
    ? raiseAgain(desk, work, earlier, asker, handoff, visit)
    : open(desk, work, asker, handoff, visit);
}
