import { Command } from "commander";
import { EXAMPLE_PERSON, readAddress } from "../../adapters/platforms.ts";
import { transaction } from "../infra/postgres/database.ts";
import { unlink as removeLink } from "../people/links.ts";
import { ticketCommandsOf, withContext } from "./common/context.ts";
import { print } from "./common/output.ts";

export const unlink = new Command("unlink")
  .description("undo a link")
  .argument("<who>", "a person or a channel, as PLATFORM:ID")
  .argument("[customer]", "ignored; accepted so that a link command can be repeated as it was")
  .addHelpText("after", `\nExample:\n  deskhand unlink ${EXAMPLE_PERSON}`)
  .action((given: string, _customer: unknown, _options: object, command: Command) => {
    const who = readAddress(given, "The link");
    return withContext(command, {}, async (context) => {
      const { handling } = await ticketCommandsOf(context);
      const wasLinked = await transaction(context.storage.db, (tx) => removeLink(tx, handling, who));
      print(wasLinked ? `Unlinked ${who}.` : `${who} was not linked.`);
    });
  });
