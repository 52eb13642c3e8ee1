import { appendFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { loadConfig } from "../../src/app/config.ts";
import { readEnvironment } from "../../src/infra/config/environment.ts";
import { scratchFolder } from "../support/servers.ts";
import { slackWorld } from "../support/world.ts";

test.each([
  [{ PORT: "eighty" }, "PORT must be a whole number from 0 to 65535."],
  [{ DATABASE_URL: "mysql://user:hunter2@host/db" }, "DATABASE_URL must be a URL such as postgres://"],
  [{ REDIS_URL: "localhost" }, "REDIS_URL must be a URL"],
  [{ DESKHAND_TRIAGE: "C0123" }, 'DESKHAND_TRIAGE cannot hold "C0123": it must start with slack:'],
  [{ DESKHAND_LEADS: "slack:U1, slack:@dana" }, 'DESKHAND_LEADS cannot hold "slack:@dana"'],
  [{ SLACK_SIGNING_SECRET: "hunter2" }, "SLACK_BOT_TOKEN is needed too"],
  [
    { SLACK_BOT_TOKEN: "xoxb-1", SLACK_APP_TOKEN: "xoxb-hunter2" },
    "SLACK_APP_TOKEN must be an app-level token",
  ],
])("%j is refused with the setting and the remedy, and no secret", (environment, message) => {
  expect(() => loadConfig(environment)).toThrow(message);
  expect(() => loadConfig(environment)).not.toThrow("hunter2");
});

test.each([
  ["UTF-8", (text) => text],
  ["a byte-order mark and CRLF", (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`],
  ["UTF-16", (text) => Buffer.from(`\uFEFF${text}`, "utf16le")],
])(".env is read as %s, and the environment wins", (_, encode) => {
  const path = join(scratchFolder(), ".env");
  writeFileSync(path, encode('PORT=1\n# note\nexport HOST="a b" # why\nREDIS_URL=\nDATA_DIR=here\n'));
  expect(readEnvironment(path, { DATA_DIR: "there" })).toEqual({ PORT: "1", HOST: "a b", DATA_DIR: "there" });
});

test("a line of .env with no equals sign is refused, unless it is inside a quoted value", () => {
  const path = join(scratchFolder(), ".env");
  writeFileSync(path, '# it\'s a="note\nKEY="one\ntwo"\n');
  expect(readEnvironment(path, {})).toEqual({ KEY: "one\ntwo" });
  appendFileSync(path, "HOST 0.0.0.0\nPORT=1\n");
  expect(() => readEnvironment(path, {})).toThrow("line 4: it must be NAME=value");
});

test("start-up names a token that Slack refuses, a missing transport and a port in use", async () => {
  const world = await slackWorld();
  await expect(world.startAnother({ SLACK_BOT_TOKEN: "xoxb-wrong" })).rejects.toThrow(
    "Slack refused SLACK_BOT_TOKEN",
  );
  await expect(world.startAnother({ SLACK_SIGNING_SECRET: undefined })).rejects.toThrow(
    "set SLACK_APP_TOKEN",
  );
  await expect(world.startAnother({ PORT: new URL(world.serviceUrl).port })).rejects.toThrow("set PORT");
});

test.each([
  [{}, "ready", "ok"],
  [{ OPENAI_API_KEY: "wrong" }, "degraded", "the model server refused OPENAI_API_KEY"],
  [{ OPENAI_MODEL: "typo" }, "degraded", "the model server does not list typo; check OPENAI_MODEL"],
])("start-up checks the model: %j", async (env, status, model) => {
  const world = await slackWorld({ withModel: true, env });
  expect(await world.readiness()).toMatchObject({ code: 200, status, checks: { model } });
});
