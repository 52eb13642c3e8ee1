import { join } from "node:path";
import { expect, test } from "vitest";
import { outsideData } from "../support/outside-data.ts";
import { terminalWorld } from "../support/world.ts";
import { emptyDatabase, transfers } from "./support.ts";

const TICKETS = "tickets t left join customers c on c.id = t.customer_id order by t.id";

test("the columns and words of common systems need no mapping", async () => {
  const { load, table } = await emptyDatabase();
  for (const file of [
    "Id,Requester,Requester email,Assignee,Subject,Status,Priority,Organization,Solved at,Status [list]\n1,Ada Berg,ada@example.com,-,Login,Hold,Urgent,Acme,-,x",
    "Ticket ID,Subject,Status,Priority,Agent,Resolved time,Full name,Email,Company name\n2,Export,Waiting on Customer,Low,Sam,,Ada Berg,ADA@example.com,Acme",
    "Ticket ID,Ticket name,Ticket description,Ticket status,Priority,Close date,Associated Contact\n3,Sync,It stops,Closed,MEDIUM,2026-01-02 09:14,Bo Lind (bo@example.com)",
    "Id,CaseNumber,SuppliedName,SuppliedEmail,Subject,Description,Status,Priority\n500x,00004,Cy,cy@example.com,Card,4242 4242 4242 4242,Working,High",
  ]) {
    expect(await load("tickets", file)).toMatchObject({ added: 1, warnings: [] });
  }
  expect(
    await table(
      `select t.external_id, c.id, name, issue, t.status, priority, assignee, resolved_at from ${TICKETS}`,
    ),
  ).toEqual([
    ["1", 1, "Ada Berg", "Login", "in_progress", "high", null, null],
    ["2", 1, "Ada Berg", "Export", "in_progress", "low", "Sam", null],
    ["3", 2, "Bo Lind", "Sync\n\nIt stops", "resolved", "medium", null, new Date("2026-01-02T09:14Z")],
    ["00004", 3, "Cy", "Card\n\n[card ending 4242]", "in_progress", "high", null, null],
  ]);
  await load(
    "customers",
    "Record ID,First Name,Last Name,Email,Phone Number,Associated Company\n98765432101,Bo,Lind,bo@example.com,+47 555,Fjord",
  );
  await load(
    "customers",
    "id,Description,Email,Name,Created (UTC),Plan,Status\ncus_1,x,di@example.com,,2026-01-02 09:14,Premium,canceled",
    { timezone: "Asia/Tokyo" },
  );
  expect(
    await table(
      "select id, external_id, name, phone, company, tier, status from customers where id in (2, 4) order by id",
    ),
  ).toEqual([
    [2, "98765432101", "Bo Lind", "+47 555", "Fjord", "standard", "active"],
    [4, "cus_1", "di@example.com", null, null, "premium", "active"],
  ]);
  expect(await table("select created_at from customers where id = 4")).toEqual([
    [new Date("2026-01-02T09:14Z")],
  ]);
  await load("tickets", "Nr;Betreff;Stand\n5;Hallo;Erledigt", {
    map: ["external_id=Nr,Betreff=subject", "status=Stand", "status:Erledigt=resolved"],
  });
  expect(await table("select issue, status from tickets where external_id = '5'")).toEqual([
    ["Hallo", "resolved"],
  ]);
});

test("importing again changes only what changed, and blanks nothing", async () => {
  const { load, table } = await emptyDatabase();
  const many = Array.from(
    { length: 2500 },
    (_, n) => `${n},Subject,Text ${n},Solved,2026-01-02,p${n % 1200}@example.com`,
  );
  const file = `id,subject,description,status,solved at,email\n${many.join("\n")}`;
  expect(await load("tickets", file)).toMatchObject({ added: 2500, customersAdded: 1200 });
  const versions = "select id, xmin::text from tickets where external_id <> '1' order by id";
  const before = await table(versions);
  expect(await load("tickets", file)).toMatchObject({ unchanged: 2500, customersAdded: 0 });
  expect(await load("tickets", "id,subject,status\n0,Subject,\n1,Subject,Open")).toMatchObject({
    changed: 1,
    unchanged: 1,
  });
  expect(await table(versions)).toEqual(before);
  expect(
    await table("select issue, status, resolved_at, customer_id from tickets where external_id = '1'"),
  ).toEqual([["Subject\n\nText 1", "open", null, 2]]);
  for (const [kind, withoutIds] of [
    ["tickets", "subject,requester\nHello,Ada\nHello,Bo"],
    ["customers", "name,company\nCy,Acme\nCy,Fjord"],
  ]) {
    expect(await load(kind, withoutIds)).toMatchObject({ added: 2 });
    expect(await load(kind, withoutIds)).toMatchObject({ unchanged: 2, customersAdded: 0 });
  }
});

test("different people never become one customer", async () => {
  const { load, table } = await emptyDatabase();
  await load("customers", "name,email\nBo,desk@example.com");
  const shared = "id,name,email\n1,Ada,desk@example.com\n2,Bo,desk@example.com";
  expect(await load("customers", shared)).toMatchObject({ added: 1, changed: 1, warnings: [{ lines: [2] }] });
  expect(await load("customers", shared)).toMatchObject({ unchanged: 2 });
  expect(await table("select id, external_id, name from customers order by id")).toEqual([
    [1, "2", "Bo"],
    [2, "1", "Ada"],
  ]);
  expect(await load("customers", "email,tier\ndesk@example.com,premium")).toMatchObject({ refused: 1 });

  await load("tickets", "id,subject,name,email\n1,a,Ada,desk@example.com\n2,b,Ada,");
  await load("tickets", "id,subject,email\n3,c,desk@example.com");
  expect(await table("select customer_id from tickets order by id")).toEqual([[2], [3], [null]]);

  const elsewhere = "id,name,email\n1,Cy,cy@example.com";
  expect((await load("customers", elsewhere)).refusals[0].reason).toContain("--source");
  expect(
    await load(
      "tickets",
      "id,subject,customer id,name,email\n9,d,1,Cy,cy@example.com\n1,e,,Di,di@example.com",
    ),
  ).toMatchObject({ refused: 2, customersAdded: 0 });
  expect(await load("customers", elsewhere, { source: "crm" })).toMatchObject({ added: 1 });
  expect(await table("select external_id from customers where name = 'Cy'")).toEqual([["crm:1"]]);
});

test("a file links people to customers, but never moves a link", async () => {
  const { load, table } = await emptyDatabase();
  const header = "name,Slack User ID,teams_id\n";
  expect(await load("customers", `${header}Ada,U1 U2,29:abc\nBo,@bo,`)).toMatchObject({
    added: 2,
    warnings: [{ values: ["@bo"] }],
  });
  expect(await load("customers", `${header}Ada,U1,\nBo,U2 U3,`)).toMatchObject({
    unchanged: 1,
    changed: 1,
    warnings: [{ values: ["slack:U2"] }],
  });
  expect(await table("select address, customer_id from links order by 1")).toEqual([
    ["slack:U1", 1],
    ["slack:U2", 1],
    ["slack:U3", 2],
    ["teams:29:abc", 1],
  ]);
  expect(await table("select count(*)::int from audit_log where action = 'link'")).toEqual([[4]]);
});

const exports = outsideData("exports");

test.skipIf(!exports)(
  "public exports import with every row accounted for, and the bot answers about them",
  async () => {
    const world = await terminalWorld();
    const { loadFile } = transfers(world);
    for (const [kind, name, counts] of [
      ["customers", "zendesk_warehouse_users", { rows: 10, added: 10 }],
      ["tickets", "zendesk_warehouse_tickets", { rows: 10, added: 8, skipped: 2 }],
      ["customers", "hubspot_warehouse_contacts", { rows: 22, added: 22 }],
      ["tickets", "hubspot_warehouse_tickets", { rows: 25, added: 25 }],
      ["tickets", "support_tickets", { rows: 500, added: 500 }],
    ]) {
      const path = join(exports, `${name}.csv`);
      expect(await loadFile(kind, path)).toMatchObject(counts);
      expect(await loadFile(kind, path)).toMatchObject({ added: 0, changed: 0 });
    }
    expect((await world.ask("staff", "Show the tickets of Earnest End User")).text).toContain("subject1");
    expect((await world.ask("staff", "Show the tickets of Marisa Obrien")).text).toContain("Product setup");
  },
);

test("an imported ticket is found by its old number, by its own customer alone", async () => {
  const world = await terminalWorld();
  await transfers(world).load(
    "tickets",
    "id,subject,email\n90210,The kiosk is dark,dana.whitfield@example.com\n",
  );
  const answers = await Promise.all(["staff", 5, 6].map((who) => world.ask(who, "show ticket 90210")));
  expect(answers.map(({ text }) => text.includes("The kiosk is dark"))).toEqual([true, true, false]);
});
