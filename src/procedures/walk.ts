import {
  type AskStep,
  type ChangeStep,
  ExpressionFailed,
  isSameValue,
  type Procedure,
  type ReadStep,
  type Scope,
  type Step,
  type ToolUse,
  type Value,
  type ValueOption,
  type ValueSpec,
} from "../domain/procedures.ts";
import { dataOf } from "../domain/tools.ts";
import type { Call, ProcedureCalls } from "../tools/procedure-calls.ts";
import type { Plan, Position, Progress } from "./progress.ts";

export interface Question {
  kind: "question";
  name: string;
  text: string;
  /** How many of its options to show. */
  listed: number;
  /** The value that was given, when it is not among the options. */
  refused?: Value | undefined;
  /** An answer to it has been turned down. */
  isRepeat?: boolean;
}

/** Where a walk stops. It never writes. A `reason` is for staff. */
export type Halt =
  | Question
  | { kind: "change"; plan: Plan }
  | { kind: "end" }
  | { kind: "no options"; label: string }
  | { kind: "hand_off" | "failure"; reason: string };

export interface WalkOptions {
  procedure: Procedure;
  /** The walk keeps it up to date. */
  progress: Progress;
  tools: Pick<ProcedureCalls, "read">;
  /** What the request may mean, now that the options are known. */
  candidates(spec: ValueSpec, options: ValueOption[]): Value[];
}

export interface Walked {
  halt: Halt;
  /** What its `say` steps have said, less what earlier walks had. Its reason for a refusal is always there. */
  lines: string[];
}

export function stepAt(steps: Step[], [index = 0, ...deeper]: number[]): Step | undefined {
  const step = steps[index];
  if (!step || deeper.length === 0) return step;
  return stepAt(("otherwise" in step && step.otherwise) || [], deeper);
}

export function pathAfter(path: number[]): number[] {
  return [...path.slice(0, -1), (path.at(-1) ?? 0) + 1];
}

function optionFor(given: Value, options: ValueOption[]): ValueOption | undefined {
  return options.find(({ value }) => isSameValue(value, given));
}

function callOf({ tool, args }: ToolUse, scope: Scope): Call {
  const values = Object.entries(args).map(([name, phrase]) => [name, phrase.value(scope)]);
  return { tool, args: Object.fromEntries(values) };
}

function planOf({ question, approval, writes }: ChangeStep, { path, scope }: Position): Plan {
  const [first, ...others] = writes;
  const unshown: Plan["unshown"] = {};
  for (const write of writes) {
    const { args } = callOf(write, scope);
    for (const name of write.unshown)
      unshown[name in unshown ? `${name} (${write.tool})` : name] = args[name];
  }
  const needsLead = approval !== null && (approval.when?.holds(scope) ?? true);
  return {
    path,
    scope,
    question: question.text(scope),
    calls: [callOf(first, scope), ...others.map((write) => callOf(write, scope))],
    unshown,
    approval: needsLead ? { reason: approval.reason.text(scope), waitMs: approval.waitMs } : null,
  };
}

/** What a step leads to: the next one, its `otherwise`, or a halt. */
type Outcome = "next" | "otherwise" | Halt;

/** One pass over the steps, from the start or the last change to the next thing that needs a person. */
class Walk {
  private readonly options: WalkOptions;
  private readonly scope: Scope;
  /** Those that it has passed, in case a later step asks one again. */
  private readonly questions = new Map<string, Question>();

  /** Before the last question that had its answer, and since. */
  private readonly saidEarlier: string[] = [];
  private readonly saidLately: string[] = [];

  constructor(options: WalkOptions) {
    this.options = options;
    this.scope = { ...options.progress.start.scope };
  }

  async run(): Promise<Walked> {
    const { progress } = this.options;
    const halt = await this.toHalt();
    const goesOn = halt.kind === "change" || (halt.kind === "question" && !halt.isRepeat);
    const isNew = (text: string): boolean => !progress.said.includes(text);
    const lines = [
      ...this.saidEarlier.filter(isNew),
      ...(goesOn ? this.saidLately.filter(isNew) : this.saidLately),
    ];
    progress.said.push(...lines.filter(isNew));
    return { halt, lines };
  }

  private async toHalt(): Promise<Halt> {
    let { path } = this.options.progress.start;
    for (;;) {
      const step = stepAt(this.options.procedure.steps, path);
      const outcome = step ? await this.take(step, path) : ({ kind: "end" } as const);
      if (typeof outcome !== "string") return outcome;
      path = outcome === "next" ? pathAfter(path) : [...path, 0];
    }
  }

  private take(step: Step, path: number[]): Outcome | Promise<Outcome> {
    const { scope } = this;
    switch (step.kind) {
      case "ask":
        return this.ask(step);
      case "ask_again":
        return this.askAgain(step.name);
      case "read":
        return this.read(step);
      case "check":
        return step.condition.holds(scope) ? "next" : "otherwise";
      case "change":
        return { kind: "change", plan: planOf(step, { path, scope }) };
      case "say":
        this.saidLately.push(step.text.text(scope));
        return "next";
      case "hand_off":
        return { kind: "hand_off", reason: step.reason.text(scope) };
    }
  }

  private ask(step: AskStep): Outcome {
    const { progress } = this.options;
    const { name, label, choices } = step.value;
    const options = step.options?.(this.scope) ?? choices;
    if (options?.length === 0) return { kind: "no options", label };
    const listed = options ? this.list(step.value, options) : 0;
    const question: Question = { kind: "question", name, text: step.question.text(this.scope), listed };
    this.questions.set(name, question);

    const given = progress.values[name];
    if (given === undefined) return question;
    const value = options ? optionFor(given, options)?.value : given;
    if (value === undefined) return { ...this.askAgain(name), refused: given };
    progress.values[name] = value;
    this.scope[name] = value;
    this.saidEarlier.push(...this.saidLately.splice(0));
    return "next";
  }

  /** Stores the options with any shortlist first, and returns how many to show. */
  private list(spec: ValueSpec, options: ValueOption[]): number {
    const { progress, candidates } = this.options;
    const { name } = spec;
    const known = progress.values[name];
    if (!(name in progress.options) && (known === undefined || !optionFor(known, options))) {
      // It was read before the options were known, and may be any number in the request.
      delete progress.values[name];
      const [first, ...others] = candidates(spec, options);
      if (first !== undefined && others.length === 0) progress.values[name] = first;
      else if (first !== undefined) progress.shortlists[name] = [first, ...others];
    }
    const shortlist = options.filter(({ value }) => progress.shortlists[name]?.includes(value));
    progress.options[name] = [...new Set([...shortlist, ...options])];
    return shortlist.length || options.length;
  }

  private askAgain(name: string): Question {
    const question = this.questions.get(name);
    if (!question) throw new ExpressionFailed(`${name} has not been asked for since the last change`);
    delete this.options.progress.values[name];
    return { ...question, isRepeat: true };
  }

  private async read(step: ReadStep): Promise<Outcome> {
    const { progress, tools } = this.options;
    const result = await tools.read(callOf(step, this.scope));
    if (!progress.sources.includes(step.tool)) progress.sources.push(step.tool);
    if (!result.success) {
      if (!step.otherwise || result.unreachable)
        return { kind: "failure", reason: `${step.tool} failed: ${result.error}` };
      this.scope.error = result.error;
      return "otherwise";
    }
    if (result.truncated === true && typeof result.data === "string")
      return { kind: "failure", reason: `The result of ${step.tool} is too long to be read whole.` };
    if (step.as) this.scope[step.as] = dataOf(result);
    return "next";
  }
}

export async function walk(options: WalkOptions): Promise<Walked> {
  try {
    return await new Walk(options).run();
  } catch (error) {
    if (error instanceof ExpressionFailed)
      return { halt: { kind: "failure", reason: error.message }, lines: [] };
    throw error;
  }
}
