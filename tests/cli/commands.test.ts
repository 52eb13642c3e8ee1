import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { unzipSync } from "fflate";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { runCommand } from "../support/command.ts";
import { shown } from "../support/fake-slack.ts";
import { APP_ID } from "../support/fake-teams.ts";
import { launchDeskhand, listeningAt, runDeskhand } from "../support/program.ts";
import { scratchFolder } from "../support/servers.ts";
import { slackWorld, terminalWorld } from "../support/world.ts";

test("with nothing configured, start runs the demo, other commands share its database, and real data stays apart", {
  tags: ["long"],
}, async () => {
  const env = { DATA_DIR: scratchFolder(), PORT: "0" };
  const service = launchDeskhand(["start"], env);
  const url = await listeningAt(service);
  await expect.poll(() => service.stdout).toMatch(/sample data.*Next:.*docs\/slack\.md/s);
  expect([(await fetch(`${url}/healthz`)).status, (await fetch(`${url}/readyz`)).status]).toEqual([200, 200]);

  expect((await runCommand(["--demo", "ask", "--as", "staff", "show customer 5"], env)).stdout).toContain(
    "Dana",
  );
  expect((await runCommand(["ask", "--as", "staff", "show customer 5"], env)).stdout).toContain(
    "There is no customer 5.",
  );
  expect((await runCommand(["ask", "--demo", "I was charged twice"], env)).stdout).toMatch(
    /passed this to our support team.*as the leads see it/s,
  );
  const secret = /sign-in=(\S+)/.exec((await runCommand(["console"], env)).stdout)?.[1];
  const signIn = {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ secret }),
  };
  expect((await fetch(`${url}/console/api/sign-in`, signIn)).status).toBe(200);
  service.child.kill("SIGINT");
  expect(await service.ended).toBe(0);
  expect(existsSync(join(env.DATA_DIR, "postgres/cluster/postmaster.pid"))).toBe(false);
});

test("ask prints one turn as JSON, carries on a named thread, and prints an escalation when there is no triage", async () => {
  const { env } = await terminalWorld();
  const ask = (...args) => runCommand(["ask", ...args], env);
  const first = JSON.parse(
    (await ask("--as", "staff", "--thread", "t", "--json", "Get customer information for ID 5")).stdout,
  );
  expect(first).toMatchObject({
    reply: expect.stringContaining("Dana"),
    intents: ["account_info"],
    tickets: [],
    sources: [],
  });
  expect(first.trace).toMatchObject([
    { node: "router", model: "none: no model is configured" },
    { node: "customer-data", tools: [{ name: "get_customer", outcome: "ok", ms: expect.any(Number) }] },
    { node: "synthesize" },
  ]);
  expect((await ask("--as", "staff", "--thread", "t", "--trace", "and their tickets?")).stdout).toMatch(
    /Tickets of Dana.*get_customer_history: ok/s,
  );
  expect((await ask("--as", "customer:6", "I was charged twice")).stdout).toMatch(
    /opened ticket #\d+.*Escalation.*Farah/s,
  );
  expect((await runCommand(["status"], env)).stdout).toMatch(
    /3 answered.*terminal:customer-6 +billing +no triage channel/s,
  );
});

test("ask runs beside a server with its own settings, and its card reaches triage", async () => {
  const world = await slackWorld({ withModel: true });
  const { OPENAI_API_KEY: _key, OPENAI_BASE_URL: _url, ...env } = world.env;
  const { stdout } = await runCommand(["ask", "--as", "guest", "I was charged twice"], env);
  expect(stdout).toContain("passed this to our support team");
  expect(world.slack.posts.map(({ channel }) => channel)).toEqual(["CTRIAGE"]);
  expect(world.model.requests).toEqual([]);
});

test("chat takes messages, buttons and a change of person", async () => {
  const { env, rows } = await terminalWorld();
  const input =
    "show customer 4\n/as customer:999\nhi\n/as customer:5\nchange my email to d@example.org\n/1\n" +
    "/as lead\nhow long does a refund take?\ncorrect: A week.\n/3 Two days.\n/3\nThree days.\n/1\n";
  const { code, stdout } = await runDeskhand(["chat"], env, { input });
  expect([code, stdout]).toEqual([
    0,
    expect.stringMatching(/Dmitri.*no customer 999.*\[\/1 Confirm\].*changed the email/s),
  ]);
  expect(await rows("select email from customers where id = 5")).toEqual([{ email: "d@example.org" }]);
  expect(stdout).toMatch(/Answer:\s+Two days/);
  expect(await rows("select answer from saved_answers")).toEqual([{ answer: "Three days." }]);
});

test("link and unlink take effect in a running service", async () => {
  const world = await slackWorld();
  const account = async () => shown((await world.dm("UCUSTOMER", "show my account"))[0]);
  expect((await runCommand(["link", "slack:UCUSTOMER", "5"], world.env)).stdout).toContain("Dana Whitfield");
  expect(await account()).toContain("Dana");
  await runCommand(["unlink", "slack:UCUSTOMER"], world.env);
  expect(await account()).not.toContain("Dana");
});

test.each([
  [["link", "U0123", "5"], {}, "must start with slack:"],
  [["link", "slack:U0123", "999"], {}, "There is no customer 999."],
  [["ask", "--as", "boss", "hi"], {}, "--as must be"],
  [
    ["status"],
    { DATABASE_URL: "postgres://localhost/x?host=/nonexistent" },
    "Cannot connect to DATABASE_URL",
  ],
])("%j fails with a plain message and no stack", async (args, overrides, message) => {
  const { env } = await terminalWorld();
  const { code, stderr } = await runCommand(args, { ...env, ...overrides });
  expect([code, stderr]).toEqual([1, expect.stringContaining(message)]);
  expect(stderr).not.toContain("    at ");
});

test("a database that its user may not write to is named as the fault", async () => {
  const { env } = await terminalWorld();
  const url = new URL(env.DATABASE_URL);
  url.searchParams.set("options", "-c default_transaction_read_only=on");
  const { code, stderr } = await runDeskhand(["status"], { ...env, DATABASE_URL: url.href });
  expect([code, stderr]).toEqual([
    1,
    expect.stringMatching(/^Cannot set up Deskhand's tables: .*read-only.*owner\.\n$/),
  ]);
});

test("manifest writes what each platform's admin uploads", async () => {
  const cwd = scratchFolder();
  const slack = async (...args) =>
    parse((await runCommand(["manifest", "slack", ...args], {})).stdout).settings;
  expect(await slack()).toMatchObject({ socket_mode_enabled: true });
  expect(await slack("--url", "https://desk.example/")).toMatchObject({
    socket_mode_enabled: false,
    interactivity: { request_url: "https://desk.example/slack/events" },
  });

  writeFileSync(join(cwd, ".env"), "SHOP=https://shop.example");
  writeFileSync(join(cwd, "deskhand.yaml"), `mcpServers: { shop: { url: "\${SHOP}" } }`);
  expect((await runCommand(["manifest", "teams"], {}, { cwd })).stderr).toContain("TEAMS_APP_ID must be");
  await runCommand(["manifest", "teams"], { TEAMS_APP_ID: APP_ID }, { cwd });
  const files = unzipSync(readFileSync(join(cwd, "deskhand-teams.zip")));
  const { bots, icons } = JSON.parse(Buffer.from(files["manifest.json"]).toString());
  expect(bots).toMatchObject([{ botId: APP_ID, scopes: ["personal", "team", "groupChat"] }]);
  expect([icons.color, icons.outline].map((icon) => Buffer.from(files[icon]).readUInt32BE(16))).toEqual([
    192, 32,
  ]);
});

test("channels lists, proposes by name, links from a file and sets modes; audit shows it all", async () => {
  const world = await slackWorld();
  const cwd = scratchFolder();
  const run = (...args) => runCommand(args, world.env, { cwd });
  Object.assign(world.slack.channels, {
    CSHARED: { name: "ext-harbordental" },
    COPEN: { name: "support-fjord" },
  });
  expect((await run("channels")).stdout).toMatch(
    /slack:CSHARED +ext-harbordental +mention +5 Harbor Dental\nslack:COPEN +support-fjord +mention +2 Fjord/,
  );

  writeFileSync(
    join(cwd, "bad.csv"),
    "\uFEFFChannel;Customer\r\n#ext-harbordental;5\r\nnowhere;5\r\nslack:COPEN;999\r\n",
  );
  expect((await run("channels", "link", "bad.csv")).stderr).toMatch(
    /line 3: .*no channel.*line 4: "999".*Nothing was linked/s,
  );
  writeFileSync(join(cwd, "pasted.csv"), "channel,customer\nslack:COPEN\u200b,2\n");
  expect((await run("channels", "link", "pasted.csv", "--dry-run")).stdout).toMatch(
    /Warning: .*line 2: it has invisible.*Would link 1 channel/s,
  );
  writeFileSync(join(cwd, "good.csv"), (await run("channels", "--csv")).stdout);
  expect((await run("channels", "link", "good.csv")).stdout).toContain("Linked 2 channels; skipped 1 row");
  await run("channels", "mode", "slack:COPEN", "off");
  expect((await run("channels")).stdout).toMatch(
    /ext-harbordental +auto +5 Harbor.*support-fjord +off +2 Fjord/s,
  );
  expect((await run("audit")).stdout).toMatch(/command line +link +ok +slack:CSHARED, customer 5.*mode_off/s);
});
