import type { TableSummary } from "../../../src/domain/analytics.ts";
import type { Passage } from "../../../src/domain/help.ts";
import { head } from "../../../src/domain/text.ts";
import type { AnalyticsNode } from "../state.ts";

const MOST_TABLES = 12;

interface Schema extends TableSummary {
  columns: (TableSummary & { type: string })[];
}

function describe({ name, description, columns }: Schema): string {
  const remark = (text: string | null): string => (text ? ` -- ${text}` : "");
  return [
    name + remark(description),
    ...columns.map((column) => `  ${column.name} ${column.type}${remark(column.description)}`),
  ].join("\n");
}

/** Picks the tables that fit the plan, and the pages that may define its terms or explain it. */
export const tables: AnalyticsNode = async ({ planned, queries }, { tools }) => {
  const query = head([planned.question, ...planned.steps].join(" "), 2000);
  const [listed, help] = await Promise.all([
    tools.call<{ data: TableSummary[] }>("list_tables", { query }),
    tools.call<{ data: Passage[] }>("search_help", { query }),
  ]);
  const chosen = listed.success ? listed.data.slice(0, MOST_TABLES) : [];
  const schemas = await Promise.all(
    chosen.map(({ name }) => tools.call<{ data: Schema }>("get_table_schema", { table_name: name })),
  );
  return {
    schema: schemas.flatMap((found) => (found.success ? [describe(found.data)] : [])).join("\n\n"),
    pages: help.success ? help.data : [],
    next: queries.length > 0 ? "validate" : "write-sql",
    decision: chosen.map(({ name }) => name).join(", "),
  };
};
