import { isStaff, type Person } from "../domain/people.ts";
import { maskJson, maskLargeJson } from "../domain/text.ts";
import type { CallContext, ToolArguments, ToolResult } from "../domain/tools.ts";
import type { Database } from "../infra/postgres/database.ts";
import { reached } from "../infra/steps.ts";
import { type AuditEntry, audit } from "./audit.ts";
import { flatten } from "./policy.ts";
import { mayUse, type Tool, type ToolSource } from "./tool.ts";

export type Permission = (Pick<Tool, "policy" | "run"> & { args: ToolArguments }) | { refusal: string };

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
  private readonly markedForApproval: string[];

  /** `markedForApproval` are the built-in tools that the operator has put behind a lead's approval. */
  constructor(db: Database, servers: ToolSource[], plugins: ToolSource[], markedForApproval: string[]) {
    this.db = db;
    this.plugins = plugins;
    this.sources = [...servers, ...plugins];
    this.markedForApproval = markedForApproval;
  }

  /** The tools that this person may use, each with only the arguments that they may give. */
  toolsFor(person: Person): Tool["listing"][] {
    return this.sources
      .flatMap((source) => source.tools())
      .flatMap((tool) => (mayUse(tool.policy, person) ? [listingFor(tool, person)] : []));
  }

  permit(name: string, given: ToolArguments, person: Person): Permission {
    const tool = this.find(name);
    if (!tool) return { refusal: "There is no such tool." };
    if (!mayUse(tool.policy, person)) return { refusal: `As a ${person.role}, you cannot use ${name}.` };
    const args = tool.restrict(maskJson(given), person);
    return typeof args === "string" ? { refusal: args } : { policy: tool.policy, run: tool.run, args };
  }

  /** Whether a lead must approve this call, whose arguments have been permitted. */
  needsApproval(name: string, args: ToolArguments, person: Person): boolean {
    const isSensitive = name === "update_customer" && ("status" in args || person.viaChannel === true);
    return (
      isSensitive || this.markedForApproval.includes(name) || this.find(name)?.policy.write?.approve === true
    );
  }

  /** A refusal or a bad argument is a result. A fault of ours, such as a lost database, is thrown. */
  async call(name: string, given: ToolArguments, context: CallContext): Promise<ToolResult> {
    const { person: actor, audience } = context.caller;
    const permission = this.permit(name, given, actor);
    const action = this.find(name) ? name : "unknown";
    const record = (outcome: NonNullable<AuditEntry["outcome"]>, args: ToolArguments): Promise<void> =>
      audit(this.db, { actor, audience, turnId: context.turn?.id, action, outcome, args });

    if ("refusal" in permission) {
      await record("refused", flatten(given));
      return { success: false, error: permission.refusal };
    }
    const result = await permission.run(permission.args, context);
    if (context.writeKey) reached("written");
    await record(result.success ? (context.rehearsal ? "rehearsed" : "ok") : "failed", permission.args);
    return maskLargeJson(result);
  }

  async close(): Promise<void> {
    await Promise.all(this.sources.map((source) => source.close()));
  }

  private find(name: string): Tool | undefined {
    for (const source of this.sources) {
      const tool = source.tools().find(({ listing }) => listing.name === name);
      if (tool) return tool;
    }
    return undefined;
  }
}
