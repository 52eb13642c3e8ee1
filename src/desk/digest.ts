import { type Reply, say } from "../domain/reply.ts";
import { plural, truncate } from "../domain/text.ts";
import type { Sql } from "../infra/postgres/database.ts";
import { HOUR_MS } from "../infra/time.ts";
import { staffPost } from "../messaging/outbox/staff-posts.ts";
import { keepTimer } from "../messaging/timers.ts";
import { pendingApprovals } from "../pending/approvals.ts";
import { pendingDrafts } from "../pending/drafts.ts";
import { nextTimeOfDay } from "../tickets/hours.ts";
import type { Desk, Work } from "./desk.ts";
import { type Escalation, listActive, titleOf } from "./escalations/store.ts";

const MOST_ROWS = 50;

export async function scheduleDigest({ policy }: Desk, sql: Sql): Promise<void> {
  if (policy.digest.at !== "off")
    await keepTimer(
      sql,
      { kind: "digest", subject: "daily" },
      nextTimeOfDay(policy.hours, policy.digest.at, new Date()),
    );
}

function row(escalation: Escalation): string[] {
  const { asker, priority, owner, openedAt, respondedAt, respondBy, resolveBy } = escalation;
  const isLate = (respondedAt ? resolveBy : respondBy) < new Date();
  return [
    titleOf(escalation),
    truncate(asker.name, 24),
    priority,
    `${Math.floor((Date.now() - openedAt.getTime()) / HOUR_MS)} h`,
    truncate(owner?.name ?? "nobody", 24),
    `${respondedAt ? "resolution" : "first response"}${isLate ? " (late)" : ""}`,
  ];
}

/** Each triage channel gets its own list, longest wait first. One with nobody waiting gets nothing. */
export async function postDigest(desk: Desk, work: Work): Promise<void> {
  if (desk.policy.digest.at === "off") return;
  const escalations = await listActive(work.sql);
  const approvals = await pendingApprovals(work.sql);
  const drafts = await pendingDrafts(work.sql);
  for (const triage of new Set(
    [...escalations, ...approvals, ...drafts].flatMap((one) => one.triage ?? []),
  )) {
    const waiting = escalations.filter((one) => one.triage === triage);
    const toApprove = approvals.filter((one) => one.triage === triage).length;
    const toSend = drafts.filter((one) => one.triage === triage).length;
    const table = {
      type: "table" as const,
      title: `Daily digest: ${waiting.length} waiting`,
      columns: ["What", "Who", "Priority", "For", "With", "Waits for"],
      rows: waiting.slice(0, MOST_ROWS).map(row),
      ...(waiting.length > MOST_ROWS && { note: `Showing the first ${MOST_ROWS}.` }),
    };
    const body: Reply = [
      ...(waiting.length > 0 ? [table] : []),
      ...(toApprove > 0 ? [say(`Waiting for a lead: ${plural(toApprove, "approval")}.`)] : []),
      ...(toSend > 0 ? [say(`Waiting to be sent: ${plural(toSend, "draft")}.`)] : []),
    ];
    await work.post(staffPost(triage, "alert", body));
  }
  await scheduleDigest(desk, work.sql);
}
