import type { IssueSuggestion, TicketIssues } from "../../../../adapters/web/issue-types.ts";
import { isSafeLink } from "../../../domain/markdown.ts";
import { isResolved, staysInConsole, type TicketState } from "../../../tickets/ticket.ts";
import { mayBePublic } from "../../../trackers/connections.ts";
import { waitingFiling } from "../../../trackers/filing/store.ts";
import { suggestIssue } from "../../../trackers/filing/text.ts";
import { hasEnded, issuesOfTicket } from "../../../trackers/store.ts";
import type { ConsoleOptions } from "../options.ts";

type Options = Pick<ConsoleOptions, "db" | "trackers">;

/** It offers what the ticket's card does. With no tracker left in the policy, it still has the ticket's issues. */
export async function issuesOn({ db, trackers }: Options, ticket: TicketState): Promise<TicketIssues> {
  const [issues, filing] = await Promise.all([issuesOfTicket(db, ticket.id), waitingFiling(db, ticket.id)]);
  const mayLink = trackers.connections.length > 0 && !isResolved(ticket) && !staysInConsole(ticket);
  const ended = issues.findLast(({ draft }) => draft);
  return {
    linked: issues.map(({ key, url, tracker, title, state, stateName }) => ({
      key,
      url: isSafeLink(url) ? url : null,
      tracker,
      title,
      state,
      stateName,
    })),
    filingIn: filing?.trackers[0] ?? null,
    mayFile: mayLink && !filing && issues.every(hasEnded),
    mayLink,
    draft: ended?.draft ? { key: ended.key, text: ended.draft } : null,
  };
}

/** The tracker is chosen after the text is seen, so the text must suit the most public of them. */
export async function issueSuggestion(
  { db, trackers: { connections } }: Options,
  ticket: TicketState,
): Promise<IssueSuggestion> {
  return {
    ...(await suggestIssue(db, ticket, connections.some(mayBePublic))),
    trackers: connections.map((one) => ({ name: one.name, mayBePublic: mayBePublic(one) })),
  };
}
