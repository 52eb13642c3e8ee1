import { Router } from "express";
import type { TopicPage, TopicRow } from "../../../../adapters/web/autonomy-types.ts";
import { figuresOf, type ListedTopic, listTopics } from "../../../pending/autonomy/listing.ts";
import { referenceTo } from "../../../pending/autonomy/questions.ts";
import { describeRule } from "../../../pending/autonomy/rule.ts";
import type { ConsoleOptions } from "../options.ts";
import { paged } from "./paging.ts";

export function autonomyRoutes({ db, policy }: Pick<ConsoleOptions, "db" | "policy">): Router {
  return Router().get("/autonomy", async ({ query }, response) => {
    const topics = await listTopics(db);
    async function rowOf(topic: ListedTopic): Promise<TopicRow> {
      const { id, name, unchanged, edited, discarded, automatic, question } = topic;
      return {
        id,
        reference: referenceTo(topic),
        name,
        isAutomatic: topic.is_automatic,
        question: question && { key: `topic-${question.id}`, kind: question.kind },
        figures: await figuresOf(db, topic, policy.autonomy),
        totals: { unchanged, edited, discarded, automatic },
      };
    }
    const page = await paged(query.page, topics.length, (start, end) =>
      Promise.all(topics.slice(start, end).map(rowOf)),
    );
    response.json({ ...page, rule: describeRule(policy.autonomy) } satisfies TopicPage);
  });
}
