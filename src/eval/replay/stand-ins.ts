import { randomUUID } from "node:crypto";
import { findCustomer } from "../../customers/store.ts";
import type { ConfirmationStore } from "../../domain/confirmations.ts";
import { Refused } from "../../domain/errors.ts";
import { findSameProblem } from "../../domain/problems.ts";
import { changedFields, type Priority } from "../../domain/records.ts";
import {
  type CallContext,
  type Confirmation,
  pluginOf,
  type ToolArguments,
  type ToolResult,
} from "../../domain/tools.ts";
import type { Checkpoints } from "../../infra/postgres/checkpoints.ts";
import type { Database } from "../../infra/postgres/database.ts";
import { UnsavedCheckpoints } from "../../infra/postgres/earlier-database.ts";
import { confirmationStore } from "../../pending/confirmations.ts";
import { countUnresolved, openProblems, requireTicket } from "../../tickets/records.ts";
import type { Tool, ToolSource } from "../../tools/tool.ts";
import { onceForKey } from "../../tools/writes.ts";

/** What a turn writes down beside its work: its calls, its writes' results, its tokens, and a plug-in that is down. */
export const SCRATCH_TABLES = ["audit_log", "tool_writes", "model_usage", "plugin_problems"];

/** Takes the place of the parts of the bot that write, and notes what they were asked to do. */
export class StandIns {
  /** The writes that would have run at once. */
  writes: { tool: string; args: ToolArguments }[] = [];
  /** What the asker would have been asked to confirm or choose. */
  proposals: Confirmation[] = [];
  readonly checkpoints: Checkpoints;
  readonly confirmations: ConfirmationStore;

  private readonly db: Database;
  private readonly newTicketId: number;

  constructor(db: Database, newTicketId: number) {
    this.db = db;
    this.newTicketId = newTicketId;
    this.checkpoints = new UnsavedCheckpoints(db);
    this.confirmations = {
      ...confirmationStore(db),
      propose: async (_turn, proposal) => {
        const confirmation = { ...proposal, id: randomUUID() };
        this.proposals.push(confirmation);
        return { confirmation, replaced: [] };
      },
      // Each question is the first message of its conversation.
      pending: async () => [],
    };
  }

  forget(): void {
    this.writes = [];
    this.proposals = [];
  }

  /** The same tools, of which those that write only check their arguments. */
  readonly tools = (source: ToolSource): ToolSource => ({
    name: source.name,
    tools: () =>
      source
        .tools()
        .map((tool) =>
          tool.policy.write ? { ...tool, run: (args, call) => this.pretend(tool, args, call) } : tool,
        ),
    starting: () => source.starting?.() ?? null,
    problem: () => source.problem(),
    close: () => source.close(),
  });

  private async pretend(tool: Tool, args: ToolArguments, call: CallContext): Promise<ToolResult> {
    const { name } = tool.listing;
    const checked = await tool.run(args, { ...call, writeKey: null, dryRun: true, checksOnly: true });
    if (!checked.success) return checked;
    const result = await this.likelyResult(name, args, call).catch((error): ToolResult => {
      if (error instanceof Refused) return { success: false, error: error.message };
      throw error;
    });
    if (call.dryRun || !result.success) return result;
    // The turn writes its receipts from the stored results.
    const stored = { key: call.writeKey ?? randomUUID(), turn: call.turn, tool: name };
    return onceForKey(this.db, stored, async () => {
      this.writes.push({ tool: name, args });
      return result;
    });
  }

  /** As much of a write's result as the bot goes by. */
  private async likelyResult(tool: string, args: ToolArguments, call: CallContext): Promise<ToolResult> {
    if (pluginOf(tool)) return { success: true };
    if (tool === "create_ticket") return this.likelyTicket(args, call);
    const { ticket_id: ticketId, customer_id: customerId, ...fields } = args;
    if (ticketId !== undefined)
      return { success: true, data: await requireTicket(this.db, Number(ticketId), call.caller.person) };
    const customer = await findCustomer(this.db, Number(customerId));
    return { success: true, data: { id: customer?.id }, changed: changedFields(customer ?? {}, fields) };
  }

  private async likelyTicket(
    args: ToolArguments,
    { caller: { person }, turn }: CallContext,
  ): Promise<ToolResult> {
    const {
      issue,
      topic = null,
      priority = "medium",
    } = args as { issue: string; topic?: string; priority?: Priority };
    const { customerId } = person;
    const open = turn ? await openProblems(this.db, customerId, person, turn.conversationId) : [];
    const same = findSameProblem({ issue, topic }, open);
    return {
      success: true,
      data: { id: same?.id ?? this.newTicketId, customer_id: customerId, issue, status: "open", priority },
      merged: same !== undefined,
      unresolved_count: (await countUnresolved(this.db, customerId, person)) + (same ? 0 : 1),
    };
  }
}
