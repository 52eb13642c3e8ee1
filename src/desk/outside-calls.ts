import { randomUUID } from "node:crypto";
import { isStaff, type Person } from "../domain/people.ts";
import { outsideCall, type ToolResult } from "../domain/tools.ts";
import { sha256 } from "../infra/hashing.ts";
import { approvalWithKey, askForApproval } from "../pending/approvals.ts";
import type { Gateway } from "../tools/gateway.ts";
import type { Toolbox } from "../tools/mcp-server.ts";
import { resultOfKey } from "../tools/writes.ts";
import type { Desk, Transact } from "./desk.ts";

/** For MCP clients and the command line. There is no asker to confirm, but what needs a lead's approval still waits for it. */
export function toolboxOf(
  { desk, gateway, transact }: { desk: Desk; gateway: Gateway; transact: Transact },
  person: Person,
): Toolbox {
  const context = outsideCall(person);
  return {
    list: () => gateway.toolsFor(person),
    async call(tool, given, idempotencyKey) {
      const writeKey = idempotencyKey
        ? `outside:${person.id}:${tool}:${sha256(idempotencyKey).toString("hex")}`
        : null;
      const permission = gateway.permit(tool, given, person);
      const args = "args" in permission ? permission.args : null;
      const hold = args && person.role !== "lead" ? await gateway.approvalFor(tool, args, person) : null;
      const isHeld = args !== null && hold !== null;
      const result = await gateway.call(tool, given, {
        ...context,
        writeKey: isHeld ? null : writeKey,
        dryRun: isHeld,
      });
      if (!isHeld || !result.success) return result;

      const key = writeKey ?? randomUUID();
      const approval = await transact(async (work) => {
        if (!(await approvalWithKey(work.sql, key)))
          await askForApproval(desk, work, context, { key, tool, args, ...hold });
        return approvalWithKey(work.sql, key);
      });
      const ran =
        approval?.status === "approved" ? await resultOfKey(desk.db, `approval:${approval.id}`) : null;
      // Only staff may see a stored result whole.
      if (ran)
        return {
          success: true,
          ...(isStaff(person) ? ran : { error: ran.error, success: ran.success ?? true }),
        } as ToolResult;
      return {
        success: false,
        error: `That needs a lead, and is approval ${approval?.id}: ${approval?.status}. It has not run.`,
      };
    },
  };
}
