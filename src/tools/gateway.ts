import type { ApprovalRequest } from "../domain/approvals.ts";
import { isStaff, type Person } from "../domain/people.ts";
import { maskJson, maskLargeJson } from "../domain/text.ts";
import {
  CALL_LIMIT_MS,
  type CallContext,
  pluginOf,
  type ToolArguments,
  type ToolResult,
} from "../domain/tools.ts";
import type { Database } from "../infra/postgres/database.ts";
import { faultPoint } from "../infra/steps.ts";
import { type AuditEntry, audit } from "./audit.ts";
import { waitBriefly } from "./plugins/waiting.ts";
import { flatten } from "./policy.ts";
import { mayUse, type Tool, type ToolSource } from "./tool.ts";

export type Permission = (Pick<Tool, "policy" | "run"> & { args: ToolArguments }) | { refusal: string };

export type Hold = Pick<ApprovalRequest, "reason">;

/** Which calls of the built-in tools wait for a lead. */
export type ApprovalRules = (tool: string, args: ToolArguments, person: Person) => Promise<Hold | null>;

function listingFor({ listing, isOpen }: Tool, person: Person): Tool["listing"] {
  if (isStaff(person)) return listing;
  const { properties = {}, required = [] } = listing.inputSchema;
  const open = Object.entries(properties).filter(([argument]) => isOpen(argument));
  const inputSchema = {
    ...listing.inputSchema,
    properties: Object.fromEntries(open),
    required: required.filter(isOpen),
  };
  return { ...listing, inputSchema };
}

/** The one door to every tool: permissions, masking and the audit log are applied here. */
export class Gateway {
  readonly plugins: ToolSource[];
  private readonly sources: ToolSource[];
  private readonly db: Database;
  private readonly approvalRules: ApprovalRules;
  private readonly procedureWrites: string[];

  constructor(
    db: Database,
    servers: ToolSource[],
    plugins: ToolSource[],
    approvalRules: ApprovalRules,
    procedureWrites: string[] = [],
  ) {
    this.procedureWrites = procedureWrites;
    this.db = db;
    this.plugins = plugins;
    this.sources = [...servers, ...plugins];
    this.approvalRules = approvalRules;
  }

  /** The tools that this person may use, each with only the arguments that they may give. */
  toolsFor(person: Person): Tool["listing"][] {
    return this.sources
      .flatMap((source) => source.tools())
      .flatMap((tool) => (mayUse(tool.policy, person) ? [listingFor(tool, person)] : []));
  }

  permit(name: string, given: ToolArguments, person: Person): Permission {
    const tool = this.find(name);
    if (!tool) {
      const down = this.absentPluginOf(name);
      return { refusal: down ? `${down.name} cannot be reached just now.` : "There is no such tool." };
    }
    if (!mayUse(tool.policy, person)) return { refusal: `As a ${person.role}, you cannot use ${name}.` };
    const args = tool.restrict(maskJson(given), person);
    return typeof args === "string" ? { refusal: args } : { policy: tool.policy, run: tool.run, args };
  }

  /** Gives a tool's plug-in as long as a call to finish starting. It must come before any question about that tool. */
  async waitFor(name: string): Promise<void> {
    const absent = this.absentPluginOf(name);
    if (absent) await waitBriefly([absent], CALL_LIMIT_MS);
  }

  describe(name: string): Pick<Tool, "listing" | "policy" | "isOpen"> | undefined {
    return this.find(name);
  }

  /** Called alone, a plug-in's write would skip the checks that a procedure puts before it. */
  isKeptForProcedures(name: string): boolean {
    if (pluginOf(name) === null) return false;
    return this.procedureWrites.includes(name) || this.find(name)?.policy.isOnlyForProcedures === true;
  }

  hasLeadsOnlyTools(): boolean {
    return this.plugins.some((source) => source.tools().some(({ policy }) => policy.access === "lead"));
  }

  /** Null unless a lead must approve this call, whose arguments have been permitted. */
  async approvalFor(name: string, args: ToolArguments, person: Person): Promise<Hold | null> {
    const hold = await this.approvalRules(name, args, person);
    return hold ?? (this.find(name)?.policy.write?.approve ? { reason: null } : null);
  }

  /** A refusal or a bad argument is a result. A fault of ours, such as a lost database, is thrown. */
  async call(name: string, given: ToolArguments, context: CallContext): Promise<ToolResult> {
    const { person: actor, audience } = context.caller;
    const permission = this.skipsProcedure(name, context)
      ? { refusal: `${name} runs only as a step of its procedure.` }
      : this.permit(name, given, actor);
    const action = this.find(name) ? name : "unknown";
    const record = (outcome: NonNullable<AuditEntry["outcome"]>, args: ToolArguments): Promise<void> =>
      audit(this.db, { actor, audience, turnId: context.turn?.id, action, outcome, args });

    if ("refusal" in permission) {
      await record("refused", flatten(given));
      return { success: false, error: permission.refusal };
    }
    const result = await permission.run(permission.args, context);
    if (context.writeKey) faultPoint("written");
    await record(result.success ? (context.dryRun ? "rehearsed" : "ok") : "failed", permission.args);
    return maskLargeJson(result);
  }

  async close(): Promise<void> {
    await Promise.all(this.sources.map((source) => source.close()));
  }

  /** Staff may still make such a call themselves, outside any conversation, where no model chooses it. */
  private skipsProcedure(name: string, { caller, turn, isProcedureStep }: CallContext): boolean {
    return this.isKeptForProcedures(name) && !isProcedureStep && (turn !== null || !isStaff(caller.person));
  }

  /** The plug-in that this tool would belong to, if it has yet to list any. */
  private absentPluginOf(tool: string): ToolSource | undefined {
    return this.plugins.find(
      (source) => source.name === pluginOf(tool) && source.tools().length === 0 && source.problem(),
    );
  }

  private find(name: string): Tool | undefined {
    for (const source of this.sources) {
      const tool = source.tools().find(({ listing }) => listing.name === name);
      if (tool) return tool;
    }
    return undefined;
  }
}
