import type { Wording } from "../../domain/wording.ts";
import type { Log } from "../../infra/log.ts";
import { forgetCopy } from "../../messaging/inbox/marked.ts";
import type { Outbox } from "../../messaging/outbox/outbox.ts";
import type { TurnAttempt } from "../../messaging/turns/runner.ts";

/** A mark that keeps failing is no request of its sender's, so it opens no ticket. The message is still there to be marked. */
export async function setMarkAside(
  { outbox, log }: { outbox: Outbox; log: Log },
  attempt: TurnAttempt,
  wording: Wording,
): Promise<void> {
  const { ref, sender } = attempt.turn;
  await attempt.commit(async (tx) => {
    await forgetCopy(tx, ref.id);
    await outbox.alert(tx, [sender], wording("mark_failed"));
    return { status: "failed", reason: "a mark was set aside after repeated failures" };
  });
  log.error({ turn: ref.id }, "A mark kept failing and was set aside");
}
