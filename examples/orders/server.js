// Serves the shop's tools on standard input and output, as a plug-in with a `command` must.
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { createShop } from "./shop.js";

await createShop().connect(new StdioServerTransport());
