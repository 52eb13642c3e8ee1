import { SetupError } from "../domain/errors.ts";
import { program } from "./program.ts";

// A reader that has gone, as with `| head`, is no reason to leave the database running.
process.stdout.on("error", () => {});

try {
  await program.parseAsync();
} catch (error) {
  console.error(error instanceof SetupError ? error.message : error);
  process.exitCode = 1;
}
// A queue client that never reached its server would keep the process alive.
process.stdout.write("", () => process.exit());
