import { replyAsText } from "../../domain/reply.ts";
import { type Desk, type Outcome, refuse, type Visit, type Work } from "../desk.ts";
import { publishEscalation } from "../events.ts";
import { noteUnderCard, refreshCard } from "./card.ts";
import { caseOf, deadlinesFor, watchDeadlines } from "./deadlines.ts";
import { outOfHoursLine } from "./raising.ts";
import {
  type Escalation,
  keepFirstResponse,
  lockActiveForTicket,
  subjectOf,
  titleOf,
  updateEscalation,
} from "./store.ts";

/** It goes back to the leads unclaimed, with fresh deadlines. */
export async function reopen(
  desk: Desk,
  work: Work,
  resolved: Escalation,
  { caller: { person }, place }: Visit,
): Promise<Outcome> {
  const { sql } = work;
  const { ticketId, owner, leads } = resolved;
  const isOpen =
    resolved.status !== "resolved" ||
    (ticketId !== null && (await lockActiveForTicket(sql, ticketId)) !== null);
  if (isOpen) return refuse("That is already open.");

  await keepFirstResponse(sql, resolved);
  const subject = await caseOf(desk, sql, resolved);
  const escalation = await updateEscalation(sql, resolved, {
    ...deadlinesFor(desk, subject, new Date()),
    status: "open",
    owner: null,
    respondedAt: null,
    closedAt: null,
    place: resolved.place ?? place,
  });
  if (ticketId !== null)
    await desk.records.changeTicket(sql, ticketId, person, {
      status: "open",
      note: "Reopened",
      internal: false,
    });
  await watchDeadlines(desk, sql, escalation, subject);
  await publishEscalation(desk, work, "escalation.reopened", escalation);
  const people = [...new Set([...(owner ? [owner.id] : []), ...leads])];
  await noteUnderCard(work, escalation, [
    { type: "mentions", people, text: `${titleOf(escalation)} was reopened by ${person.name}.` },
  ]);
  await refreshCard(desk, work, escalation);
  return {
    text: [desk.wording("reopened", { subject: subjectOf(escalation) }), replyAsText(outOfHoursLine(desk))]
      .join(" ")
      .trim(),
  };
}

export async function rate(
  desk: Desk,
  work: Work,
  escalation: Escalation,
  rating: "good" | "bad",
): Promise<Outcome> {
  if (escalation.rating) return refuse("You have already rated this.");
  if (!escalation.ratingAskedAt) return refuse(desk.wording("button_unknown"));
  await refreshCard(desk, work, await updateEscalation(work.sql, escalation, { rating }));
  return { text: desk.wording("rated") };
}
