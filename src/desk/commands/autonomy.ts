import { type Outcome, refuse } from "../../domain/outcome.ts";
import type { Button, TablePart } from "../../domain/reply.ts";
import { say } from "../../domain/reply.ts";
import { plural, truncate } from "../../domain/text.ts";
import { termOf, wordsOf } from "../../domain/words.ts";
import type { Sql, Transaction } from "../../infra/postgres/database.ts";
import { type Autonomy, standingOfTopic } from "../../pending/autonomy/autonomy.ts";
import { figuresOf, type ListedTopic, listTopics } from "../../pending/autonomy/listing.ts";
import { LABELS, readTopicReference, referenceTo } from "../../pending/autonomy/questions.ts";
import { describeRule } from "../../pending/autonomy/rule.ts";
import type { Topic } from "../../pending/autonomy/topics.ts";
import { type Actor, requireLead } from "../../tickets/actor.ts";
import { audited } from "./audited.ts";

// What staff type and press about the topics that answer by themselves.

const MOST_ROWS = 30;
const NAME_LENGTH = 60;
const NO_TOPICS = "There are no topics yet. Each appears with its first draft, in a channel in draft mode.";

function termsOf(text: string): string[] {
  return [...new Set(wordsOf(text).map(termOf))];
}

/** By number or whole name, or else those whose names have the most of these words. With `needsAll`, they must have every one. */
export function topicsCalled<One extends Pick<Topic, "id" | "name">>(
  topics: One[],
  words: string,
  { needsAll }: { needsAll: boolean },
): One[] {
  const [, number] = /^#?(\d+)$/.exec(words) ?? [];
  if (number) return topics.filter(({ id }) => id === Number(number));
  const wanted = termsOf(words);
  const scored = topics.map((topic) => {
    const title = termsOf(/“(.*)”/.exec(topic.name)?.[1] ?? topic.name);
    // In a sentence, "help" or "page" would fit every page.
    const terms = needsAll ? termsOf(topic.name) : title;
    const shared = wanted.filter((term) => terms.includes(term)).length;
    const isWholeName = shared === wanted.length && title.every((term) => wanted.includes(term));
    return { topic, shared, isWholeName };
  });
  const needed = Math.max(1, ...(needsAll ? [wanted.length] : scored.map(({ shared }) => shared)));
  const found = scored.filter(({ shared }) => shared >= needed);
  const named = found.filter(({ isWholeName }) => isWholeName);
  return (named.length > 0 ? named : found).map(({ topic }) => topic);
}

function stateOf({ is_automatic, question }: ListedTopic): string {
  if (question) return question.kind === "proposal" ? "Proposed" : "Withdrawn";
  return is_automatic ? "By itself" : "Drafts";
}

function tableOf(topics: ListedTopic[]): TablePart {
  const rows = topics
    .slice(0, MOST_ROWS)
    .map((topic) => [
      String(topic.id),
      truncate(topic.name, NAME_LENGTH),
      stateOf(topic),
      ...[topic.unchanged, topic.edited, topic.discarded, topic.automatic].map(String),
    ]);
  return {
    type: "table",
    title: "Topics, with all their answers so far",
    columns: ["No.", "Topic", "Now", "Unchanged", "Edited", "Discarded", "By itself"],
    rows,
    ...(topics.length > MOST_ROWS && { note: `These are the first ${MOST_ROWS}. The console has all.` }),
  };
}

async function showTopic(sql: Sql, autonomy: Autonomy, topic: ListedTopic): Promise<Outcome> {
  const id = referenceTo(topic);
  const { question } = topic;
  const grant: Button = { label: LABELS[question?.kind ?? "proposal"], press: { action: "grant_topic", id } };
  const withdraw = (label: string): Button => ({ label, press: { action: "withdraw_topic", id } });
  const whileInDrafts = question ? [grant, withdraw(LABELS.refusal)] : [grant];
  const figures = await figuresOf(sql, topic, autonomy.rule);
  return {
    text: "Here is that topic. A lead can change it with a button, and “autonomy” lists all.",
    more: [
      say(`Topic ${topic.id}: ${standingOfTopic(topic)}. ${figures}`),
      { type: "buttons", buttons: topic.is_automatic ? [withdraw("Back to drafts")] : whileInDrafts },
    ],
  };
}

/** Words that fit no topic get the whole table. */
export async function showTopics(sql: Sql, autonomy: Autonomy, about: string | undefined): Promise<Outcome> {
  const all = await listTopics(sql);
  if (all.length === 0) return { text: `${NO_TOPICS} ${describeRule(autonomy.rule)}` };
  const meant = about ? topicsCalled(all, about, { needsAll: false }) : [];
  if (meant[0] && meant.length === 1) return showTopic(sql, autonomy, meant[0]);
  const automatic = all.filter(({ is_automatic }) => is_automatic).length;
  return {
    text: `In draft mode, I answer ${automatic} of ${plural(all.length, "topic")} by myself. ${describeRule(autonomy.rule)}`,
    more: [
      tableOf(meant.length > 0 ? meant : all),
      say(
        "Say “autonomy” and a number for one topic's record. A lead can say “grant topic” or “withdraw topic” with it.",
      ),
    ],
  };
}

type TopicAction = "grant_topic" | "withdraw_topic";

export async function decideNamedTopic(
  tx: Transaction,
  autonomy: Autonomy,
  actor: Actor,
  { name: action, topic: words }: { name: TopicAction; topic: string },
): Promise<Outcome> {
  const meant = topicsCalled(await listTopics(tx), words, { needsAll: true });
  const id = meant.length === 1 ? (meant[0]?.id ?? null) : null;
  return audited(tx, actor, { action, args: { topic_id: id } }, async () => {
    requireLead(actor);
    if (id !== null) return autonomy.decide(tx, actor, { id, isAutomatic: action === "grant_topic" });
    if (meant.length === 0)
      return refuse(
        `I know no topic “${truncate(words, NAME_LENGTH)}”, so I've changed nothing. “autonomy” lists them.`,
      );
    const text = "Several topics have those words, so I've changed nothing. Say it again with a number.";
    return { ...refuse(text), more: [tableOf(meant)] };
  });
}

export function decidePressedTopic(
  tx: Transaction,
  autonomy: Autonomy,
  actor: Actor,
  { action, id }: { action: TopicAction; id: string },
): Promise<Outcome> {
  const shown = readTopicReference(id);
  return audited(tx, actor, { action, args: { topic_id: shown?.id ?? null } }, async () =>
    shown
      ? autonomy.decide(tx, actor, { ...shown, isAutomatic: action === "grant_topic" })
      : refuse("That button names no topic."),
  );
}
