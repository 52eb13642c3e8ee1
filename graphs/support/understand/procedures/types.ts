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
  current: Value | null;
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
  /** It asks how the procedure stands. */
  | { does: "chase" }
  /** It is meant as the answer, but gives no value that can be used. */
  | { does: "miss" }
  /** Anything else: a yes, a plain no to a confirmation, a request for a person, or another matter. */
  | { does: "nothing" };
