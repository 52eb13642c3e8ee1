import { once } from "node:events";
import type { Command } from "commander";
import { type Config, loadConfig } from "../../app/config.ts";
import { readEnvironment } from "../../infra/config/environment.ts";
import { createLog, type Log } from "../../infra/log.ts";
import type { DataChoice, Storage } from "../../infra/postgres/storage.ts";
import type { TicketCommands } from "../../tickets/commands.ts";

export interface Context {
  config: Config;
  storage: Storage;
  log: Log;
  /** Resolves on Ctrl-C or SIGTERM. */
  interrupted: Promise<void>;
  /** Aborts then too, for work that has something to clear away. */
  signal: AbortSignal;
  /** Has this done when the command ends, before the database is left. */
  atEnd(close: () => Promise<void>): void;
}

export interface ContextOptions {
  /** Unless `LOG_LEVEL` says otherwise. */
  logLevel?: "info" | "error";
  /** Without `--demo`. */
  data?: (config: Config) => DataChoice;
  /** The command watches `interrupted` and ends by itself. Others are ended where they are. */
  stopsItself?: boolean;
}

/** The data that `start` serves: with nothing set up and no records, the demo's. */
export function servedData({ settings, platforms, web }: Config): DataChoice {
  return platforms.length + web.WEB_CHAT_ORIGINS.length === 0 && !settings.DATABASE_URL
    ? "demo-if-empty"
    : "real";
}

/** Runs a command with its settings and database, and leaves the database afterwards, however it ends. */
export async function withContext(
  command: Command,
  options: ContextOptions,
  work: (context: Context) => Promise<void>,
): Promise<void> {
  const config = loadConfig(readEnvironment());
  const log = createLog(config.settings.LOG_LEVEL ?? options.logLevel ?? "error");
  // The handlers stay: npm passes on the Ctrl-C that the terminal has already sent, and a second one must not kill us.
  const stopping = new AbortController();
  for (const name of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(name, () => stopping.abort());
  const { signal } = stopping;
  const interrupted = once(signal, "abort").then(() => {});

  const { openStorage } = await import("../../app/storage.ts");
  const choice = command.optsWithGlobals<{ demo?: boolean }>().demo
    ? "demo"
    : (options.data?.(config) ?? "real");
  const storage = await openStorage(config.settings, choice, log);
  const closing: (() => Promise<void>)[] = [];
  try {
    const working = work({
      config,
      storage,
      log,
      interrupted,
      signal,
      atEnd: (close) => closing.push(close),
    });
    const cutShort = (): void => {
      process.exitCode = 130;
    };
    await (options.stopsItself ? working : Promise.race([working, interrupted.then(cutShort)]));
  } finally {
    for (const close of closing) await close();
    await storage.close();
  }
}

/** For a command that changes tickets. What that posts is sent by a running service. */
export async function ticketCommandsOf({ config, storage, log }: Context): Promise<TicketCommands> {
  const { createDesk } = await import("../../app/desk.ts");
  return (await createDesk({ config, db: storage.db, log })).tickets;
}
