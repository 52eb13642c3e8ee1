import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { stringify } from "yaml";
import { loadConfig } from "../../src/app/config.ts";
import { startService } from "../../src/app/service.ts";
import { PolicyWatcher } from "../../src/desk/policy/watcher.ts";
import { runCommand } from "../support/command.ts";
import { httpPlugin } from "../support/fake-plugin.ts";
import { scratchFolder, silentLog, testDatabase, until } from "../support/servers.ts";
import { surroundings } from "../support/world.ts";
import { fileOf } from "./files.ts";

test("a changed, added or removed procedure is taken up, and a mistake or a slow save keeps the old ones", async () => {
  const { db } = await testDatabase();
  const folder = scratchFolder();
  const pathOf = (name) => join(folder, "all", `${name}.yaml`);
  const save = (name, words) => writeFileSync(pathOf(name), fileOf([`- say: ${words}`]));
  mkdirSync(join(folder, "all"));
  writeFileSync(join(folder, "deskhand.yaml"), "procedures: all");
  save("a", "One");
  const applied = [];
  const watcher = new PolicyWatcher({
    file: loadConfig({ DESKHAND_CONFIG: join(folder, "deskhand.yaml") }).policyFile,
    db,
    log: silentLog,
    triage: () => ({ channel: null }),
    apply: async ({ procedures }) =>
      void applied.push(procedures.map(({ steps }) => steps[0].text.text({})).join()),
  });
  async function look(times = 2) {
    for (let count = 0; count < times; count++) await watcher.look();
    return watcher.problem();
  }

  await look();
  save("a", "Two");
  await look();
  save("b", "Three");
  await look();
  save("b", "Hi {nobody}");
  expect(await look()).toMatch(/b.yaml, line 5: no earlier step/);
  save("b", "Three");
  expect(await look()).toBeNull();
  rmSync(pathOf("a"));
  await look(5);
  save("a", "Four");
  await look();
  rmSync(pathOf("b"));
  await look(10);
  expect(applied).toEqual(["Two", "Two,Three", "Four,Three", "Four"]);
});

test("readiness, status, the doctor and the list say which procedure cannot run, until it is mended", async () => {
  const plugin = await httpPlugin(["get"]);
  const result = { type: "object", properties: { total: {} }, additionalProperties: false };
  plugin.definitions.get = { outputSchema: result };
  const folder = scratchFolder();
  const saveLookUp = (field) =>
    writeFileSync(
      join(folder, "look-up.yaml"),
      fileOf(["- { read: shop__get, as: order }", `- say: It is {order.${field}}.`]),
    );
  saveLookUp("totl");
  writeFileSync(
    join(folder, "tier.yaml"),
    fileOf(["- { read: get_customer, as: account }", "- say: You have {account.teir}."]),
  );
  const world = await surroundings();
  const tools = { get: { access: "customer", pin: "account", read_only: true } };
  writeFileSync(
    world.env.DESKHAND_CONFIG,
    stringify({ procedures: folder, mcpServers: { shop: { url: plugin.url, tools } } }),
  );
  const service = await startService(loadConfig(world.env), world.storage, silentLog, {
    role: "web",
    policyPauseMs: 20,
  });
  onTestFinished(() => service.stop());
  const readiness = async () => (await (await fetch(`${service.url}/readyz`)).json()).checks.procedures;
  const printed = async (command) => (await runCommand([command], world.env)).stdout;

  await until(async () => (await readiness()) === "look_up cannot run; see `deskhand procedures`");
  expect(await printed("status")).toMatch(/procedure look_up cannot run, at .*line 6: .*no field totl/);
  const findings = await printed("doctor");
  expect(findings).toMatch(/FAIL {2}procedure look_up: .*look-up.yaml, line 6: /);
  expect(findings).toMatch(/WARN {2}procedure tier: .*line 6: .*Did you mean tier\?/);
  expect(await runCommand(["procedures"], world.env)).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/look_up.*no.*\n.*tier.*yes.*FAIL.*line 6/s),
  });

  saveLookUp("total");
  await until(async () => (await readiness()) === "ok");
  expect(await printed("status")).not.toContain("cannot run");
});
