import { Command } from "commander";
import { withShopIfDemo } from "../app/demo-shop.ts";
import { cleanText } from "../domain/text.ts";
import type { Examined } from "../health/procedures.ts";
import { withContext } from "./common/context.ts";
import { print, printJson, printNotice, printTable } from "./common/output.ts";

function printList(examined: Examined[]): void {
  printTable(
    "Procedures",
    ["Name", "Does", "For", "Can run", "File"],
    examined.map(({ procedure: { name, title, who, file }, mistakes }) => [
      name,
      title,
      who.join(", "),
      mistakes.length > 0 ? "no" : "yes",
      file,
    ]),
  );
  if (examined.length === 0)
    print("List their files or folders under `procedures` in the policy file. See docs/procedure-files.md.");
  for (const { mistakes, warnings } of examined) {
    for (const mistake of mistakes) print(`FAIL  ${cleanText(mistake)}`);
    for (const warning of warnings) print(`WARN  ${cleanText(warning)}`);
  }
}

export const procedures = new Command("procedures")
  .description("list the procedures, and check each against its tools")
  .option("--json", "print JSON")
  .addHelpText("after", "\nExample:\n  deskhand procedures --demo")
  .action(({ json }: { json?: boolean }, command: Command) =>
    withContext(command, {}, async (context) => {
      const { listProcedures } = await import("../app/procedure-list.ts");
      const config = await withShopIfDemo(context.config, context.storage);
      const examined = await listProcedures({ ...context, config }, printNotice);
      if (examined.some(({ mistakes }) => mistakes.length > 0)) process.exitCode = 1;
      if (!json) return printList(examined);
      printJson(
        examined.map(({ procedure, mistakes, warnings }) => {
          const { name, title, description, who, file, version } = procedure;
          return { name, title, description, who, file, version, mistakes, warnings };
        }),
      );
    }),
  );
