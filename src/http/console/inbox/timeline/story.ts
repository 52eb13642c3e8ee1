import type { Person } from "../../../../domain/people.ts";
import type { Sql } from "../../../../infra/postgres/database.ts";
import type { Position, Slice } from "../../../../infra/postgres/positions.ts";
import { byPosition, timeOf } from "../../../../infra/postgres/positions.ts";
import type { Excerpt, SaidMessage, SaidPost } from "../../../../messaging/excerpts.ts";
import {
  commandsAmong,
  excerptOf,
  messagesBefore,
  postsBefore,
  quotedIn,
  wordsNear,
} from "../../../../messaging/excerpts.ts";
import { ONLY_A_FILE } from "../../../../tickets/history.ts";
import type { StoredEvent, StoredRequest } from "../../../../tickets/story/events.ts";
import { eventsBefore, requestsBefore, timesOfEvents, turnsAside } from "../../../../tickets/story/events.ts";
import type { StoryOutline } from "../../../../tickets/story/outline.ts";
import { outlineOfStory } from "../../../../tickets/story/outline.ts";
import { readableAmong } from "../ticket.ts";

// Which rows tell a ticket's story. Words that are both in a conversation and on the ticket are taken from the
// conversation, where they have their files. The ticket's copy stands in where the reader cannot have that.

/** Enough of a text to know it by. */
const QUOTED_LENGTH = 500;

export interface Story {
  sql: Sql;
  outline: StoryOutline;
  excerpt: Excerpt;
}

export type StoryRow =
  /** `isSummary` when the asker's own words are shown too, and these are the bot's. */
  | (StoredRequest & { from: "request"; isSummary: boolean })
  | (StoredEvent & { from: "event" })
  | (SaidMessage & { from: "message" })
  | (SaidPost & { from: "post" });

export async function openStory(sql: Sql, me: Person, ticketId: number): Promise<Story> {
  const outline = await outlineOfStory(sql, ticketId);
  const readable = await readableAmong(
    sql,
    me,
    outline.conversations.map(({ id }) => id),
  );
  const conversations = outline.conversations.filter(({ id }) => readable.includes(id));
  return { sql, outline, excerpt: await excerptOf(sql, { ...outline, conversations }) };
}

function onlyWords(text: string): string {
  return text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
}

/** A request joins the lines of several messages, and names their files in a line of its own. */
function isMadeOf(request: string, messages: string[]): boolean {
  const said = onlyWords(messages.join(""));
  const lines = request.split("\n").filter((line) => !line.startsWith("[Attached in chat:"));
  return lines.every((line) => said.includes(onlyWords(line.slice(0, QUOTED_LENGTH))));
}

async function requestRow({ sql, excerpt }: Story, request: StoredRequest): Promise<StoryRow[]> {
  const { author, position, text } = request;
  const near = author ? await wordsNear(sql, excerpt, author, timeOf(position)) : [];
  const isSummary = near.some(({ isEarlier }) => isEarlier);
  const messages = near.map((message) => message.text);
  return isSummary && isMadeOf(text, messages) ? [] : [{ ...request, from: "request", isSummary }];
}

/** Its words were first written in a conversation. */
function mayBeQuotation({ change, kind }: StoredEvent): boolean {
  if (!change) return kind === "comment";
  if (change.type === "replied") return change.postIds.length === 0;
  return change.type === "asker_wrote" || change.type === "escalation_requested";
}

async function withoutQuotations({ sql, excerpt }: Story, events: StoredEvent[]): Promise<StoryRow[]> {
  const quotations = events.filter(mayBeQuotation).map(({ position, author, turnId, text }) => ({
    key: String(position.id),
    sender: author,
    turnId,
    text: text === ONLY_A_FILE ? "" : [...text].slice(0, QUOTED_LENGTH).join(""),
    at: timeOf(position),
  }));
  const quoted = await quotedIn(sql, excerpt, quotations);
  return events.flatMap((event) =>
    quoted.has(String(event.position.id)) ? [] : { ...event, from: "event" },
  );
}

/** Leaves out what was said for another ticket, staff's commands and their answers, and notices of what an event tells. */
async function aboutTicket(
  { sql, outline, excerpt }: Story,
  messages: SaidMessage[],
  posts: SaidPost[],
): Promise<StoryRow[]> {
  const turnIds = [...messages, ...posts].flatMap(({ turnId }) => turnId ?? []);
  const commands = await commandsAmong(sql, turnIds);
  const [aside, told] = await Promise.all([
    turnsAside(sql, outline.ticketIds, turnIds, commands),
    timesOfEvents(
      sql,
      excerpt.map(({ id }) => id),
      posts.filter(({ isNotice }) => isNotice).map(({ writtenAt }) => writtenAt),
    ),
  ]);
  const ownPosts = posts.filter(({ isNotice, writtenAt }) => !(isNotice && told.has(writtenAt)));
  return [
    ...messages.map((message) => ({ ...message, from: "message" as const })),
    ...ownPosts.map((post) => ({ ...post, from: "post" as const })),
  ].filter(({ turnId }) => !aside.has(turnId ?? ""));
}

/** Reads `count` rows, and returns those that belong, latest first. `next` is where to read on, if there is more. */
export async function readStory(
  story: Story,
  { before, count }: Slice,
  length: number,
): Promise<{ rows: StoryRow[]; next: Position | null }> {
  const { sql, outline, excerpt } = story;
  const slice = { before, count: count + 1 };
  const [requests, events, messages, posts] = await Promise.all([
    requestsBefore(sql, outline.ticketIds, slice, length),
    eventsBefore(sql, outline.ticketIds, slice, length),
    messagesBefore(sql, excerpt, slice, length),
    postsBefore(sql, excerpt, slice),
  ]);
  const positions = [requests, events, messages, posts].flat().map(({ position }) => position);
  const next = positions.length > count ? (positions.sort(byPosition).at(-count) ?? null) : null;
  const inSlice = <Row extends { position: Position }>(rows: Row[]): Row[] =>
    rows.filter(({ position }) => !next || byPosition(position, next) >= 0);
  const rows = await Promise.all([
    ...inSlice(requests).map((request) => requestRow(story, request)),
    withoutQuotations(story, inSlice(events)),
    aboutTicket(story, inSlice(messages), inSlice(posts)),
  ]);
  return { rows: rows.flat().sort((a, b) => byPosition(b.position, a.position)), next };
}
