// Runs a built checkout's commands one after another in this process, since a process for each would take a second.
import { join } from "node:path";
import { declaredNames, watchRoutes } from "./interface/declared.js";

const root = process.argv[2];
const { program } = await import(join(root, "dist/src/cli/program.js"));

function throwInsteadOfExiting(command) {
  command.exitOverride().commands.forEach(throwInsteadOfExiting);
}
throwInsteadOfExiting(program);
// Each command adds its own handlers of signals.
process.setMaxListeners(0);

let output = "";
let onOutput = () => {};
process.stdout.write = (text) => {
  output += text;
  onOutput();
  return true;
};

async function run(args) {
  output = "";
  process.exitCode = 0;
  const error = await program.parseAsync(args, { from: "user" }).then(
    () => null,
    (thrown) => thrown.message,
  );
  return { output, error, code: error ? 1 : process.exitCode };
}

let serving;
let routeNames;

const requests = {
  run,
  async start(args) {
    routeNames ??= watchRoutes(root);
    serving = run(["start", ...args]);
    const listening = new Promise((resolve) => {
      onOutput = () => output.includes("listening on") && resolve({ output, error: null });
    });
    return Promise.race([serving, listening]);
  },
  stop() {
    process.emit("SIGTERM");
    return serving;
  },
  declared: async () => [...(await declaredNames(root, program)), ...routeNames()],
};

process.on("message", async ({ request, args }) => process.send(await requests[request](args)));
process.on("disconnect", () => process.exit());
process.send("ready");
