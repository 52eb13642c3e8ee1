import { inPlace } from "../../domain/adapter.ts";
import type { Person } from "../../domain/people.ts";
import { type Button, type Reply, say } from "../../domain/reply.ts";
import { truncate } from "../../domain/text.ts";
import { takeFiles } from "../../messaging/files.ts";
import { link, linkedCustomers } from "../../people/links.ts";
import { type Desk, type Outcome, refuse, type TicketChange, type Visit, type Work } from "../desk.ts";
import { publishEscalation } from "../events.ts";
import { noteUnderCard, refreshCard } from "./card.ts";
import {
  type Escalation,
  lockCurrent,
  subjectOf,
  titleOf,
  updateEscalation,
  wasAskedToRateSince,
} from "./store.ts";

// Each of these is given an active escalation that is locked, and a member of staff.

export type StaffAction = (desk: Desk, work: Work, escalation: Escalation, visit: Visit) => Promise<Outcome>;

async function changeTicket(
  { records }: Desk,
  { sql }: Work,
  { ticketId }: Escalation,
  by: Person,
  change: TicketChange,
): Promise<void> {
  if (ticketId !== null) await records.changeTicket(sql, ticketId, by, change);
}

/** Null when there is no conversation to tell. */
async function tellAsker(
  work: Work,
  { place, conversationIds }: Escalation,
  body: Reply,
  fileId?: string,
): Promise<string | null> {
  if (!place) return null;
  return work.post({
    kind: "notice",
    conversationId: conversationIds.at(-1) ?? null,
    to: inPlace(place),
    body,
    ...(fileId && { fileId }),
  });
}

/** Makes this person the owner. From this transaction on, the bot is silent in the asker's conversations. */
export async function takeOwnership(
  desk: Desk,
  work: Work,
  escalation: Escalation,
  owner: Person,
): Promise<Escalation> {
  await work.dropAnswers(escalation.conversationIds);
  await changeTicket(desk, work, escalation, owner, {
    status: "in_progress",
    assignee: owner.id,
    note: `Claimed by ${owner.name}`,
    internal: true,
  });
  const claimed = await updateEscalation(work.sql, escalation, { status: "claimed", owner });
  await publishEscalation(desk, work, "escalation.claimed", claimed);
  return claimed;
}

/** A person has answered the asker, which stops the first-response clock. If nobody owns it, they now do. */
export async function noteResponse(
  desk: Desk,
  work: Work,
  escalation: Escalation,
  by: Person,
): Promise<void> {
  if (escalation.status === "claimed" && escalation.respondedAt) return;
  const owned = escalation.status === "open" ? await takeOwnership(desk, work, escalation, by) : escalation;
  await refreshCard(
    desk,
    work,
    await updateEscalation(work.sql, owned, { respondedAt: owned.respondedAt ?? new Date() }),
  );
}

export const claim: StaffAction = async (desk, work, escalation, { caller: { person } }) => {
  const { owner, status } = escalation;
  if (status === "claimed")
    return refuse(`${owner?.id === person.id ? "You have" : `${owner?.name} has`} already claimed this.`);
  await refreshCard(desk, work, await takeOwnership(desk, work, escalation, person));
  return { text: `${titleOf(escalation)} is yours.`, quiet: true };
};

export const reply: StaffAction = async (
  desk,
  work,
  escalation,
  { caller: { person }, content, conversationId, turnId },
) => {
  const files = await takeFiles(work.sql, conversationId, turnId);
  if (content.tooLong) return refuse("That reply is too long, so I sent nothing.");
  if (!content.text && files.length === 0) return refuse("That reply is empty, so I sent nothing.");
  const postId = await tellAsker(work, escalation, [
    say(desk.wording("staff_reply", { name: person.name })),
    say(content.text),
  ]);
  if (!postId) return refuse("This was not raised in a chat, so I have nowhere to send a reply.");
  for (const { id, name, problem } of files) if (!problem) await tellAsker(work, escalation, [say(name)], id);

  await noteResponse(desk, work, escalation, person);
  await changeTicket(desk, work, escalation, person, {
    note: content.text || "Sent a file",
    internal: false,
  });
  const notice = {
    postId,
    ifSent: `Sent to ${escalation.asker.name}.`,
    otherwise: "It has not been delivered yet.",
  };
  const unsent = files.flatMap(({ name, problem }) =>
    problem ? [say(`I couldn't fetch ${name}, so it was not sent: ${problem}.`)] : [],
  );
  await noteUnderCard(
    work,
    escalation,
    [say(`${person.name} replied: “${truncate(content.text, 1500)}”`), ...unsent],
    { conditionalLines: [notice] },
  );
  return { text: `Your reply is on its way to the asker.`, quiet: true };
};

/** Closes the escalation and tells the asker. The ticket is the caller's to change. */
export async function closeAsResolved(
  desk: Desk,
  work: Work,
  escalation: Escalation,
  by: Person,
): Promise<void> {
  const { policy, wording } = desk;
  const { id, asker, place } = escalation;
  const now = new Date();
  const asksRating =
    place !== null &&
    !(await wasAskedToRateSince(work.sql, asker.id, new Date(now.getTime() - policy.ratings.at_most_every)));
  const closed = await updateEscalation(work.sql, escalation, {
    status: "resolved",
    owner: by,
    closedAt: now,
    ...(asksRating && { ratingAskedAt: now }),
  });
  await publishEscalation(desk, work, "escalation.resolved", closed);
  const rating: Button[] = [
    { label: "Good", press: { action: "rate_good", id } },
    { label: "Bad", press: { action: "rate_bad", id } },
  ];
  await work.dropAnswers(escalation.conversationIds);
  await tellAsker(work, closed, [
    say(wording("resolved", { name: by.name, subject: subjectOf(closed) })),
    { type: "buttons", buttons: [{ label: "Reopen", press: { action: "reopen", id } }] },
    ...(asksRating ? [say(wording("ask_rating")), { type: "buttons" as const, buttons: rating }] : []),
  ]);
  await refreshCard(desk, work, closed);
}

export const resolve: StaffAction = async (desk, work, escalation, { caller: { person } }) => {
  await changeTicket(desk, work, escalation, person, {
    status: "resolved",
    note: `Resolved by ${person.name}`,
    internal: false,
  });
  await closeAsResolved(desk, work, escalation, person);
  return { text: `${titleOf(escalation)} is resolved.`, quiet: true };
};

export const handBack: StaffAction = async (desk, work, escalation, { caller: { person } }) => {
  await changeTicket(desk, work, escalation, person, {
    status: "open",
    note: `Handed back by ${person.name}`,
    internal: true,
  });
  const closed = await updateEscalation(work.sql, escalation, {
    status: "handed_back",
    owner: person,
    closedAt: new Date(),
  });
  await publishEscalation(desk, work, "escalation.handed_back", closed);
  const conversationId = closed.conversationIds.at(-1);
  const stillOpen = conversationId === undefined ? null : await lockCurrent(work.sql, conversationId);
  if (stillOpen?.status !== "claimed")
    await tellAsker(work, closed, [say(desk.wording("handed_back", { name: person.name }))]);
  await refreshCard(desk, work, closed);
  return { text: `${titleOf(escalation)} is back with the bot.`, quiet: true };
};

export const linkCustomer: StaffAction = async (
  desk,
  work,
  escalation,
  { caller: { person }, content: { text } },
) => {
  const { asker } = escalation;
  if (asker.role !== "guest" || (await linkedCustomers(work.sql, [asker.id])).size > 0)
    return refuse("They are already linked.");
  const id = /^#?(\d{1,10})$/.exec(text)?.[1];
  const customer = id
    ? await desk.records.customer(work.sql, Number(id))
    : await desk.records.customerByEmail(work.sql, text);
  if (!customer)
    return refuse("I can't find exactly one customer with that id or email address, so I linked nobody.");
  await link(desk.records, work.sql, asker.id, customer.id, person);
  const linked = await updateEscalation(work.sql, escalation, {
    customerId: customer.id,
    asker: { ...asker, role: "customer", customerId: customer.id },
  });
  await refreshCard(desk, work, linked);
  return { text: "They are linked.", quiet: true };
};
