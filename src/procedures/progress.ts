import type { Address } from "../domain/people.ts";
import type { Scope, Value, ValueOption, Values } from "../domain/procedures.ts";
import type { ToolArguments } from "../domain/tools.ts";
import type { Call } from "../tools/procedure-calls.ts";

/** A place among a procedure's steps, and what is known there. */
export interface Position {
  /** `[2]` is the third step, and `[2, 0]` the first of its `otherwise`. */
  path: number[];
  scope: Scope;
}

/** A change with all its arguments worked out. This is what a yes and an approval are given to. */
export interface Plan extends Position {
  question: string;
  calls: [Call, ...Call[]];
  /** The arguments that the question does not show. */
  unshown: ToolArguments;
  /** Set when the procedure wants a lead for it. */
  approval: { reason: string; waitMs: number | null } | null;
}

/** `refused` is any end of its steps that has changed nothing. */
export type Ending = "refused" | "stopped" | "declined" | "done";

export type Wait =
  /** `listed` is how many of its options the question shows. */
  | { for: "value"; name: string; question: string; listed: number }
  /** It has ended. The next message may still correct a value, or go on from there. */
  | { for: "follow-up"; ending: Ending }
  /** `words` are the question as it was shown, with the account. */
  | { for: "consent" | "approval"; plan: Plan; words: string };

/**
 * How far one asker has come in a procedure. Each turn walks the steps again from `start` with these values. So a
 * corrected value needs no undoing, and every check is made on what the tools say now.
 */
export interface Progress {
  procedure: string;
  title: string;
  version: string;
  asker: Address;
  customerId: number | null;
  /** The message that began it, and its `intent.topic`. */
  request: string;
  topic: string;
  /** The part of that message which is for this procedure, where it asks for another too. */
  ownPart?: string | undefined;
  values: Values;
  /** By value, those that were last read, in the order in which they are listed. */
  options: Record<string, ValueOption[]>;
  /** By value, the options that the asker's words have left in doubt. Only these are listed. */
  shortlists: Record<string, Value[]>;
  /** The first step, or the one after the last change. */
  start: Position;
  /** The receipts of its writes. */
  done: string[];
  /** What its `say` steps have said, which a later walk does not repeat. */
  said: string[];
  /** The tools whose results it holds. */
  sources: string[];
  /** Answers in a row that were of no use. */
  misses: number;
}

/** As the checkpoint holds it, under the id of the question or confirmation that it waits on. */
export interface WaitingProgress extends Progress {
  wait: Wait;
  /** When it last spoke, and where that is in the transcript. */
  at: string;
  position: number;
}
