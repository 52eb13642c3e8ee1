import { oldRows, type RetentionPart } from "../infra/postgres/retention.ts";
import { AUTONOMY_RETENTION } from "./autonomy/retention.ts";

export const pendingRetention: RetentionPart = {
  holds: {
    conversation: (id) => `exists (select from approvals where conversation_id = ${id} and status = 'pending')
      or exists (select from confirmations where conversation_id = ${id} and status = 'pending' and expires_at > now())`,
    post: (id) => `exists (select from approvals where card_id = ${id} and status = 'pending')
      or exists (select from drafts where card_id = ${id} and status = 'pending')
      or exists (select from topic_questions where card_id = ${id} and outcome is null)`,
  },
  rules: () => [
    oldRows({ keptFor: "transcripts", table: "approvals", where: "created_at < $1 and status <> 'pending'" }),
    oldRows({ keptFor: "transcripts", table: "drafts", where: "created_at < $1 and status <> 'pending'" }),
    oldRows({
      keptFor: "finished",
      table: "confirmations",
      where: "expires_at < $1 and not exists (select from unfinished_turns where turn_id = old.decided_in)",
    }),
    ...AUTONOMY_RETENTION,
  ],
};
