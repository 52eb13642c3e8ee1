import { Command } from "commander";
import { parsePersona } from "../../adapters/terminal/persona.ts";
import { withContext } from "./context.ts";

export const mcp = new Command("mcp")
  .description("serve the tools to an MCP client on standard input and output")
  .option("--as <who>", "lead, staff, guest or customer:ID", "staff")
  .addHelpText("after", "\nExample:\n  deskhand mcp --demo --as customer:5")
  .action(({ as }: { as: string }, command: Command) => {
    const persona = parsePersona(as);
    return withContext(command, {}, async (context) => {
      const [{ withToolbox }, { serveMcpOnStdio }] = await Promise.all([
        import("../app/toolbox.ts"),
        import("../tools/mcp-server.ts"),
      ]);
      await withToolbox(context, persona, serveMcpOnStdio);
    });
  });
