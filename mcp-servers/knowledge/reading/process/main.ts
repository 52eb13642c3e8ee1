// The process that `page-reader.ts` starts. It reads one page at a time, and ends with its parent.
import { once } from "node:events";
import { Worker } from "node:worker_threads";
import { errorText } from "../../../../src/domain/text.ts";
import { readPage } from "../read-page.ts";
import type { Answer, Request } from "./messages.ts";

const watchdog = new Worker(new URL("watchdog.js", import.meta.url), { execArgv: [] });
const isWatching = once(watchdog, "online");

function reasonOf(error: unknown): string {
  const text = errorText(error);
  return text.includes("call stack size") ? "it is nested too deeply" : text;
}

process.on("message", async ({ raw, limits }: Request) => {
  await isWatching;
  watchdog.postMessage(limits);
  const outcome = await readPage(raw).then(
    (page) => ({ page }),
    (error: unknown) => ({ reason: reasonOf(error) }),
  );
  watchdog.postMessage(null);
  process.send?.({ ...outcome, residentBytes: process.memoryUsage.rss() } satisfies Answer);
});
process.on("disconnect", () => process.exit());
// The parent may have ended while the parsers were loading.
if (!process.connected) process.exit();
