import type { NamedCustomer } from "../../../adapters/web/chat-types.ts";
import { GUEST_PREFIX, type Visitor, vouchedFor } from "../../../adapters/web/visitors.ts";
import { findCustomer, findCustomerId } from "../../customers/store.ts";
import type { Press } from "../../domain/message.ts";
import { type Address, address, type Person, splitAddress } from "../../domain/people.ts";
import { VISITOR_NAME, WEB, webChatOf } from "../../domain/web.ts";
import { type Database, type Sql, transaction } from "../../infra/postgres/database.ts";
import { conversationAt, ensureConversation } from "../../messaging/conversations.ts";
import { carryQuestion } from "../../pending/signed-in.ts";
import { findLink, type GuestCommands, link, linkedAsAccount, lockLink } from "../../people/links.ts";
import type { HandlingCommands } from "../../tickets/handling.ts";
import { lockTicketsOfTurn } from "../../tickets/store.ts";

// One history for a customer who began as a guest. It rests on links alone, and never on sharing a browser.

const GUESTS = address(WEB, GUEST_PREFIX);

/** All of an account's people share its signed-in chat, so a guest who is one contact, or was another account's, is left out. */
async function guestsOf(sql: Sql, visitor: string): Promise<Address[]> {
  const customerId = vouchedFor(visitor)?.customerId;
  return customerId ? linkedAsAccount(sql, customerId, GUESTS) : [];
}

/** The visitors whose conversations this one reads, with this one first. A guest reads only their own. */
export async function historyOf(sql: Sql, visitor: string): Promise<string[]> {
  return [visitor, ...(await guestsOf(sql, visitor)).map((guest) => splitAddress(guest).id)];
}

/** Links the guest that a token made its holder before their customer was imported. A link that staff made stays. */
export async function linkFormerGuest(
  db: Database,
  tickets: GuestCommands,
  { visitor, formerly }: Visitor,
): Promise<void> {
  const customerId = vouchedFor(visitor)?.customerId;
  if (!formerly || !customerId || !(await conversationAt(db, webChatOf(formerly)))) return;
  const who = address(WEB, formerly);
  if (await findLink(db, who)) return;
  await transaction(db, async (tx) => {
    await lockLink(tx, who);
    const person: Person = { id: who, name: VISITOR_NAME, role: "guest", customerId: null };
    if (!(await findLink(tx, who))) await link(tx, tickets, { person, origin: "chat" }, { who, customerId });
  });
}

/** Before a signed-in visitor's message is stored, so that it finds the tickets and buttons that they had as a guest. */
export async function carryOver(
  db: Database,
  tickets: Pick<HandlingCommands, "carryGuestTickets">,
  visitor: string,
  { press, onlyGuest }: { press?: Press | undefined; onlyGuest?: Address },
): Promise<void> {
  const customerId = vouchedFor(visitor)?.customerId;
  if (!customerId || (await guestsOf(db, visitor)).length === 0) return;
  const name = (await findCustomer(db, customerId))?.name ?? VISITOR_NAME;
  const person: Person = { id: address(WEB, visitor), name, role: "customer", customerId };
  const place = webChatOf(visitor);
  const conversationId = await ensureConversation(db, place, person.id);
  await transaction(db, async (tx) => {
    const guests = await linkedAsAccount(tx, customerId, onlyGuest ?? GUESTS, { hold: true });
    await tickets.carryGuestTickets(tx, { guests, person, chat: { conversationId, place } });
    if (press) await carryQuestion(tx, press.id, guests, person.id);
  });
}

/**
 * Whether a browser must give up its guest, now that these customers have signed out there. If so, the guest's tickets go
 * to the signed-in chat. The browser's word is enough, since it can only give up what is its own.
 */
export async function endsWithSignOut(
  db: Database,
  tickets: Pick<HandlingCommands, "carryGuestTickets" | "comment">,
  guest: string,
  signedOut: NamedCustomer[],
): Promise<boolean> {
  const onlyGuest = address(WEB, guest);
  const linked = await findLink(db, onlyGuest);
  if (!linked) return false;
  const customerIds = await Promise.all(signedOut.map((named) => findCustomerId(db, named)));
  if (!customerIds.includes(linked.customerId)) return false;
  await carryOver(db, tickets, `customer-${linked.customerId}`, { onlyGuest });
  await noteChatEnded(db, tickets, guest);
  return true;
}

const ENDED_NOTE = "The visitor's browser has forgotten this chat, so they will not see replies in it.";

/** Tells staff, on each open ticket whose replies would still go to this guest. */
export async function noteChatEnded(
  db: Database,
  tickets: Pick<HandlingCommands, "comment">,
  guest: string,
): Promise<void> {
  const chat = await conversationAt(db, webChatOf(guest));
  if (!chat) return;
  await transaction(db, async (tx) => {
    for (const { id, participants } of await lockTicketsOfTurn(tx, chat.id)) {
      const isAnsweredHere = participants.some((one) => one.conversationId === chat.id && one.getsReplies);
      if (isAnsweredHere)
        await tickets.comment(
          tx,
          { person: null, origin: "chat" },
          { ticketId: id, words: ENDED_NOTE, isInternal: true },
        );
    }
  });
}
