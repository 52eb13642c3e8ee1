import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { SCOPES } from "../../adapters/slack/manifest.ts";
import { loadConfig } from "../../src/app/config.ts";
import { diagnose } from "../../src/app/doctor.ts";
import { readEnvironment } from "../../src/infra/config/environment.ts";
import { runCommand } from "../support/command.ts";
import { fakeMail } from "../support/fake-mail.ts";
import { scratchFolder, silentLog, testRedis } from "../support/servers.ts";
import { surroundings } from "../support/world.ts";

test("init writes files that doctor passes, and replaces nothing", async () => {
  const { env } = await surroundings();
  const cwd = scratchFolder();
  const answers = [
    "slack",
    env.SLACK_BOT_TOKEN,
    "",
    env.SLACK_SIGNING_SECRET,
    "CTRIAGE",
    "slack:ULEAD",
    "",
    "Kit",
    "We sell: kites",
    "Europe/Oslo",
  ];
  expect((await runCommand(["init"], {}, { cwd, input: answers.join("\n") })).code).toBe(0);
  expect(statSync(join(cwd, ".env")).mode & 0o777).toBe(0o600);
  expect(readFileSync(join(cwd, "deskhand.yaml"), "utf8")).toContain("name: Kit");
  expect(await runCommand(["init"], {}, { cwd })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("--force"),
  });

  const { DATABASE_URL, SLACK_API_URL } = env;
  const checked = await runCommand(["doctor"], { DATABASE_URL, SLACK_API_URL }, { cwd });
  expect(checked).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/ok +slack scopes.*ok +triage slack:CTRIAGE.*ok +lead slack:ULEAD/s),
  });
});

test("init sets up a site's chat with the console as triage", async () => {
  const cwd = scratchFolder();
  await runCommand(["init"], {}, { cwd, input: "web\nhttps://www.example.com\nit's a key\n" });
  expect(readEnvironment(join(cwd, ".env"), {})).toEqual({
    WEB_CHAT_ORIGINS: "https://www.example.com",
    WEB_CHAT_SECRET: expect.stringMatching(/^\w{64}$/),
    DESKHAND_TRIAGE: "web:console",
    OPENAI_API_KEY: "it's a key",
  });
});

test("init asks for a provider's details in its place, and about the encoder last", async () => {
  const cwd = scratchFolder();
  await runCommand(["init"], {}, { cwd, input: "none\nollama\n\ngranite4\nKit\n\n\nyes\n" });
  expect(readEnvironment(join(cwd, ".env"), {})).toMatchObject({
    OPENAI_MODEL: "granite4",
    DESKHAND_ENCODER: "on",
  });
  expect(readFileSync(join(cwd, "deskhand.yaml"), "utf8")).toContain("name: Kit");
});

test.each([
  ["fax", '"fax" is not one of slack, teams, web'],
  ["slack", "slack cannot be set up"],
  ["slack\nxoxb-1\nxapp-1\n#support", "a name does not work"],
])("init writes nothing after the answers %j", async (input, message) => {
  const cwd = scratchFolder();
  expect(await runCommand(["init"], {}, { cwd, input })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(message),
  });
  expect(readdirSync(cwd)).toEqual([]);
});

test("doctor names a setting that is one slip from a real one, and leaves other names alone", async () => {
  const { env, slack } = await surroundings();
  slack.scopes = SCOPES.join();
  const cwd = scratchFolder();
  writeFileSync(join(cwd, ".env"), "OPENAI_APIKEY=hunter2\nSHOP_KEY=1\nHOME_PORT=1\nDESKHAND_TRIGE=\n");
  const { code, stdout } = await runCommand(["doctor"], env, { cwd });
  expect(stdout).toMatch(/^WARN {2}slack: the message shortcut needs the scope commands/m);
  expect([code, stdout.match(/^FAIL.*/gm)]).toEqual([
    1,
    [
      "FAIL  .env: DESKHAND_TRIGE is not a setting. Did you mean DESKHAND_TRIAGE?",
      "FAIL  .env: OPENAI_APIKEY is not a setting. Did you mean OPENAI_API_KEY?",
    ],
  ]);
});

test("doctor names each fault with its remedy, and posts nothing", async () => {
  const world = await surroundings({
    withModel: true,
    withTeams: true,
    env: {
      ...(await fakeMail()).env,
      REDIS_URL: (await testRedis()).url,
      OPENAI_API_KEY: "wrong",
      TEAMS_APP_SECRET: "wrong",
      DESKHAND_LEADS: "slack:UNOBODY",
    },
    policy: { routing: [{ channel: "slack:COPEN" }], mcpServers: { shop: { command: "no-such-program" } } },
  });
  world.slack.scopes = "chat:write";
  world.slack.fault("conversations.history", {
    error: "missing_scope",
    when: ({ channel }) => channel === "CTRIAGE",
  });
  const findings = await diagnose(loadConfig(world.env), "real", silentLog);
  expect(Object.fromEntries(findings.map(({ what, problem }) => [what, problem]))).toMatchObject({
    database: null,
    mail: null,
    queue: expect.stringContaining("Start Redis"),
    "slack scopes": expect.stringMatching(/users:read.*reinstall/),
    "teams token": expect.stringContaining("TEAMS_APP_SECRET"),
    "triage slack:CTRIAGE": expect.stringContaining("cannot read a thread back"),
    "triage slack:COPEN": expect.stringContaining("guests"),
    "lead slack:UNOBODY": expect.stringContaining("Check the id"),
    "model gpt-4.1-mini": expect.stringContaining("OPENAI_API_KEY"),
    "plug-in shop": expect.stringContaining("cannot run no-such-program"),
  });
  expect(world.slack.posts).toEqual([]);
});
