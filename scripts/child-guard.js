// Runs a plug-in's command in a process group of its own, and ends that whole group when Deskhand goes.
// Deskhand's end of standard input closes however it dies, so not even `kill -9` or a wrapper script leaves a child behind.
import { spawn } from "node:child_process";

const GRACE_MS = 1000;

const [command = "", ...args] = process.argv.slice(2);
const child = spawn(command, args, { detached: true, stdio: ["pipe", "inherit", "inherit"] });

/** @param {NodeJS.Signals} signal @returns {void} */
function signalGroup(signal) {
  try {
    if (child.pid) process.kill(-child.pid, signal);
  } catch {
    // The group is empty already.
  }
}

/** @returns {void} */
function stop() {
  signalGroup("SIGTERM");
  setTimeout(() => process.exit(0), GRACE_MS);
}

process.on("exit", () => signalGroup("SIGKILL"));
process.on("SIGTERM", stop);
// The terminal sends these to us too, but Deskhand has turns to finish first.
for (const signal of ["SIGINT", "SIGHUP"]) process.on(signal, () => {});
// Deskhand reads these two lines to say why a plug-in is down.
child.on("exit", (code, signal) => {
  console.error(`\nchild-guard: exited ${signal ? `signal ${signal}` : `code ${code}`}`);
  process.exit(code ?? 1);
});
child.on("error", (error) => {
  console.error(`child-guard: cannot run ${"code" in error ? error.code : error.message}`);
  process.exit(127);
});
child.stdin.on("error", () => {});
process.stdin.on("close", stop).pipe(child.stdin);
