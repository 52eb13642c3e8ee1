import type { FileLink } from "../../../../adapters/web/page-types.ts";
import type {
  AccountName,
  ConversationEntry,
  ConversationPage,
} from "../../../../adapters/web/record-types.ts";
import { forPage } from "../../../../adapters/web/render.ts";
import { findCustomer } from "../../../customers/store.ts";
import { conversationSummary } from "../../../desk/conversation-search.ts";
import { STAFF_TALKING } from "../../../desk/turns/decision.ts";
import { channelOf } from "../../../domain/message.ts";
import type { Person } from "../../../domain/people.ts";
import { type Reply, say } from "../../../domain/reply.ts";
import { WEB } from "../../../domain/web.ts";
import type { Sql } from "../../../infra/postgres/database.ts";
import type { Position } from "../../../infra/postgres/positions.ts";
import { type LogEntry, type LoggedMessage, logPage } from "../../../messaging/conversation-log.ts";
import { linksOfFiles, linksOfMessages } from "../../../messaging/file-links.ts";
import type { ConversationHit } from "../../../messaging/search.ts";
import { listColleagues } from "../../../people/colleagues.ts";
import { linkedCustomers } from "../../../people/links.ts";
import { findConversation } from "../../../tickets/records.ts";
import { ticketsOfConversation } from "../../../tickets/search.ts";
import { Refusal } from "../../browser-rules.ts";
import { CONSOLE_FILES } from "../files.ts";
import { type NameSources, Names } from "../names.ts";
import { placeInWords } from "./places.ts";
import { remarkOnMessage, remarkOnPost } from "./remarks.ts";
import { ticketRows } from "./rows.ts";

const TICKETS_SHOWN = 10;
/** The address of a customer whom the web chat or the terminal vouches for. */
const VOUCHED_CUSTOMER = /^\w+:customer-(\d{1,9})$/;

/** `name` is the conversation's id or its key. */
async function requireConversation(sql: Sql, reader: Person, name: string): Promise<ConversationHit> {
  const id = await findConversation(sql, name);
  if (!id) throw new Refusal(404, "There is no such conversation.");
  const conversation = await conversationSummary(sql, reader, id);
  if (!conversation) throw new Refusal(403, "Only a lead can read a colleague's direct chat.");
  return conversation;
}

async function accountOf(sql: Sql, { startedBy, place }: ConversationHit): Promise<AccountName | null> {
  const channel = place ? channelOf(place) : startedBy;
  const linked = await linkedCustomers(sql, [startedBy, channel]);
  const id = linked.get(startedBy) ?? linked.get(channel) ?? VOUCHED_CUSTOMER.exec(startedBy)?.[1];
  const customer = id === undefined ? null : await findCustomer(sql, Number(id));
  return customer && { id: customer.id, name: customer.name };
}

function bodyOf({ isPress, label, text }: LoggedMessage): Reply {
  const press = label ? `Pressed “${label}”` : "Pressed a button";
  return [isPress ? press : "", text].filter(Boolean).map((words) => say(words));
}

function partsOf({ id, at }: LogEntry, body: Reply): ConversationEntry["body"] {
  return forPage({ id, at: at.toISOString(), body, sender: null, press: null, isPending: false, file: null })
    .body;
}

async function entriesOf(
  sources: NameSources & { botName: string },
  log: LogEntry[],
): Promise<ConversationEntry[]> {
  const { db, botName } = sources;
  const messages = log.filter((entry) => entry.kind === "message");
  const posts = log.filter((entry) => entry.kind === "post");
  const [colleagues, attached, posted] = await Promise.all([
    listColleagues(db),
    linksOfMessages(
      db,
      messages.map(({ rowId }) => rowId),
      CONSOLE_FILES,
    ),
    linksOfFiles(
      db,
      posts.flatMap(({ fileId }) => fileId ?? []),
      CONSOLE_FILES,
    ),
  ]);
  const names = await Names.find(sources, [
    ...messages.map(({ sender }) => sender),
    ...posts.flatMap(({ writer }) => writer ?? []),
  ]);
  const isFromStaff = (message: LoggedMessage): boolean =>
    message.isFromStaff ||
    message.reason === STAFF_TALKING ||
    colleagues.some(({ id }) => id === message.sender);
  return log.map((entry): ConversationEntry => {
    const common = { id: entry.id, at: entry.at.toISOString(), hasFailed: entry.status === "failed" };
    if (entry.kind === "message")
      return {
        ...common,
        author: names.of(entry.sender),
        from: isFromStaff(entry) ? "staff" : "asker",
        body: partsOf(entry, bodyOf(entry)),
        files: attached.get(entry.rowId) ?? [],
        remark: remarkOnMessage(entry),
        trace: null,
      };
    // The answer of a turn is the bot's, also when it quotes a lead's update on an incident.
    const writer = entry.trace ? null : entry.writer;
    const files: FileLink[] = posted.get(entry.fileId ?? "") ?? [];
    // The post of a file says only what the file is called.
    const body = entry.body.filter((part) => !files.some(({ name }) => "text" in part && part.text === name));
    return {
      ...common,
      author: writer ? names.of(writer) : botName,
      from: writer ? "staff" : "bot",
      body: partsOf(entry, body),
      files,
      remark: remarkOnPost(entry),
      trace: entry.trace,
    };
  });
}

export async function conversationFor(
  sources: NameSources & { botName: string },
  reader: Person,
  name: string,
  before: Position,
): Promise<ConversationPage> {
  const { db, adapters } = sources;
  const conversation = await requireConversation(db, reader, name);
  const { id, startedBy, place } = conversation;
  const { entries, earlier } = await logPage(db, id, before);
  const tickets = await ticketRows(
    sources,
    await ticketsOfConversation(db, id, { page: 1, pageSize: TICKETS_SHOWN }),
  );
  return {
    id,
    startedBy: (await Names.find(sources, [startedBy])).of(startedBy),
    startedAt: conversation.startedAt.toISOString(),
    where: await placeInWords(sources, conversation),
    // A web chat's link is this very page.
    url: place && place.platform !== WEB ? (adapters.get(place.platform)?.linkTo(place) ?? null) : null,
    account: (await accountOf(db, conversation)) ?? tickets.rows[0]?.account ?? null,
    tickets,
    entries: await entriesOf(sources, entries),
    earlier,
  };
}
