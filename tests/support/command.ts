import { PassThrough, Readable } from "node:stream";
import { format } from "node:util";
import { vi } from "vitest";
import { run } from "../../src/cli/program.ts";
import { scratchFolder } from "./servers.ts";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"];
let isRunning = false;

/** Gives this process another environment and folder, and returns what puts them back. */
function borrowProcess(env, cwd) {
  const own = { env: process.env, cwd: process.cwd() };
  const listeners = SIGNALS.flatMap((signal) => process.listeners(signal));
  process.env = {
    PATH: own.env.PATH,
    HOME: own.env.HOME,
    LOG_LEVEL: "silent",
    DESKHAND_ENCODER: "off",
    ...env,
  };
  process.chdir(cwd);
  return () => {
    process.env = own.env;
    process.chdir(own.cwd);
    process.exitCode = undefined;
    for (const signal of SIGNALS)
      for (const added of process.listeners(signal).filter((listener) => !listeners.includes(listener)))
        process.off(signal, added);
  };
}

/**
 * As `runDeskhand`, but in this process, which saves loading the program again. Run one at a time. A test of
 * signals, memory, the log, or of what Commander prints before it exits, needs `runDeskhand`.
 */
export async function runCommand(args, env, { input = "", cwd = scratchFolder() } = {}) {
  if (isRunning) throw new Error("Commands in this process must run one at a time.");
  isRunning = true;
  const printed = { stdout: "", stderr: "" };
  const recorder = (name) =>
    new PassThrough({ encoding: "utf8" }).on("data", (text) => {
      printed[name] += text;
    });
  const streams = { stdin: Readable.from([input]), stdout: recorder("stdout"), stderr: recorder("stderr") };
  const spies = [
    ...Object.entries(streams).map(([name, stream]) =>
      vi.spyOn(process, name, "get").mockReturnValue(stream),
    ),
    vi
      .spyOn(console, "error")
      .mockImplementation((...values) => streams.stderr.write(`${format(...values)}\n`)),
  ];
  const giveBack = borrowProcess(env, cwd);
  try {
    await run(args);
    return { code: process.exitCode ?? 0, ...printed };
  } finally {
    giveBack();
    for (const spy of spies) spy.mockRestore();
    isRunning = false;
  }
}
