import { randomUUID } from "node:crypto";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Command } from "commander";
import type { Exchange, TerminalChat } from "../../../adapters/terminal/chat.ts";
import { renderEscalation, renderReply, renderTrace } from "../../../adapters/terminal/render.ts";
import { withDemoTriage } from "../../app/config.ts";
import { withShopIfDemo } from "../../app/demo-shop.ts";
import { SetupError } from "../../domain/errors.ts";
import type { Role } from "../../domain/people.ts";
import { cleanText } from "../../domain/text.ts";
import type { Context } from "./context.ts";
import { encoderIfPrepared } from "./encoder.ts";
import { asOption } from "./options.ts";
import { printNotice } from "./output.ts";

// What `ask` and `chat` share.

const MAX_THREAD_NAME = 200;

export interface ConversationOptions {
  as: string;
  thread?: string;
  trace?: boolean;
}

export function withConversationOptions(command: Command, defaultRole: Role): Command {
  return command
    .addOption(asOption(defaultRole))
    .option("--thread <name>", "carry on the conversation of this name (default: a new one)")
    .option("--trace", "show each node's decision, tool calls and time");
}

export function threadName(given: string | undefined): string {
  if (given === undefined) return randomUUID();
  const name = cleanText(given).trim();
  if (!name || name.length > MAX_THREAD_NAME)
    throw new SetupError(`--thread must be a name of 1 to ${MAX_THREAD_NAME} characters.`);
  return name;
}

/** The graph and its libraries are loaded here, so that other commands and `--help` start quickly. */
export async function openChat(context: Context): Promise<TerminalChat> {
  const { config, storage, log } = context;
  const { openTerminalChat } = await import("../../app/terminal-chat.ts");
  return openTerminalChat(
    await withShopIfDemo(storage.isDemo ? withDemoTriage(config) : config, storage),
    storage,
    log,
    await encoderIfPrepared(context, true),
    printNotice,
  );
}

/** A terminal cannot show a chart. Returns where each file went. */
export function saveFiles({ files }: Exchange, { config }: Context): string[] {
  const folder = join(config.settings.DATA_DIR, "reports");
  return files.map(({ id, name, bytes }) => {
    const path = join(folder, `${id}-${name}`);
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    writeFileSync(path, bytes);
    return path;
  });
}

export function renderExchange(
  exchange: Exchange,
  context: Context,
  show: { buttons: boolean; trace: boolean },
): string {
  const { reply, escalation, trace } = exchange;
  return [
    renderReply(reply, { withButtons: show.buttons }),
    ...saveFiles(exchange, context).map((path) => `Saved ${path}`),
    escalation && !context.config.settings.DESKHAND_TRIAGE && renderEscalation(escalation),
    show.trace && renderTrace(trace),
  ]
    .filter(Boolean)
    .join("\n\n");
}
