import { Command } from "commander";
import { unlink as removeLink } from "../desk/links.ts";
import { print, withContext } from "./context.ts";

export const unlink = new Command("unlink")
  .description("undo a link")
  .argument("<who>", "a person or a channel, such as slack:U0123")
  .argument("[customer]", "ignored; accepted so that a link command can be repeated as it was")
  .addHelpText("after", "\nExample:\n  deskhand unlink slack:U0123")
  .action((who: string, _customer: unknown, _options: object, command: Command) =>
    withContext(command, {}, async ({ storage }) => {
      print((await removeLink(storage.db, who)) ? `Unlinked ${who}.` : `${who} was not linked.`);
    }),
  );
