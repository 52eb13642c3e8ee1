import type { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { z } from "zod";
import { GROUPS, REPORTS, STEPS } from "../../src/domain/analytics.ts";
import { Refused } from "../../src/domain/errors.ts";
import type { Embedder } from "../../src/models/embedder.ts";
import { text } from "../common/inputs.ts";
import { createServer, defineTool } from "../common/server.ts";
import { reportSql } from "./reports.ts";
import { TableSearch } from "./table-search.ts";
import { Warehouse, type WarehouseOptions } from "./warehouse.ts";

const summary = { name: z.string(), description: z.string().nullable() };
const rows = {
  columns: z.array(z.string()),
  data: z.array(z.looseObject({})),
  truncated: z.boolean().describe("The query has more rows than these"),
  time_zone: z.string(),
};

export function createAnalyticsServer(
  options: WarehouseOptions,
  embedder: Embedder | null = null,
): McpServer {
  const warehouse = new Warehouse(options);
  const search = new TableSearch(embedder);
  return createServer("analytics", options.db, [
    defineTool({
      name: "list_tables",
      description: "List the tables that execute_sql can read.",
      input: z.object({
        query: text(2000).optional().describe("Puts the tables that match these words first"),
      }),
      output: { data: z.array(z.object(summary)) },
      async run({ query = "" }) {
        return {
          data: (await search.rank(await warehouse.tables(), query)).map(({ name, description }) => ({
            name,
            description,
          })),
        };
      },
    }),
    defineTool({
      name: "get_table_schema",
      description: "Get a table's columns, with their types and meanings.",
      input: z.object({ table_name: text(200) }),
      output: {
        data: z.object({ ...summary, columns: z.array(z.object({ ...summary, type: z.string() })) }),
      },
      async run({ table_name }) {
        const tables = await warehouse.tables();
        const bare = (name: string): string | undefined =>
          name.split(".").at(-1)?.replaceAll('"', "").toLowerCase();
        const table =
          tables.find(({ name }) => name === table_name) ??
          tables.find(({ name }) => bare(name) === bare(table_name));
        if (!table) throw new Refused(`There is no table ${table_name}. See list_tables.`);
        return { data: table };
      },
    }),
    defineTool({
      name: "execute_sql",
      description: "Run one PostgreSQL SELECT on those tables.",
      input: z.object({
        sql: text(20_000),
        check_only: z.boolean().default(false).describe("Check it against the schema, and return no rows"),
      }),
      output: rows,
      run: ({ sql, check_only }) => warehouse.query(sql, check_only),
    }),
    defineTool({
      name: "run_report",
      description: "Run a built-in report on Deskhand's own data.",
      input: z.strictObject({
        report: z
          .enum(REPORTS)
          .describe(
            "response_time, missed_deadlines and ratings count escalations alone; those that begin ticket_ count all tickets",
          ),
        period: z
          .strictObject({ from: z.iso.date(), to: z.iso.date() })
          .optional()
          .describe("The first and the last day"),
        per: z.enum(STEPS).optional(),
        by: z
          .array(z.enum(GROUPS))
          .max(3)
          .optional()
          .describe(
            "account keeps each customer apart; customer goes by the contact's name alone; incident lists the report of incidents one by one",
          ),
        only: z
          .strictObject({ priority: text(50), status: text(50), tier: text(50), tag: text(50) })
          .partial()
          .optional(),
        top: z.int().min(1).max(200).optional(),
        names: z
          .boolean()
          .optional()
          .describe("Group assignees by the person's name, not as tickets hold them"),
      }),
      output: {
        ...rows,
        sql: z.string(),
        keys: z.array(z.string()).describe("The columns that it is grouped by"),
      },
      async run(request) {
        const built = reportSql(request);
        return { ...(await warehouse.report(built.sql)), ...built };
      },
    }),
  ]);
}
