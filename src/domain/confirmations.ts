import type { ProcedureApproval } from "./approvals.ts";
import type { Address, Caller, Person } from "./people.ts";
import type { Confirmation } from "./tools.ts";
import type { TurnRef } from "./turn.ts";

export interface Proposal extends Omit<Confirmation, "id"> {
  /** The same in every attempt at a turn. */
  key: string;
  person: Address;
  shownPrivately: boolean;
  /** The earlier proposals that it corrects. With this, it also replaces any for the very same call. */
  replaces?: string[];
}

export interface StoredProposal {
  confirmation: Confirmation;
  /** The ids of the earlier proposals that it corrects. */
  replaced: string[];
}

export interface PendingConfirmation extends Confirmation {
  /** Where it was asked for. */
  conversationId: string;
  /** Its question was delivered, and nothing else was said between that and the message being handled. */
  isJustAsked: boolean;
  /** An earlier answer left it in doubt. */
  wasAskedAgain: boolean;
  /** Its question went to the asker's direct messages, since others could read the place. */
  wasAskedPrivately: boolean;
}

/** A yes or a no to one confirmation. */
export interface ConfirmationAnswer {
  /** A platform's own like or dislike may come late, and may take back the one before. */
  isFeedback?: boolean;
  id: string;
  agrees: boolean;
  /** It is neither agreed to nor refused: a correction takes its place. */
  isReplaced?: boolean;
}

/** Why a person cannot answer a confirmation. */
export type Undecidable = "not_yours" | "expired" | "confirmed" | "cancelled" | "replaced" | "unknown";

/** Where a turn keeps what waits for its asker. Each write fails if the turn has lost its lease. */
export interface ConfirmationStore {
  /** `target` is the argument that names the record. With one, this replaces an earlier proposal for the same field. */
  propose(turn: TurnRef, proposal: Proposal, target: string | null): Promise<StoredProposal>;
  /** Drops what a turn proposed in an attempt whose reply was never sent. */
  withdraw(turn: TurnRef): Promise<void>;
  /** What waits for the caller in this place, oldest first. */
  pending(turn: TurnRef, caller: Caller): Promise<PendingConfirmation[]>;
  /** Uses up a confirmation, or says why this person cannot. */
  decide(turn: TurnRef, person: Address, answer: ConfirmationAnswer): Promise<Confirmation | Undecidable>;
  /** The approval that this person asked for under this key. */
  approvalUnder(person: Address, key: string): Promise<ProcedureApproval | null>;
  /** Whether this very call already waits for a lead, for this person or their account. */
  isWithLead(
    person: Person,
    call: Pick<Confirmation, "tool" | "args" | "words">,
    exceptKey: string | null,
  ): Promise<boolean>;
}
