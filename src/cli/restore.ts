import { Command } from "commander";
import { plural } from "../domain/text.ts";
import type { Restored } from "../transfer/backup/restore.ts";
import { withContext } from "./common/context.ts";
import { wholeNumber } from "./common/options.ts";
import { print } from "./common/output.ts";

function report({ rows, createdAt, numbering: { next, cramped }, waiting }: Restored): void {
  const { postsToReadBack, postsInDoubt, messages, approvalsInDoubt } = waiting;
  print(`Restored ${plural(rows, "row")}, as of ${createdAt}.`);
  print(
    `Numbering goes on at ticket ${next.tickets}, customer ${next.customers} and approval ${next.approvals}, ` +
      "past what may have been given out since. If you know of a higher number, restore again with --skip.",
  );
  if (cramped.length > 0)
    print(
      `The ids of ${cramped.join(", ")} are near their limit, so fewer of them were skipped than is safe.`,
    );
  print(
    `Unsent in the backup: ${plural(postsToReadBack, "post")} that will be looked for before sending, and ` +
      `${postsInDoubt} that cannot be looked for and may arrive twice.`,
  );
  if (messages > 0)
    print(
      `Unanswered in the backup: ${plural(messages, "message")}. Any that was handled since is handled again, ` +
        "with any plug-in call that needs no approval.",
    );
  if (approvalsInDoubt.length > 0)
    print(`Check in their plug-ins whether these approvals have run since: ${approvalsInDoubt.join(", ")}.`);
  print("A reminder may come again. Repeat any erasure, unlinking or revocation that came after the backup.");
}

export const restore = new Command("restore")
  .description("fill an empty database from a backup")
  .argument("<file>", "a file from `deskhand backup`")
  .option("--skip <count>", "leave this many more numbers unused, as after a large import", wholeNumber, 0)
  .addHelpText(
    "after",
    "\nExample:\n  DATABASE_URL=postgres://db.example.com/deskhand deskhand restore deskhand.backup",
  )
  .action((path: string, { skip }: { skip: number }, command: Command) =>
    withContext(command, { stopsItself: true }, async ({ storage, log, signal }) => {
      const { restoreBackup } = await import("../transfer/backup/restore.ts");
      report(await restoreBackup(storage.url, path, log, signal, skip));
    }),
  );
