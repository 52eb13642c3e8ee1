import { ticketOfCard } from "../../desk/cards/store.ts";
import { audited } from "../../desk/commands/audited.ts";
import { refuseIfTooLong } from "../../desk/commands/presses.ts";
import { unseenByOthers } from "../../desk/commands/unseen.ts";
import type { FormSource, StaffCommands } from "../../desk/features.ts";
import { ticketInHand } from "../../desk/takeovers.ts";
import { Refused } from "../../domain/errors.ts";
import type { Action, Press } from "../../domain/message.ts";
import type { Outcome } from "../../domain/outcome.ts";
import { isStaff } from "../../domain/people.ts";
import type { TurnMessage } from "../../domain/turn.ts";
import type { Database, TransactionStep } from "../../infra/postgres/database.ts";
import type { Outbox } from "../../messaging/outbox/outbox.ts";
import { type Actor, actorOf } from "../../tickets/actor.ts";
import { readReference } from "../../tickets/references.ts";
import { openTicketsIn } from "../../tickets/store.ts";
import type { Connection } from "../connections.ts";
import type { Filings } from "../filing/filings.ts";
import { findFiling } from "../filing/store.ts";
import { asOneText } from "../filing/text.ts";
import type { Linking } from "../linking.ts";
import { readTrackerCommand, type TrackerCommand } from "./read.ts";
import { listTrackers, readFileButton, showFiling } from "./show.ts";

type Step = TransactionStep<Outcome>;
type OnTicket = Exclude<TrackerCommand, { name: "trackers" }>;

const BUTTONS: Action[] = ["draft_issue", "link_issue", "file_issue", "edit_issue", "discard_issue"];

export interface TrackerCommandOptions {
  db: Database;
  outbox: Outbox;
  connections: Connection[];
  filings: Filings;
  linking: Linking;
}

export const issueFormText: FormSource = async (sql, { action, id }) => {
  const filing = action === "edit_issue" ? await findFiling(sql, id) : null;
  return filing && asOneText(filing);
};

/** What staff type and press in a chat to file an issue, or to link one. */
export class TrackerCommands implements StaffCommands {
  private readonly options: TrackerCommandOptions;

  constructor(options: TrackerCommandOptions) {
    this.options = options;
  }

  /** Without a mention, "log a bug" or "send it to engineering" is said to a colleague. */
  isCommand(text: string): boolean {
    return (
      /^(?:file|link|unlink)\b/i.test(text) && this.options.connections.length > 0 && this.read(text) !== null
    );
  }

  async stepFor(message: TurnMessage, isAddressed: boolean): Promise<Step | null> {
    const { caller, content } = message;
    const { press } = content;
    if (press)
      return BUTTONS.includes(press.action)
        ? this.logged(message, press.action, this.forPress(message, press))
        : null;
    const command = isStaff(caller.person) && isAddressed ? this.read(content.text) : null;
    if (!command) return null;
    if (command.name === "trackers")
      return unseenByOthers(this.options.outbox, caller, (tx) => listTrackers(tx, this.options.connections));
    const cardsTicket = await ticketOfCard(this.options.db, message.place);
    const ticketId = command.ticketId ?? cardsTicket ?? (await this.ticketHere(message));
    // Staff also ask for help themselves, and "file a bug" then means a ticket.
    const isAboutTicket = command.ticketId !== null || cardsTicket !== null;
    if (this.options.connections.length === 0 && !isAboutTicket) return null;
    if (ticketId === null && command.name === "draft_issue" && command.words) return null;
    return this.logged(
      message,
      command.name,
      this.forTyped(actorOf(message), command, ticketId, cardsTicket),
    );
  }

  private read(text: string): TrackerCommand | null {
    const names = this.options.connections.map(({ name }) => name);
    return readTrackerCommand(text, names);
  }

  private async ticketHere({ conversationId }: TurnMessage): Promise<number | null> {
    return ticketInHand(await openTicketsIn(this.options.db, conversationId))?.id ?? null;
  }

  /** A refusal that comes while the step is prepared is logged and told like any other. */
  private async logged(message: TurnMessage, action: string, preparing: Promise<Step>): Promise<Step> {
    const step = await preparing.catch((error): Step => {
      if (error instanceof Refused) return () => Promise.reject(error);
      throw error;
    });
    return unseenByOthers(this.options.outbox, message.caller, (tx) =>
      audited(tx, actorOf(message), { action }, () => step(tx)),
    );
  }

  private async forTyped(
    actor: Actor,
    command: OnTicket,
    ticketId: number | null,
    cardsTicket: number | null,
  ): Promise<Step> {
    if (ticketId === null)
      throw new Refused("Which ticket? Give its number, as in “file 41” or “link 41 to ENG-12”.");
    if (cardsTicket !== null && cardsTicket !== ticketId)
      throw new Refused(
        `This is the card of ticket #${cardsTicket}, so I've changed nothing. For #${ticketId}, use its own card.`,
      );
    return this.forTicket(actor, command, ticketId);
  }

  private async forTicket(actor: Actor, command: OnTicket, ticketId: number): Promise<Step> {
    const { filings, linking, connections } = this.options;
    if (command.name === "link_issue") return linking.prepare(actor, { ...command, ticketId });
    if (command.name === "unlink_issue") return (tx) => linking.unlink(tx, actor, { ...command, ticketId });
    return async (tx) => showFiling(await filings.preview(tx, actor, { ...command, ticketId }), connections);
  }

  private async forPress(message: TurnMessage, { action, id }: Press): Promise<Step> {
    const { db, filings, connections } = this.options;
    const { content, voice } = message;
    const actor = actorOf(message);
    refuseIfTooLong(content);
    if (action === "edit_issue")
      return async (tx) => showFiling(await filings.edit(tx, actor, id, content.text), connections);
    if (action === "discard_issue")
      return async (tx) => {
        await filings.discard(tx, actor, id);
        return { text: "Discarded. I've filed nothing." };
      };
    if (action === "file_issue") {
      const { filingId, tracker } = readFileButton(id);
      return async (tx) => ({ text: await filings.confirm(tx, actor, filingId, tracker) });
    }
    const ticketId = (await readReference(db, id))?.ticketId;
    if (ticketId === undefined) throw new Refused(voice.wording("button_unknown"));
    const command: OnTicket =
      action === "link_issue"
        ? { name: action, ticketId, tracker: null, reference: content.text }
        : { name: "draft_issue", ticketId, tracker: null, words: "" };
    return this.forTicket(actor, command, ticketId);
  }
}
