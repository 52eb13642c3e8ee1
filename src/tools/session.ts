import { type Caller, isStaff, mayShowRecords } from "../domain/people.ts";
import {
  APPROVAL_LENGTH,
  type ApprovalRequest,
  type Confirmation,
  OUTCOME_UNKNOWN,
  pluginOf,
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
import { Exposure } from "./exposure.ts";
import type { Gateway } from "./gateway.ts";
import { countValues, needsConfirming, withoutInvisibles } from "./model-words.ts";
import { WriteKeys } from "./write-keys.ts";
import { writesOfTurn } from "./writes.ts";

export interface ToolAccess {
  db: Database;
  gateway: Gateway;
}

export type Decision =
  | { outcome: "done"; confirmation: Confirmation; result: ToolResult }
  | { outcome: "declined" | "for_approval"; confirmation: Confirmation }
  | { outcome: Undecidable };

/** One turn's use of the tools. It keys the writes, holds back what needs a go-ahead, and knows what the turn has read. */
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
  private readonly keys: WriteKeys;
  private readonly exposure = new Exposure();
  private calls: TraceStep["tools"] = [];
  private mayHaveWritten = false;

  constructor(access: ToolAccess, turn: TurnRef, caller: Caller) {
    this.access = access;
    this.turn = turn;
    this.caller = caller;
    this.keys = new WriteKeys(
      turn.id,
      (tool, argument) =>
        !isStaff(caller.person) && access.gateway.describe(tool)?.isOpen(argument) === false,
    );
  }

  /** Takes over from an attempt that did not finish: its writes stand, its unseen proposals do not. */
  async resume(): Promise<void> {
    this.mayHaveWritten = true;
    await withdrawProposals(this.access.db, this.turn);
    this.keys.resume(await this.writes());
  }

  /** What the turn writes from now on may hold a record that this place may not see. */
  get mustAnswerPrivately(): boolean {
    return this.exposure.isTooMuchFor(this.caller);
  }

  get hasReadLeadsOnly(): boolean {
    return this.exposure.hasLeadsOnly;
  }

  /** The model is about to be shown what was said here before. */
  noteHistoryRead(): void {
    this.exposure.noteHistory();
    if (this.mayHoldLeadsOnly(this.caller.audience.kind === "private")) this.exposure.noteLeadsOnly();
  }

  /** What earlier attempts sent to plug-ins, for the model to be shown. */
  sentBefore(): Write[] {
    for (const { tool, args, result } of this.keys.earlier) {
      const policy = this.access.gateway.describe(tool)?.policy ?? { access: "lead" };
      this.exposure.noteCall(tool, policy, args, result as ToolResult);
      if (result.success) this.results.push(result as ToolResult);
    }
    return this.keys.earlier;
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

  isRead(tool: string): boolean {
    const policy = this.access.gateway.describe(tool)?.policy;
    return policy !== undefined && policy.write === undefined;
  }

  /** Calls a tool with arguments that code chose. A change that needs a go-ahead is only checked and proposed. */
  async call<Fields = Record<string, unknown>>(
    tool: string,
    given: ToolArguments,
  ): Promise<ToolResult<Fields>> {
    return (await this.dispatch(tool, given)) as ToolResult<Fields>;
  }

  /** The same for a model, whose words also need a go-ahead where others would read them. `message` is the asker's. */
  async callForModel(name: string, given: ToolArguments, message: string): Promise<ToolResult> {
    const { gateway } = this.access;
    const { caller, exposure } = this;
    const tool = gateway.describe(name);
    const permission = gateway.permit(
      name,
      isStaff(caller.person) ? withoutInvisibles(given) : given,
      caller.person,
    );
    if (!tool || "refusal" in permission) return this.send(name, given, {});

    const { args } = permission;
    const awaitsApproval = (await gateway.approvalFor(name, args, caller.person)) !== null;
    if (awaitsApproval && JSON.stringify(args).length > APPROVAL_LENGTH)
      return {
        success: false,
        error: `A lead can be shown ${APPROVAL_LENGTH} characters of arguments at most.`,
      };
    const doubt = this.keys.doubtAbout(name, args);
    if (doubt === "this call") return OUTCOME_UNKNOWN;
    // Another call may be the unanswered one in other words. Only the asker can tell.
    if (doubt || needsConfirming({ tool, args, caller, message, exposure, awaitsApproval }))
      return this.proposeChange(name, args, this.mayCorrectEarlier(name) ? "ticket_id" : null);
    const plugin = pluginOf(name);
    if (plugin && !awaitsApproval && exposure.isNewsTo(plugin))
      exposure.valuesSentUnasked += countValues(args);
    return this.dispatch(name, args);
  }

  /** Stores an offer to open this ticket and fetch a person. */
  offer(ticket: ToolArguments): Promise<Confirmation> {
    return this.propose("offer", "create_ticket", ticket, null);
  }

  offerChoice(choice: ToolArguments): Promise<Confirmation> {
    return this.propose("choice", "none", choice, null);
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

  /** The reply is to ask about these again, and so to show their arguments. */
  showAgain(waiting: Waiting[]): void {
    this.exposure.noteRecords();
    if (this.mayHoldLeadsOnly(waiting.some((one) => one.wasAskedPrivately))) this.exposure.noteLeadsOnly();
  }

  /** Permission is checked again here: the asker's link or role may have changed since the proposal. */
  async decide(answer: Answer): Promise<Decision> {
    const confirmation = await decide(this.access.db, this.turn, this.caller.person.id, answer);
    if (typeof confirmation === "string") return { outcome: confirmation };
    if (!answer.agrees) return { outcome: "declined", confirmation };
    const { id, kind, tool, args } = confirmation;
    const writeKey = `confirmation:${id}`;
    const isPermitted = "policy" in this.access.gateway.permit(tool, args, this.caller.person);
    const hold = isPermitted && (await this.access.gateway.approvalFor(tool, args, this.caller.person));
    if (hold) {
      this.approvals.push({ key: writeKey, tool, args, ...hold });
      return { outcome: "for_approval", confirmation };
    }
    const result = await this.send(tool, args, { writeKey, receiptOnly: kind === "offer" });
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

  /** A comment replaces one that still waits from an earlier turn. Two in one turn are both meant. */
  private mayCorrectEarlier(tool: string): boolean {
    return tool === "comment_on_ticket" && !this.proposals.some((proposal) => proposal.tool === tool);
  }

  /** Nothing records which of a lead's private answers came from a tool for leads, so any of them may have. */
  private mayHoldLeadsOnly(wasPrivate: boolean): boolean {
    return wasPrivate && this.caller.person.role === "lead" && this.access.gateway.hasLeadsOnlyTools();
  }

  private async dispatch(tool: string, given: ToolArguments): Promise<ToolResult> {
    const { gateway } = this.access;
    const permission = gateway.permit(tool, given, this.caller.person);
    if ("refusal" in permission || !permission.policy.write) return this.send(tool, given, {});

    const { args } = permission;
    const { target, confirm } = permission.policy.write;
    if (confirm) return this.proposeChange(tool, args, target);
    const key = target ? this.keys.forRecord(tool, args[target]) : this.keys.forArguments(tool, args);
    const hold = await gateway.approvalFor(tool, args, this.caller.person);
    if (!hold) return this.send(tool, args, { writeKey: key, receiptOnly: true });

    const checked = await this.send(tool, args, { dryRun: true });
    if (!checked.success) return checked;
    this.approvals.push({ key, tool, args, ...hold });
    return { success: true, note: "Nothing has happened yet. A lead is being asked to approve it." };
  }

  private async proposeChange(tool: string, args: ToolArguments, target: string | null): Promise<ToolResult> {
    const checked = await this.send(tool, args, { dryRun: true });
    if (!checked.success) return checked;
    if (Array.isArray(checked.changed) && checked.changed.length === 0)
      return { success: false, error: "That is what is on file already." };
    await this.propose("change", tool, args, target);
    return {
      success: true,
      changed: [],
      note: "Nothing has happened yet. The asker is being asked to confirm.",
    };
  }

  private async send(
    tool: string,
    args: ToolArguments,
    {
      writeKey,
      dryRun = false,
      receiptOnly = false,
    }: { writeKey?: string; dryRun?: boolean; receiptOnly?: boolean },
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
      dryRun,
    });

    const outcome = refused ? "refused" : result.success ? (dryRun ? "checked" : "ok") : "failed";
    this.calls.push({ name: tool, outcome, ms: Math.round(performance.now() - startedAt) });
    if (refused) return result;

    const { policy } = permission;
    if (result.success && receiptOnly && !mayShowRecords(caller) && policy.access !== "lead") {
      // A ticket's number can be said anywhere. Leaving out the rest keeps the reply in its thread.
      result = { ...result, data: { id: (result.data as { id?: number } | undefined)?.id } };
    } else this.exposure.noteCall(tool, policy, dryRun || !result.success ? null : args, result);
    this.keys.noteOutcome({ tool, args, result: { ...result } });
    if (result.success && !dryRun) this.results.push(result);
    return result;
  }

  private async propose(
    kind: Confirmation["kind"],
    tool: string,
    args: ToolArguments,
    target: string | null,
  ): Promise<Confirmation> {
    const key = this.keys.forRecord(`${kind}:${tool}`, args[target ?? "customer_id"]);
    const shownPrivately = this.mustAnswerPrivately;
    const proposal = { key, kind, person: this.caller.person.id, shownPrivately, tool, args };
    const { confirmation, replaced } = await propose(this.access.db, this.turn, proposal, target);
    if (kind === "change")
      this.proposals = [...this.proposals.filter(({ id }) => !replaced.includes(id)), confirmation];
    return confirmation;
  }
}
