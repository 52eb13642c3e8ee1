import { Command, InvalidArgumentError } from "commander";
import { EXAMPLE_PERSON, readAddress } from "../../adapters/platforms.ts";
import { requireKnownAddress, requireKnownCustomer } from "../customers/known.ts";
import { cleanText } from "../domain/text.ts";
import { transaction } from "../infra/postgres/database.ts";
import { link as storeLink } from "../people/links.ts";
import { COMMAND_LINE } from "../tickets/actor.ts";
import { ticketCommandsOf, withContext } from "./common/context.ts";
import { print } from "./common/output.ts";

function idOrEmail(text: string): number | string {
  if (/^\d{1,10}$/.test(text)) return Number(text);
  if (text.includes("@")) return text.trim();
  throw new InvalidArgumentError("It must be a whole number or an email address.");
}

export const link = new Command("link")
  .description("link a person, or a channel, to a customer")
  .argument("<who>", "a person or a channel, as PLATFORM:ID")
  .argument("<customer>", "the customer's id, or a contact's email address", idOrEmail)
  .addHelpText(
    "after",
    `\nExample:\n  deskhand link ${EXAMPLE_PERSON} 5\n  deskhand link ${EXAMPLE_PERSON} dana@acme.com`,
  )
  .action(async (given: string, customer: number | string, _options: object, command: Command) => {
    const who = readAddress(given, "The link");
    await withContext(command, {}, async (context) => {
      const { storage } = context;
      const { customerId, contactId } =
        typeof customer === "number"
          ? { customerId: customer, contactId: null }
          : await requireKnownAddress(storage, customer);
      const { id, name } = await requireKnownCustomer(storage, customerId);
      const { handling } = await ticketCommandsOf(context);
      await transaction(storage.db, (tx) =>
        storeLink(tx, handling, COMMAND_LINE, { who, customerId, contactId }),
      );
      print(
        `Linked ${who} to customer ${id}, ${cleanText(name)}${contactId === null ? "" : `, as the contact ${customer}`}.`,
      );
    });
  });
