import { Command } from "commander";
import { cleanText, plural } from "../domain/text.ts";
import { withContext } from "./common/context.ts";
import { print } from "./common/output.ts";

export const restore = new Command("restore")
  .description("fill an empty database from a backup")
  .argument("<file>", "a file from `deskhand backup`")
  .addHelpText(
    "after",
    "\nExample:\n  DATABASE_URL=postgres://db.example.com/deskhand deskhand restore deskhand.backup",
  )
  .action((path: string, _options: object, command: Command) =>
    withContext(command, { stopsItself: true }, async ({ storage, log, signal }) => {
      const { restoreBackup } = await import("../app/transfer/backup/restore.ts");
      const { rows, createdAt } = await restoreBackup(storage.url, path, log, signal);
      print(`Restored ${plural(rows, "row")}, as of ${cleanText(createdAt)}.`);
    }),
  );
