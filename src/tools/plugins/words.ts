import type { Tool as McpTool } from "@modelcontextprotocol/sdk/types.js";
import { ExpressionFailed, type Scope } from "../../domain/procedures.ts";
import type { ToolArguments } from "../../domain/tools.ts";
import type { Sentence, ToolWords } from "../tool.ts";
import { RESULT, type ReadPhrase, type ToolSettings } from "./tool-settings.ts";

// The policy's sentences for a plug-in's tool, held against that tool's schema.

/** A tool as its server lists it, and as the policy has it. */
export interface Listed {
  listed: McpTool;
  alias: string;
  settings: ToolSettings;
}

function argumentsOf({ listed }: Listed): string[] {
  return Object.keys(listed.inputSchema.properties ?? {});
}

/** Null where its schema does not list them all. */
function fieldsOf(tool: Listed | undefined): string[] | null {
  const schema = tool?.listed.outputSchema;
  return schema?.properties && !schema.additionalProperties ? Object.keys(schema.properties) : null;
}

/** With no `with`, a look-up gets those of the write's arguments that it has too. */
function passedOn(write: Listed, lookUp: Listed): string[] {
  return argumentsOf(lookUp).filter((name) => argumentsOf(write).includes(name));
}

/** `lookUp` is the tool that its `look_up` names. `warn` hears of a sentence that cannot be filled in. */
export function sentencesOf(
  write: Listed,
  lookUp: Listed | undefined,
  readPhrase: ReadPhrase,
  warn: (key: string) => void,
): Omit<ToolWords, "bind"> {
  const { confirm, receipt, look_up } = write.settings;
  const leftOut = Object.fromEntries(argumentsOf(write).map((name) => [name, null]));
  function attempt<Filled>(key: string, scope: Scope, fill: (scope: Scope) => Filled): Filled | null {
    try {
      return fill({ ...leftOut, ...scope });
    } catch (error) {
      if (!(error instanceof ExpressionFailed)) throw error;
      warn(key);
      return null;
    }
  }
  function sentence(key: string, written: unknown): Sentence | null {
    if (typeof written !== "string") return null;
    const { phrase, paths, shown } = readPhrase(written);
    const text = (scope: Scope): string | null =>
      attempt(key, scope, (all) => phrase.text(all).trim() || null);
    return { names: paths.map(([name]) => name), shown, text };
  }
  function lookUpArguments(scope: Scope, tool: Listed): ToolArguments {
    const entries = look_up?.with
      ? Object.entries(look_up.with).map(([name, value]) => [
          name,
          typeof value === "string" ? readPhrase(value).phrase.value(scope) : value,
        ])
      : passedOn(write, tool).map((name) => [name, scope[name]]);
    return Object.fromEntries(entries.filter(([, value]) => value !== null));
  }
  return {
    confirm: sentence("confirm", confirm),
    receipt: sentence("receipt", receipt),
    lookUp:
      look_up && lookUp
        ? {
            tool: lookUp.alias,
            as: look_up.as,
            args: (scope) => attempt("look_up", scope, (all) => lookUpArguments(all, lookUp)),
          }
        : null,
  };
}

/** `known` has each name that the text may use, with its fields where those are known. */
function unknownNameIn(paths: string[][], known: Map<string, string[] | null>): string | null {
  for (const [name = "", field] of paths) {
    const fields = known.get(name);
    if (fields === undefined) return `names ${name}, but can name only ${[...known.keys()].join(", ")}`;
    if (fields && field !== undefined && !fields.includes(field))
      return `names ${name}.${field}, but ${name} has only ${fields.join(", ")}`;
  }
  return null;
}

function mistakeInLookUp(write: Listed, lookUp: Listed | undefined): string | null {
  const { look_up } = write.settings;
  if (!look_up) return null;
  if (!lookUp) return `names ${look_up.tool}, and there is no such tool`;
  if (argumentsOf(write).includes(look_up.as))
    return `calls its result ${look_up.as}, which is an argument's name`;
  const given = look_up.with ? Object.keys(look_up.with) : passedOn(write, lookUp);
  const unknown = given.find((name) => !argumentsOf(lookUp).includes(name));
  if (unknown) return `gives ${unknown}, but ${look_up.tool} takes only ${argumentsOf(lookUp).join(", ")}`;
  const { required = [] } = lookUp.listed.inputSchema;
  const missing = required.find((name) => !given.includes(name) && name !== lookUp.settings.pin?.argument);
  return missing ? `needs ${missing} under with, since ${look_up.tool} requires it` : null;
}

/** The first thing that a tool's sentences name and its server does not have, or null. */
export function mistakeInWords(
  write: Listed,
  lookUp: Listed | undefined,
  readPhrase: ReadPhrase,
): string | null {
  const { confirm, receipt, look_up } = write.settings;
  const inArguments = new Map<string, string[] | null>(argumentsOf(write).map((name) => [name, null]));
  const inConfirm = look_up ? new Map([...inArguments, [look_up.as, fieldsOf(lookUp)]]) : inArguments;
  const inReceipt = new Map([...inConfirm, [RESULT, fieldsOf(write)]]);
  const pathsIn = (...texts: unknown[]): string[][] =>
    texts.flatMap((text) => (typeof text === "string" ? readPhrase(text).paths : []));
  const mistakes = {
    look_up:
      mistakeInLookUp(write, lookUp) ??
      unknownNameIn(pathsIn(...Object.values(look_up?.with ?? {})), inArguments),
    confirm: unknownNameIn(pathsIn(confirm), inConfirm),
    receipt: unknownNameIn(pathsIn(receipt), inReceipt),
  };
  const [key, mistake] = Object.entries(mistakes).find(([, found]) => found) ?? [];
  return mistake ? `the ${key} of ${write.listed.name} ${mistake}. Correct it under its tools` : null;
}
