import { Command } from "commander";
import { SetupError } from "../domain/errors.ts";
import { PACKAGE } from "../infra/package-path.ts";
import { ask } from "./ask.ts";
import { audit } from "./audit.ts";
import { backup } from "./backup.ts";
import { channels } from "./channels.ts";
import { chat } from "./chat.ts";
import { consoleLink } from "./console.ts";
import { demo } from "./demo.ts";
import { docs } from "./docs.ts";
import { doctor } from "./doctor.ts";
import { erase } from "./erase.ts";
import { evaluate } from "./eval.ts";
import { exportCommand } from "./export.ts";
import { file } from "./file.ts";
import { importCommand } from "./import.ts";
import { init } from "./init.ts";
import { link } from "./link.ts";
import { manifest } from "./manifest.ts";
import { mcp } from "./mcp.ts";
import { procedures } from "./procedures.ts";
import { prune } from "./prune.ts";
import { replay } from "./replay.ts";
import { restore } from "./restore.ts";
import { retry } from "./retry.ts";
import { start } from "./start.ts";
import { status } from "./status.ts";
import { token } from "./token.ts";
import { tools } from "./tools.ts";
import { trace } from "./trace.ts";
import { unlink } from "./unlink.ts";

export const program = new Command("deskhand")
  .description(PACKAGE.description)
  .version(PACKAGE.version)
  .option("--demo", "use the sample data, which is kept apart from yours")
  .configureHelp({ showGlobalOptions: true })
  .showHelpAfterError("Add --help for an example.")
  .addHelpText("after", "\nExample:\n  deskhand demo");
for (const command of [
  start,
  demo,
  init,
  doctor,
  consoleLink,
  chat,
  ask,
  link,
  unlink,
  channels,
  docs,
  importCommand,
  exportCommand,
  backup,
  restore,
  evaluate,
  replay,
  status,
  retry,
  trace,
  prune,
  audit,
  file,
  erase,
  mcp,
  tools,
  procedures,
  token,
  manifest,
])
  program.addCommand(command);

/** Commander passes a parent's settings only to the commands that it makes itself. */
function passSettingsDown(parent: Command): void {
  for (const command of parent.commands) passSettingsDown(command.copyInheritedSettings(parent));
}

passSettingsDown(program);

/** Runs one command line. A failure is printed, and sets the exit code. */
export async function run(args: string[]): Promise<void> {
  try {
    await program.parseAsync(args, { from: "user" });
  } catch (error) {
    console.error(error instanceof SetupError ? error.message : error);
    process.exitCode = 1;
  }
}
