import { run } from "./program.ts";

// A reader that has gone, as with `| head`, is no reason to leave the database running.
process.stdout.on("error", () => {});

await run(process.argv.slice(2));
// A queue client that never reached its server would keep the process alive.
process.stdout.write("", () => process.exit());
