import type { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import type { Database } from "../../src/infra/postgres/database.ts";
import type { TicketCommands } from "../../src/tickets/commands.ts";
import { createServer } from "../common/server.ts";
import { readTools } from "./reads.ts";
import { writeTools } from "./writes.ts";

export function createTicketsServer(db: Database, commands: TicketCommands): McpServer {
  return createServer("tickets", db, [...readTools, ...writeTools(commands)]);
}
