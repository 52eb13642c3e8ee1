import { errorText } from "../../src/domain/text.ts";

/** Volatile to Postgres, since their value varies, but they change nothing. */
const HARMLESS = ["random", "random_normal", "clock_timestamp", "timeofday", "gen_random_uuid"];
/** Not all of these are marked volatile, yet they read settings, run SQL of their own, or reach outside the query. */
const REACHING_OUT =
  /^(?:pg_(?!typeof$)|lo_|dblink|txid_|(?:query|table|cursor|schema|database)_to_xml|current_setting$|set_config$|(?:next|set)val$)/;

type Tree = Record<string, unknown>;

function lastName(parts: unknown): string {
  return (parts as { String?: { sval?: string } }[]).at(-1)?.String?.sval ?? "";
}

function faultOfNode(kind: string, node: Tree, volatile: ReadonlySet<string>): string | null {
  if (kind.endsWith("Stmt") && kind !== "SelectStmt")
    return `it holds a ${kind.replace("Stmt", "").toUpperCase()}, and only reading is allowed`;
  if (kind === "intoClause") return "SELECT INTO would create a table";
  if (kind === "lockingClause") return "it would lock rows";
  if (kind === "RangeVar" && /^pg_/.test(String(node.schemaname ?? node.relname)))
    return "the system's own tables are closed";
  const called = kind === "FuncCall" ? lastName(node.funcname) : null;
  // `x.name` calls name(x) when x has no such column.
  const selected =
    kind === "A_Indirection"
      ? (node.indirection as unknown[]).map((part) => lastName([part]))
      : kind === "ColumnRef" && (node.fields as unknown[]).length > 1
        ? [lastName(node.fields)]
        : [];
  const refused =
    [called ?? "", ...selected].find((name) => REACHING_OUT.test(name)) ??
    (called && volatile.has(called) && !HARMLESS.includes(called) ? called : null);
  return refused ? `the function ${refused} can have side effects` : null;
}

/**
 * Why this SQL may not run, or null. It judges the parse tree, so a word inside a string or a name counts for nothing.
 * `volatile` names the database's functions that are able to change something.
 */
export async function refusalOf(sql: string, volatile: ReadonlySet<string>): Promise<string | null> {
  const { parse } = await import("libpg-query");
  const parsed = await parse(sql).catch((error: unknown) => `it is not valid SQL: ${errorText(error)}`);
  if (typeof parsed === "string") return parsed;
  const { stmts = [] } = parsed;
  if (stmts.length !== 1) return `it must be one statement, and is ${stmts.length}`;

  const unvisited: unknown[] = [stmts[0]];
  for (const value of unvisited) {
    for (const [kind, node] of Object.entries(value as Tree)) {
      if (typeof node !== "object" || node === null) continue;
      const fault = faultOfNode(kind, node as Tree, volatile);
      if (fault) return fault;
      unvisited.push(node);
    }
  }
  return null;
}
