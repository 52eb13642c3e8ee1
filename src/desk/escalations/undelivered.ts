import { say } from "../../domain/reply.ts";
import { maybeOne } from "../../infra/postgres/database.ts";
import { backoffMs, MINUTE_MS } from "../../infra/time.ts";
import type { FailedPost } from "../../messaging/outbox/sender.ts";
import { staffPost } from "../../messaging/outbox/staff-posts.ts";
import { setTimer, type Timer } from "../../messaging/timers.ts";
import { namedLeads } from "../../people/roster.ts";
import { alertPeople } from "../alerts.ts";
import type { Desk, Work } from "../desk.ts";
import { routeFor } from "../policy/rules.ts";
import { cardPost } from "./card.ts";
import { caseOf } from "./deadlines.ts";
import { type Escalation, isActive, lockByCard, lockEscalation, titleOf, updateEscalation } from "./store.ts";

/** A refusal does not pass by itself, so a card is tried again only as often as someone might have mended the channel. */
const FIRST_RETRY_MS = MINUTE_MS / 2;

/** Tells staff that a post was refused: in triage, or directly when triage is what refused. */
export async function reportUndelivered(
  desk: Desk,
  work: Work,
  { id, kind, to, fileId, refusals }: FailedPost,
  reason: string,
): Promise<void> {
  const { triage } = desk.roster;
  const where = `${to.platform}:${"user" in to ? to.user : to.channel}`;
  if ((kind === "reply" || kind === "notice") && triage) {
    const text = [
      say(
        `I couldn't deliver a ${fileId ? "file" : "reply"} to ${where} (${reason}), so they have not seen it.`,
      ),
    ];
    await work.post(staffPost(triage, "alert", text, text));
  }
  if (kind !== "card") return;

  const escalation = await lockByCard(work.sql, id);
  if (escalation)
    await setTimer(
      work.sql,
      { kind: "card_retry", subject: escalation.id },
      new Date(Date.now() + backoffMs(refusals + 1, FIRST_RETRY_MS)),
    );
  if (refusals > 0) return;
  const what = escalation ? `${titleOf(escalation)} needs a person` : "Something waits for a lead";
  const text = `${what}, but I can't post in ${where} (${reason}). Reopen that channel and add me, or set another. \`deskhand status\` lists what waits.`;
  await alertPeople(work, escalation?.leads ?? namedLeads(desk.roster), text);
}

/** Posts a refused card again, to the channel that the settings now give. */
export async function repostIfRefused(desk: Desk, work: Work, escalation: Escalation): Promise<Escalation> {
  const { sql } = work;
  const { cardId } = escalation;
  if (!cardId || !(await maybeOne(sql, "select from outbox where id = $1 and status = 'failed'", [cardId])))
    return escalation;
  const triage = routeFor(desk.policy, await caseOf(desk, sql, escalation))?.channel ?? desk.roster.triage;
  const moved = await updateEscalation(sql, escalation, { triage });
  const card = await cardPost(desk, sql, moved);
  if (card) await work.repost(cardId, card);
  return moved;
}

export async function retryCard(desk: Desk, work: Work, { subject }: Timer): Promise<void> {
  const escalation = await lockEscalation(work.sql, subject);
  if (escalation && isActive(escalation)) await repostIfRefused(desk, work, escalation);
}
