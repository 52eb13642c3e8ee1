import type { Subject } from "../../src/domain/changes.ts";
import type { OutlineEntry } from "../../src/domain/outline.ts";
import { address } from "../../src/domain/people.ts";
import { type Entry, WEB, webChatOf } from "../../src/domain/web.ts";
import type { Sql } from "../../src/infra/postgres/database.ts";
import { conversationAt } from "../../src/messaging/conversations.ts";
import { detailsOf } from "../../src/messaging/entry-details.ts";
import { outlineOf, transcriptsIn } from "../../src/messaging/transcript.ts";
import { unseenIn } from "../../src/messaging/visits.ts";
import { writingIn } from "../../src/messaging/writing.ts";
import { openTicketsIn } from "../../src/tickets/store.ts";
import { isTracked, isWithStaff, type TicketState } from "../../src/tickets/ticket.ts";
import type { Answerer, ChatEntry, ChatState } from "./chat-types.ts";
import { historyOf } from "./history.ts";
import { allForPage, markdownPart } from "./render.ts";
import { isGuest, vouchedFor } from "./visitors.ts";

/** A visitor's chat as it is now, without its entries' contents. */
export interface View {
  outline: OutlineEntry[];
  state: ChatState;
  /** What must be followed to hear of its changes. */
  subjects: [Subject, string[]][];
}

export interface ChatSource {
  /** Those that are known before it is read. */
  subjects: View["subjects"];
  read(): Promise<View>;
  fillIn(outline: OutlineEntry[]): Promise<ChatEntry[]>;
}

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

function withoutWorkings({ reason: _reason, trace: _trace, ...entry }: Entry): Entry {
  return entry;
}

export function chatSource(sql: Sql, visitor: string, options: SourceOptions): ChatSource {
  const transcripts = transcriptsIn(sql);
  const customerId = vouchedFor(visitor)?.customerId;

  function subjectsOf(keys: string[], open: TicketState[]): View["subjects"] {
    return [
      ["chats", keys],
      ["tickets", open.map(({ id }) => String(id))],
      // A link is a change to the account.
      ["accounts", customerId ? [String(customerId)] : []],
    ];
  }

  return {
    subjects: subjectsOf([address(WEB, visitor)], []),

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
      const isAnsweredHere = ({ participants }: TicketState): boolean =>
        participants.some((one) => one.getsReplies && conversationIds.includes(one.conversationId));
      const ids = outline.map(({ id }) => id);
      const state: ChatState = {
        ids,
        pending: outline.filter(({ isPending }) => isPending).map(({ id }) => id),
        unseen: unseen.filter((id) => ids.includes(id)),
        ...(writing && { writing: markdownPart(writing) }),
        answerer: answererOf(open),
        repliesNeedSignIn: isGuest(visitor) && !open.every(isAnsweredHere),
        ...options.fromPolicy(),
      };
      return { outline, state, subjects: subjectsOf(keys, open) };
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
