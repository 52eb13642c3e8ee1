import { Command } from "commander";
import { parsePersona } from "../../adapters/terminal/persona.ts";
import type { withToolbox } from "../app/toolbox.ts";
import { SetupError } from "../domain/errors.ts";
import { parseJson, truncate } from "../domain/text.ts";
import type { ToolArguments } from "../domain/tools.ts";
import { withContext } from "./common/context.ts";
import { asOption } from "./common/options.ts";
import { printJson, printTable } from "./common/output.ts";

function useTools(command: Command, work: Parameters<typeof withToolbox>[2]): Promise<void> {
  const persona = parsePersona(command.opts().as);
  return withContext(command, {}, async (context) =>
    (await import("../app/toolbox.ts")).withToolbox(context, persona, work),
  );
}

/** One JSON object, or `name=value` pairs whose values are JSON where they can be. */
function readArguments(words: string[]): ToolArguments {
  const entries = words.flatMap((word) => {
    const whole = parseJson(word);
    if (typeof whole === "object" && whole !== null && !Array.isArray(whole)) return Object.entries(whole);
    const [, name, value = ""] = /^([\w.-]+)=(.*)$/s.exec(word) ?? [];
    if (!name) throw new SetupError(`${word} is neither a JSON object nor name=value.`);
    return [[name, parseJson(value) ?? value]];
  });
  return Object.fromEntries(entries);
}

export const tools = new Command("tools")
  .description("list and try the built-in and plugged-in tools")
  .addHelpText("after", "\nExample:\n  deskhand tools call get_customer customer_id=5 --demo");

tools
  .command("list")
  .description("show the tools that someone may use, and any plug-in that is down")
  .addOption(asOption("staff"))
  .option("--json", "print them with their schemas")
  .addHelpText("after", "\nExample:\n  deskhand tools list --as customer:5 --demo")
  .action(({ json }: { json?: boolean }, command: Command) =>
    useTools(command, async (toolbox, plugins) => {
      for (const plugin of plugins)
        if (plugin.problem()) console.error(`${plugin.name}: ${plugin.problem()}`);
      if (json) return printJson(toolbox.list());
      const rows = toolbox
        .list()
        .map(({ name, annotations, description }) => [
          name,
          annotations?.readOnlyHint ? "reads" : "writes",
          truncate(description, 80),
        ]);
      printTable("Tools", ["Name", "Kind", "Does"], rows);
    }),
  );

tools
  .command("call")
  .description("call a tool through the gateway, and print its result")
  .argument("<tool>")
  .argument("[arguments...]", "a JSON object, or name=value pairs")
  .addOption(asOption("staff"))
  .addHelpText("after", `\nExample:\n  deskhand tools call list_tickets '{"status": "open"}' --demo`)
  .action((tool: string, words: string[], _options: object, command: Command) => {
    const args = readArguments(words);
    return useTools(command, async (toolbox) => {
      const result = await toolbox.call(tool, args);
      printJson(result);
      if (!result.success) process.exitCode = 1;
    });
  });
