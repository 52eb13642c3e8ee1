import type { Policy } from "../desk/policy/schema.ts";
import type { Transaction } from "../infra/postgres/database.ts";
import type { TimerKind } from "../messaging/timers.ts";
import { lockTicketIfAny } from "../tickets/store.ts";
import { isResolved, type TicketState } from "../tickets/ticket.ts";
import type { Latecomers } from "./latecomers.ts";
import { mayBeWidespread, reportsLike } from "./matching/matching.ts";
import type { Proposals } from "./proposals/proposals.ts";
import { lockProposals, noteReport, type RecentReport, recentReports } from "./proposals/store.ts";
import { countReporters, type ReportReader, reporterOf } from "./reports.ts";
import { incidentOfTicket } from "./store.ts";

export interface DetectionOptions {
  reader: ReportReader;
  proposals: Proposals;
  latecomers: Latecomers;
  rule: Policy["incidents"];
}

function reportersOf(reports: RecentReport[]): number {
  return countReporters(reports.map(({ ticket }) => ticket));
}

function idsOf(reports: RecentReport[]): number[] {
  return reports.map(({ ticket }) => ticket.id);
}

async function proposeIfMany(
  { reader, proposals, rule }: DetectionOptions,
  tx: Transaction,
  ticket: TicketState,
): Promise<void> {
  const report = reader.read(ticket.issue);
  if (!mayBeWidespread(report)) return;
  await noteReport(tx, ticket.id);
  if (rule.within === null) return;
  const recent = (await recentReports(tx, rule.within)).map((one) => ({
    ...one,
    ...reader.read(one.ticket.issue),
  }));
  const alike = reportsLike(report, recent);

  const waiting = alike.find(({ proposal }) => proposal && !proposal.isDecided)?.proposal;
  if (waiting) return proposals.extend(tx, waiting.id, idsOf(alike.filter(({ proposal }) => !proposal)));
  // Once a lead has said no, they are asked again only if it has become twice as large.
  const dismissed = alike.filter(({ proposal }) => proposal);
  if (reportersOf(alike) >= Math.max(rule.customers, 2 * reportersOf(dismissed)))
    await proposals.propose(tx, idsOf(alike));
}

/** Links a new ticket to the open incident that it is about, or else proposes one if enough customers have said the same. */
export function reportTimer(options: DetectionOptions): TimerKind {
  return {
    async lock(tx, { subject }) {
      await lockProposals(tx);
      await lockTicketIfAny(tx, Number(subject));
    },
    async fire(tx, { subject }) {
      const ticket = await lockTicketIfAny(tx, Number(subject));
      if (!ticket || isResolved(ticket) || !reporterOf(ticket) || (await incidentOfTicket(tx, ticket.id)))
        return;
      if (!(await options.latecomers.linkTicket(tx, ticket))) await proposeIfMany(options, tx, ticket);
    },
  };
}
