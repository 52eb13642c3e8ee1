import { Command } from "commander";
import { loadConfig } from "../app/config.ts";
import type { Finding } from "../domain/adapter.ts";
import { cleanText } from "../domain/text.ts";
import { readEnvFile, readEnvironment } from "../infra/config/environment.ts";
import { createLog } from "../infra/log.ts";
import { print } from "./common/output.ts";

function lineOf({ what, problem, warning }: Finding): string {
  if (problem) return `FAIL  ${what}: ${cleanText(problem)}`;
  return warning ? `WARN  ${what}: ${warning}` : `ok    ${what}`;
}

export const doctor = new Command("doctor")
  .description("check everything that is set up, and say how to mend what fails")
  .addHelpText("after", "\nExample:\n  deskhand doctor")
  .action(async (_options: object, command: Command) => {
    const config = loadConfig(readEnvironment());
    const { diagnose, SETTING_NAMES } = await import("../app/doctor.ts");
    const { misspeltSettings } = await import("../health/doctor.ts");
    const data = command.optsWithGlobals().demo ? "demo" : "real";
    const findings = [
      ...misspeltSettings(Object.keys(readEnvFile()), SETTING_NAMES),
      ...(await diagnose(config, data, createLog(config.settings.LOG_LEVEL ?? "silent"))),
    ];
    for (const finding of findings) print(lineOf(finding));
    if (findings.some(({ problem }) => problem)) process.exitCode = 1;
  });
