import type { ActionRequest, ActionResult, InboxAction } from "../../../../adapters/web/inbox-types.ts";
import type { TicketAction } from "../../../desk/commands/command.ts";
import type { Presses } from "../../../desk/commands/presses.ts";
import { tellTogether } from "../../../desk/console-news.ts";
import type { Person } from "../../../domain/people.ts";
import type { Database, Transaction } from "../../../infra/postgres/database.ts";
import { listColleagues } from "../../../people/colleagues.ts";
import { lockLink } from "../../../people/links.ts";
import type { News } from "../../../tickets/actor.ts";
import { referenceTo } from "../../../tickets/references.ts";
import { guestTicketIds, lockTicketIfAny, readTicket } from "../../../tickets/store.ts";
import type { StoredEvent } from "../../../tickets/story/events.ts";
import type { TicketState } from "../../../tickets/ticket.ts";
import { titleOf } from "../../../tickets/ticket.ts";
import { changesByOthers, versionOf } from "../../../tickets/versions.ts";
import { onceForRequest } from "../commands.ts";
import { type NameSources, Names } from "../names.ts";
import { commandFor, resultInConsole } from "./action-request.ts";
import { peopleIn, sentenceFor } from "./sentences.ts";
import { guestsOn } from "./ticket.ts";

const CHANGES_TOLD = 3;

/** What takes a ticket out of the hands of whoever has claimed it. */
const QUESTIONS: Partial<Record<InboxAction["name"], string>> = {
  claim: "Take it from them?",
  assign: "Reassign it anyway?",
  hand_back: "Hand it back to the bot anyway?",
  resolve: "Resolve it anyway?",
  dismiss: "Dismiss it anyway?",
  merge: "Merge it anyway?",
};

interface ActionOptions extends NameSources {
  db: Database;
  presses: Presses;
}

type Target = ActionRequest["tickets"][number];

/** A result before it has its names, which a platform may have to give, and so not in a transaction. */
type Attempt = Omit<ActionResult, "id"> & { changes?: StoredEvent[] };

/** The other tickets that the command will lock. */
async function ticketsInvolved(tx: Transaction, ticketId: number, action: InboxAction): Promise<number[]> {
  if (action.name === "merge") return [action.into];
  if (action.name !== "link_customer") return [];
  const guest = (await readTicket(tx, ticketId))?.participants.find(
    ({ id, person }) => person.role === "guest" && (action.guest === undefined || action.guest === id),
  );
  if (!guest) return [];
  await lockLink(tx, guest.person.id);
  return guestTicketIds(tx, guest.person.id);
}

/** Takes all of the command's locks, in the command's order. */
async function lockFor(tx: Transaction, ticketId: number, action: InboxAction): Promise<TicketState | null> {
  const ids = new Set([ticketId, ...(await ticketsInvolved(tx, ticketId, action))]);
  let ticket: TicketState | null = null;
  for (const id of [...ids].sort((a, b) => a - b)) {
    const locked = await lockTicketIfAny(tx, id);
    if (id === ticketId) ticket = locked;
  }
  return ticket;
}

function questionBefore(action: InboxAction, ticket: TicketState, me: Person): string | null {
  const { owner, ownership } = ticket;
  const question = QUESTIONS[action.name];
  if (!question || ownership !== "claimed" || !owner || owner.id === me.id) return null;
  if (action.name === "assign" && action.to === owner.id) return null;
  return `${owner.name} has claimed ticket #${ticket.id}, and may be answering it. ${question}`;
}

/** One request's action, on each of its tickets. */
class Action {
  /** For colleagues, of the tickets that are done. */
  readonly news: News[] = [];
  private readonly options: ActionOptions;
  private readonly me: Person;
  private readonly request: ActionRequest;
  private readonly command: TicketAction;

  constructor(options: ActionOptions, me: Person, request: ActionRequest) {
    this.options = options;
    this.me = me;
    this.request = request;
    this.command = commandFor(request, me);
  }

  /** Only what was done is stored under the key, so a request that was turned down can be sent again. */
  async once(target: Target): Promise<Attempt> {
    const { action, tickets } = this.request;
    if (action.name === "merge" && action.into === target.id && tickets.length > 1)
      return { status: "done", text: `${titleOf(target)} is the one that stays.`, version: target.version };
    const heldNews: News[] = [];
    const attempt = await onceForRequest<Attempt>(
      this.options.db,
      this.me,
      { key: `${this.request.key}:${target.id}`, action: this.command.name },
      async (tx) => ({
        ...(await this.attempt(tx, target, heldNews)),
        version: await versionOf(tx, target.id),
      }),
      ({ status }) => status === "done",
    );
    if (attempt.status === "done") this.news.push(...heldNews);
    return attempt;
  }

  private async attempt(
    tx: Transaction,
    { id, version }: Target,
    heldNews: News[],
  ): Promise<Omit<Attempt, "version">> {
    const { me, request, command } = this;
    const { action, isConfirmed } = request;
    const ticket = await lockFor(tx, id, action);
    if (!ticket) return { status: "refused", text: `There is no ticket #${id}.` };
    const changes = await changesByOthers(tx, id, version, me.id);
    if (changes.length > 0) return { status: "changed", text: "", changes };
    if (command.name === "assign_to" && !(await this.isColleague(tx, command.who)))
      return { status: "refused", text: "That person is not on the team, so the ticket was not assigned." };
    if (action.name === "link_customer" && action.guest === undefined && guestsOn(ticket).length > 1)
      return { status: "refused", text: `Ticket #${id} has more than one guest. Choose whom to link.` };
    const question = isConfirmed ? null : questionBefore(action, ticket, me);
    if (question) return { status: "unconfirmed", text: question };

    const actor = { person: me, origin: "console" as const, heldNews };
    const { text, refused } = await this.options.presses.withoutButton(
      tx,
      actor,
      referenceTo(ticket),
      command,
    );
    return refused
      ? { status: "refused", text }
      : { status: "done", text: resultInConsole(action, ticket) ?? text };
  }

  private async isColleague(tx: Transaction, who: string): Promise<boolean> {
    return who === "me" || (await listColleagues(tx)).some(({ id }) => id === who);
  }
}

function whatChanged(changes: StoredEvent[], names: Names): string {
  const sentences = [...new Set(changes.map((change) => `${sentenceFor(change, names)}.`))];
  const more = sentences.length > CHANGES_TOLD ? ["There were earlier changes too."] : [];
  return [...sentences.slice(-CHANGES_TOLD), ...more].join(" ");
}

/** Each ticket has its own transaction, so a refusal for one leaves the others done. */
export async function actOnTickets(
  options: ActionOptions,
  me: Person,
  request: ActionRequest,
): Promise<ActionResult[]> {
  const action = new Action(options, me, request);
  const attempts: (Attempt & { id: number })[] = [];
  for (const target of request.tickets) attempts.push({ id: target.id, ...(await action.once(target)) });
  await tellTogether(options.db, action.news);
  const names = await Names.find(
    options,
    attempts.flatMap(({ text, changes = [] }) => [text, ...changes.flatMap(peopleIn)]),
  );
  return attempts.map(({ changes, text, ...result }) => ({
    ...result,
    text: changes ? whatChanged(changes, names) : names.inPlaceOfAddresses(text),
  }));
}
