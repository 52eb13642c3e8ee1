import { randomUUID } from "node:crypto";
import { approvalWriteKey } from "../domain/approvals.ts";
import { isStaff, type Person } from "../domain/people.ts";
import { APPROVAL_LENGTH, outsideCall, type ToolArguments, type ToolResult } from "../domain/tools.ts";
import { sha256 } from "../infra/hashing.ts";
import type { Database } from "../infra/postgres/database.ts";
import { transaction } from "../infra/postgres/database.ts";
import type { Approval, Approvals } from "../pending/approvals.ts";
import { approvalWithKey } from "../pending/approvals.ts";
import { callInWords, forLead, type Read } from "../tools/call-words.ts";
import type { Gateway } from "../tools/gateway.ts";
import type { Toolbox } from "../tools/toolbox.ts";
import { resultOfKey } from "../tools/writes.ts";

export interface OutsideCalls {
  db: Database;
  gateway: Gateway;
  approvals: Approvals;
}

/** Null leaves the card to list the arguments, as far as it has room. */
async function wordsForLead(
  gateway: Gateway,
  person: Person,
  tool: string,
  args: ToolArguments,
): Promise<string | null> {
  const words = gateway.describe(tool)?.policy.words;
  if (!words || JSON.stringify(args).length > APPROVAL_LENGTH) return null;
  const read: Read = (name, given) => gateway.call(name, given, outsideCall(person));
  const said = await callInWords(words, await words.bind(args, person), read, forLead(tool));
  return said.success ? said.words : null;
}

/** There is no asker to confirm, but what needs a lead's approval still waits for it. */
export async function callFromOutside(
  { db, gateway, approvals }: OutsideCalls,
  person: Person,
  tool: string,
  given: ToolArguments,
  idempotencyKey?: string,
): Promise<{ result: ToolResult; approval: Pick<Approval, "id" | "status"> | null }> {
  const writeKey = idempotencyKey
    ? `outside:${person.id}:${tool}:${sha256(idempotencyKey).toString("hex")}`
    : null;
  await gateway.waitFor(tool);
  const permission = gateway.permit(tool, given, person);
  const args = "args" in permission ? permission.args : null;
  const hold = args && person.role !== "lead" ? await gateway.approvalFor(tool, args, person) : null;
  const isHeld = args !== null && hold !== null;
  const result = await gateway.call(tool, given, {
    ...outsideCall(person),
    writeKey: isHeld ? null : writeKey,
    dryRun: isHeld,
  });
  if (!isHeld || !result.success) return { result, approval: null };

  const key = writeKey ?? randomUUID();
  const words = await wordsForLead(gateway, person, tool, args);
  const stored = await transaction(db, async (tx) => {
    if (!(await approvalWithKey(tx, key)))
      await approvals.ask(tx, { person, origin: "tool" }, { key, tool, args, words, ...hold });
    return approvalWithKey(tx, key);
  });
  const approval = stored && { id: stored.id, status: stored.status };
  const ran = approval?.status === "approved" ? await resultOfKey(db, approvalWriteKey(approval.id)) : null;
  // Only staff may see a stored result whole.
  if (ran) {
    const shown = isStaff(person) ? ran : { error: ran.error, success: ran.success ?? true };
    return { result: { success: true, ...shown } as ToolResult, approval };
  }
  const why = stored?.decline_reason ? ` The lead wrote: “${stored.decline_reason}”` : "";
  const error = `That needs a lead, and is approval ${approval?.id}: ${approval?.status}. It has not run.${why}`;
  return { result: { success: false, error }, approval };
}

/** For MCP clients and the command line. */
export function toolboxOf(calls: OutsideCalls, person: Person): Toolbox {
  return {
    list: () => calls.gateway.toolsFor(person),
    call: async (tool, given, key) => (await callFromOutside(calls, person, tool, given, key)).result,
  };
}
