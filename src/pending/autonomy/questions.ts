import type { Address } from "../../domain/people.ts";
import type { Button, Reply, ReplyPart } from "../../domain/reply.ts";
import { say } from "../../domain/reply.ts";
import { maybeOne, one, type Sql, type Transaction } from "../../infra/postgres/database.ts";
import type { Outbox } from "../../messaging/outbox/outbox.ts";
import {
  alertIfNoneCanBeMentioned,
  DETAILS_LEFT_OUT,
  staffPost,
} from "../../messaging/outbox/staff-posts.ts";
import { namedLeads, type Roster } from "../../people/roster.ts";
import type { Topic } from "./topics.ts";

// What the leads are asked about a topic. Each topic has at most one question waiting.

export interface TopicQuestion {
  id: string;
  topic_id: number;
  topic_version: number;
  /** The topic's. */
  name: string;
  kind: "proposal" | "withdrawal";
  /** The record in words, as it was when the leads were asked. */
  figures: string;
  triage: Address | null;
  card_id: string | null;
  outcome: string | null;
  created_at: Date;
}

export interface Posting {
  outbox: Outbox;
  roster: Roster;
}

export const LABELS = { proposal: "Let it answer by itself", withdrawal: "Restore", refusal: "Keep drafts" };

const WITH_NAME =
  "select question.*, name from topic_questions question join answer_topics topic on topic.id = topic_id";
const TOPIC_REFERENCE = /^(\d{1,9})-(\d{1,9})$/;

type TopicReference = Pick<Topic, "id" | "version">;

/** What a button holds. */
export function referenceTo({ id, version }: TopicReference): string {
  return `${id}-${version}`;
}

export function readTopicReference(text: string): TopicReference | null {
  const [, id, version] = TOPIC_REFERENCE.exec(text) ?? [];
  return id ? { id: Number(id), version: Number(version) } : null;
}

export function titleOfQuestion({ kind, name }: TopicQuestion): string {
  return kind === "proposal" ? `${name} could answer by itself` : `${name} is back in drafts`;
}

export function describeQuestion(question: TopicQuestion): string {
  return `Topic ${question.topic_id}: ${titleOfQuestion(question)}. ${question.figures}`;
}

function buttonsOf({ kind, topic_id, topic_version }: TopicQuestion): ReplyPart {
  const id = referenceTo({ id: topic_id, version: topic_version });
  const buttons: Button[] = [
    { label: LABELS[kind], press: { action: "grant_topic", id }, primary: kind === "proposal" },
    { label: LABELS.refusal, press: { action: "withdraw_topic", id } },
  ];
  return { type: "buttons", buttons };
}

export async function askLeads(
  tx: Transaction,
  { outbox, roster }: Posting,
  topic: Topic,
  kind: TopicQuestion["kind"],
  figures: string,
): Promise<void> {
  const { triage } = roster;
  const question = await one<TopicQuestion>(
    tx,
    `insert into topic_questions (topic_id, topic_version, kind, figures, triage) values ($1, $2, $3, $4, $5)
     returning *, $6::text as name`,
    [topic.id, topic.version, kind, figures, triage, topic.name],
  );
  if (!triage) return;
  const leads = namedLeads(roster);
  const text =
    kind === "proposal"
      ? "A topic has earned the right to answer without a draft. A lead decides."
      : "I've stopped answering a topic by myself. A lead can restore it.";
  const heading: ReplyPart = { type: "mentions", people: leads, text };
  const body: Reply = [heading, say(describeQuestion(question)), buttonsOf(question)];
  const cardId = await outbox.post(tx, staffPost(triage, "card", body, [heading, DETAILS_LEFT_OUT]));
  await tx.query("update topic_questions set card_id = $2 where id = $1", [question.id, cardId]);
  await alertIfNoneCanBeMentioned(tx, outbox, triage, leads, `${text} Say “autonomy ${topic.id}” to see it.`);
}

export function questionAboutTopic(sql: Sql, topicId: number): Promise<TopicQuestion | null> {
  return maybeOne(sql, `${WITH_NAME} where topic_id = $1 and outcome is null`, [topicId]);
}

/** Its card loses its buttons, and says how it ended. */
export async function endQuestion(
  tx: Transaction,
  outbox: Outbox,
  question: TopicQuestion,
  outcome: string,
): Promise<void> {
  const { id, triage, card_id: cardId } = question;
  await tx.query("update topic_questions set outcome = $2 where id = $1", [id, outcome]);
  if (!triage || !cardId) return;
  const body = [say(describeQuestion(question)), say(outcome)];
  await outbox.post(tx, { ...staffPost(triage, "update", body), underPostId: cardId });
}

export function findTopicQuestion(sql: Sql, id: string): Promise<TopicQuestion | null> {
  return maybeOne(sql, `${WITH_NAME} where question.id = $1`, [id]);
}

export async function waitingTopicQuestions(sql: Sql): Promise<TopicQuestion[]> {
  return (await sql.query<TopicQuestion>(`${WITH_NAME} where outcome is null order by question.id`)).rows;
}
