import type { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import type { Database } from "../../src/infra/postgres/database.ts";
import { createServer } from "../common/server.ts";
import { readTools } from "./reads.ts";
import { type DeskHooks, writeTools } from "./writes.ts";

export function createTicketsServer(db: Database, desk: DeskHooks): McpServer {
  return createServer("tickets", db, [...readTools, ...writeTools(desk)]);
}
