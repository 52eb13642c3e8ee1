import { Command } from "commander";
import { plural } from "../domain/text.ts";
import { withContext } from "./common/context.ts";
import { print } from "./common/output.ts";

export const backup = new Command("backup")
  .description("save the whole database to one file; the bot can go on running")
  .argument("<file>", "where to write it")
  .addHelpText("after", "\nExample:\n  deskhand backup deskhand.backup")
  .action((path: string, _options: object, command: Command) =>
    withContext(command, { stopsItself: true }, async ({ storage, signal }) => {
      const { backUp } = await import("../transfer/backup/snapshot.ts");
      const { tables } = await backUp(storage.url, path, signal);
      print(
        `Saved ${plural(tables.length, "table")} to ${path}. It holds personal data and is not encrypted.`,
      );
    }),
  );
