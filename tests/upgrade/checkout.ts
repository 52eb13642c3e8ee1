import { fork } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { SHORT_LIVED } from "../support/program.ts";
import { scratchFolder } from "../support/servers.ts";

/** The built checkout at `root`, today's or a release's, in a process that sees only the settings given. */
export async function openCheckout(root, env) {
  const folder = scratchFolder();
  const child = fork(join(import.meta.dirname, "command-server.js"), [root], {
    cwd: folder,
    env: { PATH: process.env.PATH, HOME: process.env.HOME, ...env },
    execArgv: SHORT_LIVED,
    silent: true,
  });
  let log = "";
  child.stderr.on("data", (chunk) => {
    log += chunk;
  });
  const ended = once(child, "close");
  onTestFinished(async () => {
    child.kill("SIGKILL");
    await ended;
  });

  async function nextAnswer() {
    const answer = await Promise.race([once(child, "message"), ended.then(() => null)]);
    if (!answer) throw new Error(`The checkout in ${root} stopped. Is it built?\n${log}`);
    return answer[0];
  }

  function ask(request, args = []) {
    child.send({ request, args });
    return nextAnswer();
  }

  function outputOf(args, { output, error }) {
    if (error) throw new Error(`deskhand ${args.join(" ")} failed: ${error}`);
    return output;
  }

  await nextAnswer();
  return {
    /** Where its commands run. */
    folder,
    /** Gives the command's `output`, `error` and exit `code`. */
    attempt: (...args) => ask("run", args),
    run: async (...args) => outputOf(args, await ask("run", args)),
    /** Starts the service, and gives its address. Other commands can run meanwhile. */
    start: async (...args) => /listening on (\S+)/.exec(outputOf(["start"], await ask("start", args)))[1],
    stop: () => ask("stop"),
    /** The names that the code declares. The service must have been started. */
    declared: () => ask("declared"),
  };
}
