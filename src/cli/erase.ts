import { Command } from "commander";
import { EXAMPLE_PERSON } from "../../adapters/platforms.ts";
import { SetupError } from "../domain/errors.ts";
import { cleanText, plural } from "../domain/text.ts";
import type { Storage } from "../infra/postgres/storage.ts";
import type { Erasure } from "../transfer/erasure/erase.ts";
import { withContext } from "./common/context.ts";
import { wholeNumber } from "./common/options.ts";
import { print } from "./common/output.ts";

/** Leaves out whatever there is none of. */
function listOf(counts: [noun: string, count: number | undefined][]): string {
  return counts.flatMap(([noun, count]) => (count ? plural(count, noun) : [])).join(", ") || "nothing";
}

function printReach({ removed, stripped: { rows, charts }, kept, ticketsKept }: Erasure): void {
  const { inbox, outbox, tickets, files, memories, ...rest } = rows;
  const theirs = listOf([
    ["contact", removed.contacts],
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
  if (ticketsKept.length > 0)
    print(
      `Raised by them, but kept with the opening words, since their account or another asker can see them: ` +
        `${ticketsKept.map((id) => `#${id}`).join(", ")}. Erasing the whole customer removes an account's tickets.`,
    );
  if (kept.approvals.length + kept.confirmations === 0) return;
  const changes = [
    ...kept.approvals.map((id) => `approval ${id}`),
    ...(kept.confirmations > 0 ? [plural(kept.confirmations, "confirmation")] : []),
  ];
  print(
    `Other people's waiting changes, which hold those words and stay as they are: ${changes.join(", ")}.`,
  );
}

interface Options {
  person?: string;
  staff?: string;
  yes?: boolean;
  dryRun?: boolean;
}

/** Whoever is to be erased. */
interface Target {
  /** For the report, which may be kept, and so holds no name. */
  label: string;
  question: string;
  erase(dryRun: boolean): Promise<Erasure>;
}

async function customerTarget(storage: Storage, id: number): Promise<Target> {
  const { requireKnownCustomer } = await import("../customers/known.ts");
  const { eraseCustomer } = await import("../transfer/erasure/erase.ts");
  const customer = await requireKnownCustomer(storage, id);
  return {
    label: `customer ${id}`,
    question: `Erase ${cleanText(customer.name)} and their tickets?`,
    erase: (dryRun) => eraseCustomer(storage.db, customer, { dryRun }),
  };
}

async function personTarget(storage: Storage, given: string): Promise<Target> {
  const { requirePersonToErase } = await import("../transfer/erasure/subject.ts");
  const { erasePerson } = await import("../transfer/erasure/erase.ts");
  const person = await requirePersonToErase(storage, given);
  const { contact, addresses } = person;
  const knownAs = contact
    ? [`contact ${contact.id} of customer ${contact.customer_id}`, ...addresses]
    : addresses;
  return {
    label: `one person (${knownAs.join(", ")})`,
    question: `Erase ${cleanText(contact?.name ?? given)} and their private tickets, and keep their account?`,
    erase: (dryRun) => erasePerson(storage.db, person, { dryRun }),
  };
}

function findTarget(storage: Storage, id: number | undefined, person: string | undefined): Promise<Target> {
  if (id !== undefined && person === undefined) return customerTarget(storage, id);
  if (id === undefined && person !== undefined) return personTarget(storage, person);
  throw new SetupError("Give either a customer's id or --person, as in: deskhand erase 5");
}

/** With no terminal, there is nobody to ask. */
async function isAgreed(question: string, { yes, dryRun }: Options): Promise<boolean> {
  if (yes || dryRun || !process.stdin.isTTY) return true;
  const message = `${question} It cannot be undone.`;
  const agrees = (await (await import("@clack/prompts")).confirm({ message, initialValue: false })) === true;
  if (!agrees) print("Nothing was erased.");
  return agrees;
}

/** The rest of what staff wrote is part of customers' tickets, and stays. */
async function eraseStaffMemory(storage: Storage, given: string, options: Options): Promise<void> {
  const { eraseFromMemory } = await import("../transfer/erasure/staff.ts");
  const inWords = ({ findings, notes }: { findings: number; notes: number }): string =>
    `${plural(findings, "finding")}, and their name on ${plural(notes, "pinned note")}`;
  const kept = await eraseFromMemory(storage.db, given, true);
  if (kept.findings + kept.notes === 0)
    return print(
      `No finding or note is kept under ${cleanText(given)}. "deskhand export memory" shows the addresses.`,
    );
  if (options.dryRun) return print(`This would delete ${inWords(kept)}.`);
  if (await isAgreed(`Delete ${inWords(kept)}?`, options))
    print(`Deleted ${inWords(await eraseFromMemory(storage.db, given, false))}.`);
}

export const erase = new Command("erase")
  .description(
    "remove a customer, or one person, and their personal data from everything that Deskhand keeps",
  )
  .argument("[id]", "the customer's id", wholeNumber)
  .option(
    "--person <who>",
    "erase only this person and keep their account: PLATFORM:ID, or a contact's email address",
  )
  .option(
    "--staff <who>",
    "only delete this member of staff's findings, and their name on pinned notes: PLATFORM:ID",
  )
  .option("-y, --yes", "do not ask first")
  .option("--dry-run", "show what would go, and change nothing")
  .addHelpText(
    "after",
    `\nExample:\n  deskhand erase 5 --dry-run\n  deskhand erase 5\n  deskhand erase --person ${EXAMPLE_PERSON}`,
  )
  .action((id: number | undefined, options: Options, command: Command) =>
    withContext(command, {}, async ({ storage }) => {
      const { person, staff, dryRun = false } = options;
      if (staff !== undefined) {
        if (id !== undefined || person !== undefined)
          throw new SetupError("Give --staff alone, with no customer's id or --person.");
        return eraseStaffMemory(storage, staff, options);
      }
      const target = await findTarget(storage, id, person);
      if (!(await isAgreed(target.question, options))) return;
      const erasure = await target.erase(dryRun);
      const { removed, conversations, searchedFor } = erasure;
      print(
        `${dryRun ? "This would erase" : "Erased"} ${target.label}, ${plural(removed.tickets, "ticket")}, ` +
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
