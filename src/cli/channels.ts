import { Argument, Command } from "commander";
import { stringify } from "csv-stringify/sync";
import { isChannelAddress, readAddress } from "../../adapters/platforms.ts";
import { openPlatforms } from "../app/config.ts";
import { type ListedChannel, listChannels, unlinkedChannels } from "../desk/channel-list.ts";
import { setMode, setModeEverywhere, setPaused } from "../desk/channels.ts";
import { SetupError } from "../domain/errors.ts";
import { guardFormula } from "../domain/formulas.ts";
import { MODE_MEANINGS, MODES, type Mode, modeProblem } from "../domain/modes.ts";
import type { Customer } from "../domain/records.ts";
import { cleanText, errorText, plural } from "../domain/text.ts";
import { transaction } from "../infra/postgres/database.ts";
import { link } from "../people/links.ts";
import { COMMAND_LINE } from "../tickets/actor.ts";
import { readChannelFile } from "../transfer/channel-links.ts";
import { type Context, ticketCommandsOf, withContext } from "./common/context.ts";
import { print, printTable } from "./common/output.ts";

function nameOf(customer: Customer | null): string {
  return customer ? `${customer.id} ${customer.company ?? customer.name}` : "";
}

function cannotList(error: unknown): never {
  throw new SetupError(`Cannot list the channels: ${errorText(error)}`);
}

async function known({ config, storage: { db }, log }: Context): Promise<ListedChannel[]> {
  const platforms = await openPlatforms(config, db, log);
  const adapters = platforms.map(({ adapter }) => adapter);
  return listChannels(db, adapters).catch(cannotList);
}

function checkDrafts({ config }: Context, mode: Mode | undefined): void {
  const problem = modeProblem(mode, config.settings.DESKHAND_TRIAGE);
  if (problem) throw new SetupError(problem);
}

async function setAll({ config, storage: { db }, log }: Context, mode: Mode): Promise<void> {
  const { createDesk } = await import("../app/desk.ts");
  const { roster } = await createDesk({ config, db, log });
  const adapters = (await openPlatforms(config, db, log)).map(({ adapter }) => adapter);
  const unlinked = await unlinkedChannels(db, adapters, roster).catch(cannotList);
  const withOutsiders = unlinked.filter(({ hasOutsiders }) => hasOutsiders).map(({ channel }) => channel);
  const set = await transaction(db, (tx) =>
    setModeEverywhere(tx, mode, "command line", { roster, withOutsiders, isChannel: isChannelAddress }),
  );
  print(`Set ${plural(set.length, "channel")} to ${mode} mode: “${MODE_MEANINGS[mode]}”.`);
  print(`A channel that is linked later starts in ${mode} mode too.`);
  const left = unlinked.filter(({ channel }) => !set.includes(channel));
  if (left.length === 0) return;
  print(`Left alone ${plural(left.length, "channel")} with no link and no outsider that I can see:`);
  for (const { channel, name } of left) print(cleanText(`  ${channel} ${name}`));
}

export const channels = new Command("channels")
  .description("list channels, link them to customers, set their modes, or pause the bot")
  .addHelpText(
    "after",
    "\nExample:\n  deskhand channels --csv > channels.csv   # check the proposals, then\n  deskhand channels link channels.csv",
  );

channels
  .command("list", { isDefault: true })
  .description("list the bot's channels, with a proposed customer for each that has none")
  .option("--csv", "print a file for `channels link`, with the proposals filled in")
  .addHelpText("after", "\nExample:\n  deskhand channels list --csv > links.csv")
  .action((options: { csv?: boolean }, command: Command) =>
    withContext(command, {}, async (context) => {
      const listed = await known(context);
      if (options.csv) {
        const rows = listed.map(({ channel, name, linkedTo, proposed }) => [
          channel,
          (linkedTo ?? proposed)?.id,
          name,
          nameOf(linkedTo ?? proposed),
        ]);
        return print(
          stringify([["channel", "customer", "name", "who"], ...rows], {
            cast: { string: guardFormula },
          }).trimEnd(),
        );
      }
      const rows = listed.map(({ channel, name, mode, linkedTo, proposed }) => [
        channel,
        name,
        mode,
        nameOf(linkedTo),
        nameOf(proposed),
      ]);
      printTable("Channels", ["Channel", "Name", "Mode", "Linked to", "Proposed"], rows);
    }),
  );

channels
  .command("mode")
  .description("set when the bot speaks in a channel, or in all that face customers")
  .usage("[options] <channel> <mode>")
  .argument("[channel]", "as PLATFORM:ID, or all")
  .addArgument(new Argument("[mode]").choices(MODES))
  .option("--all", "in place of a channel, the same as all")
  .addHelpText(
    "after",
    "\nExample:\n  deskhand channels mode PLATFORM:ID draft\n  deskhand channels mode all draft",
  )
  .action((_channel: unknown, _mode: unknown, { all }: { all?: boolean }, command: Command) => {
    const [given, written, ...more] = all ? ["all", ...command.args] : command.args;
    const mode = MODES.find((one) => one === written);
    if (!given || !mode || more.length > 0)
      throw new SetupError(`Give a channel or all, and then a mode: ${MODES.join(", ")}.`);
    const channel = given.toLowerCase() === "all" ? null : readAddress(given, "The channel");
    return withContext(command, {}, async (context) => {
      checkDrafts(context, mode);
      if (!channel) return setAll(context, mode);
      await transaction(context.storage.db, (sql) => setMode(sql, channel, mode, "command line"));
      print(`${channel} is now in ${mode} mode: “${MODE_MEANINGS[mode]}”.`);
    });
  });

channels
  .command("link")
  .description("link many channels from a file with the columns channel, customer and, if wanted, mode")
  .argument("<file>")
  .option("--dry-run", "show what would be linked")
  .addHelpText("after", "\nExample:\n  deskhand channels link links.csv --dry-run")
  .action((path: string, { dryRun }: { dryRun?: boolean }, command: Command) =>
    withContext(command, {}, async (context) => {
      const { db } = context.storage;
      // The list is needed only to find a channel by its name.
      const listed = await known(context).catch(() => []);
      const { links, skipped, warnings } = await readChannelFile(db, path, listed);
      for (const warning of warnings) print(cleanText(`Warning: ${warning}`));
      for (const { mode } of links) checkDrafts(context, mode);
      const { handling } = await ticketCommandsOf(context);
      await transaction(db, async (sql) => {
        for (const { channel, customer, mode } of dryRun ? [] : links) {
          await link(sql, handling, COMMAND_LINE, { who: channel, customerId: customer.id });
          if (mode) await setMode(sql, channel, mode, "command line");
        }
      });
      for (const { channel, customer, mode } of links)
        print(cleanText(`${channel} → ${nameOf(customer)}${mode ? ` (${mode})` : ""}`));
      print(
        `${dryRun ? "Would link" : "Linked"} ${plural(links.length, "channel")}${skipped > 0 ? `; skipped ${plural(skipped, "row")} with no customer` : ""}.`,
      );
    }),
  );

for (const [name, description] of Object.entries({
  pause: "stop answering; requests go to triage instead",
  resume: "answer again",
})) {
  channels
    .command(name)
    .description(description)
    .addHelpText("after", `\nExample:\n  deskhand channels ${name}`)
    .action((_options: object, command: Command) =>
      withContext(command, {}, async ({ storage }) =>
        print(await transaction(storage.db, (sql) => setPaused(sql, name === "pause", "command line"))),
      ),
    );
}
