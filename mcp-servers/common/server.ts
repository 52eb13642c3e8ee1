import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { CallToolRequestSchema, ListToolsRequestSchema, type Tool } from "@modelcontextprotocol/sdk/types.js";
import { z } from "zod";
import { Refused } from "../../src/domain/errors.ts";
import { CALL_CONTEXT_KEY, type CallContext, type ToolResult } from "../../src/domain/tools.ts";
import type { Database, Sql, Transaction } from "../../src/infra/postgres/database.ts";
import { writeOnce } from "../../src/tools/writes.ts";

interface ToolShape<Input extends z.ZodObject> {
  name: string;
  description: string;
  input: Input;
  /** The fields of a result, beside `success`. */
  output: z.ZodRawShape;
}

interface ReadTool<Input extends z.ZodObject> extends ToolShape<Input> {
  writes?: undefined;
  run(args: z.output<Input>, sql: Sql, call: CallContext): Promise<object>;
}

/** It runs in one transaction, once for its key. */
interface WriteTool<Input extends z.ZodObject> extends ToolShape<Input> {
  /** It adds something, or replaces what was there. */
  writes: "adds" | "replaces";
  run(args: z.output<Input>, tx: Transaction, call: CallContext): Promise<object>;
}

export type ToolDefinition<Input extends z.ZodObject = z.ZodObject> = ReadTool<Input> | WriteTool<Input>;

export function defineTool<Input extends z.ZodObject>(tool: ToolDefinition<Input>): ToolDefinition {
  return tool;
}

async function runTool(
  db: Database,
  tool: ToolDefinition,
  given: unknown,
  call: CallContext,
): Promise<ToolResult> {
  const args = tool.input.safeParse(given);
  if (!args.success) {
    const problems = args.error.issues.map(({ path, message }) =>
      [path.join("."), message].filter(Boolean).join(": "),
    );
    return {
      success: false,
      error: problems.join("; "),
      invalid: args.error.issues.map(({ path }) => path.join(".")),
    };
  }
  if (call.checksOnly) return { success: true };
  try {
    const fields = tool.writes
      ? await writeOnce(db, tool.name, call, async (tx) => ({ ...(await tool.run(args.data, tx, call)) }))
      : await tool.run(args.data, db, call);
    return { success: true, ...fields };
  } catch (error) {
    if (error instanceof Refused) return { success: false, error: error.message };
    throw error;
  }
}

/** The handlers are our own, because the SDK's would report a bad argument in another shape than other failures. */
export function createServer(name: string, db: Database, tools: ToolDefinition[]): McpServer {
  const mcp = new McpServer({ name, version: "1" }, { capabilities: { tools: {} } });

  mcp.server.setRequestHandler(ListToolsRequestSchema, () => ({
    tools: tools.map((tool) => ({
      name: tool.name,
      description: tool.description,
      inputSchema: z.toJSONSchema(tool.input, { io: "input" }) as Tool["inputSchema"],
      // A failure has only `error`, and a client checks it against the same schema.
      outputSchema: z.toJSONSchema(
        z
          .looseObject({ ...tool.output, error: z.string() })
          .partial()
          .extend({ success: z.boolean() }),
        { target: "draft-7" },
      ) as Tool["outputSchema"],
      annotations: {
        readOnlyHint: !tool.writes,
        destructiveHint: tool.writes === "replaces",
        idempotentHint: tool.writes !== "adds",
        openWorldHint: false,
      },
    })),
  }));

  mcp.server.setRequestHandler(CallToolRequestSchema, async ({ params }) => {
    const tool = tools.find((candidate) => candidate.name === params.name);
    const call = params._meta?.[CALL_CONTEXT_KEY] as CallContext | undefined;
    const result: ToolResult =
      tool && call
        ? await runTool(db, tool, params.arguments ?? {}, call)
        : { success: false, error: tool ? "Calls must come through the gateway." : "There is no such tool." };
    const text = JSON.stringify(result);
    return {
      content: [{ type: "text", text }],
      structuredContent: JSON.parse(text),
      isError: !result.success,
    };
  });

  return mcp;
}
