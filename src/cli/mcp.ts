import { Command } from "commander";
import { parsePersona } from "../../adapters/terminal/persona.ts";
import { withContext } from "./common/context.ts";
import { encoderIfPrepared } from "./common/encoder.ts";
import { asOption } from "./common/options.ts";

export const mcp = new Command("mcp")
  .description("serve the tools to an MCP client on standard input and output")
  .addOption(asOption("staff"))
  .addHelpText("after", "\nExample:\n  deskhand mcp --demo --as customer:5")
  .action(({ as }: { as: string }, command: Command) => {
    const persona = parsePersona(as);
    return withContext(command, {}, async (context) => {
      const [{ withToolbox }, { serveMcpOnStdio }] = await Promise.all([
        import("../app/toolbox.ts"),
        import("../tools/mcp/stdio.ts"),
      ]);
      await withToolbox(context, persona, serveMcpOnStdio, await encoderIfPrepared(context, false));
    });
  });
