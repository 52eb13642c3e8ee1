import { Refused } from "../domain/errors.ts";
import type { Outcome } from "../domain/outcome.ts";
import { truncate } from "../domain/text.ts";
import type { Transaction, TransactionStep } from "../infra/postgres/database.ts";
import { type Actor, requireStaffMember } from "../tickets/actor.ts";
import type { EngineeringCommands } from "../tickets/engineering.ts";
import { lockTicket, refuseIfMerged } from "../tickets/store.ts";
import { isResolved, titleOf } from "../tickets/ticket.ts";
import { type Connection, connectionsCalled } from "./connections.ts";
import { endFiling, waitingFiling } from "./filing/store.ts";
import { pollSoon } from "./following/store.ts";
import { deleteLink, hasEnded, insertLink, issuesOfTicket, storable } from "./store.ts";
import { type Issue, TrackerError } from "./tracker.ts";

export interface LinkInput {
  ticketId: number;
  /** A key or an address, as it was typed. */
  reference: string;
  tracker: string | null;
}

interface Found {
  tracker: string;
  issue: Issue;
  commentIds: string[];
}

/** Linear and Jira have keys of one form, so each that knows the form is asked. */
async function findIssue(connections: Connection[], reference: string): Promise<Found> {
  const quoted = `“${truncate(reference, 100)}”`;
  const candidates = connections.filter(({ client }) => client.recognises(reference));
  if (candidates.length === 0)
    throw new Refused(
      `${quoted} is no key or address of an issue in a tracker that I know, so I've linked nothing.`,
    );
  const found: Found[] = [];
  const failures: string[] = [];
  for (const { name, client } of candidates) {
    try {
      const issue = await client.find(reference);
      const comments = issue ? await client.comments(issue.id) : [];
      if (issue) found.push({ tracker: name, issue, commentIds: comments.map(({ id }) => id) });
    } catch (error) {
      if (!(error instanceof TrackerError)) throw error;
      failures.push(error.message);
    }
  }
  const [first] = found;
  if (!first)
    throw new Refused(
      failures[0] ? `I've linked nothing. ${failures[0]}` : `I can't find ${quoted}, so I've linked nothing.`,
    );
  if (found.every(({ issue }) => issue.url === first.issue.url)) return first;
  const names = found.map(({ tracker }) => tracker).join(" and in ");
  throw new Refused(`${quoted} is in ${names}, so I've linked nothing. Give the issue's address.`);
}

/** Ties tickets to issues that exist. A refusal is thrown, and changes nothing. */
export class Linking {
  private readonly connections: Connection[];
  private readonly engineering: EngineeringCommands;

  constructor(connections: Connection[], engineering: EngineeringCommands) {
    this.connections = connections;
    this.engineering = engineering;
  }

  /** The tracker is asked here, since that cannot be done in a transaction. */
  async prepare(
    actor: Actor,
    { ticketId, reference, tracker }: LinkInput,
  ): Promise<TransactionStep<Outcome>> {
    requireStaffMember(actor);
    const found = await findIssue(connectionsCalled(this.connections, tracker), reference.trim());
    return (tx) => this.link(tx, actor, ticketId, found);
  }

  /** With no `key` it takes the ticket's only issue, or stops the one that is still to be filed. */
  async unlink(
    tx: Transaction,
    actor: Actor,
    { ticketId, key }: { ticketId: number; key: string | null },
  ): Promise<Outcome> {
    requireStaffMember(actor);
    const title = titleOf(await lockTicket(tx, ticketId));
    const filing = key === null ? await waitingFiling(tx, ticketId) : null;
    if (filing) {
      await endFiling(tx, filing.id, "discarded");
      await this.engineering.release(tx, actor, { ticketId, change: { type: "issue_unlinked", key: null } });
      const doubt = filing.sentAt
        ? " A request has gone out, so look in the tracker for an issue that it made."
        : "";
      return { text: `I've stopped filing an issue for ticket #${ticketId}.${doubt}` };
    }
    const issues = await issuesOfTicket(tx, ticketId);
    const typed = key?.toLowerCase();
    const [issue, ...others] = issues.filter(
      (one) =>
        typed === undefined ||
        [one.key, one.key.replace(/^.*#/, "#"), one.url].some((name) => name.toLowerCase() === typed),
    );
    if (!issue || others.length > 0) {
      const has = issues.map((one) => one.key).join(" and ") || "no issue";
      const advice =
        issues.length > 0
          ? ` Name one, as in “unlink ${ticketId} from ${issues[0]?.key}”.`
          : ` “unlink ${ticketId} from the incident” takes it out of one.`;
      throw new Refused(`${title} is linked to ${has}, so I've unlinked nothing.${advice}`);
    }
    await deleteLink(tx, ticketId, issue.rowId);
    await this.engineering.release(tx, actor, {
      ticketId,
      change: { type: "issue_unlinked", key: issue.key },
    });
    return { text: `${title} is no longer linked to ${issue.key}. The issue itself is unchanged.` };
  }

  private async link(tx: Transaction, actor: Actor, ticketId: number, found: Found): Promise<Outcome> {
    const { tracker, issue, commentIds } = found;
    const ticket = await lockTicket(tx, ticketId);
    refuseIfMerged(ticket);
    if ((await issuesOfTicket(tx, ticketId)).some((one) => one.tracker === tracker && one.id === issue.id))
      throw new Refused(`${titleOf(ticket)} is already linked to ${issue.key}.`);
    await insertLink(tx, tracker, issue, commentIds, { ticketId, linkedBy: actor.person?.id ?? null });
    await pollSoon(tx, tracker);
    const input = { ticketId, change: { type: "issue_linked", key: issue.key } } as const;
    const linked = `${titleOf(ticket)} is linked to ${issue.key}, “${truncate(storable(issue.title), 200)}”`;
    if (hasEnded(issue)) {
      await this.engineering.note(tx, actor, input);
      return { text: `${linked}. That is already ${issue.stateName}, so the ticket does not wait for it.` };
    }
    await this.engineering.hold(tx, actor, input);
    return {
      text: isResolved(ticket)
        ? `${linked}. It will be reopened when that is finished.`
        : `${linked}, and waits on engineering.`,
    };
  }
}
