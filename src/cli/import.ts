import { Argument, Command, Option } from "commander";
import type { ImportOptions } from "../transfer/import/run.ts";
import type { RecordKind } from "../transfer/own-columns.ts";
import { ticketCommandsOf, withContext } from "./common/context.ts";
import { reportAsJson, reportAsText } from "./common/import-report.ts";
import { drawProgress, printAll } from "./common/output.ts";

const SOME_REFUSED = 2;

export const importCommand = new Command("import")
  .description("add or update customers, their contacts or tickets from a file")
  .addArgument(new Argument("<what>").choices(["customers", "contacts", "tickets"]))
  .argument("<file>", "CSV, TSV, xlsx or JSON Lines")
  .option("--dry-run", "report what would happen, and change nothing")
  .option(
    "--map <field=column>",
    'read a field from this column, or give a word its meaning, as in "status:Parked=open"; can be repeated',
    (entry: string, earlier: string[] = []) => [...earlier, entry],
  )
  .addOption(
    new Option("--dates <order>", "whether 03/04/2026 has the day or the month first").choices([
      "dmy",
      "mdy",
    ]),
  )
  .option("--timezone <name>", "of the times that name none, such as Europe/Oslo (default: UTC)")
  .option("--encoding <name>", "if it is not UTF-8, UTF-16 or Windows-1252")
  .option("--sheet <name>", "which sheet of a workbook")
  .option("--source <name>", "put before the file's ids, to keep them apart from another system's")
  .option(
    "--notify",
    "give each open ticket that it adds or changes a card, and tell those who raised one that it resolves",
  )
  .option("--json", "print JSON")
  .addHelpText(
    "after",
    '\nExample:\n  deskhand import customers accounts.csv --map "tier=Support level" --dry-run',
  )
  .action((kind: RecordKind, path: string, options: ImportOptions & { json?: boolean }, command: Command) =>
    withContext(command, {}, async (context) => {
      const { importFile } = await import("../transfer/import/run.ts");
      const report = options.json ? reportAsJson : reportAsText;
      await importFile(
        { url: context.storage.url, tickets: await ticketCommandsOf(context) },
        kind,
        path,
        { ...options, onProgress: drawProgress },
        (summary, refusals) => {
          if (summary.refused > 0) process.exitCode = SOME_REFUSED;
          return printAll(report(summary, refusals));
        },
      );
    }),
  );
