import { directTo, inPlace } from "../domain/adapter.ts";
import type { ApprovalEnding, ApprovalRequest, ApprovalStatus } from "../domain/approvals.ts";
import type { Place } from "../domain/message.ts";
import type { Address, Person } from "../domain/people.ts";
import { standingOf } from "../domain/people.ts";
import { toRun } from "../domain/questions.ts";
import type { Button, Reply, ReplyPart } from "../domain/reply.ts";
import { say } from "../domain/reply.ts";
import { truncate } from "../domain/text.ts";
import { APPROVAL_LENGTH, pluginOf } from "../domain/tools.ts";
import type { Wording } from "../domain/wording.ts";
import { describeArguments } from "../domain/wording.ts";
import type { Sql, Transaction } from "../infra/postgres/database.ts";
import { lockKey, maybeOne, one } from "../infra/postgres/database.ts";
import type { Voices } from "../languages/voices.ts";
import { languageIn } from "../messaging/conversations.ts";
import { resubmit } from "../messaging/inbox/store.ts";
import type { Outbox } from "../messaging/outbox/outbox.ts";
import { alertIfNoneCanBeMentioned, DETAILS_LEFT_OUT, staffPost } from "../messaging/outbox/staff-posts.ts";
import type { TimerHandler } from "../messaging/timers.ts";
import { setTimer } from "../messaging/timers.ts";
import type { Roster } from "../people/roster.ts";
import { namedLeads } from "../people/roster.ts";
import type { Actor } from "../tickets/actor.ts";
import { audit } from "../tools/audit.ts";
import { STAFF_WORDING } from "../tools/call-words.ts";
import { changeInWords } from "../tools/change-words.ts";
import { earlierRefusal } from "./approval-look-ups.ts";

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
  status: ApprovalStatus;
  decline_reason: string | null;
}

export function describeApproval({ id, asker, tool, args, reason, words }: Approval): string {
  const who = `Approval ${id}: ${asker.name} (${asker.id}, ${standingOf(asker)})`;
  if (words || pluginOf(tool)) {
    const said = words ?? truncate(changeInWords(toRun(tool), null, args, STAFF_WORDING), DESCRIPTION_LENGTH);
    return [`${who} asks for this.`, said, reason].filter(Boolean).join("\n");
  }
  const change = tool.startsWith("update_")
    ? `change ${describeArguments(args)}`
    : `run ${tool} with ${JSON.stringify(args)}`;
  const request = `${who} asks to ${truncate(change, DESCRIPTION_LENGTH)}.`;
  return reason ? `${request} ${reason}` : request;
}

export interface ApprovalOptions {
  outbox: Outbox;
  roster: Roster;
  voices: Voices;
  expireAfterMs: number;
}

/** Words that may name a record: the operator's receipt, or a lead's reason. */
export interface Particulars {
  text(wording: Wording): string;
  /** Names the asker's rights and the place's readers as they were. Null when unknown: it then goes to the asker alone. */
  audienceKey: string | null;
  isTooMuchForPlace: boolean;
}

export interface Announcement {
  toAsker(wording: Wording): string;
  toStaff: string;
  /** What the tool said. It goes on the card, or only to the asker when the tool is for leads. */
  details?: Reply;
  isForLeads?: boolean;
  particulars?: Particulars | null;
}

export const APPROVAL_TIMER = "approval_expiry";

/** In a transaction, this also holds off another that would add one with the same key. */
export async function approvalWithKey(
  sql: Sql,
  key: string,
): Promise<Pick<Approval, "id" | "status" | "decline_reason"> | null> {
  await lockKey(sql, key);
  return maybeOne(sql, "select id, status, decline_reason from approvals where key = $1", [key]);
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

/** A lead's decision runs nothing for a procedure. It leaves the asker's conversation a turn, which checks again and writes. */
async function resumeProcedure(tx: Transaction, approval: Approval): Promise<void> {
  const { id, key, conversation_id: conversationId, place, asker } = approval;
  if (!conversationId || !place) return;
  await tx.query("update approvals set awaits_procedure = true where id = $1", [id]);
  const press = { action: "resume" as const, id: key };
  await resubmit(tx, conversationId, {
    key: `resume:${key}`,
    sender: asker.id,
    place,
    content: { text: "", press },
  });
}

/** Calls that wait for a lead, with their cards. */
export class Approvals {
  private readonly options: ApprovalOptions;

  constructor(options: ApprovalOptions) {
    this.options = options;
  }

  /** Stores a call. Returns the id of its card; null when there is no triage channel. */
  async ask(
    tx: Transaction,
    actor: Actor,
    { key, tool, args, reason, words, procedure, waitMs }: ApprovalRequest,
  ): Promise<string | null> {
    const { outbox, roster, expireAfterMs } = this.options;
    const { triage } = roster;
    const { person, chat, turnId } = actor;
    const conversationId = chat?.conversationId ?? null;
    const expiresAt = new Date(Date.now() + (waitMs ?? expireAfterMs));
    const refusal = person && (await earlierRefusal(tx, person, { tool, args }));
    const forLead = [reason, refusal].filter(Boolean).join(" ") || null;
    const approval = await one<Approval>(
      tx,
      `insert into approvals (key, conversation_id, place, asker, tool, args, triage, expires_at, reason, words, procedure)
       values ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11) returning *`,
      [key, conversationId, chat?.place, person, tool, args, triage, expiresAt, forLead, words, procedure],
    );
    const { id, asker } = approval;
    await setTimer(tx, { kind: APPROVAL_TIMER, subject: id }, expiresAt);
    await audit(tx, {
      actor: asker,
      turnId,
      action: "ask_approval",
      subject: tool,
      args: { ...args, approval_id: id },
    });
    if (!triage) return null;

    const leads = namedLeads(roster);
    const buttons: Button[] = [
      { label: "Approve", press: { action: "approve", id }, primary: true },
      { label: "Decline", press: { action: "decline", id } },
    ];
    const heading: ReplyPart = { type: "mentions", people: leads, text: "A change needs a lead's approval." };
    const body: Reply = [heading, say(describeApproval(approval)), { type: "buttons", buttons }];
    // With the arguments left out there are no buttons: nobody should approve what they cannot see.
    const card = staffPost(triage, "card", body, [heading, DETAILS_LEFT_OUT]);
    const cardId = await outbox.post(tx, { ...card, conversationId, asker: asker.id, urgency: "escalated" });
    await tx.query("update approvals set card_id = $2 where id = $1", [id, cardId]);
    await alertIfNoneCanBeMentioned(
      tx,
      outbox,
      triage,
      leads,
      "A change needs a lead's approval. Say “approvals” to see it.",
    );
    return cardId;
  }

  /** Tells the asker and staff how it ended, once. */
  async announce(tx: Transaction, approval: Approval, announcement: Announcement): Promise<void> {
    const { outbox, voices } = this.options;
    const { id, conversation_id: conversationId, place, asker, triage, card_id: cardId } = approval;
    const { toAsker, toStaff, details = [], isForLeads = false, particulars } = announcement;
    const first = "update approvals set is_announced = true, outcome = $2 where id = $1 and not is_announced";
    if (!(await tx.query(first, [id, toStaff])).rowCount) return;
    if (approval.procedure) await resumeProcedure(tx, approval);
    else if (place) {
      const { wording } = await voices.of(tx, await languageIn(tx, conversationId));
      const outcome = [say(toAsker(wording))];
      const notice = { kind: "notice" as const, conversationId, to: inPlace(place), body: outcome };
      if (!particulars || particulars.isTooMuchForPlace) await outbox.post(tx, notice);
      if (particulars) {
        const { text, audienceKey, isTooMuchForPlace } = particulars;
        await outbox.post(tx, {
          ...notice,
          ...(isTooMuchForPlace && { to: directTo(asker.id) }),
          body: [...outcome, say(text(wording))],
          ...(audienceKey !== null && { guard: { place, asker: asker.id, audienceKey, withheld: outcome } }),
        });
      }
    }
    if (place && isForLeads && details.length > 0) {
      const to = place.kind === "direct" ? inPlace(place) : directTo(asker.id);
      await outbox.post(tx, { kind: "notice", conversationId, to, body: details });
    }
    if (!triage || !cardId) return;
    const why = approval.decline_reason ? [say(`Their reason: “${approval.decline_reason}”`)] : [];
    const card = [say(describeApproval(approval)), say(toStaff), ...why, ...(isForLeads ? [] : details)];
    await outbox.post(tx, { ...staffPost(triage, "update", card, [say(toStaff)]), underPostId: cardId });
  }

  /** Writes on the card what a procedure has made of it. */
  async end(tx: Transaction, { key, outcome }: ApprovalEnding): Promise<void> {
    const approval = await maybeOne<Approval & { outcome: string }>(
      tx,
      `update approvals set status = case status when 'pending' then 'withdrawn' else status end,
         is_announced = true, awaits_procedure = false, outcome = concat_ws(' ', outcome, $2::text)
       where key = $1 and (status = 'pending' or not is_announced or awaits_procedure) returning *`,
      [key, outcome],
    );
    if (outcome === null || !approval?.triage || !approval.card_id) return;
    const ending = say(approval.outcome);
    const update = staffPost(approval.triage, "update", [say(describeApproval(approval)), ending], [ending]);
    await this.options.outbox.post(tx, { ...update, underPostId: approval.card_id });
  }

  readonly expire: TimerHandler = async (tx, { subject }) => {
    const query = "update approvals set status = 'expired' where id = $1 and status = 'pending' returning *";
    const approval = await maybeOne<Approval>(tx, query, [subject]);
    if (!approval) return;
    const toAsker = (wording: Wording): string => wording("approval_expired");
    await this.announce(tx, approval, { toAsker, toStaff: "Expired: no lead answered in time." });
    await audit(tx, { actor: "timer", action: "expire_approval", args: { approval_id: subject } });
  };
}
