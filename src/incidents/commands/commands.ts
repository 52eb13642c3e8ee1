import { ticketOfCard } from "../../desk/cards/store.ts";
import { audited } from "../../desk/commands/audited.ts";
import { refuseIfTooLong } from "../../desk/commands/presses.ts";
import { unseenByOthers } from "../../desk/commands/unseen.ts";
import type { StaffCommands } from "../../desk/features.ts";
import { Refused } from "../../domain/errors.ts";
import { ROW_ID } from "../../domain/ids.ts";
import type { Action, Press } from "../../domain/message.ts";
import { type Outcome, refuse } from "../../domain/outcome.ts";
import { isStaff } from "../../domain/people.ts";
import { say } from "../../domain/reply.ts";
import { plural } from "../../domain/text.ts";
import type { TurnMessage } from "../../domain/turn.ts";
import type { Database, Sql, Transaction, TransactionStep } from "../../infra/postgres/database.ts";
import type { Outbox } from "../../messaging/outbox/outbox.ts";
import { type Actor, actorOf, requireLead } from "../../tickets/actor.ts";
import { openTicketsIn } from "../../tickets/store.ts";
import type { Previews } from "../broadcasts/previews.ts";
import type { Sending } from "../broadcasts/sending.ts";
import { latestUpdate } from "../broadcasts/store.ts";
import { type Incidents, lockUnlinked } from "../incidents.ts";
import { listTickets, numbersOf } from "../proposals/card.ts";
import type { Proposals } from "../proposals/proposals.ts";
import type { ReportReader } from "../reports.ts";
import { openIncidents } from "../store.ts";
import { guessCommand } from "./guessing.ts";
import { type IncidentCommand, readIncidentCommand } from "./read.ts";
import { listIncidents, type Showing, showIncident, showPreview } from "./show.ts";

const BUTTONS: Action[] = ["open_incident", "dismiss_incident", "send_broadcast", "discard_broadcast"];

export interface IncidentCommandOptions extends Showing {
  db: Database;
  outbox: Outbox;
  incidents: Incidents;
  proposals: Proposals;
  previews: Previews;
  sending: Sending;
  reader: ReportReader;
}

async function incidentMeant(sql: Sql, typed: number | null): Promise<number> {
  if (typed !== null) return typed;
  const open = await openIncidents(sql);
  const [only, ...others] = open;
  if (!only) throw new Refused("No incident is open, so I've done nothing. “incident open TITLE” opens one.");
  if (others.length === 0) return only.id;
  const choices = open.map(({ id, title }) => `${id} is “${title}”`).join(", and ");
  throw new Refused(`Which incident? Give its number: ${choices}.`);
}

async function ticketsMeant(
  sql: Sql,
  { place, conversationId }: TurnMessage,
  typed: number[],
): Promise<number[]> {
  if (typed.length > 0) return typed;
  const [only, ...others] = await openTicketsIn(sql, conversationId);
  const atHand = (await ticketOfCard(sql, place)) ?? (others.length === 0 ? only?.id : undefined);
  if (atHand !== undefined) return [atHand];
  throw new Refused(
    "Which tickets? Give the incident's number and then theirs, as in “incident link 1 41 42”.",
  );
}

function nextStep(incidentId: number): string {
  return `Customers have been sent nothing. “incident update ${incidentId}: your words” prepares an update.`;
}

/** What staff type about incidents and announcements, and the buttons that go with them, in a chat or the console. */
export class IncidentCommands implements StaffCommands {
  private readonly options: IncidentCommandOptions;

  constructor(options: IncidentCommandOptions) {
    this.options = options;
  }

  /** Without a mention, "open an incident for the logins" is said to a colleague. */
  isCommand(text: string): boolean {
    return /^(?:incidents?|announce|link|unlink)\b/i.test(text) && readIncidentCommand({ text }) !== null;
  }

  async stepFor(message: TurnMessage, isAddressed: boolean): Promise<TransactionStep<Outcome> | null> {
    const { caller, content } = message;
    const { press } = content;
    const unseen = (step: TransactionStep<Outcome>): TransactionStep<Outcome> =>
      unseenByOthers(this.options.outbox, caller, step);
    if (press)
      return BUTTONS.includes(press.action) ? unseen((tx) => this.press(tx, actorOf(message), press)) : null;
    if (!isStaff(caller.person)) return null;
    const isForBot = isAddressed || (caller.audience.kind === "staff" && this.isCommand(content.text));
    const typed = isForBot ? readIncidentCommand(content) : null;
    const meant = typed ?? (isAddressed ? await guessCommand(this.options.db, message) : null);
    if (meant === null) return null;
    if (typeof meant === "string") return unseen(async () => refuse(meant));
    const args = "incidentId" in meant ? { incident_id: meant.incidentId } : {};
    return unseen((tx) =>
      audited(tx, actorOf(message), { action: meant.name, args }, () => this.run(tx, message, meant)),
    );
  }

  press(tx: Transaction, actor: Actor, { action, id }: Press): Promise<Outcome> {
    const { proposals, sending } = this.options;
    const args = action.endsWith("broadcast") ? { broadcast_id: id } : { proposal_id: id };
    return audited(tx, actor, { action, args }, async () => {
      if (action === "send_broadcast") return { text: await sending.confirm(tx, actor, id) };
      if (action === "discard_broadcast") {
        await sending.discard(tx, actor, id);
        return { text: "Discarded. I've sent nothing." };
      }
      if (!ROW_ID.test(id)) throw new Refused("I don't know that button, so I've done nothing.");
      if (action === "dismiss_incident") {
        await proposals.dismiss(tx, actor, Number(id));
        return { text: "I've opened no incident. I'll ask again only if twice as many customers report it." };
      }
      const { incident, isNew, tickets } = await proposals.accept(tx, actor, Number(id));
      const count = plural(tickets.length, "ticket");
      if (!isNew)
        return { text: `These are incident ${incident.id} already, so I've linked ${count} more to it.` };
      return { text: `Incident ${incident.id} is open, with ${count}. ${nextStep(incident.id)}` };
    });
  }

  private async run(tx: Transaction, message: TurnMessage, command: IncidentCommand): Promise<Outcome> {
    const { incidents, previews } = this.options;
    const actor = actorOf(message);
    if (command.name === "incidents") return listIncidents(tx, this.options);
    if (command.name === "incident_show")
      return command.incidentId === null
        ? listIncidents(tx, this.options)
        : showIncident(tx, this.options, command.incidentId);
    requireLead(actor);
    refuseIfTooLong(message.content);
    if (command.name === "incident_open") return this.open(tx, message, command.title);
    if (command.name === "announce") return showPreview(await previews.ofAnnouncement(tx, actor, command));

    const incidentId = await incidentMeant(tx, command.incidentId);
    switch (command.name) {
      case "incident_update":
      case "incident_resolve": {
        const resolves = command.name === "incident_resolve";
        const preview = await previews.ofUpdate(tx, actor, { ...command, incidentId, resolves });
        if (!command.words)
          preview.warnings.push(
            `These are the standard words. “incident resolve ${incidentId}: your words” uses yours.`,
          );
        return showPreview(preview);
      }
      case "incident_rename":
        await incidents.rename(tx, actor, { incidentId, title: command.title });
        return { text: `Incident ${incidentId} is now called “${command.title}”.` };
      case "incident_link":
        return this.link(tx, actor, incidentId, await ticketsMeant(tx, message, command.ticketIds));
      case "incident_unlink": {
        const ticketIds = await ticketsMeant(tx, message, command.ticketIds);
        await incidents.unlink(tx, actor, { incidentId, ticketIds });
        const numbers = numbersOf(ticketIds.map((id) => ({ id })));
        return { text: `I've unlinked ${numbers} from incident ${incidentId}. Nobody is told.` };
      }
    }
  }

  private async open(tx: Transaction, message: TurnMessage, title: string): Promise<Outcome> {
    const { incidents, reader, linkTo } = this.options;
    const cardsTicket = await ticketOfCard(tx, message.place);
    const tickets = cardsTicket === null ? [] : await lockUnlinked(tx, [cardsTicket]);
    const { id } = await incidents.open(tx, actorOf(message), { title, tickets });
    const first = tickets.length > 0 ? ` with ${numbersOf(tickets)}` : "";
    const text = `Incident ${id} is open${first}, and whoever reports it from now on is linked. ${nextStep(id)}`;
    const alike = await reader.ticketsLike(tx, title);
    if (alike.length === 0)
      return { text, more: [say(`“incident link ${id} 41 42” links earlier tickets.`)] };
    const command = `incident link ${id} ${alike.map((ticket) => ticket.id).join(" ")}`;
    const advice = say(`These earlier tickets look like it. To link them, say “${command}”.`);
    return { text, more: [advice, ...(await listTickets(tx, alike, linkTo))] };
  }

  private async link(
    tx: Transaction,
    actor: Actor,
    incidentId: number,
    ticketIds: number[],
  ): Promise<Outcome> {
    const linked = await this.options.incidents.link(tx, actor, { incidentId, ticketIds });
    if (linked.length === 0) return refuse(`Already in incident ${incidentId}, so I've changed nothing.`);
    const missed = (await latestUpdate(tx, incidentId)) ? " Earlier updates are not sent again." : "";
    return {
      text: `I've linked ${numbersOf(linked)} to incident ${incidentId}, for its next update.${missed}`,
    };
  }
}
