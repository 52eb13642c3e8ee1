import {
  Client as NewerClient,
  StreamableHTTPClientTransport as NewerTransport,
} from "@modelcontextprotocol/client";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { expect, onTestFinished, test } from "vitest";
import { packagePath } from "../../src/infra/package-path.ts";
import { createToken, revokeToken } from "../../src/people/tokens.ts";
import { runCommand } from "../support/command.ts";
import { shown } from "../support/fake-slack.ts";
import { scratchFolder } from "../support/servers.ts";
import { slackWorld, surroundings } from "../support/world.ts";

async function connect(transport) {
  const client = new Client({ name: "test", version: "1" });
  await client.connect(transport);
  onTestFinished(() => client.close());
  // From now on the client checks each result against its tool's output schema.
  const { tools } = await client.listTools();
  const call = async (name, args = {}, _meta?) =>
    (await client.callTool({ name, arguments: args, _meta })).structuredContent;
  return { tools, call };
}

const tokenFor = (world, role, customerId = null, requestsAMinute = 1000) =>
  createToken(world.db, { name: "Test", role, customerId, requestsAMinute });
const overHttp = (world, { secret }) =>
  connect(
    new StreamableHTTPClientTransport(new URL(`${world.serviceUrl}/mcp`), {
      requestInit: { headers: { authorization: `Bearer ${secret}` } },
    }),
  );

test("staff can call every tool over HTTP, and each result fits its schema", async () => {
  const world = await slackWorld();
  const { tools, call } = await overHttp(world, await tokenFor(world, "staff"));
  const duplicate = await call("create_ticket", { customer_id: 5, issue: "A duplicate" });
  const ARGUMENTS = {
    customer_id: 5,
    ticket_id: 1,
    query: "invoice",
    path: "plans.md",
    issue: "Broken",
    text: "Noted",
    reason: "Hard",
    table_name: "tickets",
    sql: "select 1",
    report: "backlog",
  };
  const MORE = {
    update_customer: { phone: "555 010 1234" },
    update_ticket: { priority: "low" },
    add_contact: { name: "Bo Lind" },
    merge_ticket: { ticket_id: duplicate.data.id, into_ticket_id: 313 },
  };
  for (const { name, inputSchema, outputSchema } of tools) {
    const args = Object.fromEntries(
      (inputSchema.required ?? []).map((argument) => [argument, ARGUMENTS[argument]]),
    );
    const result = await call(name, { ...args, ...MORE[name] });
    expect(result, name).toMatchObject({ success: true });
    expect(Object.keys(outputSchema.properties), name).toEqual(expect.arrayContaining(Object.keys(result)));
  }
  expect(await call("get_customer", { customer_id: 999 })).toEqual({
    success: false,
    error: "There is no customer 999.",
  });
  expect(tools.filter(({ annotations }) => annotations.destructiveHint).map(({ name }) => name)).toEqual([
    "update_customer",
    "add_contact",
    "update_ticket",
    "merge_ticket",
  ]);
});

test("a client of either revision is answered, with the same tools and keys", async () => {
  const world = await slackWorld();
  const token = await tokenFor(world, "customer", 5);
  const { tools } = await overHttp(world, token);
  const requestInit = { headers: { authorization: `Bearer ${token.secret}` } };
  for (const [mode, era] of [
    [{ pin: "2026-07-28" }, "modern"],
    ["auto", "modern"],
    ["legacy", "legacy"],
  ]) {
    const client = new NewerClient({ name: "test", version: "1" }, { versionNegotiation: { mode } });
    await client.connect(new NewerTransport(new URL(`${world.serviceUrl}/mcp`), { requestInit }));
    expect(client.getProtocolEra()).toBe(era);
    const listed = await client.listTools();
    expect(listed.tools).toEqual(tools);
    // The list depends on the token, so no cache may share it.
    if (era === "modern") expect(listed.cacheScope).toBe("private");
    const _meta = { "deskhand/idempotency-key": "a" };
    const created = await client.callTool({ name: "create_ticket", arguments: { issue: "Broken" }, _meta });
    expect(created.structuredContent).toMatchObject({ success: true, data: { customer_id: 5 } });
    await client.close();
  }
  expect(await world.newTickets()).toHaveLength(1);
});

test("a customer's token reaches no other customer by any tool or argument", async () => {
  const world = await slackWorld();
  const [{ id: ticket_id }] = await world.rows("select id from tickets where customer_id = 5 limit 1");
  const every = (await overHttp(world, await tokenFor(world, "staff"))).tools;
  const { call } = await overHttp(world, await tokenFor(world, "customer", 6));
  const asStaff = {
    "deskhand/call": { caller: { person: { role: "staff" }, audience: { kind: "private" } } },
  };
  const before = await world.rows(
    "select * from customers c join tickets t on customer_id = c.id where c.id = 5 order by t.id",
  );
  const results = [];
  for (const { name } of every)
    for (const args of [
      {},
      { customer_id: 5 },
      { customer_id: "5", name: "X" },
      { data: { customer_id: 5, name: "X" } },
      { customer_id: [5], issue: "X" },
      { ticket_id },
      { ticket_id, text: "X" },
      { ticket_id, reason: "X" },
      { query: "Dana" },
    ])
      results.push(await call(name, args, asStaff));
  expect(JSON.stringify(results)).toContain("Farah Haddad");
  expect(JSON.stringify(results)).not.toMatch(/dana|"customer_id":5\b/i);
  expect(
    await world.rows(
      "select * from customers c join tickets t on customer_id = c.id where c.id = 5 order by t.id",
    ),
  ).toEqual(before);
});

test("a write with a key happens once, and one that needs a lead waits for them", async () => {
  const world = await slackWorld();
  const { call } = await overHttp(world, await tokenFor(world, "staff"));
  const key = { "deskhand/idempotency-key": "a" };
  for (const _ of [1, 2]) {
    await call("create_ticket", { issue: "Broken" }, key);
    expect((await call("update_customer", { customer_id: 5, status: "disabled" }, key)).error).toContain(
      "approval 1: pending",
    );
  }
  expect(await world.newTickets()).toHaveLength(1);
  await world.settled();
  expect((await call("get_customer", { customer_id: 5 })).data.status).toBe("active");
  await world.press("ULEAD", world.slack.posts[0], "Approve");
  expect((await call("get_customer", { customer_id: 5 })).data.status).toBe("disabled");
  expect(await call("update_customer", { customer_id: 5, status: "disabled" }, key)).toMatchObject({
    success: true,
    changed: ["status"],
  });

  await call("update_customer", { customer_id: 6, status: "disabled" });
  await revokeToken(world.db, 1);
  await world.settled();
  await world.press("ULEAD", world.slack.posts.at(-1), "Approve");
  expect(shown(world.slack.posts.at(-1))).toContain("token has been revoked");
});

test.each(["/mcp", "/a2a"])(
  "%s refuses a missing, wrong, revoked or overused token, and another site's page",
  async (path) => {
    const world = await slackWorld();
    const body = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "ping" });
    const status = async (secret, more = {}) => {
      const headers = {
        "content-type": "application/json",
        accept: "application/json, text/event-stream",
        ...(secret && { authorization: `Bearer ${secret}` }),
        ...more,
      };
      return (await fetch(world.serviceUrl + path, { method: "POST", body, headers })).status;
    };
    const { id, secret } = await tokenFor(world, "staff", null, 1);
    expect([
      await status(null),
      await status("dh_wrong"),
      await status(secret, { origin: "https://other.example" }),
      await status(secret),
    ]).toEqual([401, 401, 403, 200]);
    // Twice, in case a new minute has just begun.
    expect([await status(secret), await status(secret)]).toContain(429);
    await revokeToken(world.db, id);
    expect(await status(secret)).toBe(401);
  },
);

test("the commands serve standard input, call a tool, and store only a token's hash", async () => {
  const world = await surroundings();
  const args = [packagePath("scripts/deskhand.js"), "mcp", "--as", "customer:5"];
  const { call, tools } = await connect(
    new StdioClientTransport({ command: process.execPath, args, env: world.env, cwd: scratchFolder() }),
  );
  const called = await runCommand(["tools", "call", "get_customer", "customer_id=6"], world.env);
  const created = await runCommand(["token", "create", "--as", "customer:5"], world.env);
  expect((await call("get_customer")).data.name).toBe("Dana Whitfield");
  expect(tools.map(({ name }) => name)).not.toContain("list_customers");
  expect(JSON.parse(called.stdout).data.name).toBe("Farah Haddad");
  expect(created.stdout).toMatch(/^dh_\S{43}\n$/);
  expect(
    await world.rows("select customer_id from tokens where hash = sha256($1)", [created.stdout.trim()]),
  ).toEqual([{ customer_id: 5 }]);
});
