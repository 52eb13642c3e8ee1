import type { Transact, Work } from "../desk/desk.ts";
import { type Database, type Sql, transaction } from "../infra/postgres/database.ts";
import type { Wake } from "../infra/queue.ts";
import { discardHeld, dropAnswers, releaseHeld, repost } from "./outbox/recall.ts";
import { enqueue } from "./outbox/store.ts";

/** The desk's view of a transaction that someone else has begun. What it posts is left to the sweeper unless `toWake` is read. */
export function workOn(sql: Sql, toWake: string[] = []): Work {
  return {
    sql,
    async post(post) {
      const id = await enqueue(sql, post);
      if (!post.held) toWake.push(id);
      return id;
    },
    async dropAnswers(conversationIds) {
      toWake.push(...(await dropAnswers(sql, conversationIds)));
    },
    async release(postIds, body) {
      const released = await releaseHeld(sql, postIds, body);
      toWake.push(...released);
      return released.length > 0;
    },
    discard: (postIds) => discardHeld(sql, postIds),
    async repost(postId, post) {
      await repost(sql, postId, post);
      toWake.push(postId);
    },
    async resubmit(conversationId, { key, sender, place, content }) {
      await sql.query(
        `insert into inbox (key, conversation_id, sender, place, content, addressee, starts_thread, status, sent_at)
         values ($1, $2, $3, $4, $5, 'bot', false, 'pending', now())`,
        [key, conversationId, sender, place, content],
      );
    },
  };
}

export function transactor(db: Database, wake: Wake): Transact {
  return async (run) => {
    const toWake: string[] = [];
    const result = await transaction(db, (sql) => run(workOn(sql, toWake)));
    // Only after the commit: a job added inside it could run before its row exists.
    await Promise.all(toWake.map((id) => wake("post", id)));
    return result;
  };
}
