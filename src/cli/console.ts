import { Command } from "commander";
import { parsePersona } from "../../adapters/terminal/persona.ts";
import { TERMINAL } from "../domain/adapter.ts";
import { SetupError } from "../domain/errors.ts";
import { address } from "../domain/people.ts";
import { cleanText, truncate } from "../domain/text.ts";
import { publicUrlOf } from "../infra/config/settings.ts";
import { signInLink } from "../people/sign-ins.ts";
import { servedData, withContext } from "./common/context.ts";
import { print } from "./common/output.ts";

export const consoleLink = new Command("console")
  .description("print a link that signs in to the console, once and within 10 minutes")
  .option("--as <who>", "lead or staff", "lead")
  .option("--name <name>", "what customers see on your replies", "Support")
  .addHelpText("after", "\nExample:\n  deskhand console --name Ada")
  .action(({ as, name }: { as: string; name: string }, command: Command) => {
    const { role } = parsePersona(as);
    if (role !== "lead" && role !== "staff") throw new SetupError("The console is for lead or staff.");
    const shown = truncate(cleanText(name).trim() || role, 80);
    const person = {
      id: address(TERMINAL, `${role}-${encodeURIComponent(shown)}`),
      name: shown,
      role,
      customerId: null,
    };
    return withContext(command, { data: servedData }, async ({ config, storage }) =>
      print(await signInLink(storage.db, publicUrlOf(config.settings), person)),
    );
  });
