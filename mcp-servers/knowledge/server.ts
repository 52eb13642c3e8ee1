import type { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { z } from "zod";
import { type Caller, isStaff } from "../../src/domain/people.ts";
import type { Database } from "../../src/infra/postgres/database.ts";
import type { Embedder } from "../../src/models/embedder.ts";
import { text, wholeNumber } from "../common/inputs.ts";
import { createServer, defineTool } from "../common/server.ts";
import { searchStored } from "./search.ts";

const DEFAULT_LIMIT = 3;
const MAX_LIMIT = 10;

/** Staff may ask where customers read along, so the audience counts as much as the asker. */
function maySeeInternal({ person, audience }: Caller): boolean {
  return isStaff(person) && (audience.kind === "private" || audience.kind === "staff");
}

export function createKnowledgeServer(db: Database, embedder: Embedder | null): McpServer {
  const help = searchStored(db, embedder);
  return createServer("knowledge", db, [
    defineTool({
      name: "search_help",
      description:
        "Search the company's help pages. Returns the best passage of each matching page. " +
        "When `confident` is false, the pages probably do not hold the answer.",
      input: z.object({
        query: text(50_000).describe("The question, or its key words"),
        limit: wholeNumber(
          1,
          `Pages to return: ${DEFAULT_LIMIT} by default, ${MAX_LIMIT} at most`,
        ).optional(),
      }),
      output: {
        data: z.array(
          z.looseObject({
            path: z.string(),
            title: z.string(),
            heading: z.string().nullable(),
            url: z.string().nullable(),
            text: z.string(),
          }),
        ),
        confident: z.boolean(),
      },
      async run({ query, limit = DEFAULT_LIMIT }, _sql, call) {
        const { passages, confident } = await help.search(query, {
          includeInternal: maySeeInternal(call.caller),
          limit: Math.min(limit, MAX_LIMIT),
        });
        return { data: passages, confident };
      },
    }),
  ]);
}
