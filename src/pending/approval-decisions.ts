import { approvalWriteKey, type LeadsDecision } from "../domain/approvals.ts";
import type { Place } from "../domain/message.ts";
import type { Outcome } from "../domain/outcome.ts";
import { refuse } from "../domain/outcome.ts";
import type { Address, Caller } from "../domain/people.ts";
import { mayShowRecords, rightsAndReadersKey, splitAddress } from "../domain/people.ts";
import type { Reply } from "../domain/reply.ts";
import { say } from "../domain/reply.ts";
import { truncate } from "../domain/text.ts";
import type { CallContext, ToolArguments, ToolResult } from "../domain/tools.ts";
import { outsideCall, PLUGIN_SEPARATOR } from "../domain/tools.ts";
import type { Wording } from "../domain/wording.ts";
import type { Database, Sql, TransactionStep } from "../infra/postgres/database.ts";
import { maybeOne } from "../infra/postgres/database.ts";
import { liveToken, TOKEN } from "../people/tokens.ts";
import type { Actor } from "../tickets/actor.ts";
import { withReceipt } from "../tools/call-words.ts";
import { Exposure } from "../tools/exposure.ts";
import type { Gateway } from "../tools/gateway.ts";
import type { Approval, Approvals, Particulars } from "./approvals.ts";

const RESULT_SHOWN = 2500;
const LONGEST_REASON = 1000;

/** The result in the operator's words. */
type Receipt = Omit<Particulars, "text"> & { text: string };

export interface DecisionOptions {
  db: Database;
  approvals: Approvals;
  gateway: Gateway;
  /** The asker's rights and readers as they are now. Null when this process cannot ask their platform. */
  identify(asker: Address, place: Place): Promise<Caller | null>;
}

/** A plug-in's result is in no record of ours, so staff would see it nowhere else. */
function detailsOf({ tool }: Approval, result: ToolResult | null): Reply {
  if (!result) return [];
  if (!result.success) return [say(result.error)];
  if (!tool.includes(PLUGIN_SEPARATOR)) return [];
  return [say(`It returned: ${truncate(JSON.stringify(result.data) ?? "nothing", RESULT_SHOWN)}`)];
}

/** With no result, it was declined. */
function outcomeLine(result: ToolResult | null, wording: Wording): string {
  if (!result) return wording("approval_declined");
  if (result.success) return wording("approval_granted");
  return wording("outcome" in result ? "approval_unknown" : "change_failed", { reason: "" }).trim();
}

/** A decision that is made again keeps its first reason. */
function remarkOn(given: string | undefined, { decline_reason: kept }: Approval): string | null {
  if (!given) return null;
  return given === kept
    ? "The asker gets your reason."
    : "That was decided earlier, so the asker does not get these words.";
}

async function whyUndecidable(sql: Sql, id: string): Promise<string> {
  const earlier = await maybeOne<Approval>(sql, "select status from approvals where id = $1", [id]);
  if (!earlier) return `There is no approval ${id}.`;
  const hasExpired = earlier.status === "pending" || earlier.status === "expired";
  return `That ${hasExpired ? "has expired" : `was already ${earlier.status}`}, so I've done nothing.`;
}

export class ApprovalDecisions {
  private readonly options: DecisionOptions;

  constructor(options: DecisionOptions) {
    this.options = options;
  }

  /**
   * Takes a lead's decision and runs the call. Both can be repeated under the same `turnId` after a crash, to the same
   * end. What it returns announces the result.
   */
  async decide(
    { person, turnId }: Actor,
    { id, approves, reason }: LeadsDecision,
  ): Promise<TransactionStep<Outcome>> {
    const { db, approvals, gateway } = this.options;
    if (person?.role !== "lead") return async () => refuse("Only a lead can approve or decline.");
    if (reason && reason.length > LONGEST_REASON)
      return async () =>
        refuse(`A reason can have ${LONGEST_REASON} characters at most, so I've decided nothing.`);
    const approval = await maybeOne<Approval>(
      db,
      `update approvals set status = $2, decided_by = $3, decided_in = $4, decided_by_name = $5,
         decided_at = coalesce(decided_at, now()),
         decline_reason = case status when 'pending' then $6 else decline_reason end
       where id = $1 and (status = 'pending' and expires_at > now() or decided_in = $4) returning *`,
      [id, approves ? "approved" : "declined", person.id, turnId, person.name, reason || null],
    );
    if (!approval) return async (tx) => refuse(await whyUndecidable(tx, id));

    const runsNow = approves && !approval.procedure;
    const { result, receipt } = runsNow ? await this.run(approval) : { result: null, receipt: null };
    const failure = result?.success === false ? result.error : null;
    const toStaff = `${approves ? "Approved" : "Declined"} by ${person.name}${failure ? ", but it failed." : "."}`;
    const isForLeads = gateway.describe(approval.tool)?.policy.access === "lead";
    const announcement = {
      toAsker: (wording: Wording) => outcomeLine(result, wording),
      toStaff,
      details: receipt && !isForLeads ? [say(receipt.text)] : detailsOf(approval, result),
      isForLeads,
      particulars: receipt ? { ...receipt, text: () => receipt.text } : await this.reasonForAsker(approval),
    };
    const remark = failure ?? remarkOn(reason, approval);
    return async (tx) => {
      await approvals.announce(tx, approval, announcement);
      return { text: remark ? `${toStaff} ${remark}` : toStaff, quiet: true };
    };
  }

  /** A lead may write about the account, so their words go only where its records may. A procedure tells them itself. */
  private async reasonForAsker({
    asker,
    place,
    procedure,
    decline_reason: reason,
  }: Approval): Promise<Particulars | null> {
    if (!reason || !place || procedure) return null;
    const caller = await this.options.identify(asker.id, place);
    return {
      text: (wording) => wording("approval_reason", { reason }),
      audienceKey: caller && rightsAndReadersKey(caller),
      isTooMuchForPlace: caller ? !mayShowRecords(caller) : place.kind !== "direct",
    };
  }

  /** As the asker, whose rights are checked again, and under the approval's own key. */
  private async run({
    id,
    asker,
    place,
    conversation_id: conversationId,
    tool,
    args,
  }: Approval): Promise<{ result: ToolResult; receipt: Receipt | null }> {
    const { db, gateway, identify } = this.options;
    const { platform, id: tokenId } = splitAddress(asker.id);
    if (platform === TOKEN && !(await liveToken(db, Number(tokenId))))
      return { result: { success: false, error: "Its token has been revoked." }, receipt: null };
    const context: CallContext = outsideCall(asker);
    if (place && conversationId) {
      context.caller = (await identify(asker.id, place)) ?? context.caller;
      context.askedIn = { conversationId, place };
    }
    // An approval outlasts a restart, and would be used up on a plug-in that is only starting.
    await gateway.waitFor(tool);
    const { caller } = context;
    const exposure = new Exposure();
    const call = async (name: string, given: ToolArguments, writeKey: string | null): Promise<ToolResult> => {
      const result = await gateway.call(name, given, { ...context, writeKey });
      exposure.noteCall(name, gateway.describe(name)?.policy ?? { access: "lead" }, null, result);
      return result;
    };
    const { result, receipt: text } = await withReceipt(
      gateway.describe(tool)?.policy.words,
      { args, person: caller.person },
      (name, given) => call(name, given, null),
      () => call(tool, args, approvalWriteKey(id)),
    );
    if (text === null) return { result, receipt: null };
    const isTooMuchForPlace = exposure.isTooMuchFor(caller);
    return { result, receipt: { text, audienceKey: rightsAndReadersKey(caller), isTooMuchForPlace } };
  }
}
