import type { Transaction } from "../infra/postgres/database.ts";
import { type Database, transaction } from "../infra/postgres/database.ts";
import { resubmit } from "../messaging/inbox/store.ts";
import type { Outbox } from "../messaging/outbox/outbox.ts";
import { discardHeld } from "../messaging/outbox/recall.ts";
import type { Transact, Work } from "./desk.ts";

/** The desk's view of a transaction. */
export function workOn(sql: Transaction, outbox: Outbox): Work {
  return {
    sql,
    post: (post) => outbox.post(sql, post),
    dropAnswers: (conversationIds) => outbox.dropAnswers(sql, conversationIds),
    release: (postIds, body) => outbox.release(sql, postIds, body),
    discard: (postIds) => discardHeld(sql, postIds),
    repost: (postId, post) => outbox.repost(sql, postId, post),
    resubmit: (conversationId, message) => resubmit(sql, conversationId, message),
  };
}

export function transactor(db: Database, outbox: Outbox): Transact {
  return (run) => transaction(db, (tx) => run(workOn(tx, outbox)));
}
