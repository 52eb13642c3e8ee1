import type { CardAddition, CardSource } from "../desk/features.ts";
import type { Button } from "../domain/reply.ts";
import { oneLine } from "../domain/text.ts";
import { findEvent, type TicketSubscriber } from "../tickets/events.ts";
import { referenceTo } from "../tickets/references.ts";
import type { TicketState } from "../tickets/ticket.ts";
import { moveFilings } from "./filing/store.ts";
import { awaitsIssue, standingOf } from "./standing.ts";
import { clearDrafts, moveLinks } from "./store.ts";

const TITLE_ON_CARD = 100;
const MOST_ON_CARD = 3;

/** Keeps the links true to their tickets. It writes nothing to a tracker, so nothing can echo. */
export const trackerSubscriber: TicketSubscriber = async (tx, update) => {
  const { ticket } = update;
  const absorbed = findEvent(update, "absorbed");
  if (absorbed) {
    await moveLinks(tx, absorbed.ticketId, ticket.id);
    await moveFilings(tx, absorbed.ticketId, ticket.id);
  }
  // With several askers, the draft stays for those who have yet to be told.
  const isTold = findEvent(update, "reply_delivered") && ticket.respondBy === null;
  const isAwaitedAgain =
    (findEvent(update, "issue_requested") ?? findEvent(update, "issue_linked")) &&
    (await awaitsIssue(tx, ticket.id));
  if (isTold || isAwaitedAgain || findEvent(update, "resolved")) await clearDrafts(tx, ticket.id);
};

function buttonsFor(ticket: TicketState, mayFile: boolean): Button[] {
  const id = referenceTo(ticket);
  const file: Button = { label: "File issue", press: { action: "draft_issue", id } };
  const form = { label: "The issue's key or address", initial: "" };
  return [...(mayFile ? [file] : []), { label: "Link issue", press: { action: "link_issue", id }, form }];
}

/** With no tracker left in the policy, a card still shows the issues that its ticket has. */
export function issuesOnCard(hasTrackers: boolean): CardSource {
  return async (sql, ticket): Promise<CardAddition> => {
    const { issues, filing, drafted, mayLink, mayFile } = await standingOf(sql, ticket, hasTrackers);
    const shown = issues.slice(-MOST_ON_CARD);
    const lines = [
      ...shown.map(({ key, stateName, title }) => `${key}, ${stateName}: ${oneLine(title, TITLE_ON_CARD)}`),
      ...(filing ? [`being filed in ${filing.trackers[0]}`] : []),
    ];
    const draft = drafted?.draft ?? undefined;
    return {
      fields: [
        ["Engineering", lines.join("; ")],
        ["Draft reply", draft ?? ""],
      ],
      links: shown.map(({ key, url }) => ({ label: `Open ${key}`, url })),
      buttons: mayLink ? buttonsFor(ticket, mayFile) : [],
      draft,
    };
  };
}
