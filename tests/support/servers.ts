import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { inject, onTestFinished } from "vitest";
import { createLog } from "../../src/infra/log.ts";
import { MINUTE_MS } from "../../src/infra/time.ts";
import { redisServer } from "./redis.ts";

export { testDatabase } from "./databases.ts";

// Everything here is cleaned up when its test ends, last made first.

export const silentLog = createLog(process.env.TEST_LOG_LEVEL ?? "silent");

/** Waits for a truthy value. It asks less often as the wait goes on, since asking takes time from the work. */
export async function until(condition) {
  const timedOut = new Error("The condition did not come true within a minute.");
  const started = Date.now();
  while (Date.now() - started < MINUTE_MS) {
    const value = await condition();
    if (value) return value;
    await sleep(Math.min(10 + (Date.now() - started) / 10, 100));
  }
  throw timedOut;
}

export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), "deskhand-test-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** A loopback HTTP server. `handle` gets each request with its whole body. */
export async function listen(handle) {
  const server = createServer(async (request, response) => {
    const chunks = [];
    try {
      for await (const chunk of request) chunks.push(chunk);
    } catch {
      return; // The client was killed in mid-request.
    }
    await handle(request, Buffer.concat(chunks).toString(), response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return { server, url: `http://127.0.0.1:${server.address().port}` };
}

export function respond(response, status, body, headers = {}) {
  response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(body));
}

/** A Redis of the test's own, not yet started. */
export async function testRedis(...options) {
  const redis = await redisServer(inject("redisServer"), options);
  onTestFinished(redis.stop);
  return redis;
}

/** Something that a fake waits on until the test lets it go. */
export function gate() {
  const state = { reached: false, open: () => {}, wait: async () => {} };
  const opened = new Promise<void>((resolve) => {
    state.open = resolve;
  });
  state.wait = () => {
    state.reached = true;
    return opened;
  };
  onTestFinished(() => state.open());
  return state;
}
