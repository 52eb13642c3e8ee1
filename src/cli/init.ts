import { existsSync, rmSync, writeFileSync } from "node:fs";
import { Command } from "commander";
import { stringify } from "yaml";
import { loadConfig } from "../app/config.ts";
import { EXAMPLE_PERSON, PLATFORMS } from "../app/platforms.ts";
import { policySchema } from "../desk/policy/schema.ts";
import { SetupError } from "../domain/errors.ts";
import type { Environment } from "../infra/config/environment.ts";
import { print } from "./context.ts";
import { type Ask, openQuestions } from "./questions.ts";

const FILES = [".env", "deskhand.yaml"];
const TRIES = 3;

/** Asks a group of questions again until `check` accepts the answers. */
async function untilValid<Answers>(
  asking: () => Promise<Answers>,
  check: (answers: Answers) => unknown,
): Promise<Answers> {
  for (let tries = 1; ; tries++) {
    const answers = await asking();
    try {
      check(answers);
      return answers;
    } catch (error) {
      if (!(error instanceof SetupError) || !process.stdin.isTTY || tries === TRIES) throw error;
      console.error(error.message);
    }
  }
}

function askSettings(ask: Ask, questions: Environment): Promise<Environment> {
  return untilValid(
    async () => {
      const given: Environment = {};
      for (const [name, message] of Object.entries(questions)) {
        const answer = await ask(message, { isSecret: /TOKEN|SECRET|KEY/.test(name) });
        if (answer) given[name] = answer;
      }
      return given;
    },
    (given) => loadConfig({ ...given, DESKHAND_CONFIG: "/dev/null" }),
  );
}

function askPolicy(ask: Ask): Promise<object> {
  return untilValid(
    async () => ({
      bot: {
        name: await ask("The bot's name", { fallback: "Deskhand" }),
        company: (await ask("What your company does, in a sentence")) || undefined,
      },
      hours: {
        zone: await ask("Your team's time zone", {
          fallback: Intl.DateTimeFormat().resolvedOptions().timeZone,
        }),
      },
    }),
    (policy) => {
      const [issue] = policySchema(String, {}).safeParse(policy).error?.issues ?? [];
      if (issue) throw new SetupError(`${issue.path.join(".")} ${issue.message}`);
    },
  );
}

async function askPlatforms(ask: Ask): Promise<Environment> {
  const known = [...PLATFORMS.keys()];
  const chosen = await untilValid(
    async () =>
      (await ask(`Which platforms? (${known.join(", ")}, or none)`, { fallback: known[0] ?? "" }))
        .toLowerCase()
        .split(/[\s,]+/)
        .filter((name) => !["none", "and"].includes(name)),
    (names) => {
      if (names.some((name) => !PLATFORMS.has(name)))
        throw new SetupError(`The platforms are ${known.join(" and ")}.`);
    },
  );
  const settings: Environment = {};
  for (const name of chosen)
    Object.assign(settings, await askSettings(ask, PLATFORMS.get(name)?.questions ?? {}));
  return settings;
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
    const settings = {
      ...(await askPlatforms(ask)),
      ...(await askSettings(ask, {
        DESKHAND_TRIAGE: "The private channel for escalations, as PLATFORM:ID",
        DESKHAND_LEADS: `Your support leads, such as ${EXAMPLE_PERSON}, with commas between`,
      })),
      ...(await askSettings(ask, { OPENAI_API_KEY: "An OpenAI API key (empty for no model)" })),
    };
    const policy = await askPolicy(ask);
    // Made afresh, since a file that exists keeps its permissions.
    rmSync(".env", { force: true });
    writeFileSync(
      ".env",
      Object.entries(settings)
        .map(([name, value]) => `${name}='${value}'\n`)
        .join(""),
      { mode: 0o600 },
    );
    writeFileSync("deskhand.yaml", stringify(policy));
    print("Wrote .env and deskhand.yaml. Check them with `deskhand doctor`, and then run `deskhand start`.");
  });
