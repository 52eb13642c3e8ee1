import type {
  ConfirmationAnswer,
  ConfirmationStore,
  PendingConfirmation,
  Proposal,
  Undecidable,
} from "../domain/confirmations.ts";
import type { Caller } from "../domain/people.ts";
import type { Confirmation, ToolArguments } from "../domain/tools.ts";
import type { TurnRef } from "../domain/turn.ts";
import type { TurnCalls } from "./turn-calls.ts";

/** What one turn asks its asker to confirm or choose, and their answers to what was asked before. It runs no tool. */
export class TurnConfirmations {
  /** The changes that this turn has proposed, less those that it has since corrected. */
  proposedChanges: Confirmation[] = [];

  private readonly store: ConfirmationStore;
  private readonly turn: TurnRef;
  private readonly caller: Caller;
  private readonly calls: Pick<TurnCalls, "keys" | "exposure">;

  constructor(store: ConfirmationStore, turn: TurnRef, caller: Caller, calls: TurnCalls) {
    this.store = store;
    this.turn = turn;
    this.caller = caller;
    this.calls = calls;
  }

  /** `target` is the argument that names the record, if this may correct an earlier proposal for it. */
  async proposeChange(
    tool: string,
    args: ToolArguments,
    target: string | null,
    more: Pick<Proposal, "words" | "replaces"> = {},
  ): Promise<string[]> {
    const { confirmation, replaced } = await this.propose({ kind: "change", tool, args, ...more }, target);
    const standing = this.proposedChanges.filter(({ id }) => !replaced.includes(id));
    this.proposedChanges = [...standing, confirmation];
    return replaced;
  }

  /** Stores an offer to open this ticket and fetch a person. */
  async offerPerson(ticket: ToolArguments): Promise<Confirmation> {
    return (await this.propose({ kind: "offer", tool: "create_ticket", args: ticket })).confirmation;
  }

  async offerChoice(choice: ToolArguments): Promise<Confirmation> {
    return (await this.propose({ kind: "choice", tool: "none", args: choice })).confirmation;
  }

  /** A procedure shows its own questions, so this is not among `proposedChanges`. */
  async askForProcedure(question: Omit<Confirmation, "id">): Promise<Confirmation> {
    return (await this.propose(question)).confirmation;
  }

  pending(): Promise<PendingConfirmation[]> {
    return this.store.pending(this.turn, this.caller);
  }

  decide(answer: ConfirmationAnswer): Promise<Confirmation | Undecidable> {
    return this.store.decide(this.turn, this.caller.person.id, answer);
  }

  /** Uses up a choice, or a procedure's question. */
  async choose(id: string, isFeedback = false): Promise<Confirmation | Undecidable> {
    const choice = await this.decide({ id, agrees: true, isFeedback });
    return typeof choice === "string" || ["choice", "question"].includes(choice.kind) ? choice : "unknown";
  }

  approvalUnder(key: string): ReturnType<ConfirmationStore["approvalUnder"]> {
    return this.store.approvalUnder(this.caller.person.id, key);
  }

  isWithLead(
    call: Pick<Confirmation, "tool" | "args" | "words">,
    exceptKey: string | null = null,
  ): Promise<boolean> {
    return this.store.isWithLead(this.caller.person, call, exceptKey);
  }

  withdrawEarlierAttempts(): Promise<void> {
    return this.store.withdraw(this.turn);
  }

  private propose(
    asked: Omit<Confirmation, "id"> & Pick<Proposal, "replaces">,
    target: string | null = null,
  ): ReturnType<ConfirmationStore["propose"]> {
    const { caller, calls } = this;
    const { kind, tool, args } = asked;
    const key = calls.keys.forRecord(`${kind}:${tool}`, args[target ?? "customer_id"]);
    const shownPrivately = calls.exposure.isTooMuchFor(caller);
    const proposal = { ...asked, key, person: caller.person.id, shownPrivately };
    return this.store.propose(this.turn, proposal, target);
  }
}
