import { writeFile } from "node:fs/promises";
import { Command } from "commander";
import { SetupError } from "../domain/errors.ts";
import { errorText } from "../domain/text.ts";
import { loadFile } from "../messaging/files.ts";
import { withContext } from "./common/context.ts";
import { wholeNumber } from "./common/options.ts";
import { print } from "./common/output.ts";

export const file = new Command("file")
  .description("save an attachment or a result that a chat could not show")
  .argument("<id>", "the number given in the chat", wholeNumber)
  .addHelpText("after", "\nExample:\n  deskhand file 12")
  .action((id: number, _options: object, command: Command) =>
    withContext(command, {}, async ({ storage }) => {
      const found = await loadFile(storage.db, String(id));
      if (!found) throw new SetupError(`There is no file ${id}.`);
      // Its sender chose the name, which must not choose the folder or replace anything.
      const path = `${id}-${found.name.replace(/[^\p{L}\p{N}._-]/gu, "_").slice(-100)}`;
      await writeFile(path, found.bytes, { flag: "wx" }).catch((error) => {
        throw new SetupError(`Cannot write ${path}: ${errorText(error)}`);
      });
      print(`Saved ${path}.`);
    }),
  );
