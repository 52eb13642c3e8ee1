import { directTo } from "../../domain/adapter.ts";
import type { Outcome } from "../../domain/outcome.ts";
import { type Caller, mayShowRecords } from "../../domain/people.ts";
import { say } from "../../domain/reply.ts";
import type { TransactionStep } from "../../infra/postgres/database.ts";
import type { Outbox } from "../../messaging/outbox/outbox.ts";

/** Where anyone but staff can read, the outcome goes to the writer in a direct message, and nothing is said in place. */
export function unseenByOthers(
  outbox: Outbox,
  caller: Caller,
  step: TransactionStep<Outcome>,
): TransactionStep<Outcome> {
  if (mayShowRecords(caller)) return step;
  return async (tx) => {
    const { text, more = [] } = await step(tx);
    const body = [say(text), ...more];
    await outbox.post(tx, { kind: "notice", conversationId: null, to: directTo(caller.person.id), body });
    return { text, quiet: true };
  };
}
