import { Command } from "commander";
import { loadConfig } from "../app/config.ts";
import { cleanText } from "../domain/text.ts";
import { readEnvFile, readEnvironment } from "../infra/config/environment.ts";
import { createLog } from "../infra/log.ts";
import { print } from "./common/output.ts";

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
    for (const { what, problem } of findings)
      print(problem ? `FAIL  ${what}: ${cleanText(problem)}` : `ok    ${what}`);
    if (findings.some(({ problem }) => problem)) process.exitCode = 1;
  });
