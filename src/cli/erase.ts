import { Command } from "commander";
import { cleanText, plural } from "../domain/text.ts";
import type { Erasure } from "../transfer/erasure/erase.ts";
import { withContext } from "./common/context.ts";
import { wholeNumber } from "./common/options.ts";
import { print } from "./common/output.ts";

/** Leaves out whatever there is none of. */
function listOf(counts: [noun: string, count: number | undefined][]): string {
  return counts.flatMap(([noun, count]) => (count ? plural(count, noun) : [])).join(", ") || "nothing";
}

function printReach({ removed, stripped: { rows, charts }, kept }: Erasure): void {
  const { inbox, outbox, tickets, files, memories, ...rest } = rows;
  const theirs = listOf([
    ["ticket", removed.tickets],
    ["message", removed.messages],
    ["post", removed.posts],
    ["file", removed.files],
    ["confirmation", removed.confirmations],
    ["approval", removed.approvals],
    ["draft", removed.drafts],
  ]);
  const showing = listOf([
    ["answer", removed.answers],
    ["chart", charts],
  ]);
  const others = listOf([
    ["message", inbox],
    ["post", outbox],
    ["ticket", tickets],
    ["file", files],
    ["checkpoint", memories],
    ["other row", Object.values(rest).reduce((sum, count) => sum + count, 0)],
  ]);
  print(`Theirs, removed whole: ${theirs}.`);
  print(`Showing their records to staff, removed whole: ${showing}.`);
  print(`Other people's, kept with only those words removed: ${others}.`);
  if (kept.approvals.length + kept.confirmations === 0) return;
  const changes = [
    ...kept.approvals.map((id) => `approval ${id}`),
    ...(kept.confirmations > 0 ? [plural(kept.confirmations, "confirmation")] : []),
  ];
  print(
    `Other people's waiting changes, which hold those words and stay as they are: ${changes.join(", ")}.`,
  );
}

export const erase = new Command("erase")
  .description("remove a customer and their personal data from everything that Deskhand keeps")
  .argument("<id>", "the customer's id", wholeNumber)
  .option("-y, --yes", "do not ask first")
  .option("--dry-run", "show what would go, and change nothing")
  .addHelpText("after", "\nExample:\n  deskhand erase 5 --dry-run\n  deskhand erase 5")
  .action((id: number, { yes, dryRun = false }: { yes?: boolean; dryRun?: boolean }, command: Command) =>
    withContext(command, {}, async ({ storage }) => {
      const [{ requireKnownCustomer }, { eraseCustomer }] = await Promise.all([
        import("../customers/known.ts"),
        import("../transfer/erasure/erase.ts"),
      ]);
      const customer = await requireKnownCustomer(storage, id);
      if (!yes && !dryRun && process.stdin.isTTY) {
        const message = `Erase ${cleanText(customer.name)} and their tickets? It cannot be undone.`;
        if ((await (await import("@clack/prompts")).confirm({ message, initialValue: false })) !== true)
          return print("Nothing was erased.");
      }
      const erasure = await eraseCustomer(storage.db, customer, { dryRun });
      const { removed, conversations, searchedFor } = erasure;
      print(
        `${dryRun ? "This would erase" : "Erased"} customer ${id}, ${plural(removed.tickets, "ticket")}, ` +
          `and what ${plural(conversations, "conversation")} held of them.`,
      );
      // Only beforehand: the output of a real erasure may well be kept as its proof.
      if (dryRun)
        print(`Words to match: ${searchedFor.map((value) => `“${cleanText(value)}”`).join(", ") || "none"}.`);
      printReach(erasure);
      print(
        dryRun
          ? "This was a dry run. Nothing was changed."
          : "Posts on chat platforms, earlier backups and exports, and plugged-in systems are not changed.",
      );
    }),
  );
