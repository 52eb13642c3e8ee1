import type { LinkTo } from "../../desk/ticket-list.ts";
import type { Outcome } from "../../domain/outcome.ts";
import { type Reply, say } from "../../domain/reply.ts";
import { oneLine, plural } from "../../domain/text.ts";
import type { Sql } from "../../infra/postgres/database.ts";
import { formatTime, type Hours } from "../../tickets/hours.ts";
import { readTickets } from "../../tickets/store.ts";
import { wordsOf } from "../broadcasts/posts.ts";
import type { Preview } from "../broadcasts/previews.ts";
import { lastAnnouncements, progressOf, type SentBroadcast, updatesOf } from "../broadcasts/store.ts";
import { describeProposal, listTickets, proposalButtons } from "../proposals/card.ts";
import { waitingProposals } from "../proposals/proposals.ts";
import {
  type Incident,
  lastResolvedIncidents,
  openIncidents,
  requireIncident,
  ticketIdsOf,
} from "../store.ts";

// Incidents as staff see them in a chat.

const PAST_LISTED = 3;
const RECIPIENTS_LISTED = 50;
const EXCERPT_LENGTH = 200;

export interface Showing {
  hours: Hours;
  linkTo: LinkTo;
}

export function showPreview({ broadcast, summary, recipients, warnings, label }: Preview): Outcome {
  const { id } = broadcast;
  const rest = recipients.length - RECIPIENTS_LISTED;
  const lines = [
    ...recipients.slice(0, RECIPIENTS_LISTED).map((line) => `• ${line}`),
    ...(rest > 0 ? [`And ${rest} more. A preview in the console lists them all.`] : []),
  ];
  const more: Reply = [
    wordsOf(broadcast),
    ...(lines.length > 0 ? [say(["Who gets it, each without seeing the others:", ...lines].join("\n"))] : []),
    ...warnings.map(say),
    {
      type: "buttons",
      buttons: [
        { label, press: { action: "send_broadcast", id }, primary: true },
        { label: "Discard", press: { action: "discard_broadcast", id } },
      ],
    },
  ];
  return { text: summary, more };
}

async function describeIncident(sql: Sql, hours: Hours, incident: Incident): Promise<string> {
  const { id, title, openedAt, resolvedAt } = incident;
  const state = resolvedAt
    ? `resolved ${formatTime(hours, resolvedAt)}`
    : `open since ${formatTime(hours, openedAt)}`;
  return `Incident ${id}, “${title}”: ${state}, with ${plural((await ticketIdsOf(sql, id)).length, "ticket")}.`;
}

async function describeSent(sql: Sql, hours: Hours, broadcast: SentBroadcast): Promise<string> {
  const { id, sentBy, sentAt, recipients, words } = broadcast;
  const { reached, waiting, failed } = await progressOf(sql, id);
  const counts = [
    reached + waiting + failed < recipients ? `sent to ${recipients}` : `reached ${reached} of ${recipients}`,
    ...(waiting > 0 ? [`${waiting} on the way`] : []),
    ...(failed > 0 ? [`${failed} not delivered`] : []),
  ];
  return `${formatTime(hours, sentAt)}, by ${sentBy.name} (${counts.join(", ")}): “${oneLine(words, EXCERPT_LENGTH)}”`;
}

export async function showIncident(sql: Sql, { hours, linkTo }: Showing, id: number): Promise<Outcome> {
  const incident = await requireIncident(sql, id);
  const updates: string[] = [];
  for (const update of await updatesOf(sql, id)) updates.push(await describeSent(sql, hours, update));
  const tickets = await readTickets(sql, await ticketIdsOf(sql, id));
  return {
    text: await describeIncident(sql, hours, incident),
    more: [
      ...(await listTickets(sql, tickets, linkTo)),
      say(updates.join("\n") || "No update has been sent."),
    ],
  };
}

export async function listIncidents(sql: Sql, { hours, linkTo }: Showing): Promise<Outcome> {
  const open = await openIncidents(sql);
  const lines = open.length > 0 ? [] : ["No incident is open."];
  for (const incident of [...open, ...(await lastResolvedIncidents(sql, PAST_LISTED))])
    lines.push(await describeIncident(sql, hours, incident));
  for (const announcement of await lastAnnouncements(sql, PAST_LISTED))
    lines.push(`Announced to ${announcement.audience}, ${await describeSent(sql, hours, announcement)}`);
  const more: Reply = [];
  for (const proposal of await waitingProposals(sql))
    more.push(
      say(describeProposal(proposal.tickets)),
      ...(await listTickets(sql, proposal.tickets, linkTo)),
      proposalButtons(proposal),
    );
  return { text: lines.join("\n"), more };
}
