import type { IssueSuggestion, TicketIssues } from "../../../../adapters/web/issue-types.ts";
import { isSafeLink } from "../../../domain/markdown.ts";
import type { TicketState } from "../../../tickets/ticket.ts";
import { mayBePublic } from "../../../trackers/connections.ts";
import { suggestIssue } from "../../../trackers/filing/text.ts";
import { standingOf } from "../../../trackers/standing.ts";
import type { ConsoleOptions } from "../options.ts";

type Options = Pick<ConsoleOptions, "db" | "trackers">;

/** It offers what the ticket's card does. With no tracker left in the policy, it still has the ticket's issues. */
export async function issuesOn({ db, trackers }: Options, ticket: TicketState): Promise<TicketIssues> {
  const { issues, filing, drafted, mayLink, mayFile } = await standingOf(
    db,
    ticket,
    trackers.connections.length > 0,
  );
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
    mayFile,
    mayLink,
    draft: drafted?.draft ? { key: drafted.key, text: drafted.draft } : null,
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
