import { findContact } from "../customers/contacts.ts";
import { findCustomer } from "../customers/store.ts";
import { type Address, splitAddress } from "../domain/people.ts";
import { OPEN_CHAT, signedInCustomer, WEB } from "../domain/web.ts";
import type { Sql } from "../infra/postgres/database.ts";
import type { Voices } from "../languages/voices.ts";
import { lockConversation } from "../messaging/conversations.ts";
import { mail } from "../messaging/mail.ts";
import type { Outbox } from "../messaging/outbox/outbox.ts";
import { setTimerNoLater, type TimerKind } from "../messaging/timers.ts";
import { oldestUnseenReply, takeMissedReply } from "../messaging/visits.ts";
import { findLink } from "../people/links.ts";
import { findEvent, type TicketSubscriber } from "../tickets/events.ts";

export const REPLY_MAIL_TIMER = "reply_mail";

const LONGEST_PAGE = 500;

export interface ReplyMailOptions {
  outbox: Outbox;
  voices: Voices;
  /** Null while it is off. */
  afterMs: number | null;
  /** The sites that may show the chat. */
  origins: string[];
}

/** Null unless it is on one of these sites. A query or a fragment could hold a secret, so both are left off. */
export function pageOnSite(page: unknown, origins: string[]): string | null {
  if (typeof page !== "string" || !URL.canParse(page)) return null;
  const { protocol, origin, pathname } = new URL(page);
  const isAllowed = protocol.startsWith("http") && origins.some((one) => new URL(one).origin === origin);
  if (!isAllowed) return null;
  // Some servers put a session's id after a semicolon.
  const path = pathname.replace(/;[^/]*/g, "");
  return origin + (path.length > LONGEST_PAGE ? "/" : path);
}

/** Only for someone who has proved who they are. A link that staff made proves nothing of an address. */
async function emailOf(sql: Sql, visitor: Address): Promise<string | null> {
  const signedIn = signedInCustomer(splitAddress(visitor).id);
  const link = signedIn
    ? { customerId: signedIn, contactId: null, isProved: true }
    : await findLink(sql, visitor);
  if (!link?.isProved) return null;
  const record = await (link.contactId
    ? findContact(sql, link.contactId)
    : findCustomer(sql, link.customerId));
  return record?.email ?? null;
}

/** Mails a visitor who has not seen a reply from staff. The mail has none of its words, and no credential. */
export function replyMail({ outbox, voices, afterMs, origins }: ReplyMailOptions): {
  subscriber: TicketSubscriber;
  timer: TimerKind;
} {
  return {
    async subscriber(tx, update) {
      const participantId = findEvent(update, "reply_delivered")?.participantId;
      const reached = update.ticket.participants.find(({ id }) => id === participantId);
      if (afterMs === null || reached?.place?.platform !== WEB || update.ticket.isSample) return;
      const timer = { kind: REPLY_MAIL_TIMER, subject: reached.conversationId };
      await setTimerNoLater(tx, timer, new Date(Date.now() + afterMs));
    },
    timer: {
      lock: (tx, { subject }) => lockConversation(tx, subject),
      async fire(tx, timer) {
        const unseen = await oldestUnseenReply(tx, timer.subject);
        if (afterMs === null || !unseen) return;
        // They have seen the reply that set this timer, but not a later one.
        if (unseen.ageMs < afterMs)
          return setTimerNoLater(tx, timer, new Date(Date.now() + afterMs - unseen.ageMs));
        const missed = await takeMissedReply(tx, timer.subject);
        const email = missed && (await emailOf(tx, missed.key));
        const page = pageOnSite(missed?.page, origins) ?? pageOnSite(origins[0], origins);
        if (!missed || !email || !page) return;
        const { wording } = await voices.of(tx, missed.language);
        const site = new URL(page).hostname;
        const text = `${wording("reply_mail", { site })}\n\n${page}${OPEN_CHAT}`;
        await outbox.post(tx, mail(email, wording("reply_mail_subject", { site }), text));
      },
    },
  };
}
