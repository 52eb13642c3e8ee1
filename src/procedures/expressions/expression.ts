import { createContext, Script } from "node:vm";
import type { ASTNode, ParseResult } from "@marcbachmann/cel-js";
import { capitalised } from "../../domain/capitalised.ts";
import { type Condition, ExpressionFailed, type Scope } from "../../domain/procedures.ts";
import { suggest } from "../../domain/slips.ts";
import { errorText, truncate } from "../../domain/text.ts";
import { language } from "./language.ts";
import { withPlainNumbers } from "./numbers.ts";
import { problemWithTypes, type Samples, sampleOfType } from "./samples.ts";
import { adviceOn } from "./slips.ts";
import { childrenOf, functionOf, isLoop, nodesOf, pathOf, pathsIn } from "./tree.ts";

const MOST_CHARACTERS = 1000;
const MOST_LOOPS = 6;
const TIME_LIMIT_MS = 500;
/** Like loops, these can take far longer than their input is long. */
const COSTLY = ["matches", "split", "join"];
/** These put their arguments into words without changing them. */
const SHOWING = ["money", "string"];

/** What was written cannot be an expression. Its message says what to do. */
export class BadExpression extends Error {
  /** The same, quoting nothing. Anyone may read a health check, and a condition may hold a rule that is not public. */
  readonly safeText: string;

  constructor(message: string, safeText = message) {
    super(message);
    this.safeText = safeText;
  }
}

const RUN_WORK = new Script("work()");
const watched = createContext({});

/** Only `vm` can stop code that does not yield. It runs our own function, and no text from a file. */
function withTimeLimit(work: () => unknown): unknown {
  watched.work = work;
  try {
    return RUN_WORK.runInContext(watched, { timeout: TIME_LIMIT_MS });
  } finally {
    watched.work = null;
  }
}

/** The library's messages are for programmers. */
const IN_PLAIN_WORDS: [RegExp, string][] = [
  [/^Script execution timed out.*/, "it takes too long"],
  [/^No such key: index out of bounds.*/, "the list has no item at that place"],
  [/^No such key: (.*)/s, "there is no field $1. If it may be missing, test it with has() first"],
  [/^no such overload.*/, "it uses an operator on a kind of value that the operator does not take"],
  [
    /^found no matching overload for '(?:.*?\.)?(\w+)\(.*/,
    "$1() is given the wrong kind or number of values",
  ],
  [/^(double|int)\(\) type error.*/, "$1() is given something that it cannot turn into a number"],
  [/.*(?:requires bool operands|must (?:be|return) bool).*/, "a part of it is neither true nor false"],
  [/.*cannot be range of a comprehension.*/, "it goes through something that is not a list"],
];

function reasonOf(error: unknown): string {
  const reason = errorText((error as { summary?: string }).summary ?? (error as Error).message);
  const plain = IN_PLAIN_WORDS.find(([shape]) => shape.test(reason));
  return plain ? reason.replace(...plain) : reason;
}

/** In a `Map`, a field called `constructor` or `__proto__` is like any other. */
function fromJson(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(fromJson);
  if (typeof value !== "object" || value === null) return value;
  if (value instanceof Date) return value.toISOString();
  return new Map(Object.entries(value).map(([key, item]) => [key, fromJson(item)]));
}

function toJson(value: unknown): unknown {
  if (value === null || typeof value === "string" || typeof value === "boolean") return value;
  if (typeof value === "number" || typeof value === "bigint") {
    // Beyond this, digits have been lost, and an id would name another record.
    if (Math.abs(Number(value)) <= Number.MAX_SAFE_INTEGER) return Number(value);
    throw new Error("it gives a number that is too large to be exact");
  }
  if (Array.isArray(value)) return value.map(toJson);
  if (value instanceof Date) return value.toISOString();
  const isPlain = value?.constructor === Object;
  if (!(value instanceof Map || isPlain)) throw new Error("it gives something that JSON cannot hold");
  const entries = value instanceof Map ? [...value] : Object.entries(value as object);
  return Object.fromEntries(entries.map(([key, item]) => [String(key), toJson(item)]));
}

function problemWithCall(node: ASTNode): string | null {
  const name = functionOf(node);
  if (name === null) return null;
  const known = language()
    .getDefinitions()
    .functions.map((definition) => definition.name);
  if (!known.includes(name) || name === "bind")
    return `There is no function ${name}. ${suggest(name, known, "See docs/procedure-files.md")}`;
  if (name !== "matches") return null;
  const pattern = childrenOf(node).at(-1);
  if (pattern?.op !== "value") return "Write the pattern of matches() in quotes. It cannot come from a value";
  try {
    new RegExp(String(pattern.args));
    return null;
  } catch (error) {
    return errorText(error);
  }
}

/** One piece of CEL. */
export class Expression implements Condition {
  readonly source: string;
  /** The names that it reads, each with the fields that it takes. */
  readonly paths: [string, ...string[]][];
  /** CEL's name for what it gives. `dyn` where that depends on the data. */
  readonly type: string;
  private readonly tree: ASTNode;
  private readonly run: ParseResult;
  private readonly canBeSlow: boolean;

  /** Throws a `BadExpression`. */
  constructor(source: string) {
    this.source = source.trim();
    if (source.length > MOST_CHARACTERS)
      throw this.refusal(`It is longer than ${MOST_CHARACTERS} characters. Split it into several steps`);
    try {
      this.tree = language().parse(this.source).ast;
      this.run = language().parse(withPlainNumbers(this.tree));
    } catch (error) {
      throw this.unreadable(reasonOf(error));
    }
    const nodes = nodesOf(this.tree);
    const badCall = nodes.map(problemWithCall).find(Boolean);
    if (badCall) throw this.unreadable(badCall);
    if (nodes.filter(isLoop).length > MOST_LOOPS)
      throw this.refusal(`It goes through more than ${MOST_LOOPS} lists. Split it into several steps`);
    const { type, error } = this.run.check();
    if (type === undefined) throw this.unreadable(reasonOf(error));

    this.type = type;
    // CEL's own names, such as `string` in `type(x) == string`, are not in the scope.
    this.paths = pathsIn(this.tree).filter(([name]) => name === "cel" || !language().hasVariable(name));
    this.canBeSlow = nodes.some((node) => isLoop(node) || COSTLY.includes(functionOf(node) ?? ""));
    this.checkTypes(new Map());
  }

  /** Whether it can give anything else another time. */
  get varies(): boolean {
    return this.paths.length > 0 || nodesOf(this.tree).some((node) => functionOf(node)?.startsWith("days_"));
  }

  /** Set when it is only a name, perhaps with fields. */
  get path(): string[] | null {
    return pathOf(this.tree);
  }

  /** Throws a `BadExpression` if it could never work with values like these. */
  checkTypes(samples: Samples): void {
    const problem = problemWithTypes(this.tree, samples);
    if (!problem) return;
    const isAboutAnswer = this.paths.some(([name]) => samples.get(name) === sampleOfType("text"));
    throw this.refusal(
      `${capitalised(problem)}${isAboutAnswer ? ". An answer is text unless its ask has a type" : ""}`,
    );
  }

  /** Whether someone who reads this one's result has seen the other's. */
  shows(other: Expression): boolean {
    const { tree } = this;
    const shown = [tree, ...(SHOWING.includes(functionOf(tree) ?? "") ? childrenOf(tree) : [])];
    return shown.some((node) => withPlainNumbers(node) === withPlainNumbers(other.tree));
  }

  /** As JSON. Throws `ExpressionFailed`. */
  value(scope: Scope): unknown {
    const names = new Set(this.paths.map(([name]) => name).filter((name) => Object.hasOwn(scope, name)));
    const work = (): unknown =>
      toJson(this.run(new Map([...names].map((name) => [name, fromJson(scope[name])]))));
    try {
      return this.canBeSlow ? withTimeLimit(work) : work();
    } catch (error) {
      throw this.failure(reasonOf(error));
    }
  }

  holds(scope: Scope): boolean {
    const value = this.value(scope);
    if (typeof value !== "boolean") throw this.failure("it is neither true nor false");
    return value;
  }

  failure(reason: string): ExpressionFailed {
    return new ExpressionFailed(`${this.excerpt()} cannot be worked out: ${reason}`);
  }

  /** `advice` must quote nothing. */
  refusal(advice: string): BadExpression {
    return new BadExpression(
      `\`${this.excerpt()}\` cannot be used. ${advice}`,
      `an expression cannot be used. ${advice}`,
    );
  }

  /** `reason` may quote a part of it. */
  private unreadable(reason: string): BadExpression {
    const advice = adviceOn(this.source);
    if (advice) return this.refusal(advice);
    return new BadExpression(this.refusal(capitalised(reason)).message, "an expression cannot be read");
  }

  private excerpt(): string {
    return truncate(this.source.replace(/\s+/g, " "), 80);
  }
}
