import { oldRows, type RetentionPart } from "../../src/infra/postgres/retention.ts";

export const analyticsRetention: RetentionPart = {
  rules: () => [oldRows({ keptFor: "finished", table: "remembered_queries", where: "created_at < $1" })],
};
