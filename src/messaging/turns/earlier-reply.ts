import { setTimeout as sleep } from "node:timers/promises";
import { maybeOne, type Sql } from "../../infra/postgres/database.ts";
import { SECOND_MS } from "../../infra/time.ts";

const LONGEST_WAIT_MS = 2 * SECOND_MS;
const POLL_MS = 25;

/** A model is shown only answers that were delivered, so one that is just on its way is given a moment to arrive. */
export async function waitForEarlierReply(sql: Sql, conversationId: string): Promise<void> {
  const onItsWay =
    "select from outbox where conversation_id = $1 and kind = 'reply' and status = 'pending' and failures = 0 limit 1";
  const deadline = performance.now() + LONGEST_WAIT_MS;
  while (performance.now() < deadline && (await maybeOne(sql, onItsWay, [conversationId])))
    await sleep(POLL_MS);
}
