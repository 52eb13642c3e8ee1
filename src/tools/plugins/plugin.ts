import type { Tool as McpTool } from "@modelcontextprotocol/sdk/types.js";
import { AjvJsonSchemaValidator } from "@modelcontextprotocol/sdk/validation/ajv";
import { LRUCache } from "lru-cache";
import { isStaff, type Person } from "../../domain/people.ts";
import type { Customer } from "../../domain/records.ts";
import { cleanJson, errorText, truncate } from "../../domain/text.ts";
import {
  type CallContext,
  OUTCOME_UNKNOWN,
  PLUGIN_SEPARATOR,
  type ToolArguments,
  type ToolResult,
} from "../../domain/tools.ts";
import { sha256 } from "../../infra/hashing.ts";
import type { Log } from "../../infra/log.ts";
import type { Database } from "../../infra/postgres/database.ts";
import type { BoundCall, Tool, ToolSource, ToolWords } from "../tool.ts";
import { writeAtMostOnce } from "../writes.ts";
import { callPlugin } from "./calls.ts";
import { Connection } from "./connection.ts";
import type { PluginSettings } from "./settings.ts";
import { DEFAULT_TOOL_SETTINGS, type ReadPhrase, type ToolSettings } from "./tool-settings.ts";
import { type Listed, mistakeInWords, sentencesOf } from "./words.ts";

const NAME_LENGTH = 64;
const DESCRIPTION_LENGTH = 1000;

const OUTPUT_SCHEMA = {
  type: "object" as const,
  properties: {
    success: { type: "boolean" },
    data: {},
    truncated: { type: "boolean" },
    error: { type: "string" },
  },
  required: ["success"],
};

export interface PluginDependencies {
  db: Database;
  log: Log;
  customer(id: number): Promise<Customer | null>;
  /** By the field that a pin names. */
  customerId(key: Record<string, string>): Promise<number | null>;
  readPhrase: ReadPhrase;
}

/** A name that model APIs accept. It depends on no other tool, since a stored approval must still mean the same one. */
function aliasOf(server: string, tool: string): string {
  const name = server + PLUGIN_SEPARATOR + tool;
  const legal = name.replace(/[^\w-]/g, "_");
  if (legal === name && name.length <= NAME_LENGTH) return name;
  return `${legal.slice(0, NAME_LENGTH - 9)}_${sha256(tool).toString("hex").slice(0, 8)}`;
}

/** Says what is wrong with some arguments, or null. A schema that cannot be read is left to its server. */
function checkerFor(schema: McpTool["inputSchema"]): (args: ToolArguments) => string | null {
  const { $schema: _, ...plain } = schema;
  try {
    const validate = new AjvJsonSchemaValidator().getValidator(plain as object);
    return (args) => validate(args).errorMessage ?? null;
  } catch {
    return () => null;
  }
}

function cutDescriptions<Value>(value: Value): Value {
  const cut = (key: string, item: unknown): unknown =>
    key === "description" && typeof item === "string" ? truncate(item, DESCRIPTION_LENGTH) : item;
  return cleanJson(JSON.parse(JSON.stringify(value, cut)));
}

/** Another MCP server, whose tools are offered under the operator's policy. What it says of itself grants nothing. */
export class Plugin implements ToolSource {
  readonly name: string;
  private readonly settings: PluginSettings;
  private readonly dependencies: PluginDependencies;
  private readonly connection: Connection;
  private readonly results = new LRUCache<string, ToolResult>({ max: 1000, ttlAutopurge: true, ttl: 1 });
  private firstAttempt: Promise<void> | null = null;
  private made: { from: McpTool[]; tools: Tool[] } = { from: [], tools: [] };

  constructor(name: string, settings: PluginSettings, dependencies: PluginDependencies) {
    this.name = name;
    this.settings = settings;
    this.dependencies = dependencies;
    this.connection = new Connection(
      name,
      settings,
      dependencies.db,
      dependencies.log.child({ plugin: name }),
    );
  }

  /** Begins to connect, and does not wait. */
  start(): this {
    this.firstAttempt = this.connection.connect().then(() => {
      this.firstAttempt = null;
    });
    return this;
  }

  starting(): Promise<void> | null {
    return this.firstAttempt;
  }

  tools(): Tool[] {
    const from = this.connection.listing.tools;
    if (this.made.from !== from) this.made = { from, tools: from.map((listed) => this.toTool(listed)) };
    return this.made.tools;
  }

  problem(): string | null {
    const { problem, listing } = this.connection;
    if (problem) return problem;
    const { tools, unreadable } = listing;
    const wanted = unreadable.find((name) => this.settingsOf({ name }).access !== "nobody");
    if (wanted)
      return `its definition of ${errorText(wanted)} is not valid MCP, so that tool is left out. Tell its makers, or give the tool access: nobody`;
    const missing = Object.keys(this.settings.tools).find(
      (name) => name !== "*" && !unreadable.includes(name) && !tools.some((tool) => tool.name === name),
    );
    const unpinned = tools.find((listed) => this.lacksPinnedArgument(listed));
    if (unpinned)
      return `${unpinned.name} has no argument ${this.settingsOf(unpinned).pin?.argument}, so it is kept to staff. Correct its pin`;
    if (missing) return `it has no tool ${missing}. Correct that name under its tools`;
    const { readPhrase } = this.dependencies;
    return (
      tools.map((listed) => mistakeInWords(...this.withLookUp(listed), readPhrase)).find(Boolean) ?? null
    );
  }

  close(): Promise<void> {
    return this.connection.close();
  }

  private settingsOf({ name }: Pick<McpTool, "name">): ToolSettings {
    const { tools } = this.settings;
    return (Object.hasOwn(tools, name) ? tools[name] : tools["*"]) ?? DEFAULT_TOOL_SETTINGS;
  }

  /** A server would ignore a misspelt pin, and answer about anyone. */
  private lacksPinnedArgument(listed: McpTool): boolean {
    const { pin, access } = this.settingsOf(listed);
    return access === "customer" && !Object.hasOwn(listed.inputSchema.properties ?? {}, pin?.argument ?? "");
  }

  /** A tool, and the one that its `look_up` names. */
  private withLookUp(listed: McpTool): [Listed, Listed | undefined] {
    const described = (one: McpTool): Listed => ({
      listed: one,
      alias: aliasOf(this.name, one.name),
      settings: this.settingsOf(one),
    });
    const wanted = this.settingsOf(listed).look_up?.tool;
    const lookUp = this.connection.listing.tools.find(({ name }) => name === wanted);
    return [described(listed), lookUp && described(lookUp)];
  }

  private wordsOf(listed: McpTool): ToolWords {
    const { log, readPhrase } = this.dependencies;
    const warn = (key: string): void =>
      log.warn(
        { plugin: this.name, tool: listed.name, key },
        "A sentence of the policy could not be filled in",
      );
    return {
      ...sentencesOf(...this.withLookUp(listed), readPhrase, warn),
      bind: (given, person) => this.bind(listed, given, person),
    };
  }

  /** Staff name the account themselves, in the pinned argument. */
  private async bind(listed: McpTool, given: ToolArguments, person: Person): Promise<BoundCall> {
    const { pin } = this.settingsOf(listed);
    const pinned = await this.pinned(listed, given, person);
    const named = pin && isStaff(person) ? given[pin.argument] : undefined;
    const id =
      pin && named !== undefined
        ? await this.dependencies.customerId({ [pin.field]: String(named) })
        : person.customerId;
    return {
      // Arguments that cannot be pinned are refused when the call is checked.
      args: typeof pinned === "string" ? given : pinned,
      accountName: id === null ? null : ((await this.dependencies.customer(id))?.name ?? null),
      accountArgument: pin && !isStaff(person) ? pin.argument : null,
    };
  }

  private toTool(listed: McpTool): Tool {
    const settings = this.settingsOf(listed);
    const { access, read_only, only_in_procedures = false, pin, confirm } = settings;
    const approval = settings.approval ?? (!read_only && !only_in_procedures);
    const name = aliasOf(this.name, listed.name);
    const isOpen = (argument: string): boolean => argument !== pin?.argument;
    const known = Object.keys(listed.inputSchema.properties ?? {});
    let check: ReturnType<typeof checkerFor> | undefined;
    return {
      listing: cutDescriptions({
        name,
        description: listed.description ?? "",
        inputSchema: listed.inputSchema,
        outputSchema: OUTPUT_SCHEMA,
        annotations: { readOnlyHint: read_only, openWorldHint: true },
      }),
      policy: {
        access: this.lacksPinnedArgument(listed) ? "staff" : access,
        isPublic: access === "guest",
        isOnlyForProcedures: only_in_procedures,
        ...((approval || !read_only) && {
          write: { target: null, approve: approval, confirm: Boolean(confirm) },
        }),
        words: this.wordsOf(listed),
      },
      dataSchema: listed.outputSchema,
      isOpen,
      restrict(given, person) {
        // A server may heed an argument that it does not list, such as another spelling of the pinned one.
        const unlisted = Object.keys(given).filter((argument) => !known.includes(argument));
        return isStaff(person) || unlisted.length === 0
          ? given
          : `There is no argument ${unlisted.join(", ")}.`;
      },
      run: async (given, context) => {
        const args = await this.pinned(listed, given, context.caller.person);
        check ??= checkerFor(listed.inputSchema);
        const error = typeof args === "string" ? args : check(args);
        if (error !== null || typeof args === "string") return { success: false, error: errorText(error) };
        if (context.dryRun) return { success: true };
        return read_only ? this.read(listed, args, context) : this.write(listed, name, args, context);
      },
    };
  }

  private async pinned(
    listed: McpTool,
    given: ToolArguments,
    person: Person,
  ): Promise<ToolArguments | string> {
    const { pin } = this.settingsOf(listed);
    if (!pin || isStaff(person)) return given;
    const own =
      person.customerId === null ? null : (await this.dependencies.customer(person.customerId))?.[pin.field];
    if (own === null || own === undefined) return "Your account is not known to that system.";
    if (String(given[pin.argument] ?? own) !== String(own))
      return "You can only reach the account that you are linked to.";
    const { type } = (listed.inputSchema.properties?.[pin.argument] ?? {}) as { type?: string };
    return {
      ...given,
      [pin.argument]:
        type === "string" ? String(own) : type === "integer" || type === "number" ? Number(own) : own,
    };
  }

  private unavailable(): ToolResult {
    return { success: false, error: `${this.name} cannot be reached just now.`, unreachable: true };
  }

  private async read(
    listed: McpTool,
    args: ToolArguments,
    { caller: { person }, isProcedureStep }: CallContext,
  ): Promise<ToolResult> {
    const { cache: ttl } = this.settingsOf(listed);
    const key = JSON.stringify([person.id, person.role, listed.name, args]);
    const cached = this.results.get(key);
    if (cached && !isProcedureStep) return cached;
    const outcome = await callPlugin(this.connection, listed, args, true);
    if (typeof outcome === "string") return this.unavailable();
    if (ttl && outcome.success) this.results.set(key, outcome, { ttl });
    return outcome;
  }

  private async write(
    listed: McpTool,
    alias: string,
    args: ToolArguments,
    context: CallContext,
  ): Promise<ToolResult> {
    const result = await writeAtMostOnce(this.dependencies.db, { tool: alias, args }, context, async () => {
      const outcome = await callPlugin(this.connection, listed, args, false);
      this.results.clear();
      return outcome === "unknown" ? OUTCOME_UNKNOWN : outcome === "not sent" ? null : outcome;
    });
    return result ?? this.unavailable();
  }
}
