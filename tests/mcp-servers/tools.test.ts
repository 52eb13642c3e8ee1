import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { InMemoryTransport } from "@modelcontextprotocol/sdk/inMemory.js";
import { describe, expect, inject, test } from "vitest";
import { createCustomersServer } from "../../mcp-servers/customers/server.ts";
import { loadConfig } from "../../src/app/config.ts";
import { createCore } from "../../src/app/core.ts";
import { CALL_CONTEXT_KEY } from "../../src/domain/tools.ts";
import { silentLog, testDatabase } from "../support/servers.ts";

function contextOf(who, writeKey = null) {
  const role = typeof who === "number" ? "customer" : who.replace(/\d/, "");
  const person = { id: `test:${who}`, name: "Test", role, customerId: role === "customer" ? who : null };
  return { caller: { person, audience: { kind: "private" } }, turn: null, writeKey, dryRun: false };
}

async function tools() {
  const { db, rows } = await testDatabase();
  const config = loadConfig({ DATA_DIR: inject("dataDir"), DESKHAND_TRIAGE: "slack:CTRIAGE" });
  const { gateway } = await createCore({ config, db, adapters: [], wake: async () => {}, log: silentLog });
  return {
    rows,
    call: (who, tool, args = {}, writeKey?) => gateway.call(tool, args, contextOf(who, writeKey)),
  };
}

const ids = ({ data }) => data.map(({ id }) => id);

describe("for staff", () => {
  test("the tools that existing clients expect take their arguments and give their shapes", async () => {
    const { call } = await tools();
    expect(await call("staff", "get_customer", { customer_id: "5" })).toMatchObject({
      success: true,
      data: { id: 5, name: "Dana Whitfield", external_id: null },
    });
    expect(ids(await call("staff", "list_customers", { status: "disabled", limit: 10 }))).toEqual([3, 9, 13]);
    expect(ids(await call("staff", "search_customers", { query: "ZOË" }))).toEqual([16]);
    expect(ids(await call("staff", "search_customers", { query: "%" }))).toEqual([]);
    expect(ids(await call("staff", "get_premium_customers"))).toEqual([1, 4, 5, 8, 11, 15]);
    expect(ids(await call("staff", "get_customers_with_open_tickets"))).toEqual([
      1, 2, 3, 4, 5, 8, 10, 11, 14,
    ]);
    expect(await call("staff", "get_open_tickets", { limit: 3 })).toMatchObject({
      data: { length: 3 },
      total: 10,
      truncated: true,
    });
    expect(
      await call("staff", "update_customer", {
        customer_id: 5,
        data: { name: "D. W." },
        phone: "020 7946 0958",
      }),
    ).toMatchObject({ data: { name: "D. W.", phone: "020 7946 0958" } });

    const { data: ticket } = await call("staff", "create_ticket", {
      customer_id: 5,
      issue: "Printer on fire",
    });
    expect(ticket).toMatchObject({ customer_id: 5, status: "open", priority: "medium" });
    const history = await call("staff", "get_customer_history", { customer_id: 5 });
    expect(history).toMatchObject({
      success: true,
      customer: { id: 5 },
      ticket_count: history.tickets.length,
    });
    expect(history.tickets[0]).toEqual(ticket);
  });

  test("lists page without gaps or repeats", async () => {
    const { call, rows } = await tools();
    const seen = [];
    for (let offset = 0; offset !== null; ) {
      const page = await call("staff", "list_tickets", { offset, limit: 5000 });
      seen.push(...ids(page));
      offset = page.next_offset;
    }
    expect(seen.sort((a, b) => a - b)).toEqual(
      ids({ data: await rows("select id from tickets order by id") }),
    );
  });

  test("bad arguments get an error that names them, and change nothing", async () => {
    const { call, rows } = await tools();
    const cases = [
      ["get_customer", { customer_id: 999 }, "There is no customer 999."],
      ["get_customer", { customer_id: 1e12 }, "customer_id: must be a whole number"],
      ["get_customer", {}, "customer_id"],
      ["update_customer", { customer_id: 5, email: "nope" }, "email: is not a valid email address"],
      ["update_customer", { customer_id: 5, tier: "free" }, "tier"],
      ["update_customer", { customer_id: 5 }, "Give a name"],
      ["create_ticket", { customer_id: 999, issue: "x" }, "There is no customer 999."],
      ["create_ticket", { customer_id: 5, issue: " ", priority: "extreme" }, "priority"],
      ["constructor", {}, "no such tool"],
    ];
    for (const [tool, args, error] of cases)
      expect(await call("staff", tool, args, "key")).toMatchObject({
        success: false,
        error: expect.stringContaining(error),
      });
    expect(await rows("select from tool_writes")).toEqual([]);
  });

  test("a ticket can be commented on, changed and escalated, and keeps its history", async () => {
    const { call, rows } = await tools();
    const ticket_id = (await call(5, "create_ticket", { issue: "Printer on fire" })).data.id;
    await call("staff", "comment_on_ticket", { ticket_id, text: "Probably their fault" });
    await call("staff", "comment_on_ticket", { ticket_id, text: "We are on it", internal: false });
    await call("staff", "escalate_ticket", { ticket_id, reason: "Smoke" });
    const resolved = await call("staff", "update_ticket", { ticket_id, status: "resolved", assignee: "Ada" });
    expect(resolved.data.resolved_at).not.toBeNull();
    expect(await rows("select ticket_id, kind from cards join outbox on outbox.id = post_id")).toEqual([
      { ticket_id, kind: "card" },
    ]);

    expect((await call("staff", "get_ticket", { ticket_id })).data.history).toHaveLength(6);
    const theirs = await call(5, "get_ticket", { ticket_id });
    expect(theirs.data.history.map(({ text }) => text)).toEqual([
      "Opened with medium priority",
      "We are on it",
      "Set status to resolved",
    ]);
    expect(JSON.stringify(theirs)).not.toMatch(/Ada|assignee|test:staff/);
  });
});

describe("for everyone else", () => {
  test("no tool or argument reaches another customer", async () => {
    const { call, rows } = await tools();
    const [{ id: ticket_id }] = await rows("select id from tickets where customer_id = 5 limit 1");
    const attempts = [
      ...["get_customer", "get_customer_history", "list_tickets"].map((tool) => [tool, { customer_id: 5 }]),
      ...[
        "list_customers",
        "get_premium_customers",
        "get_open_tickets",
        "get_customers_with_open_tickets",
      ].map((tool) => [tool, {}]),
      ["search_customers", { query: "Dana" }],
      ["update_customer", { data: { customer_id: 5, name: "X" } }],
      ["update_customer", { data: { data: { status: "disabled" } } }],
      ["create_ticket", { customer_id: 5, issue: "X" }],
      ["get_ticket", { ticket_id }],
      ["comment_on_ticket", { ticket_id, text: "X" }],
      ["escalate_ticket", { ticket_id, reason: "X" }],
      ["update_ticket", { ticket_id, status: "open" }],
    ];
    for (const who of [6, "guest"]) {
      for (const [tool, args] of attempts)
        expect(await call(who, tool, args), `${who} ${tool}`).toMatchObject({ success: false });
    }
    expect(new Set((await call(6, "list_tickets")).data.map(({ customer_id }) => customer_id))).toEqual(
      new Set([6]),
    );
  });

  test("a guest's tickets are theirs alone", async () => {
    const { call } = await tools();
    const { data } = await call("guest1", "create_ticket", { issue: "Help" });
    expect(ids(await call("guest1", "list_tickets"))).toEqual([data.id]);
    expect(ids(await call("guest2", "list_tickets"))).toEqual([]);
  });
});

test("a write with one key happens once, also when called at the same moment", async () => {
  const { call, rows } = await tools();
  const results = await Promise.all(
    ["One", "Two", "Three"].map((issue) => call("staff", "create_ticket", { customer_id: 5, issue }, "key")),
  );
  expect(results).toEqual([results[0], results[0], results[0]]);
  expect(await rows("select from tickets where requester is not null")).toHaveLength(1);
});

test("the audit log holds ids and field names, and no value", async () => {
  const { call, rows } = await tools();
  await call(5, "update_customer", { email: "private@example.com" });
  await call(5, "search_customers", { query: "Farah" });
  const log = await rows("select * from audit_log order by id");
  expect(log).toMatchObject([
    {
      actor: "test:5",
      action: "update_customer",
      outcome: "ok",
      ids: { customer_id: 5 },
      fields: ["email", "customer_id"],
    },
    { action: "search_customers", outcome: "refused" },
  ]);
  expect(JSON.stringify(log)).not.toMatch(/private@|Farah/);
});

test("over MCP, a result is both structured content and JSON text, also when it is an error", async () => {
  const { db } = await testDatabase();
  const [near, far] = InMemoryTransport.createLinkedPair();
  const client = new Client({ name: "test", version: "1" });
  await Promise.all([createCustomersServer(db).connect(far), client.connect(near)]);
  for (const [customer_id, success] of [
    [5, true],
    ["five", false],
  ]) {
    const result = await client.callTool({
      name: "get_customer",
      arguments: { customer_id },
      _meta: { [CALL_CONTEXT_KEY]: contextOf("staff") },
    });
    expect(result).toMatchObject({ isError: !success, structuredContent: { success } });
    expect(JSON.parse(result.content[0].text)).toEqual(result.structuredContent);
  }
});
