import { Command } from "commander";
import { withContext } from "./common/context.ts";
import { print } from "./common/output.ts";

export const prune = new Command("prune")
  .description("remove now what is past its retention; running workers do this by themselves")
  .addHelpText("after", "\nExample:\n  deskhand prune")
  .action((_options: object, command: Command) =>
    withContext(command, {}, async ({ config, storage }) => {
      const retention = await import("../transfer/retention.ts");
      const counts = Object.entries(await retention.prune(storage.db, config.policy.retention));
      const removed = counts.filter(([, count]) => count > 0).map(([table, count]) => `${count} in ${table}`);
      print(removed.length > 0 ? `Pruned ${removed.join(", ")}.` : "Nothing is past its retention.");
    }),
  );
