import { spawn } from "node:child_process";
import { once } from "node:events";
import { onTestFinished } from "vitest";
import { packagePath } from "../../src/infra/package-path.ts";
import { scratchFolder, until } from "./servers.ts";

/** Optimising takes a third of the processor time of a start, and a test's process ends before that pays. */
export const SHORT_LIVED = ["--no-opt"];

/** A real process that sees only the settings given: none from the developer's shell or `.env`. */
export function launch(command, args, env, { cwd = scratchFolder(), detached = false } = {}) {
  const child = spawn(command, args, {
    cwd,
    detached,
    env: { PATH: process.env.PATH, HOME: process.env.HOME, DESKHAND_ENCODER: "off", ...env },
  });
  const program = { child, stdout: "", stderr: "", ended: once(child, "close").then(([code]) => code) };
  for (const stream of ["stdout", "stderr"]) {
    child[stream].on("data", (chunk) => {
      program[stream] += chunk;
    });
  }
  onTestFinished(async () => {
    child.kill("SIGCONT");
    child.kill("SIGTERM");
    await program.ended;
  });
  return program;
}

export function launchDeskhand(args, env, options?) {
  return launch(
    process.execPath,
    [...SHORT_LIVED, packagePath("dist/src/cli/main.js"), ...args],
    env,
    options,
  );
}

export async function runDeskhand(args, env, { input = "", ...options } = {}) {
  const program = launchDeskhand(args, env, options);
  program.child.stdin.end(input);
  const code = await program.ended;
  return { code, stdout: program.stdout, stderr: program.stderr };
}

/** Waits until a started service is listening, and returns its address. */
export async function listeningAt(program) {
  await until(() => program.stdout.includes("Triage") || program.child.exitCode !== null);
  const url = /listening on (\S+)/.exec(program.stdout)?.[1];
  if (!url) throw new Error(`The service did not start: ${program.stderr}`);
  return url;
}

/** Runs `deskhand start` for a world from `surroundings`. */
export async function serve(world, env = {}) {
  const program = launchDeskhand(["start"], { ...world.env, ...env });
  world.serviceUrl = await listeningAt(program);
  return Object.assign(program, {
    async kill() {
      program.child.kill("SIGKILL");
      await program.ended;
    },
  });
}
