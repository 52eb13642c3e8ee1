import type { ASTNode, Environment } from "@marcbachmann/cel-js";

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

/** CEL would call them unequal, and so let `id != order.id` pass for "1043" and 1043. */
function refuseToCompare(): never {
  throw new Error("it compares a text with a number. Convert one of them with string() or double()");
}

export function registerNumbers(language: Environment): void {
  for (const [operator, work] of Object.entries(ARITHMETIC)) {
    const mixed = (left: unknown, right: unknown): number => work(Number(left), Number(right));
    language.registerOperator(`double ${operator} int: double`, mixed);
    language.registerOperator(`int ${operator} double: double`, mixed);
  }
  language
    .registerOperator("double % double", (left, right) => left % right)
    .registerOperator("string == double", refuseToCompare)
    .registerOperator("string == int", refuseToCompare)
    .registerFunction("tidy(dyn): dyn", (value) => (typeof value === "number" ? tidy(value) : value));
}

function list(nodes: ASTNode[]): string {
  return nodes.map(withPlainNumbers).join(", ");
}

/**
 * The expression again, with each calculation passed through `tidy`. That also leaves its type open, so that it can
 * meet an int. The library's own `serialize` will not do, since it drops the brackets of `a - (b - c)`.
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
      if (node.op === "/") return `tidy(${left} * 1.0 / ${right})`;
      return `${Object.hasOwn(ARITHMETIC, node.op) ? "tidy" : ""}(${left} ${node.op} ${right})`;
    }
  }
}
