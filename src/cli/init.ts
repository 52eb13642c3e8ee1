import { randomBytes } from "node:crypto";
import { existsSync, rmSync, writeFileSync } from "node:fs";
import { devNull } from "node:os";
import { Command } from "commander";
import { stringify } from "yaml";
import { PLATFORMS, WAYS_IN } from "../../adapters/platforms.ts";
import { WEB_QUESTIONS } from "../../adapters/web/settings.ts";
import { loadConfig } from "../app/config.ts";
import { policySchema } from "../desk/policy/schema.ts";
import { SetupError } from "../domain/errors.ts";
import { CONSOLE_TRIAGE, WEB } from "../domain/web.ts";
import type { Environment } from "../infra/config/environment.ts";
import { askEncoder, askModel } from "./common/model-questions.ts";
import { print } from "./common/output.ts";
import { type Ask, openQuestions, untilValid } from "./common/questions.ts";

const FILES = [".env", "deskhand.yaml"];

/** Whatever policy file is here now is about to be replaced, and is not read. */
function checkSettings(given: Environment): void {
  loadConfig({ ...given, DESKHAND_CONFIG: devNull });
}

function askWaysIn(ask: Ask): Promise<string[]> {
  return untilValid(async () => {
    const answer = await ask(`Where will people write? (${WAYS_IN.join(", ")}, or several)`, {
      fallback: WAYS_IN[0] ?? "",
    });
    const names = answer
      .toLowerCase()
      .split(/[\s,]+/)
      .filter((name) => !["", "none", "and"].includes(name));
    const unknown = names.find((name) => !WAYS_IN.includes(name));
    if (unknown) throw new SetupError(`"${unknown}" is not one of ${WAYS_IN.join(", ")}.`);
    return [...new Set(names)];
  });
}

function askWayIn(ask: Ask, name: string): Promise<Environment> {
  return untilValid(async () => {
    const given: Environment = {};
    for (const { setting, ask: message, unless } of PLATFORMS.get(name)?.questions ?? WEB_QUESTIONS) {
      if (unless && given[unless]) continue;
      const answer = await ask(message, { isSecret: /TOKEN|SECRET/.test(setting) });
      if (answer) given[setting] = answer;
    }
    if (Object.keys(given).length === 0)
      throw new SetupError(`Without an answer, ${name} cannot be set up. See docs/${name}.md.`);
    checkSettings(given);
    return name === WEB ? { ...given, WEB_CHAT_SECRET: randomBytes(32).toString("hex") } : given;
  });
}

/** With one platform, an id may be pasted as that platform shows it. */
function askAddresses(ask: Ask, setting: string, message: string, platforms: string[]): Promise<Environment> {
  const [only, ...others] = platforms;
  const isBare = (id: string): boolean =>
    others.length === 0 && !WAYS_IN.some((name) => id.startsWith(`${name}:`));
  return untilValid(async () => {
    const ids =
      (await ask(others.length > 0 ? `${message}, as PLATFORM:ID` : message)).match(/[^\s,]+/g) ?? [];
    const given =
      ids.length > 0 ? { [setting]: ids.map((id) => (isBare(id) ? `${only}:${id}` : id)).join(",") } : {};
    checkSettings(given);
    return given;
  });
}

async function askDesk(ask: Ask, platforms: string[]): Promise<Environment> {
  const inConsole = { DESKHAND_TRIAGE: CONSOLE_TRIAGE };
  if (platforms.length === 0) return inConsole;
  return {
    ...inConsole,
    ...(await askAddresses(
      ask,
      "DESKHAND_TRIAGE",
      "The id of a staff-only channel for escalations (empty for the console)",
      platforms,
    )),
    ...(await askAddresses(
      ask,
      "DESKHAND_LEADS",
      "The ids of your support leads, with commas between",
      platforms,
    )),
  };
}

async function askPolicy(ask: Ask): Promise<object> {
  const checked = <Part extends object>(part: Part): Part => {
    const [issue] = policySchema(String, {}).safeParse(part).error?.issues ?? [];
    if (issue) throw new SetupError(`${issue.path.join(".")}: ${issue.message}`);
    return part;
  };
  const { bot } = await untilValid(async () =>
    checked({ bot: { name: await ask("The bot's name", { fallback: "Deskhand" }) } }),
  );
  const company = (await ask("What your company does, in a sentence")) || undefined;
  const fallback = Intl.DateTimeFormat().resolvedOptions().timeZone;
  const { hours } = await untilValid(async () =>
    checked({ hours: { zone: await ask("Your team's time zone", { fallback }) } }),
  );
  return { bot: { ...bot, company }, hours };
}

/** A `.env` file has no escapes, so a value goes between quotes that it does not hold. */
function envLine([name, value]: [string, string]): string {
  const quote = value.includes("'") ? "`" : "'";
  return `${name}=${quote}${value}${quote}\n`;
}

export const init = new Command("init")
  .description("ask a few questions, and write .env and deskhand.yaml")
  .option("--force", "replace those files")
  .addHelpText("after", "\nExample:\n  deskhand init")
  .action(async ({ force }: { force?: boolean }) => {
    const existing = FILES.find((file) => existsSync(file));
    if (existing && !force)
      throw new SetupError(`${existing} exists already. Edit it, or add --force to start over.`);
    const ask = await openQuestions();
    const waysIn = await askWaysIn(ask);
    const settings: Environment = {};
    for (const name of waysIn) Object.assign(settings, await askWayIn(ask, name));
    Object.assign(
      settings,
      await askDesk(
        ask,
        waysIn.filter((name) => name !== WEB),
      ),
    );
    Object.assign(settings, await askModel(ask));
    const policy = await askPolicy(ask);
    // New questions go last, so that answers piped for an older release still fit.
    Object.assign(settings, await askEncoder(ask));

    // Made afresh, since a file that exists keeps its permissions.
    rmSync(".env", { force: true });
    writeFileSync(".env", Object.entries(settings).map(envLine).join(""), { mode: 0o600 });
    writeFileSync("deskhand.yaml", stringify(policy));
    print(
      "Wrote .env and deskhand.yaml. Check them with `npx deskhand doctor`, and then run `npx deskhand start`.",
    );
    if (waysIn.includes(WEB))
      print(`Add this to your site's pages: <script src="https://YOUR-HOST/chat.js" async></script>`);
  });
