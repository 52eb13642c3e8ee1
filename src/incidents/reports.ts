import { LRUCache } from "lru-cache";
import { NO_CONTEXT } from "../domain/acts.ts";
import { isStaff } from "../domain/people.ts";
import { head } from "../domain/text.ts";
import type { Agent } from "../domain/turn.ts";
import { allWordsOf, termOf } from "../domain/words.ts";
import type { Sql } from "../infra/postgres/database.ts";
import { HOUR_MS } from "../infra/time.ts";
import { readTickets } from "../tickets/store.ts";
import type { TicketState } from "../tickets/ticket.ts";
import { updatesOf } from "./broadcasts/store.ts";
import type { IncidentWords } from "./follow-ups.ts";
import { incidentOf, type KnownIncident, type Report } from "./matching/matching.ts";
import { recentReports } from "./proposals/store.ts";
import { confirmedTicketIdsOf, type Incident, openIncidents, requireIncident } from "./store.ts";

/** What is wrong is said at the start. The rest is logs and quoted mail. */
const LENGTH_READ = 2000;
const TICKETS_COMPARED = 30;
const LOOK_BACK_MS = 6 * HOUR_MS;

/** One account, or one guest. Null for a ticket that staff raised for nobody. */
export function reporterOf({ customerId, participants }: TicketState): string | null {
  if (customerId !== null) return `customer:${customerId}`;
  return participants.find(({ person }) => !isStaff(person))?.person.id ?? null;
}

export function countReporters(tickets: TicketState[]): number {
  return new Set(tickets.flatMap((ticket) => reporterOf(ticket) ?? [])).size;
}

/** Reads tickets' words as reports. In an outage each is compared many times, so its reading is kept. */
export class ReportReader {
  private readonly readings: LRUCache<string, Report>;

  constructor(skim: Agent["skim"]) {
    const memoMethod = (text: string): Report => ({ text, reading: skim({ text }, NO_CONTEXT) });
    this.readings = new LRUCache({ max: 1000, memoMethod });
  }

  read(text: string): Report {
    return this.readings.memo(head(text, LENGTH_READ));
  }

  /** The last hours' tickets that an incident with this title may be about. */
  async ticketsLike(sql: Sql, title: string): Promise<TicketState[]> {
    const incident = { title, updates: [], reports: [] };
    const recent = (await recentReports(sql, LOOK_BACK_MS)).map(({ ticket }) => ticket);
    return recent.filter(({ issue }) => incidentOf(this.read(issue), [incident]));
  }

  /** The open incident that these words are about, if there is exactly one. */
  async incidentFor(sql: Sql, text: string): Promise<Incident | null> {
    const known: (Incident & KnownIncident)[] = [];
    for (const incident of await openIncidents(sql)) known.push(await this.withWords(sql, incident));
    return known.length > 0 ? incidentOf(this.read(text), known) : null;
  }

  async wordsOf(sql: Sql, incidentId: number): Promise<IncidentWords> {
    const known = await this.withWords(sql, await requireIncident(sql, incidentId));
    return {
      isReportedBy: (text) => incidentOf(this.read(text), [known]) !== null,
      terms: new Set(allWordsOf(known.title).map(termOf)),
    };
  }

  private async withWords(sql: Sql, incident: Incident): Promise<Incident & KnownIncident> {
    const tickets = await readTickets(sql, await confirmedTicketIdsOf(sql, incident.id, TICKETS_COMPARED));
    const updates = (await updatesOf(sql, incident.id)).map(({ words }) => words);
    return { ...incident, updates, reports: tickets.map(({ issue }) => this.read(issue)) };
  }
}
