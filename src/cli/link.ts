import { Command } from "commander";
import { EXAMPLE_PERSON, readAddress } from "../../adapters/platforms.ts";
import { requireKnownCustomer } from "../customers/known.ts";
import { cleanText } from "../domain/text.ts";
import { transaction } from "../infra/postgres/database.ts";
import { link as storeLink } from "../people/links.ts";
import { COMMAND_LINE } from "../tickets/actor.ts";
import { ticketCommandsOf, withContext } from "./common/context.ts";
import { wholeNumber } from "./common/options.ts";
import { print } from "./common/output.ts";

export const link = new Command("link")
  .description("link a person, or a channel, to a customer")
  .argument("<who>", "a person or a channel, as PLATFORM:ID")
  .argument("<customer>", "the customer's id", wholeNumber)
  .addHelpText("after", `\nExample:\n  deskhand link ${EXAMPLE_PERSON} 5`)
  .action(async (given: string, customerId: number, _options: object, command: Command) => {
    const who = readAddress(given, "The link");
    await withContext(command, {}, async (context) => {
      const { storage } = context;
      const { id, name } = await requireKnownCustomer(storage, customerId);
      const { handling } = await ticketCommandsOf(context);
      await transaction(storage.db, (tx) => storeLink(tx, handling, COMMAND_LINE, { who, customerId: id }));
      print(`Linked ${who} to customer ${id}, ${cleanText(name)}.`);
    });
  });
