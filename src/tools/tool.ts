import type { Tool as McpTool } from "@modelcontextprotocol/sdk/types.js";
import { isStaff, type Person } from "../domain/people.ts";
import type { Scope } from "../domain/procedures.ts";
import type { CallContext, ToolArguments, ToolResult } from "../domain/tools.ts";

export interface ToolPolicy {
  /** The least that a caller must be. */
  access: "guest" | "customer" | "staff" | "lead" | "nobody";
  /** It returns only what the place may see, so an answer from it need not go privately. */
  isPublic?: boolean;
  /** It stays closed to models and customers, also while no procedure uses it. */
  isOnlyForProcedures?: boolean;
  write?: {
    /** The argument that names the record. Null for a plug-in's tool. */
    target: string | null;
    /** Who can read the free text among these arguments. Outsiders are customers and other systems. */
    wordsGoTo?(args: ToolArguments, person: Person): "staff" | "outsiders";
    /** In a conversation, the asker must agree to the exact arguments first. */
    confirm?: boolean;
    /** A lead must approve every call. */
    approve?: boolean;
  };
  /** Set for a plug-in's tool. */
  words?: ToolWords;
}

/** A call with all that Deskhand fills in, so that it cannot land on another account than the one shown. */
export interface BoundCall {
  args: ToolArguments;
  accountName: string | null;
  /** The argument that the account's name stands for. */
  accountArgument: string | null;
}

/** What it takes to put a call into words. A sentence gives null when it cannot be filled in. */
export interface ToolWords {
  bind(args: ToolArguments, person: Person): Promise<BoundCall>;
  /** The read whose result the sentences know `as` a name. */
  lookUp: { tool: string; as: string; args(scope: Scope): ToolArguments | null } | null;
  confirm: Sentence | null;
  receipt: Sentence | null;
}

export interface Sentence {
  /** The names that it needs. */
  names: string[];
  /** The names whose whole value it prints. */
  shown: string[];
  text(scope: Scope): string | null;
}

/** A built-in or plugged-in tool, as the gateway sees it. */
export interface Tool {
  listing: McpTool & { description: string };
  policy: ToolPolicy;
  /** A plug-in's own schema for what its result has under `data`. */
  dataSchema?: unknown;
  /** Whether someone who is not staff may give this argument. */
  isOpen(argument: string): boolean;
  /** The arguments as this person may use them, or why they may not. */
  restrict(given: ToolArguments, person: Person): ToolArguments | string;
  run(args: ToolArguments, context: CallContext): Promise<ToolResult>;
}

export interface ToolSource {
  readonly name: string;
  tools(): Tool[];
  /** Resolves when its first attempt to connect ends, however it ends. Null after that. */
  starting?(): Promise<void> | null;
  /** Why its tools cannot be called just now and what to do, or null. It is for the operator, never for an asker. */
  problem(): string | null;
  close(): Promise<void>;
}

export function mayUse({ access }: ToolPolicy, person: Person): boolean {
  if (access === "nobody" || access === "lead") return access === person.role;
  return isStaff(person) || access === "guest" || access === person.role;
}
