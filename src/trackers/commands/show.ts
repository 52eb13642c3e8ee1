import type { Outcome } from "../../domain/outcome.ts";
import { type Button, type Reply, say } from "../../domain/reply.ts";
import { oneLine } from "../../domain/text.ts";
import type { Sql } from "../../infra/postgres/database.ts";
import { type Connection, mayBePublic } from "../connections.ts";
import { type Filing, unfinishedFilings } from "../filing/store.ts";
import { asOneText } from "../filing/text.ts";
import { trackerProblems } from "../problems.ts";
import { awaitedIssues } from "../store.ts";

const MOST_LISTED = 30;

/** A button holds the filing and the tracker. Neither has an underscore. */
export function readFileButton(id: string): { filingId: string; tracker: string } {
  const [filingId = "", tracker = ""] = id.split("_");
  return { filingId, tracker };
}

export function showFiling(filing: Filing, connections: Connection[]): Outcome {
  const { id, ticketId, trackers, title, text } = filing;
  const warnings = connections
    .filter((connection) => trackers.includes(connection.name) && mayBePublic(connection))
    .map(({ name }) => say(`“${name}” may be a public repository, where anyone can read this.`));
  const file = (tracker: string): Button => ({
    label: `File in ${tracker}`,
    press: { action: "file_issue", id: `${id}_${tracker}` },
    primary: true,
  });
  const form = { label: "The first line is the title", initial: asOneText(filing) };
  const others: Button[] = [
    { label: "Edit", press: { action: "edit_issue", id }, form },
    { label: "Discard", press: { action: "discard_issue", id } },
  ];
  // A row may hold each action only once.
  const rows = [...trackers.map((tracker) => [file(tracker)]), others];
  const more: Reply = [
    say(`Title: ${title}`),
    ...(text ? [say(text)] : []),
    ...warnings,
    ...rows.map((buttons) => ({ type: "buttons" as const, buttons })),
  ];
  return { text: `Nothing is filed yet. This would be the issue for ticket #${ticketId}:`, more };
}

export async function listTrackers(sql: Sql, connections: Connection[]): Promise<Outcome> {
  const names = connections.map(({ name }) => name);
  const issues = await awaitedIssues(sql);
  const queued = (await unfinishedFilings(sql)).filter(({ status }) => status === "waiting");
  const lines = [
    names.length > 0 ? `I can file issues in ${names.join(", ")}.` : "No issue tracker is set up.",
    ...(await trackerProblems(sql, names)).map((problem) => `Problem: ${problem}.`),
    ...issues
      .slice(0, MOST_LISTED)
      .map(
        ({ key, stateName, title, ticketIds }) =>
          `• ${key}, ${stateName}: ${oneLine(title, 80)} (#${ticketIds.join(", #")})`,
      ),
    ...(issues.length > MOST_LISTED ? [`And ${issues.length - MOST_LISTED} more.`] : []),
    ...queued.map(({ ticketId, trackers }) => `• Being filed in ${trackers[0]} (#${ticketId})`),
    ...(issues.length + queued.length === 0 ? ["No ticket waits on an issue."] : []),
  ];
  return { text: lines.join("\n") };
}
