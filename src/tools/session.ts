import { type Caller, mayShowRecords } from "../domain/people.ts";
import {
  type ApprovalRequest,
  type Confirmation,
  OUTCOME_UNKNOWN,
  type ToolArguments,
  type ToolDescription,
  type ToolResult,
  type Write,
} from "../domain/tools.ts";
import type { TraceStep, TurnRef } from "../domain/turn.ts";
import type { Database } from "../infra/postgres/database.ts";
import {
  type Answer,
  decide,
  pendingFor,
  propose,
  type Undecidable,
  type Waiting,
  withdrawProposals,
} from "./confirmations.ts";
import type { Gateway } from "./gateway.ts";
import { writesOfTurn } from "./writes.ts";

export interface ToolAccess {
  db: Database;
  gateway: Gateway;
}

export type Decision =
  | { outcome: "done"; confirmation: Confirmation; result: ToolResult }
  | { outcome: "declined" | "for_approval"; confirmation: Confirmation }
  | { outcome: Undecidable };

/** One turn's use of the tools. It keys the writes, and knows whether the turn has seen a record. */
export class ToolSession {
  /** The calls that now wait for a lead. */
  readonly approvals: ApprovalRequest[] = [];
  /** The changes that now wait for the asker's go-ahead. */
  proposals: Confirmation[] = [];
  /** Every successful result, as the evidence for what a reply may name. */
  readonly results: ToolResult[] = [];
  readonly caller: Caller;

  private readonly access: ToolAccess;
  private readonly turn: TurnRef;
  private readonly keysUsed = new Map<string, number>();
  private calls: TraceStep["tools"] = [];
  private mayHaveWritten = false;
  private sawRecords = false;
  private sawLeadsOnly = false;
  /** The plugged-in writes of this turn that nobody knows the outcome of. */
  private readonly inDoubt = new Set<string>();

  constructor(access: ToolAccess, turn: TurnRef, caller: Caller) {
    this.access = access;
    this.turn = turn;
    this.caller = caller;
  }

  /** Takes over from an attempt that did not finish: its writes stand, its unseen proposals do not. */
  async resume(): Promise<void> {
    this.mayHaveWritten = true;
    await withdrawProposals(this.access.db, this.turn);
  }

  /** What the turn writes from now on may hold a record that this place may not see. */
  get mustAnswerPrivately(): boolean {
    return (
      (this.sawRecords && !mayShowRecords(this.caller)) ||
      (this.sawLeadsOnly && this.caller.audience.kind !== "private")
    );
  }

  available(): ToolDescription[] {
    return this.access.gateway.toolsFor(this.caller.person);
  }

  /** The plug-ins whose tools are missing, because they have never answered. */
  unreachable(): string[] {
    return this.access.gateway.plugins
      .filter((source) => source.tools().length === 0 && source.problem())
      .map(({ name }) => name);
  }

  isWrite(tool: string, args: ToolArguments): boolean {
    const permission = this.access.gateway.permit(tool, args, this.caller.person);
    return "policy" in permission && permission.policy.write !== undefined;
  }

  /** Calls a tool. A change that needs a go-ahead is only checked and proposed. */
  async call<Fields = Record<string, unknown>>(
    tool: string,
    given: ToolArguments,
  ): Promise<ToolResult<Fields>> {
    return (await this.dispatch(tool, given)) as ToolResult<Fields>;
  }

  /** Stores an offer to open this ticket and fetch a person. */
  offer(ticket: ToolArguments): Promise<Confirmation> {
    return this.propose("offer", "create_ticket", ticket, "customer_id");
  }

  offerChoice(choice: ToolArguments): Promise<Confirmation> {
    return this.propose("choice", "none", choice, "none");
  }

  /** Uses up a choice, and returns what was stored with it. */
  async choose(id: string): Promise<ToolArguments | Undecidable> {
    const choice = await decide(this.access.db, this.turn, this.caller.person.id, { id, agrees: true });
    return typeof choice === "string" ? choice : choice.kind === "choice" ? choice.args : "unknown";
  }

  pending(): Promise<Waiting[]> {
    const { person, audience } = this.caller;
    return pendingFor(this.access.db, this.turn, person.id, audience.kind === "private");
  }

  /** What waits for the asker, to be shown again. Its arguments count as records. */
  pendingToShow(): Promise<Waiting[]> {
    this.sawRecords = true;
    return this.pending();
  }

  /** Permission is checked again here: the asker's link or role may have changed since the proposal. */
  async decide(answer: Answer): Promise<Decision> {
    const confirmation = await decide(this.access.db, this.turn, this.caller.person.id, answer);
    if (typeof confirmation === "string") return { outcome: confirmation };
    if (!answer.agrees) return { outcome: "declined", confirmation };
    const { id, kind, tool, args } = confirmation;
    const isPermitted = "policy" in this.access.gateway.permit(tool, args, this.caller.person);
    if (isPermitted && this.heldForApproval(`confirmation:${id}`, tool, args))
      return { outcome: "for_approval", confirmation };
    const result = await this.send(tool, args, {
      writeKey: `confirmation:${id}`,
      receiptOnly: kind === "offer",
    });
    return { outcome: "done", confirmation, result };
  }

  /** Every write of the turn, also from earlier attempts. */
  async writes(): Promise<Write[]> {
    return this.mayHaveWritten ? writesOfTurn(this.access.db, this.turn.id) : [];
  }

  /** The calls since this was last asked, for the trace. */
  takeCalls(): TraceStep["tools"] {
    const calls = this.calls;
    this.calls = [];
    return calls;
  }

  private async dispatch(tool: string, given: ToolArguments): Promise<ToolResult> {
    const permission = this.access.gateway.permit(tool, given, this.caller.person);
    if ("refusal" in permission || !permission.policy.write) return this.send(tool, given, {});

    if (this.inDoubt.has(tool)) return OUTCOME_UNKNOWN;
    const { args } = permission;
    const { target, confirm } = permission.policy.write;
    const isMarked = this.access.gateway.needsApproval(tool, args, this.caller.person);
    if (!confirm && !isMarked)
      return this.send(tool, args, { writeKey: this.nextKey(tool, args[target]), receiptOnly: true });

    const rehearsed = await this.send(tool, args, { rehearsal: true });
    if (!rehearsed.success) return rehearsed;
    if (!confirm) {
      this.heldForApproval(this.nextKey(tool, args[target]), tool, args);
      return { success: true, note: "Nothing has happened yet. A lead is being asked to approve it." };
    }
    if ((rehearsed.changed as string[]).length === 0)
      return { success: false, error: "That is what is on file already." };
    const proposal = await this.propose("change", tool, args, target);
    const waiting = new Set((await this.pending()).map(({ id }) => id));
    this.proposals = [...this.proposals, proposal].filter(({ id }) => waiting.has(id));
    return {
      success: true,
      changed: [],
      note: "Nothing has changed yet. The asker is being asked to confirm.",
    };
  }

  private heldForApproval(key: string, tool: string, args: ToolArguments): boolean {
    const isHeld = this.access.gateway.needsApproval(tool, args, this.caller.person);
    if (isHeld) this.approvals.push({ key, tool, args });
    return isHeld;
  }

  private async send(
    tool: string,
    args: ToolArguments,
    {
      writeKey,
      rehearsal = false,
      receiptOnly = false,
    }: { writeKey?: string; rehearsal?: boolean; receiptOnly?: boolean },
  ): Promise<ToolResult> {
    const { caller, turn } = this;
    const startedAt = performance.now();
    const permission = this.access.gateway.permit(tool, args, caller.person);
    const refused = "refusal" in permission;
    this.mayHaveWritten ||= writeKey !== undefined;
    let result = await this.access.gateway.call(tool, args, {
      caller,
      turn,
      writeKey: writeKey ?? null,
      rehearsal,
    });

    const outcome = refused ? "refused" : result.success ? (rehearsal ? "checked" : "ok") : "failed";
    this.calls.push({ name: tool, outcome, ms: Math.round(performance.now() - startedAt) });

    if (result.success && receiptOnly && !mayShowRecords(caller)) {
      // A ticket's number can be said anywhere. Leaving out the rest keeps the reply in its thread.
      result = { ...result, data: { id: (result.data as { id?: number } | undefined)?.id } };
    } else if (!refused && !permission.policy.isPublic) {
      // "Not found" counts too: it tells what exists.
      this.sawRecords = true;
    }
    this.sawLeadsOnly ||= !refused && permission.policy.access === "lead";
    if ("outcome" in result && result.outcome === OUTCOME_UNKNOWN.outcome) this.inDoubt.add(tool);
    if (result.success && !rehearsal) this.results.push(result);
    return result;
  }

  private propose(
    kind: Confirmation["kind"],
    tool: string,
    args: ToolArguments,
    target: string,
  ): Promise<Confirmation> {
    const key = this.nextKey(`${kind}:${tool}`, args[target]);
    const shownPrivately = this.mustAnswerPrivately;
    const proposal = { key, kind, person: this.caller.person.id, shownPrivately, tool, args };
    return propose(this.access.db, this.turn, proposal, target);
  }

  /** The turn, the tool and the record: never text that a model chose, which differs between attempts. */
  private nextKey(tool: string, target: unknown): string {
    const stem = `${this.turn.id}:${tool}:${Number(target) || "none"}`;
    const count = (this.keysUsed.get(stem) ?? 0) + 1;
    this.keysUsed.set(stem, count);
    return `${stem}:${count}`;
  }
}
