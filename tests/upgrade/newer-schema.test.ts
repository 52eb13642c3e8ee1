import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, inject, onTestFinished, test } from "vitest";
import { openStorage } from "../../src/app/storage.ts";
import { program } from "../../src/cli/program.ts";
import { loadSettings } from "../../src/infra/config/settings.ts";
import { packagePath } from "../../src/infra/package-path.ts";
import { newerSchemaProblem } from "../../src/infra/postgres/migrate.ts";
import { silentLog, testDatabase } from "../support/servers.ts";
import { openCheckout } from "./checkout.ts";
import { rowsIn } from "./stored.ts";

const REFUSAL =
  /newer Deskhand has upgraded this database to 9999_later.*Upgrade this one, or restore a backup/;

/** These leave the user's database alone. */
const WITHOUT_DATABASE = ["init", "manifest", "demo"];

const ARGUMENTS = {
  ask: ["hello"],
  link: ["slack:U1", "5"],
  unlink: ["slack:U1"],
  "channels mode": ["slack:C1", "off"],
  "channels link": ["links.csv"],
  "docs sync": ["."],
  "docs remove": ["."],
  import: ["customers", "links.csv"],
  export: ["tickets"],
  backup: ["a.backup"],
  restore: ["a.backup"],
  eval: ["cases.jsonl"],
  file: ["1"],
  erase: ["5"],
  "tools call": ["list_customers"],
  "tools login": ["crm"],
  "tools logout": ["crm"],
  "token create": ["--as", "staff"],
  "token revoke": ["1"],
};

async function newerDatabase() {
  const database = await testDatabase();
  await database.rows("insert into deskhand_migrations (name, run_on) values ('9999_later', now())");
  return database;
}

function commandsUnder({ commands }) {
  return commands.flatMap((command) =>
    command.commands.length === 0
      ? [command.name()]
      : commandsUnder(command).map((name) => `${command.name()} ${name}`),
  );
}

test("every command and role refuses a database that a newer release has upgraded, and writes nothing", {
  tags: ["long"],
}, async () => {
  const { url } = await newerDatabase();
  const before = await rowsIn(url);
  const checkout = await openCheckout(packagePath(), {
    DATABASE_URL: url,
    DATA_DIR: inject("dataDir"),
    PORT: "0",
  });
  writeFileSync(join(checkout.folder, "links.csv"), "channel,customer\nslack:C1,5\n");
  writeFileSync(join(checkout.folder, "cases.jsonl"), '{"text": "how many?", "sql": "select 1"}');

  const commands = commandsUnder(program).filter((name) => !WITHOUT_DATABASE.includes(name));
  for (const command of [...commands, "channels", "start --role web", "start --role worker"]) {
    const { code, error, output } = await checkout.attempt(
      ...command.split(" "),
      ...(ARGUMENTS[command] ?? []),
    );
    expect([code, error ?? output], command).toEqual([1, expect.stringMatching(REFUSAL)]);
  }
  expect(await rowsIn(url)).toEqual(before);
});

test("a newer database with other tables is not taken for an empty one, and given up for the demo", async () => {
  const { url, rows } = await newerDatabase();
  await rows("alter table tickets rename to requests");
  const opening = openStorage(loadSettings({ DATABASE_URL: url }), "demo-if-empty", silentLog);
  onTestFinished(() =>
    opening.then(
      (storage) => storage.close(),
      () => {},
    ),
  );
  await expect(opening).rejects.toThrow(REFUSAL);
});

test("an empty, an older and a current database are no problem", async () => {
  const empty = await testDatabase({ template: "template0" });
  const { db, rows } = await testDatabase();
  expect([await newerSchemaProblem(empty.db), await newerSchemaProblem(db)]).toEqual([null, null]);
  await rows("delete from deskhand_migrations where name > '0005'");
  expect(await newerSchemaProblem(db)).toBeNull();
});
