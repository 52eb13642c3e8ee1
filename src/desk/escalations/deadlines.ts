import type { Address } from "../../domain/people.ts";
import type { Handoff } from "../../domain/turn.ts";
import type { Sql } from "../../infra/postgres/database.ts";
import { elsewhereThan } from "../../messaging/outbox/staff-posts.ts";
import { setTimer, type Timer } from "../../messaging/timers.ts";
import { namedLeads } from "../../people/roster.ts";
import { addBusinessTime, formatTime } from "../../tickets/hours.ts";
import { audit } from "../../tools/audit.ts";
import { alertPeople } from "../alerts.ts";
import type { Desk, Work } from "../desk.ts";
import { publishEscalation } from "../events.ts";
import { type Case, targetsFor } from "../policy/rules.ts";
import { noteUnderCard } from "./card.ts";
import { type Escalation, isActive, lockEscalation, titleOf } from "./store.ts";

/** The warning comes when this much of the time is gone. */
const WARN_AT = 0.75;

export async function caseOf(
  { records }: Desk,
  sql: Sql,
  subject: Pick<Handoff, "customerId" | "priority" | "intents">,
): Promise<Case> {
  const customer = subject.customerId === null ? null : await records.customer(sql, subject.customerId);
  return { intents: subject.intents ?? [], tier: customer?.tier, priority: subject.priority };
}

export function deadlinesFor(
  { policy }: Desk,
  subject: Case,
  from: Date,
): Pick<Escalation, "openedAt" | "respondBy" | "resolveBy"> {
  const { first_response, resolution } = targetsFor(policy, subject);
  return {
    openedAt: from,
    respondBy: addBusinessTime(policy.hours, from, first_response),
    resolveBy: addBusinessTime(policy.hours, from, resolution),
  };
}

/** Timers are never cancelled: each looks at the escalation when it fires. */
export async function watchDeadlines(
  { policy }: Desk,
  sql: Sql,
  { id, openedAt }: Escalation,
  subject: Case,
): Promise<void> {
  const { first_response, resolution } = targetsFor(policy, subject);
  const after = (ms: number): Date => addBusinessTime(policy.hours, openedAt, ms);
  await setTimer(sql, { kind: "response_warning", subject: id }, after(first_response * WARN_AT));
  await setTimer(sql, { kind: "response_breach", subject: id }, after(first_response));
  await setTimer(sql, { kind: "resolution_warning", subject: id }, after(resolution * WARN_AT));
  await setTimer(sql, { kind: "resolution_breach", subject: id }, after(resolution));
}

/** Whoever has it is warned: the owner, or else the first lead. A breach goes to the lead after them. */
function whomToTell({ roster }: Desk, { owner, leads }: Escalation, isBreach: boolean): Address[] {
  const chain = [...new Set([...leads, ...namedLeads(roster)])];
  const responsible = owner?.id ?? chain[0];
  if (responsible === undefined) return [];
  const next = chain[chain.indexOf(responsible) + 1] ?? chain.find((lead) => lead !== responsible);
  return [(isBreach && next) || responsible];
}

export async function onDeadline(desk: Desk, work: Work, { kind, subject }: Timer): Promise<void> {
  const escalation = await lockEscalation(work.sql, subject);
  const isResponse = kind.startsWith("response");
  // Only a person's reply stops the first clock: not the bot's notice, and not a claim.
  if (!escalation || !isActive(escalation) || (isResponse && escalation.respondedAt)) return;

  const isBreach = kind.endsWith("breach");
  const due = formatTime(desk.policy.hours, isResponse ? escalation.respondBy : escalation.resolveBy);
  const what = isResponse ? "first response" : "resolution";
  const text = `${titleOf(escalation)} ${isBreach ? `has missed its ${what} deadline of` : `is close to its ${what} deadline:`} ${due}.`;
  const people = whomToTell(desk, escalation, isBreach);
  await noteUnderCard(work, escalation, [{ type: "mentions", people, text }]);
  await alertPeople(work, elsewhereThan(escalation.triage, people), text);
  if (isBreach) await publishEscalation(desk, work, "escalation.overdue", escalation);
  await audit(work.sql, {
    actor: "timer",
    action: kind,
    args: { escalation_id: escalation.id, ticket_id: escalation.ticketId },
  });
}
