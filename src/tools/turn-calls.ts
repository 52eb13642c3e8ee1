import { type Caller, isStaff, mayShowRecords } from "../domain/people.ts";
import type { ToolArguments, ToolResult, Write } from "../domain/tools.ts";
import type { TraceStep, TurnRef } from "../domain/turn.ts";
import type { Sql } from "../infra/postgres/database.ts";
import { Exposure } from "./exposure.ts";
import type { Gateway } from "./gateway.ts";
import { WriteKeys } from "./write-keys.ts";
import { writesOfTurn } from "./writes.ts";

interface SendOptions {
  writeKey?: string;
  dryRun?: boolean;
  /** Where records may not be shown, the result is cut down to the id that its receipt needs. */
  receiptOnly?: boolean;
  isProcedureStep?: boolean;
}

function outcomeOf(result: ToolResult, wasRefused: boolean, dryRun: boolean): string {
  if (wasRefused) return "refused";
  if (!result.success) return "failed";
  return dryRun ? "checked" : "ok";
}

/** Sends one turn's calls through the gateway, and keeps the record of what they read and wrote. */
export class TurnCalls {
  /** Every successful result, as the evidence for what a reply may name. */
  readonly results: ToolResult[] = [];
  readonly exposure = new Exposure();
  readonly keys: WriteKeys;

  private readonly sql: Sql;
  private readonly gateway: Gateway;
  private readonly turn: TurnRef;
  private readonly caller: Caller;
  private untraced: TraceStep["tools"] = [];
  private mayHaveWritten = false;

  constructor(sql: Sql, gateway: Gateway, turn: TurnRef, caller: Caller) {
    this.sql = sql;
    this.gateway = gateway;
    this.turn = turn;
    this.caller = caller;
    this.keys = new WriteKeys(
      turn.id,
      (tool, argument) => !isStaff(caller.person) && gateway.describe(tool)?.isOpen(argument) === false,
    );
  }

  /** Takes over the writes of an attempt that did not finish. */
  async resume(): Promise<void> {
    this.mayHaveWritten = true;
    this.keys.resume(await this.writes());
  }

  async send(tool: string, args: ToolArguments, options: SendOptions = {}): Promise<ToolResult> {
    const { writeKey = null, dryRun = false, receiptOnly = false, isProcedureStep = false } = options;
    const { caller, turn, gateway } = this;
    const startedAt = performance.now();
    const permission = gateway.permit(tool, args, caller.person);
    const wasRefused = "refusal" in permission;
    if (writeKey !== null) this.mayHaveWritten = true;
    let result = await gateway.call(tool, args, { caller, turn, writeKey, dryRun, isProcedureStep });

    const ms = Math.round(performance.now() - startedAt);
    this.untraced.push({ name: tool, outcome: outcomeOf(result, wasRefused, dryRun), ms });
    if (wasRefused) return result;

    const { policy } = permission;
    if (result.success && receiptOnly && !mayShowRecords(caller) && policy.access !== "lead") {
      // A ticket's number can be said anywhere. Leaving out the rest keeps the reply in its thread.
      result = { ...result, data: { id: (result.data as { id?: number } | undefined)?.id } };
    } else this.exposure.noteCall(tool, policy, dryRun || !result.success ? null : args, result);
    this.keys.noteOutcome({ tool, args, result: { ...result } });
    if (result.success && !dryRun) this.results.push(result);
    return result;
  }

  /** What earlier attempts sent to plug-ins. From here on, it counts as read in this attempt too. */
  readEarlierWrites(): Write[] {
    for (const { tool, args, result } of this.keys.earlier) {
      const policy = this.gateway.describe(tool)?.policy ?? { access: "lead" };
      this.exposure.noteCall(tool, policy, args, result as ToolResult);
      if (result.success) this.results.push(result as ToolResult);
    }
    return this.keys.earlier;
  }

  /** Every write of the turn, also from earlier attempts. */
  async writes(): Promise<Write[]> {
    return this.mayHaveWritten ? writesOfTurn(this.sql, this.turn.id) : [];
  }

  /** The calls since this was last asked. */
  takeTrace(): TraceStep["tools"] {
    const calls = this.untraced;
    this.untraced = [];
    return calls;
  }
}
