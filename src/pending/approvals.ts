import { alertIfNoneCanBeMentioned } from "../desk/alerts.ts";
import { type Desk, type DeskStep, refuse, type Visit, type Work } from "../desk/desk.ts";
import { standingOf } from "../desk/escalations/card.ts";
import { directTo, inPlace } from "../domain/adapter.ts";
import type { Place } from "../domain/message.ts";
import { type Address, type Person, splitAddress } from "../domain/people.ts";
import { type Button, type Reply, say } from "../domain/reply.ts";
import { truncate } from "../domain/text.ts";
import {
  APPROVAL_LENGTH,
  type ApprovalRequest,
  outsideCall,
  PLUGIN_SEPARATOR,
  type ToolResult,
} from "../domain/tools.ts";
import { describeArguments } from "../domain/wording.ts";
import { lockKey, maybeOne, one, type Sql } from "../infra/postgres/database.ts";
import { DETAILS_LEFT_OUT, staffPost } from "../messaging/outbox/staff-posts.ts";
import { setTimer, type Timer } from "../messaging/timers.ts";
import { namedLeads } from "../people/roster.ts";
import { liveToken, TOKEN } from "../people/tokens.ts";
import { audit } from "../tools/audit.ts";
import type { Gateway } from "../tools/gateway.ts";

const RESULT_SHOWN = 2500;
/** Beside the arguments, a description names the tool or the fields. */
const DESCRIPTION_LENGTH = APPROVAL_LENGTH + 100;

export interface Approval extends ApprovalRequest {
  id: string;
  /** Both null for a call from outside any conversation. */
  conversation_id: string | null;
  place: Place | null;
  asker: Person;
  triage: Address | null;
  card_id: string | null;
  status: "pending" | "approved" | "declined" | "expired";
}

export function describeApproval({ id, asker, tool, args, reason }: Approval): string {
  const change = tool.startsWith("update_")
    ? `change ${describeArguments(args)}`
    : `run ${tool} with ${JSON.stringify(args)}`;
  const request = `Approval ${id}: ${asker.name} (${asker.id}, ${standingOf(asker)}) asks to ${truncate(change, DESCRIPTION_LENGTH)}.`;
  return reason ? `${request} ${reason}` : request;
}

/** Stores a call that waits for a lead. Returns the id of its card; null when there is no triage channel. */
export async function askForApproval(
  desk: Desk,
  work: Work,
  visit: Pick<Visit, "caller"> & Partial<Visit>,
  { key, tool, args, reason }: ApprovalRequest,
): Promise<string | null> {
  const { sql } = work;
  const { triage } = desk.roster;
  const { conversationId = null, place, caller } = visit;
  const expiresAt = new Date(Date.now() + desk.policy.approvals.expire_after);
  const approval = await one<Approval>(
    sql,
    `insert into approvals (key, conversation_id, place, asker, tool, args, triage, expires_at, reason)
     values ($1, $2, $3, $4, $5, $6, $7, $8, $9) returning *`,
    [key, conversationId, place, caller.person, tool, args, triage, expiresAt, reason],
  );
  const { id } = approval;
  await setTimer(sql, { kind: "approval_expiry", subject: id }, expiresAt);
  await audit(sql, {
    actor: caller.person,
    turnId: visit.turnId,
    action: "ask_approval",
    subject: tool,
    args: { ...args, approval_id: id },
  });
  if (!triage) return null;

  const buttons: Button[] = [
    { label: "Approve", press: { action: "approve", id }, primary: true },
    { label: "Decline", press: { action: "decline", id } },
  ];
  const heading: Reply = [
    { type: "mentions", people: namedLeads(desk.roster), text: "A change needs a lead's approval." },
  ];
  const body: Reply = [...heading, say(describeApproval(approval)), { type: "buttons", buttons }];
  // With the arguments left out there are no buttons: nobody should approve what they cannot see.
  const cardId = await work.post({
    ...staffPost(triage, "card", body, [...heading, DETAILS_LEFT_OUT]),
    conversationId,
  });
  await sql.query("update approvals set card_id = $2 where id = $1", [id, cardId]);
  await alertIfNoneCanBeMentioned(
    work,
    triage,
    namedLeads(desk.roster),
    "A change needs a lead's approval. Say “approvals” to see it.",
  );
  return cardId;
}

/** In a transaction, this also holds off another that would add one with the same key. */
export async function approvalWithKey(
  sql: Sql,
  key: string,
): Promise<Pick<Approval, "id" | "status"> | null> {
  await lockKey(sql, key);
  return maybeOne(sql, "select id, status from approvals where key = $1", [key]);
}

export async function pendingApprovals(sql: Sql): Promise<Approval[]> {
  return (
    await sql.query<Approval>(
      "select * from approvals where status = 'pending' and expires_at > now() order by id",
    )
  ).rows;
}

/** Those that this lead has decided, but whose process stopped before anyone was told. */
export async function unfinishedApprovals(sql: Sql, lead: Person): Promise<Approval[]> {
  const query = "select * from approvals where decided_by = $1 and not is_announced order by id";
  return (await sql.query<Approval>(query, [lead.id])).rows;
}

interface Announcement {
  toAsker: string;
  toStaff: string;
  /** What the tool said. It goes on the card, or only to the asker when the tool is for leads. */
  details?: Reply;
  isForLeads?: boolean;
}

async function announce(work: Work, approval: Approval, announcement: Announcement): Promise<void> {
  const { id, conversation_id: conversationId, place, asker, triage, card_id: cardId } = approval;
  const { toAsker, toStaff, details = [], isForLeads = false } = announcement;
  const first = "update approvals set is_announced = true where id = $1 and not is_announced";
  if (!(await work.sql.query(first, [id])).rowCount) return;
  if (place) await work.post({ kind: "notice", conversationId, to: inPlace(place), body: [say(toAsker)] });
  if (place && isForLeads && details.length > 0) {
    const to = place.kind === "direct" ? inPlace(place) : directTo(asker.id);
    await work.post({ kind: "notice", conversationId, to, body: details });
  }
  if (!triage || !cardId) return;
  const card = [say(describeApproval(approval)), say(toStaff), ...(isForLeads ? [] : details)];
  await work.post({ ...staffPost(triage, "update", card, [say(toStaff)]), underPostId: cardId });
}

/** A plug-in's result is in no record of ours, so staff would see it nowhere else. */
function detailsOf({ tool }: Approval, result: ToolResult | null): Reply {
  if (!result) return [];
  if (!result.success) return [say(result.error)];
  if (!tool.includes(PLUGIN_SEPARATOR)) return [];
  return [say(`It returned: ${truncate(JSON.stringify(result.data) ?? "nothing", RESULT_SHOWN)}`)];
}

/** As the asker, whose rights are checked again, and under the approval's own key. */
async function run(
  { db, adapters, identity }: Desk,
  gateway: Gateway,
  { id, asker, place, tool, args }: Approval,
): Promise<ToolResult> {
  const { platform, id: tokenId } = splitAddress(asker.id);
  if (platform === TOKEN && !(await liveToken(db, Number(tokenId))))
    return { success: false, error: "Its token has been revoked." };
  const adapter = place && adapters.get(place.platform);
  const context = { ...outsideCall(asker), writeKey: `approval:${id}` };
  if (place && adapter) context.caller = await identity.identify(adapter, asker.id, place);
  return gateway.call(tool, args, context);
}

/**
 * Takes a lead's decision and runs the call. Both can be repeated by the same turn after a crash, to the same end.
 * What it returns announces the result, in the turn's commit.
 */
export async function decideApproval(
  desk: Desk,
  gateway: Gateway,
  { caller: { person }, turnId }: Visit,
  id: string,
  approves: boolean,
): Promise<DeskStep> {
  if (person.role !== "lead") return async () => refuse("Only a lead can approve or decline.");
  const approval = await maybeOne<Approval>(
    desk.db,
    `update approvals set status = $2, decided_by = $3, decided_in = $4
     where id = $1 and (status = 'pending' and expires_at > now() or decided_in = $4) returning *`,
    [id, approves ? "approved" : "declined", person.id, turnId],
  );
  if (!approval) {
    const earlier = await maybeOne<Approval>(desk.db, "select status from approvals where id = $1", [id]);
    const state =
      earlier?.status === "pending" || earlier?.status === "expired"
        ? "has expired"
        : `was already ${earlier?.status}`;
    return async () =>
      refuse(earlier ? `That ${state}, so I've done nothing.` : `There is no approval ${id}.`);
  }

  const result = approves ? await run(desk, gateway, approval) : null;
  return async (work) => {
    const { wording } = desk;
    const failure = result?.success === false ? result.error : null;
    const toAsker = failure
      ? wording(result && "outcome" in result ? "approval_unknown" : "change_failed", { reason: "" }).trim()
      : wording(approves ? "approval_granted" : "approval_declined");
    const toStaff = `${approves ? "Approved" : "Declined"} by ${person.name}${failure ? ", but it failed." : "."}`;
    const isForLeads = gateway.describe(approval.tool)?.policy.access === "lead";
    await announce(work, approval, { toAsker, toStaff, details: detailsOf(approval, result), isForLeads });
    return { text: failure ? `${toStaff} ${failure}` : toStaff, quiet: true };
  };
}

export async function expireApproval({ wording }: Desk, work: Work, { subject }: Timer): Promise<void> {
  const query = "update approvals set status = 'expired' where id = $1 and status = 'pending' returning *";
  const approval = await maybeOne<Approval>(work.sql, query, [subject]);
  if (!approval) return;
  await announce(work, approval, {
    toAsker: wording("approval_expired"),
    toStaff: "Expired: no lead answered in time.",
  });
  await audit(work.sql, { actor: "timer", action: "expire_approval", args: { approval_id: subject } });
}
