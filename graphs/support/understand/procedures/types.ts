import type { Procedure, Value, ValueOption, ValueSpec, Values } from "../../../../src/domain/procedures.ts";

/** The procedure that a message asks for. */
export interface ProcedureRequest {
  procedure: Procedure;
  /** When false, the asker is only offered it. */
  isSure: boolean;
}

/** A value that a message may give, or give anew. */
export interface Wanted {
  spec: ValueSpec;
  /** In the order in which they are listed, from 1. Null when it has none, or they are not known yet. */
  options: ValueOption[] | null;
  /** Set when only so many of them were shown. */
  listed?: number | undefined;
  current: Value | null;
}

/** A stretch of a text. */
export interface Span {
  start: number;
  end: number;
}

/** Something in a text that has the form of a value. */
export interface Literal extends Span {
  /**
   * A `count` has a unit or is in words, a `code` has both letters and digits, and a `shift` is "a day later".
   * An `other`, such as a link, only keeps its digits from being read.
   */
  kind: "email" | "date" | "shift" | "length" | "sum" | "code" | "digits" | "count" | "phone" | "other";
  value: Value;
  written: string;
  /** All that "Friday" or "the 15th" says of the day, which fits an option in any week or month. */
  partOfDay?: string;
  /** What a `length` such as "two weeks" comes to. "A week longer" has none. */
  length?: { amount: number; unit: string };
}

/** A place where a text names a value. */
export interface Mention extends Span {
  name: string;
  value: Value;
  /** As in "not 1042". */
  isRejected: boolean;
}

/** A procedure that waits, as its asker's next message finds it. */
export interface Waiting {
  procedure: Procedure;
  waitsFor: "value" | "consent" | "approval";
  /** The name of the value that it waits for. */
  asked: string | null;
  wanted: Wanted[];
  /** Its question, or its word that a lead has been asked, was the last thing said. */
  isJustAsked: boolean;
}

/** What a message does to a procedure that waits. */
export type ProcedureReply =
  /** Only values that are new or differ. */
  | { does: "give"; values: Values }
  /** It says that a value is wrong, and not what is right. */
  | { does: "take back"; name: string }
  | { does: "stop" }
  /** It asks how the procedure stands, or for a moment. */
  | { does: "chase" }
  /** It is said to the procedure, but is no answer that can be used. "Both" wants several. */
  | { does: "miss"; wantsSeveral?: boolean }
  /** What its writer means is not among the options. */
  | { does: "reject options" }
  /** Anything else: a yes, a plain no to a confirmation, a request for a person, or another matter. */
  | { does: "nothing" };
