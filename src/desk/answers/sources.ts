import type { ActType } from "../../domain/acts.ts";
import { Refused } from "../../domain/errors.ts";
import { escapeMarkdown } from "../../domain/formatting.ts";
import type { Place } from "../../domain/message.ts";
import type { Address } from "../../domain/people.ts";
import { isQuestion } from "../../domain/question-form.ts";
import type { Reply } from "../../domain/reply.ts";
import type { Sql } from "../../infra/postgres/database.ts";
import {
  type Exchange,
  exchangesUpTo,
  type Moment,
  momentOfMessage,
  momentOfTurn,
  postedAs,
} from "../../messaging/exchanges.ts";
import type { Correction } from "../../pending/autonomy/answers.ts";
import { type DraftPost, postOfDraft } from "../../pending/draft-posts.ts";
import { lastStaffReply, type StaffReply, staffReply } from "../../tickets/staff-replies.ts";
import { readTicket } from "../../tickets/store.ts";
import type { TicketState } from "../../tickets/ticket.ts";
import { feedbackAmong, questionOfGap } from "../help-gaps.ts";
import { STAFF_TALKING } from "../turns/decision.ts";

// Finds the question and the answer that a lead means, as they were written.

const ABOUT_RECORDS: ActType[] = ["look_up", "change", "analyse"];
const ASKING: ActType[] = ["ask", "report", "suggest", "dispute", "sensitive", ...ABOUT_RECORDS];
const MAY_BE_MISREAD: ActType[] = ["chatter", "add"];
const NO_QUESTION = "I found no question there to save an answer for, so I've saved nothing.";
const NO_REPLY = "I found no reply from staff there, so I've saved nothing. Say “correct: the right answer”.";

export interface Asker {
  sender: Address;
  place: Place | null;
}

export interface Source {
  question: string;
  /** Markdown. Empty when the lead has yet to write it. */
  answer: string;
  askers: Asker[];
  /** The account of the ticket, which may be known when its asker is not. */
  customerId?: number | null;
  /** The bot took it for a request about records or reports. */
  isAboutRecords?: boolean;
  /** The bot's answer that this takes the place of. */
  corrects: Correction | null;
}

/** Its prose, without the lines that code adds about sources. Records are never part of it. */
function proseOf(body: Reply): string {
  const markdown = body.flatMap((part) => (part.type === "markdown" ? part.text : []));
  const plain = body.flatMap((part) =>
    part.type === "text" && !part.source ? escapeMarkdown(part.text) : [],
  );
  return (markdown.length > 0 ? markdown : plain).join("\n\n");
}

/** A reply from staff begins with a line that names its writer. */
function wordsOfReply(body: Reply): string {
  return proseOf(body.slice(1, 2));
}

/** The messages that asked for something, the latest first. "That didn't help" is about one of them. */
async function questionsAmong(sql: Sql, exchanges: Exchange[]): Promise<Exchange[]> {
  const asking = exchanges.filter(({ acts, text }) =>
    acts.some((act) => ASKING.includes(act) || (MAY_BE_MISREAD.includes(act) && isQuestion(text))),
  );
  const feedback = await feedbackAmong(
    sql,
    asking.flatMap(({ turnId }) => turnId ?? []),
  );
  return asking.filter(({ turnId }) => !feedback.includes(turnId ?? ""));
}

function answerTo({ turnId, sender, sources, reply }: Exchange): Correction | null {
  if (!reply || !turnId) return null;
  const titles = reply.flatMap((part) => ("source" in part && part.source) || []);
  return { turnId, asker: sender, pages: sources.map((key, at) => ({ key, title: titles[at] ?? key })) };
}

function correctionOf(asked: Exchange | undefined): Source {
  if (!asked) throw new Refused(NO_QUESTION);
  const { text, sender, place, acts, sources, reply } = asked;
  const isAboutRecords = sources.length === 0 && acts.some((act) => ABOUT_RECORDS.includes(act));
  const answer = reply && sources.length > 0 ? proseOf(reply) : "";
  return {
    question: text,
    answer,
    askers: [{ sender, place }],
    isAboutRecords,
    corrects: answerTo(asked),
  };
}

/** The bot's last answer up to that moment. */
export async function botsAnswerAt(sql: Sql, moment: Moment): Promise<Source> {
  return correctionOf((await questionsAmong(sql, await exchangesUpTo(sql, moment)))[0]);
}

/** A reply answers the last question that the bot was asked, or a later one that was left to staff. */
async function questionBeforeReply(sql: Sql, moment: Moment): Promise<Source | null> {
  const exchanges = await exchangesUpTo(sql, moment);
  const forBot = await questionsAmong(sql, exchanges);
  const wasLeftToStaff = ({ reason, text }: Exchange): boolean =>
    reason !== null && reason !== STAFF_TALKING && isQuestion(text);
  const asked = exchanges.find((one) => forBot.includes(one) || wasLeftToStaff(one));
  if (!asked) return null;
  // Where the bot had no answer, there was none to correct.
  return { ...correctionOf(asked), corrects: asked.sources.length > 0 ? answerTo(asked) : null };
}

async function replyAt(sql: Sql, moment: Moment, answer: string): Promise<Source> {
  const asked = await questionBeforeReply(sql, moment);
  if (!asked) throw new Refused(NO_QUESTION);
  return { ...asked, answer };
}

function issueOf({ issue, participants, customerId }: TicketState): Source {
  const askers = participants.map(({ person, place }) => ({ sender: person.id, place }));
  return { question: issue, answer: "", askers, customerId, corrects: null };
}

async function requireTicket(sql: Sql, id: number): Promise<TicketState> {
  const ticket = id < 2 ** 31 ? await readTicket(sql, id) : null;
  if (!ticket) throw new Refused(`There is no ticket #${id}.`);
  return ticket;
}

/** What the bot said to the question that led to a ticket. */
export async function botsAnswerOnTicket(sql: Sql, ticketId: number): Promise<Source> {
  const ticket = await requireTicket(sql, ticketId);
  const conversationId = ticket.participants[0]?.conversationId;
  const exchanges = conversationId ? await exchangesUpTo(sql, { conversationId, at: null }) : [];
  // A direct chat may have gone on to other matters.
  const opening = exchanges.findLastIndex(({ tickets }) => tickets.includes(ticketId));
  const isThread = exchanges[0]?.place.kind === "channel";
  const [asked] = await questionsAmong(sql, isThread ? exchanges : exchanges.slice(Math.max(opening, 0)));
  return asked ? { ...correctionOf(asked), customerId: ticket.customerId } : issueOf(ticket);
}

async function ofTicketReply(sql: Sql, reply: StaffReply | null): Promise<Source> {
  if (!reply) throw new Refused(NO_REPLY);
  const ticket = await requireTicket(sql, reply.ticketId);
  const [postId] = reply.postIds;
  const post = postId ? await postedAs(sql, postId) : null;
  const to = ticket.participants.find(({ id }) => reply.participantIds.includes(id));
  const asked = to && (await questionBeforeReply(sql, { conversationId: to.conversationId, at: reply.at }));
  const answer = (post && wordsOfReply(post.body)) || escapeMarkdown(reply.text);
  return { ...(asked ?? issueOf(ticket)), customerId: ticket.customerId, answer };
}

export async function lastReplyOnTicket(sql: Sql, ticketId: number, lead: Address): Promise<Source> {
  await requireTicket(sql, ticketId);
  return ofTicketReply(sql, await lastStaffReply(sql, ticketId, lead));
}

/** What this lead, or else a colleague, last wrote to the asker in their own thread. Null if nobody has. */
export async function lastReplyIn(sql: Sql, conversationId: string, lead: Address): Promise<Source | null> {
  const exchanges = await exchangesUpTo(sql, { conversationId, at: null });
  const replies = exchanges.filter(({ reason }) => reason === STAFF_TALKING);
  const reply = replies.find(({ sender }) => sender === lead) ?? replies[0];
  if (!reply) return null;
  const moment = { conversationId, at: reply.at.toISOString() };
  return replyAt(sql, moment, reply.markdown ?? escapeMarkdown(reply.text));
}

export async function ofDraft(sql: Sql, draft: DraftPost | null): Promise<Source> {
  const post = draft && (await postedAs(sql, draft.postId));
  if (!post) throw new Refused("I no longer have that draft.");
  const source = await botsAnswerAt(sql, post);
  return draft.isEdited ? { ...source, answer: proseOf(post.body) } : source;
}

export async function ofGap(sql: Sql, id: string): Promise<Source> {
  const gap = await questionOfGap(sql, id);
  if (!gap) throw new Refused("That gap is no longer on the list.");
  const moment = await momentOfTurn(sql, gap.turnId);
  const exchanges = moment ? await exchangesUpTo(sql, moment) : [];
  const [asked] = await questionsAmong(sql, exchanges);
  const asker = asked ?? exchanges[0];
  return {
    question: gap.question,
    answer: "",
    askers: asker ? [{ sender: asker.sender, place: asker.place }] : [],
    corrects: gap.outcome === "unhelpful" && asked ? answerTo(asked) : null,
  };
}

/** An entry of a timeline or a conversation: `p` for a post, `m` for a message and `e` for a ticket's event. `d` is a draft. */
export async function ofEntry(sql: Sql, letter: string, id: string): Promise<Source> {
  if (letter === "d") return ofDraft(sql, await postOfDraft(sql, id));
  if (letter === "e") return ofTicketReply(sql, await staffReply(sql, id));
  const post = letter === "p" ? await postedAs(sql, id) : null;
  if (post) return post.writer ? replyAt(sql, post, wordsOfReply(post.body)) : botsAnswerAt(sql, post);
  const moment = letter === "m" ? await momentOfMessage(sql, id) : null;
  const [message] = moment ? await exchangesUpTo(sql, moment) : [];
  if (!moment || !message) throw new Refused("That message is no longer kept.");
  return replyAt(sql, moment, message.markdown ?? escapeMarkdown(message.text));
}
