import type { ASTNode } from "@marcbachmann/cel-js";

// What can be told from an expression's syntax.

const LOOPS = ["all", "exists", "exists_one", "filter", "map"];

export function childrenOf(node: ASTNode): ASTNode[] {
  switch (node.op) {
    case "value":
    case "id":
      return [];
    case ".":
    case ".?":
      return [node.args[0]];
    case "!_":
    case "-_":
      return [node.args];
    case "call":
      return node.args[1];
    case "rcall":
      return [node.args[1], ...node.args[2]];
    case "map":
      return node.args.flat();
    default:
      return node.args;
  }
}

export function nodesOf(node: ASTNode): ASTNode[] {
  return [node, ...childrenOf(node).flatMap(nodesOf)];
}

export function functionOf(node: ASTNode): string | null {
  return node.op === "call" || node.op === "rcall" ? node.args[0] : null;
}

export function isLoop(node: ASTNode): boolean {
  return node.op === "rcall" && LOOPS.includes(node.args[0]);
}

/** A name and the fields taken from it, as `order.total` gives ["order", "total"]. Null for anything else. */
export function pathOf(node: ASTNode): [string, ...string[]] | null {
  if (node.op === "id") return [node.args];
  if (node.op !== ".") return null;
  const start = pathOf(node.args[0]);
  return start && [...start, node.args[1]];
}

/** Every path that it reads from outside itself, so not from the item of a loop. */
export function pathsIn(node: ASTNode): [string, ...string[]][] {
  const path = pathOf(node);
  if (path) return [path];
  const [list, item, ...body] = childrenOf(node);
  if (!isLoop(node) || !list || item?.op !== "id") return childrenOf(node).flatMap(pathsIn);
  return [...pathsIn(list), ...body.flatMap(pathsIn).filter(([name]) => name !== item.args)];
}
