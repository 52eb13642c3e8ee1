import type { ActType, Understanding } from "../domain/acts.ts";
import type { HandoffReason } from "../domain/turn.ts";
import type { Sql } from "../infra/postgres/database.ts";
import { sinceLastReply } from "../tickets/history.ts";
import type { TicketState } from "../tickets/ticket.ts";
import { type IncidentWords, readFollowUp } from "./follow-ups.ts";
import type { ReportReader } from "./reports.ts";

// Whether an update for everyone answers what one customer has asked. In doubt it does not, and a person keeps a deadline.

const PERSONAL_REASONS: HandoffReason[] = ["asked", "billing", "security", "privacy", "leaving", "request"];
const ABOUT_A_PROBLEM: ActType[] = ["report", "ask", "chase", "not_solved", "add", "chatter"];

/** Of a message that is known to be about the incident: whether it asks for nothing else. */
export function asksNothingElse({ acts }: Understanding, incident: IncidentWords): boolean {
  if (!acts.every(({ type }) => ABOUT_A_PROBLEM.includes(type))) return false;
  const requests = acts.filter(({ type }) => type !== "chatter");
  return (
    requests.length <= 1 ||
    requests.every(({ words }) => incident.isReportedBy(words) || readFollowUp(words, incident) === "news")
  );
}

/**
 * Such a ticket stays ours when it is linked, keeps its deadline after an update, and is not resolved with the incident.
 * Whoever asks about many tickets gives the incident's `words`, so that they are read once.
 */
export async function needsOwnReply(
  sql: Sql,
  reader: ReportReader,
  ticket: TicketState,
  incidentId: number,
  words?: IncidentWords,
): Promise<boolean> {
  if (!ticket.respondBy) return false;
  const { hasReply, messages, reasons, hasOtherMatter } = await sinceLastReply(sql, ticket.id);
  if (hasOtherMatter || reasons.some((reason) => PERSONAL_REASONS.includes(reason))) return true;
  const incident = words ?? (await reader.wordsOf(sql, incidentId));
  if (!hasReply && !asksNothingElse(reader.read(ticket.issue).reading, incident)) return true;
  return messages.some((text) => readFollowUp(text, incident) !== "news");
}
