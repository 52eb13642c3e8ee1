import { Command } from "commander";
import { EXAMPLE_PERSON, readAddress } from "../app/platforms.ts";
import { records, requireKnownCustomer } from "../app/records.ts";
import { cleanText } from "../domain/text.ts";
import { transaction } from "../infra/postgres/database.ts";
import { link as storeLink } from "../people/links.ts";
import { withContext } from "./common/context.ts";
import { wholeNumber } from "./common/options.ts";
import { print } from "./common/output.ts";

export const link = new Command("link")
  .description("link a person, or a channel, to a customer")
  .argument("<who>", "a person or a channel, as PLATFORM:ID")
  .argument("<customer>", "the customer's id", wholeNumber)
  .addHelpText("after", `\nExample:\n  deskhand link ${EXAMPLE_PERSON} 5`)
  .action(async (given: string, customerId: number, _options: object, command: Command) => {
    const who = readAddress(given, "The link");
    await withContext(command, {}, async ({ storage }) => {
      const { id, name } = await requireKnownCustomer(storage, customerId);
      await transaction(storage.db, (sql) => storeLink(records, sql, who, id, "command line"));
      print(`Linked ${who} to customer ${id}, ${cleanText(name)}.`);
    });
  });
