import { mkdirSync, renameSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pino } from "pino";
import { expect, inject, onTestFinished, test, vi } from "vitest";
import { stringify } from "yaml";
import { loadConfig } from "../../src/app/config.ts";
import { diagnose } from "../../src/app/doctor.ts";
import { LiveCore } from "../../src/app/live-core.ts";
import { startService } from "../../src/app/service.ts";
import { PolicyWatcher } from "../../src/desk/policy/watcher.ts";
import { Outbox } from "../../src/messaging/outbox/outbox.ts";
import { runCommand } from "../support/command.ts";
import { httpPlugin } from "../support/fake-plugin.ts";
import { shown } from "../support/fake-slack.ts";
import { scratchFolder, silentLog, testDatabase, until } from "../support/servers.ts";
import { newGuest, visitor } from "../support/web.ts";
import { surroundings } from "../support/world.ts";

const SECRET = "hunter2-Hunter2-hunter2";
const named = (name) => `bot:\n  name: ${name}\n`;

/** A watcher that looks only when it is told to. With no `path`, it is of the default file in `cwd`. */
function watch(db, path, cwd = undefined) {
  const inFolder = cwd && vi.spyOn(process, "cwd").mockReturnValue(cwd);
  const file = loadConfig({ DESKHAND_CONFIG: path }).policyFile;
  inFolder?.mockRestore();
  const names = [];
  const watcher = new PolicyWatcher({
    file,
    db,
    log: silentLog,
    triage: () => ({ outbox: new Outbox(async () => {}), channel: "slack:CTRIAGE" }),
    apply: async ({ bot }) => void names.push(bot.name),
  });
  async function look(times = 2) {
    for (let count = 0; count < times; count++) await watcher.look();
    return watcher.problem();
  }
  return { names, look };
}

test("a save is noticed however it is made, and a gap or half a file is not taken for a policy", async () => {
  const { db } = await testDatabase();
  const folder = scratchFolder();
  const path = join(folder, "deskhand.yaml");
  const { names, look } = watch(db, undefined, folder);
  expect(await look(12)).toBeNull();

  writeFileSync(path, named("Appears"));
  await look();
  writeFileSync(path, named("In"));
  await look(1);
  writeFileSync(path, named("InPlace"));
  await look();
  writeFileSync(`${path}.new`, named("Renamed"));
  renameSync(`${path}.new`, path);
  await look();
  rmSync(path);
  expect(await look(5)).toBeNull();
  symlinkSync("..data/deskhand.yaml", path);
  for (const version of ["First", "Second"]) {
    mkdirSync(join(folder, version));
    writeFileSync(join(folder, version, "deskhand.yaml"), named(version));
    symlinkSync(version, join(folder, "..new"));
    renameSync(join(folder, "..new"), join(folder, "..data"));
    await look();
  }
  writeFileSync(path, "");
  expect(await look(10)).toContain("deskhand.yaml is missing or empty");
  writeFileSync(path, "{}");
  expect(await look()).toBeNull();
  expect(names).toEqual(["Appears", "InPlace", "Renamed", "First", "Second", "Deskhand"]);
});

test("a process whose copy is behind repeats no notice, a mistake made again is told again, and a restart ends it", async () => {
  const { db, rows } = await testDatabase();
  const [one, two] = [0, 1].map(() => {
    const path = join(scratchFolder(), "deskhand.yaml");
    writeFileSync(path, named("Kit"));
    const { look } = watch(db, path);
    return { path, save: (text) => writeFileSync(path, text) ?? look() };
  });
  const notices = async () =>
    (await rows("select body::text from outbox order by id")).map(
      ({ body }) => /mistake|mended/.exec(body)[0],
    );
  for (const process of [one, two]) await process.save(named("Kit"));
  for (const process of [one, two]) for (const text of ["bot: 1", named("Kit")]) await process.save(text);
  expect(await notices()).toEqual(["mistake", "mended"]);

  for (const process of [two, one]) await process.save("bot: 1");
  writeFileSync(one.path, named("Ada"));
  await watch(db, one.path).look(1);
  expect(await notices()).toEqual(["mistake", "mended", "mistake", "mended"]);
});

test.each([
  [`webhooks:\n  crm:\n    secret: *${SECRET}\n`, "line 3: this is not valid YAML"],
  [`webhooks:\n  crm:\n    secret: |${SECRET}\n`, "line 3: this is not valid YAML"],
  [`bot: {}\n${SECRET}: 1\n`, "line 2: … is not a setting"],
  [`routing:\n  - channel: ${SECRET}\n`, "line 2: routing.0.channel: it cannot hold that"],
  ["bot:\n  nmae: Kit\n", "line 2: bot.nmae is not a setting"],
])("the summary of %j gives the line and no value", (text, expected) => {
  const { parse } = loadConfig({}).policyFile;
  expect(() => parse(text)).toThrow(expect.objectContaining({ summary: expect.stringContaining(expected) }));
  expect(() => parse(text)).toThrow(
    expect.objectContaining({ summary: expect.not.stringContaining("unter2") }),
  );
});

test("a plug-in is restarted only when its settings change, and not under a call", async () => {
  const { db } = await testDatabase();
  const [kept, changed] = [await httpPlugin(), await httpPlugin()];
  const config = loadConfig({ DATA_DIR: inject("dataDir") });
  const tools = { wait: { read_only: true } };
  const policyWith = (key) =>
    config.policyFile.parse(
      stringify({
        mcpServers: {
          kept: { url: kept.url, tools },
          changed: { url: changed.url, tools, headers: { key } },
        },
      }),
    );
  const live = await LiveCore.open({ config, db, adapters: [], wake: async () => {}, log: silentLog });
  onTestFinished(() => live.close());
  const person = { id: "slack:USTAFF", name: "Sam", role: "staff", customerId: null };
  const call = async ({ gateway }, tool) =>
    (await gateway.call(tool, {}, { caller: { person, audience: { kind: "private" } } })).success;

  await live.replace(policyWith("old"));
  const old = live.current;
  await live.use(async (core) => {
    await live.replace(policyWith("new"));
    expect([await call(core, "changed__wait"), changed.headers.key]).toEqual([true, "old"]);
  });
  expect(await call(old, "changed__wait")).toBe(false);
  expect([await call(live.current, "changed__wait"), changed.headers.key]).toEqual([true, "new"]);
  expect(await call(live.current, "kept__wait")).toBe(true);
  expect([kept.sessionsOpened, changed.sessionsOpened]).toEqual([1, 2]);
});

test("a web process and a worker follow the file under load, and tell triage of a mistake once", async () => {
  const env = {
    REDIS_URL: inject("redisUrl"),
    WORKER_PORT: "0",
    WEB_CHAT_ORIGINS: "https://www.example.com",
  };
  const world = await surroundings({ env });
  const lines = [];
  const log = pino({ level: "info" }, { write: (line) => lines.push(line) });
  const urls = [];
  for (const role of ["web", "worker"]) {
    const service = await startService(loadConfig(world.env), world.storage, log, {
      role,
      policyPauseMs: 20,
    });
    onTestFinished(() => service.stop());
    urls.push(service.url);
  }
  world.serviceUrl = urls[0];
  const get = async (url) => (await fetch(url)).json();
  const logged = (words) => lines.filter((line) => line.includes(words)).length;
  async function save(name, more = {}) {
    const before = logged("is in force");
    const policy = { bot: { name }, templates: { greeting: "I am {bot}." }, bursts: { wait: "0s" }, ...more };
    writeFileSync(world.env.DESKHAND_CONFIG, stringify(policy));
    await until(() => logged("is in force") === before + 2);
  }
  const guest = visitor(urls[0], newGuest());
  const stream = guest.events();
  await stream.next();

  const users = [];
  for (const name of ["One", "Two", "Kit"]) {
    const batch = [1, 2, 3].map((number) => `U${name.toUpperCase()}${number}`);
    for (const user of batch) world.slack.users[user] = { real_name: user };
    users.push(...batch);
    const more = { digest: { at: "03:21" }, hours: { holidays: ["2030-01-01"] } };
    await Promise.all([
      save(name, more),
      ...batch.map((user) => world.deliver(world.slack.event(user, "hello"))),
    ]);
  }
  await world.settled();
  expect(users.map((user) => world.slack.postsIn(`D${user}`).length)).toEqual(users.map(() => 1));
  expect((await get(`${urls[0]}/.well-known/agent-card.json`)).name).toBe("Kit");
  await guest.send({ text: "hello" });
  let heard = "";
  for await (const entries of stream) {
    heard = JSON.stringify(entries);
    if (heard.includes("I am")) break;
  }
  expect(heard).toContain("I am Kit.");
  const stored =
    "select from timers, business_hours where to_char(due_at at time zone 'UTC', 'HH24:MI') = '03:21'";
  await until(async () => (await world.rows(stored)).length === 1);

  writeFileSync(world.env.DESKHAND_CONFIG, `${named("Ada")}routing:\n  - channel: ${SECRET}\n`);
  await until(() => logged("The old policy stays") === 2 && world.slack.postsIn("CTRIAGE").length > 0);
  for (const url of urls)
    expect(await get(`${url}/readyz`)).toMatchObject({
      status: "degraded",
      checks: { policy: expect.stringContaining("line 4") },
    });
  expect((await world.dm("UGUEST", "hello")).map(shown)).toEqual(["I am Kit."]);
  expect((await runCommand(["status"], world.env)).stderr).toContain("line 4");
  const elsewhere = { ...world.env, DESKHAND_CONFIG: undefined };
  expect((await runCommand(["status"], elsewhere)).stdout).toMatch(/keeps its old policy.*line 4/);
  expect(await diagnose(loadConfig(elsewhere), "real", silentLog)).toContainEqual({
    what: "policy",
    problem: expect.stringContaining("line 4"),
  });

  await save("Ada", { routing: [{ leads: "slack:UMEMBER" }] });
  await until(() => world.slack.postsIn("CTRIAGE").length > 1);
  expect((await world.dm("UMEMBER", "pause")).map(shown).join()).toContain("Paused");
  for (const url of urls) expect((await get(`${url}/readyz`)).status).toBe("ready");
  const told = world.slack
    .postsIn("CTRIAGE")
    .map(shown)
    .filter((text) => text.includes("policy file"));
  expect(told).toEqual([expect.stringMatching(/mistake.*line 4/s), expect.stringContaining("now in force")]);
  expect([...told, ...lines].join()).not.toContain(SECRET);
});
