// Loaded before a program. SIGUSR2 arms it: the process then dies at the step named in the file CRASH_STEP_FILE.
import { subscribe } from "node:diagnostics_channel";
import { readFileSync } from "node:fs";

let fatalStep = null;
process.on("SIGUSR2", () => {
  fatalStep = readFileSync(process.env.CRASH_STEP_FILE, "utf8");
});
subscribe("deskhand:step", (step) => {
  if (step === fatalStep) process.kill(process.pid, "SIGKILL");
});
