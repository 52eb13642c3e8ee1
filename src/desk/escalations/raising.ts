import type { Person } from "../../domain/people.ts";
import { PRIORITIES } from "../../domain/records.ts";
import { type Reply, say } from "../../domain/reply.ts";
import type { Handoff } from "../../domain/turn.ts";
import { lockKey, type Sql } from "../../infra/postgres/database.ts";
import { takeFiles } from "../../messaging/files.ts";
import { setTimer } from "../../messaging/timers.ts";
import { namedLeads } from "../../people/roster.ts";
import { formatTime, nextOpening } from "../../tickets/hours.ts";
import { audit } from "../../tools/audit.ts";
import { alertIfNoneCanBeMentioned } from "../alerts.ts";
import type { Desk, Visit, Work } from "../desk.ts";
import { publishEscalation } from "../events.ts";
import { routeFor } from "../policy/rules.ts";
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

async function passFilesOn(work: Work, escalations: Escalation[], conversationId: string): Promise<void> {
  if (!escalations.some(({ cardId }) => cardId)) return;
  for (const { id, name, problem } of await takeFiles(work.sql, conversationId)) {
    const body = [say(problem ? `They attached ${name}, which I couldn't fetch: ${problem}.` : name)];
    for (const escalation of escalations)
      await noteUnderCard(work, escalation, body, problem ? {} : { fileId: id });
  }
}

/** Puts what the asker wrote, and their files, in each card's thread. Returns the last note's id. */
export async function forward(
  work: Work,
  escalations: Escalation[],
  visit: Visit,
  callOn: string[] = [],
): Promise<string | null> {
  const { caller, content, conversationId } = visit;
  const body: Reply = [
    { type: "mentions", people: callOn, text: `${caller.person.name} wrote:` },
    ...(content.text ? [say(`“${content.text}”`)] : []),
    ...(content.tooLong
      ? [say("That is only its start: the message was over the limit, so ask them for the rest as a file.")]
      : []),
  ];
  let postId: string | null = null;
  for (const escalation of escalations)
    postId = await noteUnderCard(work, escalation, body, { conversationId });
  await passFilesOn(work, escalations, conversationId);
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
  await publishEscalation(desk, work, "escalation.opened", escalation);
  if (visit) await passFilesOn(work, [escalation], visit.conversationId);
  // The model's summary follows by itself, so that the card never waits for it.
  if (card) await setTimer(sql, { kind: "brief", subject: id }, new Date());
  else
    desk.log.warn(
      { ticketId, reason: handoff.reason },
      "An escalation was stored, but DESKHAND_TRIAGE is not set",
    );
  if (triage)
    await alertIfNoneCanBeMentioned(
      work,
      triage,
      leads,
      `${titleOf(escalation)} needs a person. Its card is in ${triage}.`,
    );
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
  const joins = visit && (asker.id === earlier.asker.id || earlier.place === null);
  // Replies follow the asker, but never to where more people could read them than staff expect.
  const follows =
    joins &&
    (earlier.place === null ||
      visit.place.kind === "direct" ||
      visit.place.channel === earlier.place.channel);
  const others = earlier.conversationIds.filter((id) => id !== visit?.conversationId);
  const escalation = await updateEscalation(sql, await repostIfRefused(desk, work, earlier), {
    ...(joins && {
      conversationIds: follows ? [...others, visit.conversationId] : [visit.conversationId, ...others],
    }),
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
    ? await forward(work, [escalation], { ...visit, content: { text: handoff.request } }, callOn)
    : await noteUnderCard(work, escalation, [
        { type: "mentions", people: callOn, text: `${asker.name} escalated this again:` },
        say(handoff.request),
      ]);
  if (isMoreUrgent || follows) await refreshCard(desk, work, escalation);
  return { postId, card: await renderCard(desk, sql, escalation) };
}

/** The ticket's active escalation or, when it has none, the sole right to open one. */
async function lockOrReserve(sql: Sql, ticketId: number): Promise<Escalation | null> {
  // Whoever holds the escalation must not wait for the key, since the key's holder may be waiting for the escalation.
  const active = await lockActiveForTicket(sql, ticketId);
  if (active) return active;
  await lockKey(sql, `escalation of ticket ${ticketId}`);
  return lockActiveForTicket(sql, ticketId);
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
  const earlier =
    handoff.ticketId === null
      ? visit && (await lockCurrent(sql, visit.conversationId))
      : await lockOrReserve(sql, handoff.ticketId);
  // A failure must be seen, so it gets a card of its own.
  return earlier && handoff.reason !== "failure"
    ? raiseAgain(desk, work, earlier, asker, handoff, visit)
    : open(desk, work, asker, handoff, visit);
}
