import { investigate } from "../../graphs/analytics/graph.ts";
import type { TurnModel } from "../../graphs/common/turn-model.ts";
import type { Cell, Rows } from "../domain/analytics.ts";
import { SetupError } from "../domain/errors.ts";
import { replyAsText } from "../domain/reply.ts";
import { outsideCall, type ToolArguments, type ToolResult } from "../domain/tools.ts";
import type { ToolSource } from "../tools/tool.ts";
import type { SqlCase } from "./cases.ts";
import type { SqlResult } from "./scores.ts";

const AS_STAFF = outsideCall({ id: "eval", name: "Eval", role: "staff", customerId: null });

function comparable(cell: Cell | undefined): Cell {
  return typeof cell === "number"
    ? Number(cell.toFixed(2))
    : typeof cell === "string"
      ? cell.replace(/ 00:00:00(?:[+-][\d:]+)?$/, "")
      : (cell ?? null);
}

function sortedRows({ data }: Rows, columns: string[]): string {
  return data
    .map((row) => JSON.stringify(columns.map((name) => comparable(row[name]))))
    .sort()
    .join();
}

/** The order of rows and the names and order of columns do not count, and nor do extra columns. */
function hasSameRows(expected: Rows, got: Rows, matched: string[] = []): boolean {
  if (sortedRows(expected, expected.columns.slice(0, matched.length)) !== sortedRows(got, matched))
    return false;
  return (
    matched.length === expected.columns.length ||
    got.columns.some((name) => !matched.includes(name) && hasSameRows(expected, got, [...matched, name]))
  );
}

/** Puts questions to the analytics graph with only reading tools, and with no audit row and no remembered SQL. */
export function sqlCheck(
  sources: ToolSource[],
  newModel: () => TurnModel,
  timeZone: string,
): (one: SqlCase & { line: number }) => Promise<SqlResult> {
  const tools = sources.flatMap((source) => source.tools());
  const call = <Fields>(name: string, args: ToolArguments): Promise<ToolResult<Fields>> =>
    tools.find(({ listing }) => listing.name === name)?.run(args, AS_STAFF) as Promise<ToolResult<Fields>>;

  return async ({ text, sql, line }) => {
    const expected = await call<Rows>("execute_sql", { sql });
    if (!expected.success) throw new SetupError(`Line ${line}: its own SQL does not run. ${expected.error}`);
    const { results, reply } = await investigate({
      question: text,
      previous: null,
      tools: { call, takeCalls: () => [] },
      model: newModel().forAnalysis(),
      memory: { recall: async () => null, remember: async () => {} },
      timeZone,
      font: undefined,
    });
    const passed = results.some((got) => hasSameRows(expected, got));
    return {
      line,
      text,
      passed,
      sql: results.map((result) => result.sql),
      fault: passed ? null : results.length > 0 ? "other rows" : replyAsText(reply),
    };
  };
}
