// A parser that runs away never yields, so a second thread watches it. It is JavaScript because a thread does not
// inherit the loader that runs the source in tests.
import { writeSync } from "node:fs";
import { parentPort } from "node:worker_threads";

const CHECK_EVERY_MS = 25;
/** A parser that waits for ever uses no processor time. */
const LONGEST_WAIT_SECONDS = 300;
/** The pipe on which the parent hears why the process ended. */
const REASON_PIPE = 4;

/** @returns {number} */
function processorSeconds() {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1e6;
}

/** @param {string} reason @returns {void} */
function stop(reason) {
  try {
    writeSync(REASON_PIPE, reason);
  } finally {
    process.kill(process.pid, "SIGKILL");
  }
}

/** @param {import("./messages.ts").Limits} limits @returns {NodeJS.Timeout} */
function watch({ seconds, megabytes }) {
  const lastSecond = processorSeconds() + seconds;
  const lastWait = process.uptime() + LONGEST_WAIT_SECONDS;
  return setInterval(() => {
    if (process.memoryUsage.rss() > megabytes * 2 ** 20)
      stop(`reading it takes more than the limit of ${megabytes} MB of memory`);
    if (processorSeconds() > lastSecond || process.uptime() > lastWait)
      stop(`reading it takes more than the limit of ${seconds} s`);
  }, CHECK_EVERY_MS);
}

/** @type {NodeJS.Timeout | undefined} */
let timer;
// Limits come before each page, and null after it.
parentPort?.on("message", (limits) => {
  clearInterval(timer);
  if (limits) timer = watch(limits);
});
