import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";

export async function freePort() {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** A Redis that saves nothing, not yet started. */
export async function redisServer(program, options = []) {
  const port = await freePort();
  let child = null;
  return {
    url: `redis://127.0.0.1:${port}`,
    start() {
      child = spawn(program, ["--port", `${port}`, "--bind", "127.0.0.1", "--save", "", ...options]);
      let output = "";
      return new Promise<void>((resolve, reject) => {
        child.once("exit", () => reject(new Error(`Redis did not start: ${output}`)));
        child.stdout.on("data", (chunk) => {
          output += chunk;
          if (output.includes("Ready to accept connections")) resolve();
        });
      });
    },
    async stop() {
      if (child?.kill("SIGKILL")) await once(child, "exit");
      child = null;
    },
  };
}
