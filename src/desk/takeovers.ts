import type { Content, Place } from "../domain/message.ts";
import { namesPerson } from "../domain/message.ts";
import { isStaff, type Person } from "../domain/people.ts";
import { ownWords } from "../domain/quotes.ts";
import type { TurnMessage } from "../domain/turn.ts";
import type { Transaction } from "../infra/postgres/database.ts";
import { DAY_MS, HOUR_MS, MINUTE_MS } from "../infra/time.ts";
import { lockConversation, markTakenOver, takenOverAt } from "../messaging/conversations.ts";
import type { Outbox } from "../messaging/outbox/outbox.ts";
import type { ResolutionHistory } from "../tickets/participants.ts";
import { askersIn, resolutionsIn } from "../tickets/participants.ts";
import type { ReplyCommands } from "../tickets/replies.ts";
import { lockTicketsOfTurn } from "../tickets/store.ts";
import type { TicketState } from "../tickets/ticket.ts";
import { isWithStaff, takesPart } from "../tickets/ticket.ts";
import { audit } from "../tools/audit.ts";
import { isExactCommand } from "./commands/read.ts";
import type { HowWritten } from "./watching/answers.ts";
import { endAnsweredWatches } from "./watching/answers.ts";

/** A group chat goes on to other matters sooner than a thread does. */
const TAKEOVER_LASTS_MS = { channel: DAY_MS, group: 10 * MINUTE_MS, direct: 10 * MINUTE_MS };
/** In a group chat, staff's words after this are no answer to an ordinary ticket that nobody has claimed. */
const GROUP_ANSWERS_WITHIN_MS = HOUR_MS;
/** So soon after a resolve, what staff write is a goodbye and no takeover. */
const GOODBYE_WITHIN_MS = 10 * MINUTE_MS;

/** With no ticket there is nothing to resolve, so such a takeover lapses, or ends with the next ticket to close there. */
export function isTakenOver(takenAt: Date | null, { lastEndedAt }: ResolutionHistory): boolean {
  return takenAt !== null && (lastEndedAt === null || takenAt > lastEndedAt);
}

/** The ticket that staff's words in a conversation are about: the last that they have, or else the last to be raised. */
export function ticketInHand(open: TicketState[]): TicketState | undefined {
  return open.findLast(isWithStaff) ?? open.findLast(({ escalation }) => escalation) ?? open.at(-1);
}

function mayBeAnswered(ticket: TicketState, place: Place): boolean {
  if (place.kind === "channel" || ticket.escalation || isWithStaff(ticket)) return true;
  const waitingSince = ticket.responseOwedSince?.getTime() ?? 0;
  return Date.now() - waitingSince < GROUP_ANSWERS_WITHIN_MS;
}

/** Words that mention someone else, or are written where others have raised tickets too, must name its asker. */
function isAnswerTo(
  ticket: TicketState,
  content: Content,
  isForColleague: boolean,
  askers: Pick<Person, "id">[],
): boolean {
  if (isExactCommand(content.text)) return false;
  const mayBeForAnother = isForColleague || askers.some((asker) => !takesPart(ticket, asker));
  const own = { ...content, text: ownWords(content.text) };
  return !mayBeForAnother || ticket.participants.some(({ person }) => namesPerson(own, person));
}

export class Takeovers {
  private readonly outbox: Outbox;
  private readonly replies: ReplyCommands;

  constructor(outbox: Outbox, replies: ReplyCommands) {
    this.outbox = outbox;
    this.replies = replies;
  }

  /** One of our side has written in someone's conversation. That silences the bot, and staff's words to the asker answer the ticket. */
  async takeOver(
    tx: Transaction,
    person: Person,
    { conversationId, place, content }: Pick<TurnMessage, "conversationId" | "place" | "content">,
    how: HowWritten,
  ): Promise<void> {
    const { addressee } = how;
    await lockConversation(tx, conversationId);
    await endAnsweredWatches(tx, person, { conversationId, place, content }, how);
    const open = await lockTicketsOfTurn(tx, conversationId);
    const resolutions = await resolutionsIn(tx, conversationId);
    // After a goodbye, the bot must still hear that the problem is back.
    const endedAt = resolutions.lastEndedAt?.getTime() ?? 0;
    if (open.length === 0 && Date.now() - endedAt < GOODBYE_WITHIN_MS) return;

    const wasSilent =
      open.some(isWithStaff) || isTakenOver(await takenOverAt(tx, conversationId), resolutions);
    const askers = await askersIn(tx, conversationId);
    const ticket = ticketInHand(
      open.filter(
        (one) =>
          isStaff(person) &&
          mayBeAnswered(one, place) &&
          isAnswerTo(one, content, addressee === "colleague", askers),
      ),
    );
    if (ticket) {
      const input = { ticketId: ticket.id, conversationId, words: content.text };
      await this.replies.noteInPlace(tx, { person, origin: "chat" }, input);
    } else await markTakenOver(tx, conversationId, TAKEOVER_LASTS_MS[place.kind]);
    if (wasSilent) return;
    await this.outbox.dropAnswers(tx, [conversationId]);
    const args = { escalation_id: ticket?.escalation?.id ?? null, ticket_id: ticket?.id ?? null };
    await audit(tx, { actor: person, action: "take_over", args });
  }
}
