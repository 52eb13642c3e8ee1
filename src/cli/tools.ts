import { Command } from "commander";
import { parsePersona } from "../../adapters/terminal/persona.ts";
import type { withToolbox } from "../app/toolbox.ts";
import { SetupError } from "../domain/errors.ts";
import { parseJson, truncate } from "../domain/text.ts";
import { pluginOf, type ToolArguments } from "../domain/tools.ts";
import { waitForPlugins } from "../tools/plugins/waiting.ts";
import type { ToolSource } from "../tools/tool.ts";
import { withContext } from "./common/context.ts";
import { asOption } from "./common/options.ts";
import { print, printJson, printNotice, printTable } from "./common/output.ts";

function useTools(command: Command, work: Parameters<typeof withToolbox>[2]): Promise<void> {
  const persona = parsePersona(command.opts().as);
  return withContext(command, {}, async (context) =>
    (await import("../app/toolbox.ts")).withToolbox(context, persona, work),
  );
}

function printProblems(plugins: ToolSource[]): void {
  for (const plugin of plugins) if (plugin.problem()) printNotice(`${plugin.name}: ${plugin.problem()}`);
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
  .description("list and try the built-in and plugged-in tools, and log in to plug-ins")
  .addHelpText("after", "\nExample:\n  deskhand tools call get_customer customer_id=5 --demo");

tools
  .command("list")
  .description("show the tools that someone may use, and any plug-in that is down")
  .addOption(asOption("staff"))
  .option("--json", "print them with their schemas")
  .addHelpText("after", "\nExample:\n  deskhand tools list --as customer:5 --demo")
  .action(({ json }: { json?: boolean }, command: Command) =>
    useTools(command, async (toolbox, plugins) => {
      await waitForPlugins(plugins, printNotice);
      printProblems(plugins);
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
    return useTools(command, async (toolbox, plugins) => {
      const called = plugins.filter(({ name }) => name === pluginOf(tool));
      await waitForPlugins(called, printNotice);
      const result = await toolbox.call(tool, args);
      printJson(result);
      if (result.success) return;
      printProblems(called);
      process.exitCode = 1;
    });
  });

tools
  .command("login")
  .description("log in to a plug-in that needs OAuth")
  .argument("<plug-in>", "its name under mcpServers")
  .addHelpText("after", "\nExample:\n  deskhand tools login crm")
  .action((name: string, _options: object, command: Command) =>
    withContext(command, {}, async ({ config, storage }) => {
      const configured = new Map(Object.entries(config.policy.mcpServers));
      const settings = configured.get(name);
      if (!settings) {
        const names = [...configured.keys()].join(", ") || "none";
        throw new SetupError(`There is no plug-in ${name}. Under mcpServers, the policy file has: ${names}.`);
      }
      const { logIn } = await import("../tools/plugins/oauth/login.ts");
      const { canRefresh } = await logIn(storage.db, name, settings, { input: process.stdin, tell: print });
      print(`Logged in to ${name}. A running service needs no restart.`);
      if (!canRefresh)
        print(
          "No refresh token was issued, so this login ends when its token does. The server may want a scope such as offline_access in oauth.scopes.",
        );
    }),
  );

tools
  .command("logout")
  .description("delete a plug-in's login, and ask its server to revoke it")
  .argument("<plug-in>", "its name, also if it is no longer in the policy file")
  .addHelpText("after", "\nExample:\n  deskhand tools logout crm")
  .action((name: string, _options: object, command: Command) =>
    withContext(command, {}, async ({ config, storage }) => {
      const { logOut } = await import("../tools/plugins/oauth/logout.ts");
      const outcome = await logOut(storage.db, name, config.policy.mcpServers[name]?.oauth);
      if (outcome === "no login") throw new SetupError(`There is no login for ${name}.`);
      print(`Logged out of ${name}.`);
      if (outcome === "deleted")
        print(
          "Its server did not revoke the tokens, so also remove Deskhand's access in your account there.",
        );
    }),
  );
