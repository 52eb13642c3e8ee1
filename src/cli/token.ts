import { Command } from "commander";
import { parsePersona } from "../../adapters/terminal/persona.ts";
import { SetupError } from "../domain/errors.ts";
import { cleanText, minute, truncate } from "../domain/text.ts";
import { createToken, listTokens, revokeToken } from "../people/tokens.ts";
import { withContext } from "./common/context.ts";
import { wholeNumber } from "./common/options.ts";
import { print, printTable } from "./common/output.ts";

const MOST_A_MINUTE = 1_000_000;

export const token = new Command("token")
  .description("manage the tokens of MCP and A2A clients")
  .addHelpText("after", "\nExample:\n  deskhand token create --as staff --name 'Desktop client'");

token
  .command("create")
  .description("print a new token, once")
  .requiredOption("--as <who>", "lead, staff or customer:ID")
  .option("--name <name>", "what it is for; shown on cards and in the list")
  .option("--rate <count>", "requests a minute", wholeNumber, 600)
  .addHelpText("after", "\nExample:\n  deskhand token create --as customer:5 --rate 60")
  .action(({ as, name, rate }: { as: string; name?: string; rate: number }, command: Command) => {
    const { role, customerId } = parsePersona(as);
    if (role === "guest") throw new SetupError("A token is for lead, staff or customer:ID.");
    if (rate < 1 || rate > MOST_A_MINUTE) throw new SetupError(`--rate must be from 1 to ${MOST_A_MINUTE}.`);
    return withContext(command, {}, async ({ storage }) => {
      if (customerId !== null)
        await (await import("../customers/known.ts")).requireKnownCustomer(storage, customerId);
      const label = truncate(cleanText(name ?? `A ${role} token`), 100);
      const { id, secret } = await createToken(storage.db, {
        name: label,
        role,
        customerId,
        requestsAMinute: rate,
      });
      print(secret);
      console.error(
        `That is token ${id}. It cannot be shown again; \`deskhand token revoke ${id}\` ends it.`,
      );
    });
  });

token
  .command("list")
  .description("show the tokens, without their secrets")
  .addHelpText("after", "\nExample:\n  deskhand token list")
  .action((_options: object, command: Command) =>
    withContext(command, {}, async ({ storage }) => {
      const rows = (await listTokens(storage.db)).map(
        ({ id, name, role, customerId, requestsAMinute, lastUsed, revokedAt }) => [
          String(id),
          name,
          customerId === null ? role : `${role}:${customerId}`,
          revokedAt ? "revoked" : String(requestsAMinute),
          lastUsed ? minute(lastUsed) : "never",
        ],
      );
      printTable("Tokens", ["Id", "Name", "As", "A minute", "Last used (UTC)"], rows);
    }),
  );

token
  .command("revoke")
  .description("end a token, at once")
  .argument("<id>", "as `token list` shows it", wholeNumber)
  .addHelpText("after", "\nExample:\n  deskhand token revoke 3")
  .action((id: number, _options: object, command: Command) =>
    withContext(command, {}, async ({ storage }) => {
      if (!(await revokeToken(storage.db, id)))
        throw new SetupError(`There is no token ${id}. See \`deskhand token list\`.`);
      print(`Token ${id} is revoked.`);
    }),
  );
