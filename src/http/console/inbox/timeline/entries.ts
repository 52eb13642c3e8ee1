import type { Delivery, TimelineEntry } from "../../../../../adapters/web/inbox-types.ts";
import type { FileLink } from "../../../../domain/files.ts";
import type { Address } from "../../../../domain/people.ts";
import { truncate } from "../../../../domain/text.ts";
import { positionText, timeOf } from "../../../../infra/postgres/positions.ts";
import { linksOfFiles, linksOfMessages } from "../../../../messaging/file-links.ts";
import { fatesOf, type PostFate } from "../../../../messaging/outbox/fates.ts";
import { listColleagues } from "../../../../people/colleagues.ts";
import type { ChangeOf } from "../../../../tickets/events.ts";
import { ONLY_A_FILE } from "../../../../tickets/history.ts";
import { readTicket } from "../../../../tickets/store.ts";
import type { StoredEvent } from "../../../../tickets/story/events.ts";
import type { StoryOutline } from "../../../../tickets/story/outline.ts";
import type { Participant, TicketState } from "../../../../tickets/ticket.ts";
import { CONSOLE_FILES } from "../../files.ts";
import { type Mention, type NameSources, Names } from "../../names.ts";
import { peopleIn, sentenceFor } from "../sentences.ts";
import { botBody, typedBody } from "./bodies.ts";
import { deliveryOf } from "./deliveries.ts";
import type { StoryRow } from "./story.ts";

const THE_BOT = "The bot";
const THE_TRACKER = "The issue tracker";
const RECIPIENT_LENGTH = 160;
const REASON_LENGTH = 600;
/** Of a reply to very many, those that have not arrived are listed first. */
const DELIVERIES_LISTED = 40;

type RowFrom<From extends StoryRow["from"]> = Extract<StoryRow, { from: From }>;
type Unplaced<Entry> = Entry extends unknown ? Omit<Entry, "id" | "at"> : never;
type Contents = Unplaced<TimelineEntry>;

/** What is looked up once for all the rows of a page. */
interface Context {
  names: Names;
  participants: Participant[];
  /** Those whose messages in an asker's conversation are replies. */
  repliers: Address[];
  filesOfMessages: Map<string, FileLink[]>;
  filesById: Map<string, FileLink[]>;
  fates: PostFate[];
  /** The times at which the bot, in answer to a report, linked the ticket to an incident. */
  lateReports: number[];
}

function fileIdsOf({ change }: StoredEvent): string[] {
  return (change && "fileIds" in change && change.fileIds) || [];
}

function peopleOf(row: StoryRow): Mention[] {
  if (row.from === "post") return [];
  if (row.from === "event") return peopleIn(row);
  return [row.from === "message" ? row.sender : row.author];
}

async function contextOf(
  sources: NameSources,
  ticket: TicketState,
  outline: StoryOutline,
  rows: StoryRow[],
): Promise<Context> {
  const { db } = sources;
  const keeper = ticket.mergedInto === null ? ticket : await readTicket(db, ticket.mergedInto);
  const participants = keeper?.participants ?? [];
  const askers = participants.map(({ person }) => person);
  const events = rows.filter((row) => row.from === "event");
  const messageIds = rows.flatMap(({ from, position }) => (from === "message" ? String(position.id) : []));
  const owners = events.flatMap(({ change }) => (change && "owner" in change ? change.owner : []));
  const [names, colleagues, filesOfMessages, filesById, fates] = await Promise.all([
    Names.find(sources, [...rows.flatMap(peopleOf), ...askers], owners),
    listColleagues(db),
    linksOfMessages(db, messageIds, CONSOLE_FILES),
    linksOfFiles(db, events.flatMap(fileIdsOf), CONSOLE_FILES),
    fatesOf(
      db,
      events.flatMap(({ change }) => (change && "postIds" in change ? change.postIds : [])),
    ),
  ]);
  const staff = [...outline.repliers, ...colleagues.map(({ id }) => id)];
  const repliers = staff.filter((person) => !askers.some(({ id }) => id === person));
  const lateReports = events
    .filter(({ change, turnId }) => change?.type === "incident_linked" && turnId)
    .map(({ position }) => timeOf(position).getTime());
  return { names, participants, repliers, filesOfMessages, filesById, fates, lateReports };
}

function askersIn({ names, participants }: Context, conversationId: string | null | undefined): string {
  const people = participants.flatMap((one) => (one.conversationId === conversationId ? one.person : []));
  return truncate(names.ofAll(people), RECIPIENT_LENGTH) || "the asker";
}

/** A post that retention has removed is not listed. */
function deliveriesOfPosts(context: Context, postIds: string[]): Delivery[] {
  const deliveries = postIds.flatMap((postId) => {
    const posts = context.fates.filter(({ ofPostId }) => ofPostId === postId);
    return posts.length > 0 ? deliveryOf(askersIn(context, posts[0]?.conversationId), posts) : [];
  });
  if (deliveries.length <= DELIVERIES_LISTED) return deliveries;
  const order = ["failed", "sending", "delivered"];
  return deliveries
    .sort((a, b) => order.indexOf(a.state) - order.indexOf(b.state))
    .slice(0, DELIVERIES_LISTED);
}

function deliveriesOf(context: Context, { postIds, participantIds }: ChangeOf<"replied">): Delivery[] {
  if (postIds.length > 0) return deliveriesOfPosts(context, postIds);
  const answered = context.participants.find(({ id }) => participantIds.includes(id));
  return [deliveryOf(askersIn(context, answered?.conversationId), [])];
}

function ofRequest({ names }: Context, request: RowFrom<"request">, wholeUrl: string): Contents {
  const { author, accountName, text, isSummary, isInternal } = request;
  const words = { body: typedBody(text, wholeUrl), files: [] };
  if (isSummary) return { kind: "note", author: THE_BOT, ...words, isInternal };
  return { kind: "message", author: names.of(author ?? accountName ?? "Someone"), ...words };
}

function ofMessage(context: Context, message: RowFrom<"message">, wholeUrl: string): Contents | null {
  const { position, sender, label, conversationId } = message;
  const text = [label, message.text].filter(Boolean).join("\n");
  const files = context.filesOfMessages.get(String(position.id)) ?? [];
  if (!text && files.length === 0) return null;
  const words = { author: context.names.of(sender), body: typedBody(text, wholeUrl), files };
  return context.repliers.includes(sender)
    ? { kind: "reply", ...words, deliveries: [deliveryOf(askersIn(context, conversationId), [])] }
    : { kind: "message", ...words };
}

function ofPost({ body, fileId, trace }: RowFrom<"post">, wholeUrl: string): Contents {
  const parts = botBody(body, wholeUrl);
  // A chart can be larger than a whole page may be.
  if (fileId) parts.push({ type: "link", label: "Download the file", url: CONSOLE_FILES + fileId });
  return { kind: "bot", body: parts, file: null, trace };
}

/** With no post of its own, nothing is known of its delivery, so it is not drawn as a reply. */
function ofIncidentUpdate(
  context: Context,
  event: StoredEvent,
  postIds: string[],
  wholeUrl: string,
): Contents {
  const author = context.names.of(event.author ?? "A lead", "A lead");
  if (postIds.length > 0) {
    const words = { author, body: typedBody(event.text, wholeUrl), files: [] };
    return {
      kind: "reply",
      ...words,
      deliveries: deliveriesOfPosts(context, postIds),
      isIncidentUpdate: true,
    };
  }
  const sentence = context.lateReports.includes(timeOf(event.position).getTime())
    ? `The bot's reply says that the problem is known, with the latest update from ${author}`
    : `An update on the incident from ${author} was not sent separately for this ticket`;
  return { kind: "event", text: `${sentence}: “${truncate(event.text, REASON_LENGTH)}”`, until: null };
}

function ofEvent(context: Context, event: StoredEvent, wholeUrl: string): Contents {
  const { names, filesById } = context;
  const { change, kind, text, isInternal, isByAsker } = event;
  const hasWords = ["comment", "message", "escalated"].includes(kind) && change?.type !== "absorbed";
  if (!hasWords) {
    const sentence = sentenceFor(event, names);
    const until = change?.type === "waiting_on_set" ? change.snoozedUntil : null;
    if (!until) return { kind: "event", text: sentence, until };
    return { kind: "event", text: `${sentence} until`, until: new Date(until).toISOString() };
  }
  if (change?.type === "escalated" || change?.type === "escalated_again") {
    const sentence = sentenceFor(event, names);
    return {
      kind: "event",
      text: text ? `${sentence}: “${truncate(text, REASON_LENGTH)}”` : sentence,
      until: null,
    };
  }
  if (change?.type === "incident_update_sent")
    return ofIncidentUpdate(context, event, change.postIds, wholeUrl);
  if (change?.type === "issue_commented")
    return { kind: "note", author: THE_TRACKER, body: typedBody(text, wholeUrl), files: [], isInternal };
  const files = fileIdsOf(event).flatMap((id) => filesById.get(id) ?? []);
  const body = text === ONLY_A_FILE && files.length > 0 ? [] : typedBody(text, wholeUrl);
  const words = { author: event.author ? names.of(event.author) : "Someone", body, files };
  if (change?.type === "replied")
    return { kind: "reply", ...words, deliveries: deliveriesOf(context, change) };
  if (change?.type === "commented") return { kind: "note", ...words, isInternal };
  if (change?.type === "asker_wrote" || isByAsker) return { kind: "message", ...words };
  // The first release kept a reply as a comment that the customer can read, and nothing of its delivery.
  return isInternal ? { kind: "note", ...words, isInternal } : { kind: "reply", ...words, deliveries: [] };
}

function contentsOf(context: Context, row: StoryRow, wholeUrl: string): Contents | null {
  switch (row.from) {
    case "request":
      return ofRequest(context, row, wholeUrl);
    case "message":
      return ofMessage(context, row, wholeUrl);
    case "post":
      return ofPost(row, wholeUrl);
    case "event":
      return ofEvent(context, row, wholeUrl);
  }
}

/** An entry's id is its position, so it serves as a cursor. */
export async function entriesOf(
  sources: NameSources,
  ticket: TicketState,
  outline: StoryOutline,
  rows: StoryRow[],
): Promise<TimelineEntry[]> {
  const context = await contextOf(sources, ticket, outline, rows);
  return rows.flatMap((row) => {
    const id = positionText(row.position);
    const contents = contentsOf(context, row, `/console/api/inbox/tickets/${ticket.id}/timeline/${id}`);
    return contents ? { id, at: timeOf(row.position).toISOString(), ...contents } : [];
  });
}
