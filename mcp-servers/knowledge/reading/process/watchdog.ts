// A parser that runs away never yields, so a second thread watches it.
import { writeSync } from "node:fs";
import { parentPort } from "node:worker_threads";
import type { Limits } from "./messages.ts";

const CHECK_EVERY_MS = 25;
/** A parser that waits for ever uses no processor time. */
const LONGEST_WAIT_SECONDS = 300;
/** The pipe on which the parent hears why the process ended. */
const REASON_PIPE = 4;

function processorSeconds(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1e6;
}

function stop(reason: string): void {
  try {
    writeSync(REASON_PIPE, reason);
  } finally {
    process.kill(process.pid, "SIGKILL");
  }
}

function watch({ seconds, megabytes }: Limits): NodeJS.Timeout {
  const lastSecond = processorSeconds() + seconds;
  const lastWait = process.uptime() + LONGEST_WAIT_SECONDS;
  return setInterval(() => {
    if (process.memoryUsage.rss() > megabytes * 2 ** 20)
      stop(`reading it takes more than the limit of ${megabytes} MB of memory`);
    if (processorSeconds() > lastSecond || process.uptime() > lastWait)
      stop(`reading it takes more than the limit of ${seconds} s`);
  }, CHECK_EVERY_MS);
}

let timer: NodeJS.Timeout | undefined;
// Limits come before each page, and null after it.
parentPort?.on("message", (limits: Limits | null) => {
  clearInterval(timer);
  if (limits) timer = watch(limits);
});
