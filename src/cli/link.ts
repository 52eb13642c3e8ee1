import { Command } from "commander";
import { linkToCustomer } from "../app/links.ts";
import { EXAMPLE_PERSON, readAddress } from "../app/platforms.ts";
import { SetupError } from "../domain/errors.ts";
import { cleanText } from "../domain/text.ts";
import { print, withContext } from "./context.ts";

export const link = new Command("link")
  .description("link a person, or a channel, to a customer")
  .argument("<who>", "a person or a channel, as PLATFORM:ID")
  .argument("<customer>", "the customer's id")
  .addHelpText("after", `\nExample:\n  deskhand link ${EXAMPLE_PERSON} 5`)
  .action(async (given: string, customerId: string, _options: object, command: Command) => {
    const who = readAddress(given, "The link");
    if (!/^\d{1,10}$/.test(customerId))
      throw new SetupError(`The customer must be given by id, such as 5, not "${customerId}".`);
    await withContext(command, {}, async ({ storage }) => {
      const { id, name } = await linkToCustomer(storage, who, Number(customerId));
      print(`Linked ${who} to customer ${id}, ${cleanText(name)}.`);
    });
  });
