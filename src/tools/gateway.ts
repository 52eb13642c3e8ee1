import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { InMemoryTransport } from "@modelcontextprotocol/sdk/inMemory.js";
import type { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { isStaff, type Person } from "../domain/people.ts";
import { maskJson } from "../domain/text.ts";
import {
  CALL_CONTEXT_KEY,
  type CallContext,
  type ToolArguments,
  type ToolDescription,
  type ToolResult,
} from "../domain/tools.ts";
import type { Database } from "../infra/postgres/database.ts";
import { reached } from "../infra/steps.ts";
import { SECOND_MS } from "../infra/time.ts";
import { type AuditEntry, audit } from "./audit.ts";
import { flatten, policyFor, restrictArguments, restrictResult, type ToolPolicy } from "./policy.ts";

const CALL_LIMIT_MS = 30 * SECOND_MS;

interface ConnectedTool extends ToolDescription {
  client: Client;
}

export type Permission = { client: Client; policy: ToolPolicy; args: ToolArguments } | { refusal: string };

/** The one door to every tool: permissions, the time limit and the audit log are applied here. */
export class Gateway {
  private readonly db: Database;
  private readonly tools: Map<string, ConnectedTool>;

  private constructor(db: Database, tools: ConnectedTool[]) {
    this.db = db;
    this.tools = new Map(tools.map((tool) => [tool.name, tool]));
  }

  static async connect(db: Database, servers: McpServer[]): Promise<Gateway> {
    const tools = await Promise.all(
      servers.map(async (server) => {
        const [near, far] = InMemoryTransport.createLinkedPair();
        const client = new Client({ name: "deskhand", version: "1" });
        await Promise.all([server.connect(far), client.connect(near)]);
        const listed = await client.listTools();
        return listed.tools.map(({ name, description = "", inputSchema }) => ({
          name,
          description,
          inputSchema,
          client,
        }));
      }),
    );
    return new Gateway(db, tools.flat());
  }

  /** The tools that this person may use, each with only the arguments that they may give. */
  toolsFor(person: Person): ToolDescription[] {
    return [...this.tools.values()].flatMap(({ name, description, inputSchema }) => {
      const policy = policyFor(name, person);
      if (!policy) return [];
      const mayGive = (argument: string): boolean =>
        isStaff(person) || (argument !== "customer_id" && (policy.arguments ?? []).includes(argument));
      const properties = Object.entries(inputSchema.properties ?? {}).filter(([argument]) =>
        mayGive(argument),
      );
      const required = ((inputSchema.required ?? []) as string[]).filter(mayGive);
      return [
        {
          name,
          description,
          inputSchema: { type: "object", properties: Object.fromEntries(properties), required },
        },
      ];
    });
  }

  permit(tool: string, given: ToolArguments, person: Person): Permission {
    const client = this.tools.get(tool)?.client;
    if (!client) return { refusal: "There is no such tool." };
    const policy = policyFor(tool, person);
    if (!policy) return { refusal: `As a ${person.role}, you cannot use ${tool}.` };
    const args = restrictArguments(policy, flatten(maskJson(given)), person);
    return typeof args === "string" ? { refusal: args } : { client, policy, args };
  }

  /** A refusal or a bad argument is a result. A fault of ours, such as a lost database, is thrown. */
  async call(tool: string, given: ToolArguments, context: CallContext): Promise<ToolResult> {
    const { caller } = context;
    const permission = this.permit(tool, given, caller.person);
    const action = this.tools.has(tool) ? tool : "unknown";
    const record = (outcome: NonNullable<AuditEntry["outcome"]>, args: ToolArguments): Promise<void> =>
      audit(this.db, {
        actor: caller.person,
        audience: caller.audience,
        turnId: context.turn?.id,
        action,
        outcome,
        args,
      });

    if ("refusal" in permission) {
      await record("refused", flatten(given));
      return { success: false, error: permission.refusal };
    }
    const response = await permission.client.callTool(
      { name: tool, arguments: permission.args, _meta: { [CALL_CONTEXT_KEY]: context } },
      undefined,
      { timeout: CALL_LIMIT_MS },
    );
    const result = response.structuredContent as ToolResult;
    if (context.writeKey) reached("written");
    await record(result.success ? (context.rehearsal ? "rehearsed" : "ok") : "failed", permission.args);
    return restrictResult(maskJson(result), caller.person);
  }
}
