import { Refused } from "../../domain/errors.ts";
import type { Sql, Transaction } from "../../infra/postgres/database.ts";
import { type Actor, requireStaffMember } from "../../tickets/actor.ts";
import type { EngineeringCommands } from "../../tickets/engineering.ts";
import { lockTicket, refuseIfMerged } from "../../tickets/store.ts";
import { staysInConsole, type TicketState, titleOf } from "../../tickets/ticket.ts";
import { type Connection, connectionsCalled, mayBePublic } from "../connections.ts";
import { trackerProblem } from "../following/store.ts";
import { hasEnded, issuesOfTicket } from "../store.ts";
import { endFiling, type Filing, findFiling, insertFiling, markWaiting, waitingFiling } from "./store.ts";
import { readIssueWords, suggestIssue } from "./text.ts";

const ENDED = {
  edited: "That text has been edited since. Use the newer one.",
  discarded: "That text was discarded, so I've filed nothing.",
  waiting: "I'm already filing that, so I've done nothing more.",
  filed: "That was already filed, so I've done nothing more.",
};

export interface FilingInput {
  ticketId: number;
  /** As it was typed. With null, the preview offers them all. */
  tracker: string | null;
  /** A title, and any lines to go above the customer's words. */
  words: string;
}

/** To follow a sentence. Empty while the tracker works. */
export async function warningAbout(sql: Sql, tracker: string): Promise<string> {
  const problem = await trackerProblem(sql, tracker);
  return problem ? ` That tracker has a problem just now: ${problem}` : "";
}

/** Two previews of one ticket, or two colleagues, must not make two issues. */
async function refuseIfWithEngineering(sql: Sql, ticket: TicketState): Promise<void> {
  refuseIfMerged(ticket);
  const title = titleOf(ticket);
  if (staysInConsole(ticket)) throw new Refused(`${title} is a sample, so I've filed nothing.`);
  if (await waitingFiling(sql, ticket.id))
    throw new Refused(`${title} has an issue that I'm filing, so I've filed no other.`);
  const open = (await issuesOfTicket(sql, ticket.id)).find((issue) => !hasEnded(issue));
  if (open)
    throw new Refused(
      `${title} is linked to ${open.key}, so I've filed no other. To file one, unlink that first.`,
    );
}

/** One that has failed can be tried again. */
async function lockUndecided(tx: Transaction, id: string): Promise<{ filing: Filing; ticket: TicketState }> {
  const seen = await findFiling(tx, id);
  const ticket = seen && (await lockTicket(tx, seen.ticketId));
  const filing = await findFiling(tx, id);
  if (!ticket || !filing) throw new Refused("I no longer have that text, so I've filed nothing.");
  if (filing.status !== "previewed" && filing.status !== "failed") throw new Refused(ENDED[filing.status]);
  return { filing, ticket };
}

/** Shows staff an issue's text, and queues it once they confirm. No tracker is called here. A refusal is thrown. */
export class Filings {
  private readonly connections: Connection[];
  private readonly engineering: EngineeringCommands;

  constructor(connections: Connection[], engineering: EngineeringCommands) {
    this.connections = connections;
    this.engineering = engineering;
  }

  async preview(tx: Transaction, actor: Actor, { ticketId, tracker, words }: FilingInput): Promise<Filing> {
    requireStaffMember(actor);
    const offered = connectionsCalled(this.connections, tracker);
    const ticket = await lockTicket(tx, ticketId);
    await refuseIfWithEngineering(tx, ticket);
    const suggested = await suggestIssue(tx, ticket, offered.some(mayBePublic));
    const chosen = words ? readIssueWords(`${words}\n\n${suggested.text}`) : suggested;
    return insertFiling(tx, { ticketId, trackers: offered.map(({ name }) => name), ...chosen });
  }

  /** Returns the preview that takes its place. */
  async edit(tx: Transaction, actor: Actor, id: string, written: string): Promise<Filing> {
    requireStaffMember(actor);
    const { filing } = await lockUndecided(tx, id);
    const words = readIssueWords(written);
    await endFiling(tx, id, "edited");
    return insertFiling(tx, { ...filing, ...words });
  }

  async discard(tx: Transaction, actor: Actor, id: string): Promise<void> {
    requireStaffMember(actor);
    await lockUndecided(tx, id);
    await endFiling(tx, id, "discarded");
  }

  /** Returns what to tell whoever pressed. */
  async confirm(tx: Transaction, actor: Actor, id: string, tracker: string): Promise<string> {
    const person = requireStaffMember(actor);
    const { filing, ticket } = await lockUndecided(tx, id);
    if (!filing.trackers.includes(tracker) || !this.connections.some(({ name }) => name === tracker))
      throw new Refused(
        `That text can no longer go to that tracker, so I've filed nothing. Say “file ${ticket.id}” again.`,
      );
    await refuseIfWithEngineering(tx, ticket);
    await markWaiting(tx, filing, tracker, person.id);
    await this.engineering.hold(tx, actor, { ticketId: ticket.id, change: { type: "issue_requested" } });
    return `I'm filing it in ${tracker}. The issue will show on the card of ticket #${ticket.id}.${await warningAbout(tx, tracker)}`;
  }
}
