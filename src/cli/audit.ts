import { Command } from "commander";
import { minute } from "../domain/text.ts";
import { readAudit } from "../tools/audit.ts";
import { withContext } from "./common/context.ts";
import { wholeNumber } from "./common/options.ts";
import { printJson, printTable } from "./common/output.ts";

interface Options {
  limit: number;
  ticket?: number;
  customer?: number;
  actor?: string;
  json?: boolean;
}

export const audit = new Command("audit")
  .description("show who did what, oldest first")
  .option("--limit <count>", "how many of the latest entries", wholeNumber, 100)
  .option("--ticket <id>", "only about this ticket", wholeNumber)
  .option("--customer <id>", "only about this customer", wholeNumber)
  .option("--actor <who>", "only by this person, as PLATFORM:ID")
  .option("--json", "print JSON")
  .addHelpText("after", "\nExample:\n  deskhand audit --ticket 41")
  .action(({ limit, ticket, customer, actor, json }: Options, command: Command) =>
    withContext(command, {}, async ({ storage }) => {
      const ids = {
        ...(ticket !== undefined && { ticket_id: ticket }),
        ...(customer !== undefined && { customer_id: customer }),
      };
      const entries = await readAudit(storage.db, { limit, actor, ids });
      if (json) return printJson(entries);
      const rows = entries.map((entry) => {
        const records = Object.entries(entry.ids).map(([name, id]) => `${name.replace(/_id$/, "")} ${id}`);
        const about = [entry.subject, ...records, ...entry.fields.filter((field) => !(field in entry.ids))]
          .filter(Boolean)
          .join(", ");
        return [minute(entry.at), entry.actor, entry.action, entry.outcome, about];
      });
      printTable("Audit log", ["When (UTC)", "Who", "Did", "Outcome", "About"], rows);
    }),
  );
