import { parse } from "csv-parse/sync";
import { expect, test } from "vitest";
import { runDeskhand } from "../support/program.ts";
import { testDatabase } from "../support/servers.ts";
import { terminalWorld } from "../support/world.ts";
import { emptyDatabase, saved, transfers } from "./support.ts";

const AWKWARD = ["=1+1", "'=quoted", "'plain", "-", " @sum ", "N/A", "\tx", 'a,"b"\nc', '"a"\nb', "Total"];

test.each(["csv", "jsonl"])(
  "an export as %s imports unchanged, here and into an empty database",
  async (format) => {
    const here = transfers(await testDatabase());
    await here.db.query(
      "insert into customers (name, phone, external_id) select x, '+47 555', x from unnest($1::text[]) x",
      [AWKWARD],
    );
    await here.db.query(
      "insert into tickets (issue, issue_is_internal, requester, topic) select x, true, 'slack:U1', 'a.b' from unnest($1::text[]) x",
      [AWKWARD],
    );
    await here.db.query("insert into links (address, customer_id) values ('slack:U5', 5), ('slack:C5', 5)");
    const files = {
      customers: await here.dump("customers", format),
      tickets: await here.dump("tickets", format),
    };
    const empty = await emptyDatabase();
    // Tickets first in one of the two, since they then bring their customers with them.
    for (const kind of format === "csv" ? ["customers", "tickets"] : ["tickets", "customers"]) {
      const again = await here.load(kind, files[kind]);
      expect(again).toMatchObject({ unchanged: again.rows, warnings: [] });
      expect(await empty.load(kind, files[kind])).toMatchObject({ refused: 0, skipped: 0, warnings: [] });
    }
    for (const query of [
      "select to_jsonb(c) - 'updated_at' from customers c order by id",
      `select jsonb_build_array(id, customer_id, requester, issue, issue_is_internal, topic, status, priority, assignee,
         conversation_id, external_id, created_at, updated_at, resolved_at) from tickets order by id`,
      "select address, customer_id from links order by 1",
      "insert into tickets (issue) values ('next') returning id",
      "insert into customers (name) values ('next') returning id",
    ]) {
      expect(await empty.table(query)).toEqual(await here.table(query));
    }
    if (format === "csv")
      expect(
        parse(files.customers)
          .flat()
          .filter((cell) => /^\s*[=+\-@]|^\t/.test(cell)),
      ).toEqual([]);
  },
);

test("an export from elsewhere does not overwrite the records that have its ids", async () => {
  const other = await emptyDatabase();
  await other.load("tickets", "subject,name,email\nHello,Ada,ada@example.com");
  const here = transfers(await testDatabase());
  for (const kind of ["customers", "tickets"]) {
    const file = await other.dump(kind);
    expect(await here.load(kind, file)).toMatchObject({ rows: 1, refused: 1 });
    expect(await here.load(kind, file, { map: ["external_id=id"], source: "old" })).toMatchObject({
      added: 1,
    });
  }
  expect(
    await here.table(
      "select c.external_id from tickets t join customers c on c.id = customer_id where t.external_id = 'old:1'",
    ),
  ).toEqual([["old:1"]]);
});

test("conversations export both sides, and the audit log its entries", async () => {
  const world = await terminalWorld();
  const { dump } = transfers(world);
  await world.ask("staff", "=Show me customer 5");
  expect(parse(await dump("conversations"), { columns: true })).toMatchObject([
    { kind: "message", text: "'=Show me customer 5", status: "answered" },
    { kind: "reply", sender: "deskhand", text: expect.stringContaining("Dana Whitfield") },
  ]);
  expect(JSON.parse((await dump("audit", "jsonl")).split("\n")[0])).toMatchObject({
    role: "staff",
    ids: { customer_id: 5 },
  });
});

test("the commands print the report and the records, and the exit code tells of refusals", async () => {
  const env = { DATABASE_URL: (await emptyDatabase()).url };
  const imported = await runDeskhand(
    ["import", "customers", "--map", "name=Navn", saved("Navn,phone\nAda,1\n,2")],
    env,
  );
  expect(imported).toMatchObject({ code: 2, stderr: "" });
  expect(imported.stdout).toContain(
    "Refused line 3: it has no name, email address or id\n2 rows of customers: 1 added, 0 changed, 0 unchanged, 0 skipped, 1 refused.",
  );
  const exported = await runDeskhand(["export", "customers", "--format", "jsonl"], env);
  expect(JSON.parse(exported.stdout)).toMatchObject({ id: 1, name: "Ada" });
});
