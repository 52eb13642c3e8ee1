import { oldRows, type RetentionPart } from "../infra/postgres/retention.ts";

export const toolsRetention: RetentionPart = {
  rules: () => [
    // A failed message can be retried, and then needs its keys.
    oldRows({
      keptFor: "finished",
      table: "tool_writes",
      where: "created_at < $1 and not exists (select from unfinished_turns where turn_id = old.turn_id)",
    }),
  ],
};
