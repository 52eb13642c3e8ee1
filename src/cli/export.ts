import { Argument, Command, Option } from "commander";
import type { ExportFormat } from "../transfer/export.ts";
import { EXPORT_KINDS, type ExportKind } from "../transfer/export-kinds.ts";
import { withContext } from "./common/context.ts";
import { printAll } from "./common/output.ts";

export const exportCommand = new Command("export")
  .description("write records to standard output")
  .addArgument(new Argument("<what>").choices(EXPORT_KINDS))
  .addOption(new Option("--format <format>").choices(["csv", "jsonl"]).default("csv"))
  .addHelpText("after", "\nExample:\n  deskhand export tickets > tickets.csv")
  .action((kind: ExportKind, { format }: { format: ExportFormat }, command: Command) =>
    withContext(command, {}, async ({ storage }) => {
      const { exportRecords } = await import("../transfer/export.ts");
      await exportRecords(storage.url, kind, format, printAll);
    }),
  );
