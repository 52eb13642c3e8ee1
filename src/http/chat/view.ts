import type { Answerer, ChatState } from "../../../adapters/web/chat-types.ts";
import { allForPage, markdownPart } from "../../../adapters/web/render.ts";
import type { ChatSource } from "../../../adapters/web/stream.ts";
import { isGuest } from "../../../adapters/web/visitors.ts";
import { address } from "../../domain/people.ts";
import { type Entry, WEB, webChatOf } from "../../domain/web.ts";
import type { Sql } from "../../infra/postgres/database.ts";
import { conversationAt } from "../../messaging/conversations.ts";
import { detailsOf } from "../../messaging/entry-details.ts";
import { outlineOf, transcriptsIn } from "../../messaging/transcript.ts";
import { unseenIn } from "../../messaging/visits.ts";
import { writingIn } from "../../messaging/writing.ts";
import { lastResolvedFor, openTicketsIn } from "../../tickets/store.ts";
import { isTracked, isWithStaff, type TicketState } from "../../tickets/ticket.ts";
import { historyOf } from "./history.ts";

export interface SourceOptions {
  withTraces: boolean;
  /** The route that serves files. */
  filePrefix: string;
  /** Asked each time, since the policy can change. */
  fromPolicy(): Pick<ChatState, "botName" | "mayAttach">;
}

function waitsForTeam(ticket: TicketState): boolean {
  if (ticket.ownership === "handed_back") return false;
  return isTracked(ticket) || isWithStaff(ticket) || ticket.escalation !== null;
}

/** An assignee who has not taken the ticket up is not named, since they have not joined the conversation. */
function answererOf(open: TicketState[]): Answerer {
  const owner = open.findLast(({ ownership, owner }) => ownership === "claimed" && owner)?.owner;
  if (owner) return { is: "person", name: owner.name };
  return { is: open.some(waitsForTeam) ? "team" : "bot" };
}

/** With no ticket open, the last one counts, since the guest's chat still lacks its answers. */
async function isAnsweredElsewhere(
  sql: Sql,
  guest: string,
  conversationId: string | undefined,
  open: TicketState[],
): Promise<boolean> {
  if (!conversationId) return false;
  const tickets = open.length > 0 ? open : [await lastResolvedFor(sql, conversationId, address(WEB, guest))];
  return tickets.some((ticket) =>
    ticket?.participants.some((one) => one.conversationId === conversationId && one.carriedTo),
  );
}

function withoutWorkings({ reason: _reason, trace: _trace, ...entry }: Entry): Entry {
  return entry;
}

export function chatSource(sql: Sql, visitor: string, options: SourceOptions): ChatSource {
  const transcripts = transcriptsIn(sql);

  return {
    key: address(WEB, visitor),

    async read() {
      // Asked each time, so that an open chat gains a link and loses it.
      const visitors = await historyOf(sql, visitor);
      const keys = visitors.map((one) => address(WEB, one));
      // Before the outline, so that a finished answer is in one of the two.
      const writing = await writingIn(sql, address(WEB, visitor));
      const [outline, unseen, chats] = await Promise.all([
        outlineOf(sql, keys),
        unseenIn(sql, keys),
        Promise.all(visitors.map((one) => conversationAt(sql, webChatOf(one)))),
      ]);
      const conversationIds = chats.flatMap((chat) => chat?.id ?? []);
      const open = (await Promise.all(conversationIds.map((id) => openTicketsIn(sql, id)))).flat();
      const ids = outline.map(({ id }) => id);
      const state: ChatState = {
        ids,
        pending: outline.filter(({ isPending }) => isPending).map(({ id }) => id),
        unseen: unseen.filter((id) => ids.includes(id)),
        ...(writing && { writing: markdownPart(writing) }),
        answerer: answererOf(open),
        repliesNeedSignIn: isGuest(visitor) && (await isAnsweredElsewhere(sql, visitor, chats[0]?.id, open)),
        ...options.fromPolicy(),
      };
      return { outline, state, keys };
    },

    async fillIn(outline) {
      const [entries, details] = await Promise.all([
        transcripts.fillIn(outline),
        detailsOf(sql, outline, options.filePrefix),
      ]);
      const shown = await allForPage(options.withTraces ? entries : entries.map(withoutWorkings));
      return shown.map((entry) => {
        const { key, staff, files = [], hasWords } = details.get(entry.id) ?? {};
        return {
          ...entry,
          ...(key && { sentAs: key.slice(key.indexOf("/") + 1) }),
          ...(staff && { staff }),
          ...(files.length > 0 && { files, isOnlyFiles: !hasWords }),
        };
      });
    },
  };
}
