import type { TicketRow } from "../../../../adapters/web/inbox-types.ts";
import type {
  IncidentCounts,
  IncidentDetail,
  IncidentOverview,
  IncidentProposal,
  IncidentRow,
  SentWords,
} from "../../../../adapters/web/incident-types.ts";
import type { PagePart } from "../../../../adapters/web/page-types.ts";
import { Refused } from "../../../domain/errors.ts";
import { wordsOf } from "../../../incidents/broadcasts/posts.ts";
import {
  lastAnnouncements,
  progressOf,
  type SentBroadcast,
  updatesOf,
  type Words,
} from "../../../incidents/broadcasts/store.ts";
import { countPast } from "../../../incidents/for-console.ts";
import { describeProposal } from "../../../incidents/proposals/card.ts";
import { waitingProposals } from "../../../incidents/proposals/proposals.ts";
import {
  type Incident,
  lastResolvedIncidents,
  openIncidents,
  requireIncident,
  ticketIdsOf,
} from "../../../incidents/store.ts";
import type { Sql } from "../../../infra/postgres/database.ts";
import { Refusal } from "../../browser-rules.ts";
import { rowsOfTickets } from "../inbox/lists.ts";
import { botBody } from "../inbox/timeline/bodies.ts";
import { type NameSources, Names } from "../names.ts";
import { paged } from "../operations/paging.ts";

const PROPOSED_TICKETS_SHOWN = 50;

/** They are too short ever to be cut, so there is no address for the whole. */
export function bodyOf(words: Words): PagePart[] {
  return botBody([wordsOf(words)], "");
}

async function incidentRow(sql: Sql, { id, title, openedAt, resolvedAt }: Incident): Promise<IncidentRow> {
  return {
    id,
    title,
    openedAt: openedAt.toISOString(),
    resolvedAt: resolvedAt?.toISOString() ?? null,
    ticketCount: (await ticketIdsOf(sql, id)).length,
  };
}

function incidentRows(sql: Sql, incidents: Incident[]): Promise<IncidentRow[]> {
  return Promise.all(incidents.map((incident) => incidentRow(sql, incident)));
}

function sentRows(sql: Sql, broadcasts: SentBroadcast[]): Promise<SentWords[]> {
  const rows = broadcasts.map(async (broadcast): Promise<SentWords> => {
    const { id, kind, audience, sentBy, sentAt, recipients } = broadcast;
    const sent = { sentBy: sentBy.name, sentAt: sentAt.toISOString(), recipients };
    return { id, kind, audience, body: bodyOf(broadcast), ...sent, ...(await progressOf(sql, id)) };
  });
  return Promise.all(rows);
}

async function proposalRows(sources: NameSources): Promise<IncidentProposal[]> {
  const rows = (await waitingProposals(sources.db)).map(async ({ id, createdAt, tickets }) => {
    const shown = tickets.slice(0, PROPOSED_TICKETS_SHOWN).map((ticket) => ticket.id);
    return {
      id,
      text: describeProposal(tickets),
      at: createdAt.toISOString(),
      tickets: await rowsOfTickets(sources, shown),
      ticketCount: tickets.length,
    };
  });
  return Promise.all(rows);
}

export async function incidentCounts(sql: Sql): Promise<IncidentCounts> {
  const [open, proposed] = await Promise.all([openIncidents(sql), waitingProposals(sql)]);
  return { open: open.length, proposed: proposed.length };
}

export async function incidentOverview(
  sources: NameSources,
  pages: { past?: unknown; announcements?: unknown },
): Promise<IncidentOverview> {
  const { db } = sources;
  const counts = await countPast(db);
  return {
    proposals: await proposalRows(sources),
    open: await incidentRows(db, await openIncidents(db)),
    past: await paged(pages.past, counts.incidents, async (start, end) =>
      incidentRows(db, (await lastResolvedIncidents(db, end)).slice(start)),
    ),
    announcements: await paged(pages.announcements, counts.announcements, async (start, end) =>
      sentRows(db, (await lastAnnouncements(db, end)).slice(start)),
    ),
  };
}

export async function incidentDetail(
  sources: NameSources,
  id: number,
  page: unknown,
): Promise<IncidentDetail> {
  const { db } = sources;
  const incident = await requireIncident(db, id).catch((error) => {
    throw error instanceof Refused ? new Refusal(404, `There is no incident ${id}.`) : error;
  });
  const ticketIds = await ticketIdsOf(db, id);
  return {
    ...(await incidentRow(db, incident)),
    openedBy: (await Names.find(sources, [incident.openedBy])).of(incident.openedBy, "a lead"),
    tickets: await paged<TicketRow>(page, ticketIds.length, (start, end) =>
      rowsOfTickets(sources, ticketIds.slice(start, end)),
    ),
    updates: await sentRows(db, (await updatesOf(db, id)).reverse()),
  };
}
