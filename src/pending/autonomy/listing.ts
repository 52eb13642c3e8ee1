import type { Sql } from "../../infra/postgres/database.ts";
import { recordOf } from "./answers.ts";
import { type TopicQuestion, waitingTopicQuestions } from "./questions.ts";
import { type AutonomyRule, describeRecord } from "./rule.ts";
import { allTopics, type Topic } from "./topics.ts";

// The topics as staff are shown them, in a chat and in the console.

export interface ListedTopic extends Topic {
  question: TopicQuestion | null;
}

/** Those that wait for a lead come first. */
export async function listTopics(sql: Sql): Promise<ListedTopic[]> {
  const questions = new Map((await waitingTopicQuestions(sql)).map((one) => [one.topic_id, one]));
  return (await allTopics(sql))
    .map((topic) => ({ ...topic, question: questions.get(topic.id) ?? null }))
    .sort((a, b) => Number(b.question !== null) - Number(a.question !== null));
}

/** A withdrawal begins a new record, so it is the one before that a lead needs to see. */
export async function figuresOf(sql: Sql, topic: ListedTopic, rule: AutonomyRule): Promise<string> {
  const { question, is_automatic } = topic;
  if (question?.kind === "withdrawal") return `It was withdrawn. ${question.figures}`;
  return describeRecord(await recordOf(sql, topic, rule), is_automatic, rule);
}
