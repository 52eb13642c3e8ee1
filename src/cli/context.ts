import { type Command, InvalidArgumentError } from "commander";
import { type Config, loadConfig } from "../app/config.ts";
import type { DataChoice, Storage } from "../app/storage.ts";
import { readEnvironment } from "../infra/config/environment.ts";
import { createLog, type Log } from "../infra/log.ts";

export interface Context {
  config: Config;
  storage: Storage;
  log: Log;
  /** Resolves on Ctrl-C or SIGTERM. */
  interrupted: Promise<void>;
}

export interface ContextOptions {
  /** Unless `LOG_LEVEL` says otherwise. */
  logLevel?: "info" | "error";
  /** Without `--demo`. */
  data?: (config: Config) => DataChoice;
  /** The command watches `interrupted` and ends by itself. Others are ended where they are. */
  stopsItself?: boolean;
}

export function wholeNumber(text: string): number {
  if (!/^\d{1,10}$/.test(text)) throw new InvalidArgumentError("It must be a whole number.");
  return Number(text);
}

export function print(text: string): void {
  process.stdout.write(`${text}\n`);
}

/** Runs a command with its settings and database, and leaves the database afterwards, however it ends. */
export async function withContext(
  command: Command,
  options: ContextOptions,
  work: (context: Context) => Promise<void>,
): Promise<void> {
  const config = loadConfig(readEnvironment());
  const log = createLog(config.settings.LOG_LEVEL ?? options.logLevel ?? "error");
  // Not `once`: npm passes on the Ctrl-C that the terminal has already sent, and a second one must not kill us.
  const interrupted = new Promise<void>((resolve) => {
    for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => resolve());
  });
  const { openStorage } = await import("../app/storage.ts");
  const choice = command.optsWithGlobals<{ demo?: boolean }>().demo
    ? "demo"
    : (options.data?.(config) ?? "real");
  const storage = await openStorage(config.settings, choice, log);
  try {
    const working = work({ config, storage, log, interrupted });
    const cutShort = (): void => {
      process.exitCode = 130;
    };
    await (options.stopsItself ? working : Promise.race([working, interrupted.then(cutShort)]));
  } finally {
    await storage.close();
  }
}
