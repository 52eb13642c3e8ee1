import { oldRows, type RetentionPart } from "../infra/postgres/retention.ts";

export const peopleRetention: RetentionPart = {
  rules: () => [
    oldRows({ keptFor: "finished", table: "verifications", where: "expires_at < $1" }),
    oldRows({ keptFor: "finished", table: "sign_ins", where: "expires_at < $1" }),
    oldRows({ keptFor: "finished", table: "deferred_requests", where: "created_at < $1" }),
  ],
};
