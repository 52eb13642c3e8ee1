import { spawn } from "node:child_process";
import { once } from "node:events";
import { onTestFinished, vi } from "vitest";
import { MINUTE_MS } from "../../src/infra/time.ts";
import { listen } from "../support/servers.ts";

/** Starts llama-server on a free port, with a GGUF file or a name on the hub. */
async function startLlamaServer(model) {
  const { server, url } = await listen(() => {});
  await once(server.close(), "close");
  const source = model.endsWith(".gguf") ? "--model" : "--hf-repo";
  const options = `--jinja --ctx-size 16384 --parallel 1 --predict 200 --temp 0 ${process.env.LLAMA_OPTIONS ?? ""}`;
  const child = spawn(
    process.env.LLAMA_SERVER ?? "llama-server",
    [source, model, "--host", "127.0.0.1", "--port", new URL(url).port, ...options.trim().split(/\s+/)],
    { stdio: ["ignore", "ignore", "pipe"] },
  );
  onTestFinished(() => void child.kill());
  let log = "";
  child.stderr.on("data", (chunk) => {
    log = (log + chunk).slice(-2000);
  });
  await once(child, "spawn");
  const isUp = async () => {
    if (child.exitCode !== null) throw new Error(`llama-server has stopped:\n${log}`);
    return (await fetch(`${url}/health`).catch(() => null))?.ok;
  };
  await vi.waitUntil(isUp, { timeout: 30 * MINUTE_MS, interval: 250 });
  return `${url}/v1`;
}

/** `target` is a server's address, or a model for llama-server. Requests go through a relay, which keeps each exchange. */
export async function realServer(target) {
  const address = /^https?:/.test(target) ? target.replace(/\/$/, "") : await startLlamaServer(target);
  const exchanges = [];
  const { url } = await listen(async ({ url: path, method, headers }, raw, response) => {
    const answer = await fetch(address + path.replace("/v1", ""), {
      method,
      headers: { authorization: headers.authorization, "content-type": "application/json" },
      body: raw || undefined,
    }).catch((error) => new Response(String(error.cause ?? error), { status: 502 }));
    const body = await answer.text();
    if (raw) exchanges.push({ request: JSON.parse(raw), status: answer.status, body });
    response.writeHead(answer.status, { "content-type": "application/json" }).end(body);
  });
  return { url: `${url}/v1`, exchanges };
}
