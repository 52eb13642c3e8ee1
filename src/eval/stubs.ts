import { SetupError } from "../domain/errors.ts";
import { type Procedure, type ToolUse, toolUsesOf } from "../domain/procedures.ts";
import { PLUGIN_SEPARATOR, pluginOf, type ToolArguments } from "../domain/tools.ts";
import { servedInProcess } from "../tools/plugins/in-process.ts";
import type { PluginSettings } from "../tools/plugins/settings.ts";
import { type StubAnswer, stubServer } from "../tools/plugins/stub-server.ts";
import type { Call } from "../tools/procedure-calls.ts";
import { matches, type Stub } from "./stub-files.ts";

/** A type is stated only where every stub agrees on it. */
function schemaOf(values: unknown[]): object {
  const [type = "", ...others] = new Set(values.map((value) => typeof value));
  return others.length === 0 && ["string", "number", "boolean"].includes(type) ? { type } : {};
}

function answerOf({ returns, error, no_answer }: Stub): StubAnswer {
  if (no_answer) return { no_answer };
  return error === undefined ? { returns } : { error };
}

/** Stands in for the plug-ins that one conversation stubs, and notes their calls. */
export class StubbedPlugins {
  /** To go in place of the policy's `mcpServers`. */
  readonly servers: Record<string, PluginSettings> = {};
  /** The calls of tools that are not `read_only`, whatever they were answered. */
  readonly writes: Call[] = [];
  /** The calls that no stub fits. */
  readonly unexpected: Call[] = [];

  private readonly stubs: Stub[];
  private readonly uses: ToolUse[];
  /** The calls so far, but for those that were answered with an error. */
  private readonly made: Call[] = [];

  constructor(stubs: Stub[], plugins: Record<string, PluginSettings>, procedures: Procedure[]) {
    this.stubs = stubs;
    this.uses = procedures.flatMap(toolUsesOf);
    for (const name of new Set(stubs.map(({ tool }) => pluginOf(tool) ?? ""))) {
      const settings = Object.hasOwn(plugins, name) ? plugins[name] : undefined;
      if (!settings)
        throw new SetupError(
          `It has stubs for ${name}, which is not among the policy's mcpServers. Does DESKHAND_CONFIG name the right file?`,
        );
      this.servers[name] = this.standIn(name + PLUGIN_SEPARATOR, settings);
    }
  }

  private standIn(prefix: string, settings: PluginSettings): PluginSettings {
    const policyOf = (name: string): PluginSettings["tools"][string] | undefined =>
      settings.tools[name] ?? settings.tools["*"];
    const used = [...this.stubs, ...this.uses].flatMap(({ tool }) =>
      tool.startsWith(prefix) ? [tool.slice(prefix.length)] : [],
    );
    const names = new Set([...Object.keys(settings.tools).filter((name) => name !== "*"), ...used]);
    const tools = [...names].map((name) => ({
      name,
      inputSchema: {
        type: "object" as const,
        properties: this.argumentsOf(prefix + name, policyOf(name)?.pin?.argument),
      },
    }));
    return servedInProcess(settings, () =>
      stubServer(tools, (name, args) => {
        const call = { tool: prefix + name, args };
        if (!policyOf(name)?.read_only) this.writes.push(call);
        return this.answer(call);
      }),
    );
  }

  /** The real server is not asked, so a tool has the arguments that its pin, its stubs and the procedures name. */
  private argumentsOf(tool: string, pinned: string | undefined): Record<string, object> {
    const stubbed: ToolArguments[] = this.stubs.filter((one) => one.tool === tool).map((one) => one.with);
    const passed = this.uses.filter((use) => use.tool === tool).map(({ args }) => args);
    const names = [...(pinned ? [pinned] : []), ...[...stubbed, ...passed].flatMap(Object.keys)];
    return Object.fromEntries(
      names.map((name) => [name, schemaOf(stubbed.filter((args) => name in args).map((args) => args[name]))]),
    );
  }

  private answer(call: Call): StubAnswer {
    const isDue = ({ after }: Stub): boolean =>
      !after || this.made.some((earlier) => matches(after, earlier));
    const stub = this.stubs.find((one) => matches(one, call) && isDue(one));
    if (!stub) {
      this.unexpected.push(call);
      return { error: "No stub fits this call." };
    }
    if (stub.error === undefined) this.made.push(call);
    return answerOf(stub);
  }
}
