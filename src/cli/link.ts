import { Command } from "commander";
import { addressProblem } from "../app/config.ts";
import { linkToCustomer } from "../app/links.ts";
import { SetupError } from "../domain/errors.ts";
import { cleanText } from "../domain/text.ts";
import { print, withContext } from "./context.ts";

export const link = new Command("link")
  .description("link a person, or a channel, to a customer")
  .argument("<who>", "a person or a channel, such as slack:U0123")
  .argument("<customer>", "the customer's id")
  .addHelpText("after", "\nExample:\n  deskhand link slack:U0123 5")
  .action(async (who: string, customerId: string, _options: object, command: Command) => {
    const problem = addressProblem(who);
    if (problem) throw new SetupError(`Cannot link "${who}": ${problem}.`);
    if (!/^\d{1,10}$/.test(customerId))
      throw new SetupError(`The customer must be given by id, such as 5, not "${customerId}".`);
    await withContext(command, {}, async ({ storage }) => {
      const { id, name } = await linkToCustomer(storage, who, Number(customerId));
      print(`Linked ${who} to customer ${id}, ${cleanText(name)}.`);
    });
  });
