import type { Person } from "../domain/people.ts";
import type { Customer } from "../domain/records.ts";
import type { ToolArguments, ToolResult } from "../domain/tools.ts";
import type { Sql } from "../infra/postgres/database.ts";
import type { Gateway, Hold } from "./gateway.ts";
import type { TurnCalls } from "./turn-calls.ts";
import { resultOfKey } from "./writes.ts";

export interface Call {
  tool: string;
  args: ToolArguments;
}

/** A procedure's calls, with its asker's rights. The procedure sees to the confirmation and the approval itself. */
export class ProcedureCalls {
  private readonly sql: Sql;
  private readonly gateway: Gateway;
  private readonly calls: TurnCalls;
  private readonly person: Person;

  constructor(sql: Sql, gateway: Gateway, calls: TurnCalls, person: Person) {
    this.sql = sql;
    this.gateway = gateway;
    this.calls = calls;
    this.person = person;
  }

  async read({ tool, args }: Call): Promise<ToolResult> {
    await this.gateway.waitFor(tool);
    const permission = this.gateway.permit(tool, args, this.person);
    if ("policy" in permission && permission.policy.write)
      return { success: false, error: `The policy does not let ${tool} run unasked.`, unreachable: true };
    const result = await this.calls.send(tool, args, { isProcedureStep: true });
    // The gateway's refusal says nothing of the record, so it must not pass for the tool's "not found".
    return "refusal" in permission
      ? { success: false, error: permission.refusal, unreachable: true }
      : result;
  }

  /** Checks the asker's right and the arguments, and changes nothing. */
  async rehearse({ tool, args }: Call): Promise<ToolResult> {
    await this.gateway.waitFor(tool);
    return this.calls.send(tool, args, { dryRun: true, isProcedureStep: true });
  }

  /** Of the account that a call would change. Staff name it among the arguments. */
  async accountNameOf({ tool, args }: Call): Promise<string | null> {
    const words = this.gateway.describe(tool)?.policy.words;
    this.calls.exposure.noteRecords();
    if (words) return (await words.bind(args, this.person)).accountName;
    const customer_id = this.person.customerId ?? args.customer_id;
    const found = customer_id === undefined ? null : await this.calls.send("get_customer", { customer_id });
    return found?.success ? (found.data as Customer).name : null;
  }

  /** Null unless the policy wants a lead for this call, whatever the procedure says. */
  async holdOn({ tool, args }: Call): Promise<Hold | null> {
    const permission = this.gateway.permit(tool, args, this.person);
    return "args" in permission ? this.gateway.approvalFor(tool, permission.args, this.person) : null;
  }

  async write({ tool, args }: Call, writeKey: string): Promise<ToolResult> {
    await this.gateway.waitFor(tool);
    return this.calls.send(tool, args, { writeKey, isProcedureStep: true });
  }

  /** Whether an earlier attempt sent the write with this key. */
  async wasSent(writeKey: string): Promise<boolean> {
    return (await resultOfKey(this.sql, writeKey)) !== null;
  }

  /** What these tools returned in an earlier turn is about to be used again. */
  noteUsedAgain(tools: string[]): void {
    for (const tool of tools) {
      const policy = this.gateway.describe(tool)?.policy ?? { access: "lead" };
      this.calls.exposure.noteCall(tool, policy, null, { success: true });
    }
  }
}
