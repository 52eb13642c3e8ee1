import type { Person, Role } from "./people.ts";
import { pluginOf } from "./tools.ts";

// A procedure as it has been loaded. docs/procedures.md describes its file.

/** What expressions can name: the values, the tools' results, and `asker`. */
export type Scope = Record<string, unknown>;

/** An expression met data that it cannot work with, such as a result without the field that it names. */
export class ExpressionFailed extends Error {}

/** Its methods throw `ExpressionFailed`. */
export interface Condition {
  holds(scope: Scope): boolean;
}

/** Text with expressions in braces. Its methods throw `ExpressionFailed`. */
export interface Phrase {
  text(scope: Scope): string;
  /** As JSON. Where the phrase is one expression or one constant, that keeps its type. */
  value(scope: Scope): unknown;
}

export const VALUE_TYPES = ["integer", "number", "id", "email", "date", "text"] as const;

/** A date is written as 2027-01-31. */
export type Value = string | number;
export type Values = Record<string, Value>;

export function isSameValue(a: Value | null, b: Value | null): boolean {
  return String(a).toLowerCase() === String(b).toLowerCase();
}

/** Something that the asker supplies. */
export interface ValueSpec {
  name: string;
  /** What people call it, such as "order number". */
  label: string;
  type: (typeof VALUE_TYPES)[number];
  /** Set when the file lists all that it can be. */
  choices: ValueOption[] | null;
}

export interface ValueOption {
  value: Value;
  label: string;
}

export interface ToolUse {
  tool: string;
  args: Record<string, Phrase>;
  /** The name that its result goes by. */
  as: string | null;
  line: number;
}

export interface AskStep {
  kind: "ask";
  value: ValueSpec;
  question: Phrase;
  /** Makes the options from a list that was read. Throws `ExpressionFailed`. */
  options: ((scope: Scope) => ValueOption[]) | null;
}

export interface ReadStep extends ToolUse {
  kind: "read";
  /** For when the tool answers with an error, which these know as `error`. With null, that hands off. */
  otherwise: Step[] | null;
}

export interface CheckStep {
  kind: "check";
  condition: Condition;
  otherwise: Step[];
}

export interface WriteStep extends ToolUse {
  receipt: Phrase;
  /** The arguments that can vary and that the confirmation's words do not show. */
  unshown: string[];
}

/** A confirmation, any approval, and the writes that they allow. No write's arguments name another's result. */
export interface ChangeStep {
  kind: "change";
  question: Phrase;
  /** `reason` is for the lead alone. */
  approval: { when: Condition | null; reason: Phrase; waitMs: number | null } | null;
  writes: [WriteStep, ...WriteStep[]];
}

/** An `otherwise` does not come back: the procedure ends with its last step, unless that asks again. */
export type Step =
  | AskStep
  | ReadStep
  | CheckStep
  | ChangeStep
  | { kind: "say"; text: Phrase }
  /** Forgets a value that was asked for since the last change, and goes on from that change. */
  | { kind: "ask_again"; name: string }
  /** `reason` is for staff alone. */
  | { kind: "hand_off"; reason: Phrase };

export interface Procedure {
  /** Small letters, digits and `_`, up to 40. */
  name: string;
  /** As the operator wrote it, for messages about mistakes. */
  file: string;
  /** Changes whenever the steps do. */
  version: string;
  /** What it does, such as "Cancel an order". */
  title: string;
  /** When it applies. */
  description: string;
  examples: string[];
  /** Messages that look like the examples, and must not start it. */
  notFor: string[];
  /** `staff` includes leads. */
  who: Role[];
  /** Of all its `ask` steps, in order. */
  values: ValueSpec[];
  steps: Step[];
}

export function mayRun({ who }: Procedure, { role }: Person): boolean {
  return who.includes(role) || (role === "lead" && who.includes("staff"));
}

/** Every step, also those of each `otherwise`. */
export function allSteps(steps: Step[]): Step[] {
  return steps.flatMap((step) => [step, ...allSteps(("otherwise" in step && step.otherwise) || [])]);
}

export function toolUsesOf({ steps }: Procedure): (ToolUse & { isWrite: boolean })[] {
  return allSteps(steps).flatMap((step) => {
    const uses: ToolUse[] = step.kind === "read" ? [step] : step.kind === "change" ? step.writes : [];
    return uses.map((use) => ({ ...use, isWrite: step.kind === "change" }));
  });
}

export function writesOf(procedure: Procedure): string[] {
  return toolUsesOf(procedure).flatMap(({ tool, isWrite }) => (isWrite ? tool : []));
}

export function toolsOf(procedure: Procedure): string[] {
  return toolUsesOf(procedure).map(({ tool }) => tool);
}

/** Those whose tools it uses, but for the ones that are `present`. */
export function missingPlugins(procedure: Procedure, present: string[]): string[] {
  const used = new Set(toolsOf(procedure).flatMap((tool) => pluginOf(tool) ?? []));
  return [...used].filter((plugin) => !present.includes(plugin));
}
