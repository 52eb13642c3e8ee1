import type { ASTNode, Environment, ParseResult } from "@marcbachmann/cel-js";
import { asInstants, COMPARISONS, ORDERINGS, problemWithOperands } from "./operands.ts";

// To CEL a number from JSON is a double and 2 is an int. It would not mix them, 7 / 2 would be 3, and 0.1 + 0.2 would
// not be 0.3. An operator expects one kind of number, which behaves as it does on paper.

const ARITHMETIC: Record<string, (left: number, right: number) => number> = {
  "+": (left, right) => left + right,
  "-": (left, right) => left - right,
  "*": (left, right) => left * right,
  "/": (left, right) => left / right,
  "%": (left, right) => left % right,
};

/** Drops what binary fractions add to a result, so that 19.99 * 3 is 59.97. */
export function tidy(number: number): number {
  if (!Number.isFinite(number)) throw new Error("it divides by zero, or gives no number");
  if (Number.isInteger(number)) return number;
  // The first is for large amounts, and the second for a small difference between two of them.
  return Number(Number(number.toPrecision(15)).toFixed(8));
}

/** Of two values. `&&` and `||` are left out, since they may not need both. */
export function isOperator(operator: string): boolean {
  return Object.hasOwn(ARITHMETIC, operator) || COMPARISONS.includes(operator);
}

/** CEL's own operators, for operands that have been checked. */
function checkedOperators(
  language: Environment,
): (operator: string, left: unknown, right: unknown) => unknown {
  const programs = new Map<string, ParseResult>();
  return (operator, ...operands) => {
    const problem = problemWithOperands(operator, ...operands);
    if (problem) throw new Error(problem);
    const [left, right] = (ORDERINGS.includes(operator) && asInstants(...operands)) || operands;
    const run =
      programs.get(operator) ??
      language.parse(operator === "/" ? "left * 1.0 / right" : `left ${operator} right`);
    programs.set(operator, run);
    return run({ left, right });
  };
}

export function registerNumbers(language: Environment): void {
  for (const [operator, work] of Object.entries(ARITHMETIC)) {
    const mixed = (left: unknown, right: unknown): number => work(Number(left), Number(right));
    language.registerOperator(`double ${operator} int: double`, mixed);
    language.registerOperator(`int ${operator} double: double`, mixed);
  }
  const operate = checkedOperators(language);
  language
    .registerOperator("double % double", (left, right) => left % right)
    .registerFunction("compare(string, dyn, dyn): bool", operate)
    .registerFunction("calculate(string, dyn, dyn): dyn", operate)
    .registerFunction("tidy(dyn): dyn", (value) => (typeof value === "number" ? tidy(value) : value));
}

function list(nodes: ASTNode[]): string {
  return nodes.map(withPlainNumbers).join(", ");
}

/**
 * The expression again, with each operator's operands checked, and each calculation passed through `tidy`. The library's
 * own `serialize` will not do, since it drops the brackets of `a - (b - c)`.
 */
export function withPlainNumbers(node: ASTNode): string {
  switch (node.op) {
    case "value": {
      const written = node.input.slice(node.range.start, node.range.end);
      return typeof node.args === "number" ? `dyn(${written})` : written;
    }
    case "id":
      return node.args;
    case ".":
    case ".?":
      return `${withPlainNumbers(node.args[0])}.${node.args[1]}`;
    case "[]":
    case "[?]":
      return `${withPlainNumbers(node.args[0])}[${withPlainNumbers(node.args[1])}]`;
    case "!_":
    case "-_":
      return `(${node.op.charAt(0)}${withPlainNumbers(node.args)})`;
    case "call": {
      const call = `${node.args[0]}(${list(node.args[1])})`;
      return node.args[0] === "double" ? `tidy(${call})` : call;
    }
    case "rcall":
      return `${withPlainNumbers(node.args[1])}.${node.args[0]}(${list(node.args[2])})`;
    case "list":
      return `[${list(node.args)}]`;
    case "map":
      return `{${node.args.map((entry) => entry.map(withPlainNumbers).join(": ")).join(", ")}}`;
    case "?:": {
      const [condition, yes, no] = node.args.map(withPlainNumbers);
      return `(${condition} ? ${yes} : ${no})`;
    }
    default: {
      const [left, right] = node.args.map(withPlainNumbers);
      if (!isOperator(node.op)) return `(${left} ${node.op} ${right})`;
      const args = `"${node.op}", ${left}, ${right}`;
      return COMPARISONS.includes(node.op) ? `compare(${args})` : `tidy(calculate(${args}))`;
    }
  }
}
