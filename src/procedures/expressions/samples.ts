import type { ASTNode } from "@marcbachmann/cel-js";
import type { ValueSpec } from "../../domain/procedures.ts";
import { language } from "./language.ts";
import { isOperator, withPlainNumbers } from "./numbers.ts";
import { ORDERINGS, problemWithOperands } from "./operands.ts";
import { childrenOf, functionOf, isLoop, nodesOf, pathOf } from "./tree.ts";

// Before a procedure runs, each operator is tried on samples of what it will be given, where the file tells that.

/** By path, as in `asker.name`. */
export type Samples = Map<string, unknown>;

const A_DATE = "2027-01-31";
/** A text that is worked out may be a date. */
const OF_CEL_TYPE: Record<string, unknown> = { int: 1, double: 1, bool: true, string: A_DATE };
const GIVE_NUMBERS = ["-", "*", "/", "%", "double", "round", "sum"];

export function sampleOfType(type: ValueSpec["type"]): unknown {
  if (type === "integer" || type === "number") return 1;
  return type === "date" ? A_DATE : "some words";
}

/** Undefined where it depends on a tool's result. */
function sampleOf(node: ASTNode, samples: Samples): unknown {
  if (node.op === "value") return node.args;
  if (node.op === "list") {
    const items = node.args.map((item) => sampleOf(item, samples));
    return items.includes(undefined) ? undefined : items;
  }
  if (node.op === "+") {
    const first = sampleOf(node.args[0], samples);
    return typeof first === "string" ? OF_CEL_TYPE.string : first;
  }
  if (GIVE_NUMBERS.includes(functionOf(node) ?? node.op)) return 1;
  const path = pathOf(node);
  return path
    ? samples.get(path.join("."))
    : OF_CEL_TYPE[language().check(withPlainNumbers(node)).type ?? ""];
}

function problemAt(node: ASTNode, samples: Samples): string | null {
  if (!isOperator(node.op)) return null;
  const known = childrenOf(node)
    .map((operand) => sampleOf(operand, samples))
    .filter((sample) => sample !== undefined);
  if (known.length === 2) return problemWithOperands(node.op, known[0], known[1]);
  // What cannot be put in order with its like cannot be with anything.
  return known.length === 1 && ORDERINGS.includes(node.op)
    ? problemWithOperands(node.op, known[0], known[0])
    : null;
}

/** Why it would fail whenever it ran. */
export function problemWithTypes(tree: ASTNode, samples: Samples): string | null {
  const nodes = nodesOf(tree);
  const items = nodes.filter(isLoop).map((loop) => childrenOf(loop)[1]?.args);
  const unhidden = new Map([...samples].filter(([path]) => !items.includes(path.split(".")[0])));
  return nodes.map((node) => problemAt(node, unhidden)).find(Boolean) ?? null;
}
