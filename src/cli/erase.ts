import { Command } from "commander";
import { cleanText, plural } from "../domain/text.ts";
import { withContext } from "./common/context.ts";
import { wholeNumber } from "./common/options.ts";
import { print } from "./common/output.ts";

export const erase = new Command("erase")
  .description("remove a customer and their personal data from everything that Deskhand keeps")
  .argument("<id>", "the customer's id", wholeNumber)
  .option("-y, --yes", "do not ask first")
  .addHelpText("after", "\nExample:\n  deskhand erase 5")
  .action((id: number, { yes }: { yes?: boolean }, command: Command) =>
    withContext(command, {}, async ({ storage }) => {
      const [{ requireKnownCustomer }, { eraseCustomer }] = await Promise.all([
        import("../app/records.ts"),
        import("../app/transfer/erasure/erase.ts"),
      ]);
      const customer = await requireKnownCustomer(storage, id);
      if (!yes && process.stdin.isTTY) {
        const message = `Erase ${cleanText(customer.name)} and their tickets? It cannot be undone.`;
        if ((await (await import("@clack/prompts")).confirm({ message, initialValue: false })) !== true)
          return print("Nothing was erased.");
      }
      const { tickets, conversations } = await eraseCustomer(storage.db, customer);
      print(
        `Erased customer ${id}, ${plural(tickets, "ticket")}, and what ${plural(conversations, "conversation")} held of them.`,
      );
      print("Posts on chat platforms, earlier backups and exports, and plugged-in systems are not changed.");
    }),
  );
