import { isStaff } from "../domain/people.ts";
import { errorText } from "../domain/text.ts";
import type { Agent } from "../domain/turn.ts";
import { MINUTE_MS } from "../infra/time.ts";
import { setTimer, type Timer, type TimerKind, takeDueTimer } from "../messaging/timers.ts";
import { expireApproval } from "../pending/approvals.ts";
import type { Desk, Transact, Work } from "./desk.ts";
import { postDigest } from "./digest.ts";
import { refreshCard } from "./escalations/card.ts";
import { onDeadline } from "./escalations/deadlines.ts";
import { isActive, lockEscalation, updateEscalation } from "./escalations/store.ts";
import { retryCard } from "./escalations/undelivered.ts";

const MOST_AT_ONCE = 100;
const BRIEFS_AT_ONCE = 4;
const MESSAGES_IN_BRIEF = 10;

const HANDLERS: Record<
  Exclude<TimerKind, "brief">,
  (desk: Desk, work: Work, timer: Timer) => Promise<void>
> = {
  response_warning: onDeadline,
  response_breach: onDeadline,
  resolution_warning: onDeadline,
  resolution_breach: onDeadline,
  card_retry: retryCard,
  approval_expiry: expireApproval,
  digest: postDigest,
};

/** A timer goes in the same transaction as what it does, so it fires once, whichever process takes it. */
export async function fireTimers(desk: Desk, transact: Transact): Promise<void> {
  const kinds = Object.keys(HANDLERS) as TimerKind[];
  for (let fired = 0; fired < MOST_AT_ONCE; fired++) {
    const taken: { timer: Timer | null } = { timer: null };
    try {
      await transact(async (work) => {
        taken.timer = await takeDueTimer(work.sql, kinds);
        if (taken.timer) await HANDLERS[taken.timer.kind as keyof typeof HANDLERS](desk, work, taken.timer);
      });
    } catch (error) {
      if (!taken.timer) throw error;
      // Put off, so that it does not hold up the timers behind it.
      desk.log.error({ ...taken.timer, error: errorText(error) }, "A timer failed, and will be tried again");
      await setTimer(desk.db, taken.timer, new Date(Date.now() + MINUTE_MS));
    }
    if (!taken.timer) return;
  }
}

async function writeBrief(desk: Desk, transact: Transact, agent: Agent): Promise<void> {
  // Taken before the model is asked, and never tried again: the card is whole without it.
  const timer = await takeDueTimer(desk.db, ["brief"]);
  const before = timer && (await lockEscalation(desk.db, timer.subject));
  if (!before || !isActive(before)) return;
  const { rows } = await desk.db.query<{ text: string }>(
    `select content ->> 'text' as text from inbox where conversation_id = any($1) and sender = $2 and reason is null
     order by id desc limit ${MESSAGES_IN_BRIEF}`,
    [before.conversationIds, before.asker.id],
  );
  // What a colleague asked the bot before may be for their eyes only, and the brief goes to all staff.
  const earlier = isStaff(before.asker) ? [] : rows.map(({ text }) => text).reverse();
  const brief = await agent.brief([...new Set([...earlier, before.request])].filter(Boolean), before.tried);
  if (!brief) return;
  await transact(async (work) => {
    const escalation = await lockEscalation(work.sql, before.id);
    if (escalation) await refreshCard(desk, work, await updateEscalation(work.sql, escalation, { brief }));
  });
}

/** Adds the model's summary and suggested reply to new cards. It has its own loop, since a model can be slow. */
export async function writeBriefs(desk: Desk, transact: Transact, agent: Agent): Promise<void> {
  await Promise.all(Array.from({ length: BRIEFS_AT_ONCE }, () => writeBrief(desk, transact, agent)));
}
