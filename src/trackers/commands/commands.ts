import { ticketOfCard } from "../../desk/cards/store.ts";
import { audited, refusingLater } from "../../desk/commands/audited.ts";
import { refuseIfOtherCard } from "../../desk/commands/dispatcher.ts";
import { refuseIfTooLong } from "../../desk/commands/presses.ts";
import { unseenByOthers } from "../../desk/commands/unseen.ts";
import type { FormSource, StaffCommands } from "../../desk/features.ts";
import { ticketInHand } from "../../desk/takeovers.ts";
import { Refused } from "../../domain/errors.ts";
import type { Action, Press } from "../../domain/message.ts";
import type { Outcome } from "../../domain/outcome.ts";
import { isStaff } from "../../domain/people.ts";
import type { TurnMessage } from "../../domain/turn.ts";
import type { Database, Transaction, TransactionStep } from "../../infra/postgres/database.ts";
import type { Outbox } from "../../messaging/outbox/outbox.ts";
import { type Actor, actorOf } from "../../tickets/actor.ts";
import { readReference } from "../../tickets/references.ts";
import type { ReplyCommands } from "../../tickets/replies.ts";
import { openTicketsIn } from "../../tickets/store.ts";
import type { Connection } from "../connections.ts";
import { sendDraft } from "../drafts.ts";
import type { Filings } from "../filing/filings.ts";
import { findFiling } from "../filing/store.ts";
import { asOneText } from "../filing/text.ts";
import type { Linking } from "../linking.ts";
import { readTrackerCommand, type TrackerCommand } from "./read.ts";
import { listTrackers, readFileButton, showFiling } from "./show.ts";

type Step = TransactionStep<Outcome>;
type OnTicket = Exclude<TrackerCommand, { name: "trackers" }>;

const BUTTONS: Action[] = [
  "draft_issue",
  "link_issue",
  "file_issue",
  "edit_issue",
  "discard_issue",
  "tell_of_issue",
];
const OWN_VERB = /^(?:file|link|unlink|trackers)\b/i;
const WHICH_TICKET = "Which ticket? Give its number, as in “file 41” or “link 41 to ENG-12”.";

export interface TrackerCommandOptions {
  db: Database;
  outbox: Outbox;
  connections: Connection[];
  filings: Filings;
  linking: Linking;
  replies: ReplyCommands;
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
    return OWN_VERB.test(text) && this.options.connections.length > 0 && this.read(text) !== null;
  }

  async stepFor(message: TurnMessage, isAddressed: boolean): Promise<Step | null> {
    const { db, outbox, connections } = this.options;
    const { caller, content, place } = message;
    if (content.press)
      return BUTTONS.includes(content.press.action) ? this.forPress(message, content.press) : null;
    const command = isStaff(caller.person) && isAddressed ? this.read(content.text) : null;
    // With no tracker, "escalate it to engineering" means what it always has.
    if (!command || (connections.length === 0 && !OWN_VERB.test(content.text))) return null;
    if (command.name === "trackers")
      return unseenByOthers(outbox, caller, (tx) => listTrackers(tx, connections));

    const cardsTicket = await ticketOfCard(db, place);
    const named = command.ticketId ?? cardsTicket;
    // Staff also ask for help themselves, and "file a bug: the export hangs" then means a ticket.
    const mayBeOwnReport =
      connections.length === 0 || (command.name === "draft_issue" && command.words !== "");
    if (named === null && mayBeOwnReport) return null;
    const ticketId = named ?? ticketInHand(await openTicketsIn(db, message.conversationId))?.id ?? null;
    return this.logged(message, command.name, ticketId, async () => {
      if (ticketId === null) throw new Refused(WHICH_TICKET);
      const wrongCard = refuseIfOtherCard(cardsTicket, ticketId);
      return wrongCard ? async () => wrongCard : this.forTicket(actorOf(message), command, ticketId);
    });
  }

  private read(text: string): TrackerCommand | null {
    const names = this.options.connections.map(({ name }) => name);
    return readTrackerCommand(text, names);
  }

  private async logged(
    message: TurnMessage,
    action: string,
    ticketId: number | null,
    prepare: () => Promise<Step>,
  ): Promise<Step> {
    const step = await refusingLater(prepare());
    return unseenByOthers(this.options.outbox, message.caller, (tx) =>
      audited(tx, actorOf(message), { action, args: { ticket_id: ticketId } }, () => {
        refuseIfTooLong(message.content);
        return step(tx);
      }),
    );
  }

  private async forTicket(actor: Actor, command: OnTicket, ticketId: number): Promise<Step> {
    const { filings, linking, connections } = this.options;
    if (command.name === "link_issue") return linking.prepare(actor, { ...command, ticketId });
    if (command.name === "unlink_issue") return (tx) => linking.unlink(tx, actor, { ...command, ticketId });
    return async (tx) => showFiling(await filings.preview(tx, actor, { ...command, ticketId }), connections);
  }

  private async forPress(message: TurnMessage, { action, id }: Press): Promise<Step> {
    const { db, replies } = this.options;
    if (action !== "draft_issue" && action !== "link_issue" && action !== "tell_of_issue") {
      const ticketId = (await findFiling(db, readFileButton(id).filingId))?.ticketId ?? null;
      return this.logged(
        message,
        action,
        ticketId,
        async () => (tx) => this.onPreview(tx, message, { action, id }),
      );
    }
    const reference = await readReference(db, id);
    return this.logged(message, action, reference?.ticketId ?? null, async () => {
      if (!reference) throw new Refused(message.voice.wording("button_unknown"));
      if (action === "tell_of_issue")
        return (tx) => sendDraft(tx, replies, actorOf(message), reference, message.content.text);
      const { ticketId } = reference;
      const command: OnTicket =
        action === "link_issue"
          ? { name: action, ticketId, tracker: null, reference: message.content.text }
          : { name: action, ticketId, tracker: null, words: "" };
      return this.forTicket(actorOf(message), command, ticketId);
    });
  }

  private async onPreview(tx: Transaction, message: TurnMessage, { action, id }: Press): Promise<Outcome> {
    const { filings, connections } = this.options;
    const actor = actorOf(message);
    const { filingId, tracker } = readFileButton(id);
    if (action === "file_issue") return { text: await filings.confirm(tx, actor, filingId, tracker) };
    if (action === "edit_issue")
      return showFiling(await filings.edit(tx, actor, filingId, message.content.text), connections);
    await filings.discard(tx, actor, filingId);
    return { text: "Discarded. I've filed nothing." };
  }
}
