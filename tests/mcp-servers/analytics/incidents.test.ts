import { expect, test } from "vitest";
import { readerUrl } from "../../../mcp-servers/analytics/login.ts";
import { reportSql } from "../../../mcp-servers/analytics/reports.ts";
import { Warehouse } from "../../../mcp-servers/analytics/warehouse.ts";
import { withClient } from "../../../src/infra/postgres/database.ts";
import { runCommand } from "../../support/command.ts";
import { testDatabase } from "../../support/servers.ts";
import { surroundings } from "../../support/world.ts";
import { loadDump, outsideOf, storedBy } from "../../upgrade/stored.ts";

const hours = { zone: "UTC", holidays: [] };

test("the report counts each ticket and account once, and times only what has happened", async () => {
  const { db, url, rows } = await testDatabase();
  await rows(
    `insert into tickets (id, customer_id, is_dismissed, issue) values
       (901, 1, false, 'Down'), (902, 1, false, 'Down'), (903, 2, false, 'Down'), (904, null, false, 'Down'), (905, 3, true, 'Spam');
     insert into incidents (title, opened_by, opened_at, resolved_at) values
       ('Down', 'lead', '2001-02-01T10:00Z', '2001-02-01T10:30Z'), ('Down', 'lead', '2001-02-02T10:00Z', '2001-02-02T11:00Z'),
       ('Mail', 'lead', '2001-02-28T23:00Z', '2001-03-01T02:30Z'), ('Slow', 'lead', '2001-02-20T10:00Z', null),
       ('Later', 'lead', '2001-04-01T00:00Z', null);
     insert into incident_tickets values (1, 901, false), (1, 902, false), (1, 904, false), (1, 905, false), (2, 901, false), (2, 903, false);
     insert into broadcasts (kind, incident_id, words, sent_at, recipients) values
       ('update', 1, 'Hi', '2001-02-01T10:10Z', 3), ('resolution', 1, 'Hi', '2001-02-01T10:30Z', 3),
       ('update', 2, 'Hi', '2001-02-02T10:20Z', 2), ('update', 4, 'Only previewed', null, 0)`,
  );
  const warehouse = new Warehouse({ db, ownUrl: url, hours });
  const period = { from: "2001-02-01", to: "2001-03-31" };
  for (const [more, expected] of [
    [{}, ["4|4|2|60|100|15|15"]],
    [{ by: ["status"] }, ["resolved|3|4|2|60|100|15|15", "open|1|0|0||||"]],
    [{ only: { status: "unresolved" } }, ["1|0|0||||"]],
    [{ per: "month" }, ["2001-02-01|4|4|2|60|100|15|15", "2001-03-01|0|0|0||||"]],
    [
      { by: ["incident"], top: 2 },
      ["Down (1)|3|1|resolved|2001-02-01|30|10", "Down (2)|2|2|resolved|2001-02-02|60|20"],
    ],
    [
      { by: ["incident", "status"], per: "year", top: 1 },
      ["2001-01-01|Down (1)|resolved|3|1|2001-02-01|30|10"],
    ],
  ]) {
    // Through the read-only login.
    const { data } = await warehouse.query(reportSql({ report: "incidents", period, ...more }).sql, false);
    expect(data.map((row) => Object.values(row).join("|"))).toEqual(expected);
  }
  expect(() => reportSql({ report: "incidents", by: ["priority"] })).toThrow("no priority to go by");
  expect(() => reportSql({ report: "volume", by: ["incident"] })).toThrow("no incident to go by");
});

test("a login that was made before the upgrade can read the views after it", async () => {
  const database = await testDatabase({ template: "template0" });
  const world = await surroundings({ withTeams: true, database, policy: outsideOf("0.1.0").policy });
  await loadDump(world.url, storedBy("0.1.0", world).dump);
  const reader = await readerUrl(database.db, world.url);
  await withClient(reader, (client) => client.query("select from tickets"));

  expect(await runCommand(["status"], world.env)).toMatchObject({ code: 0 });
  const warehouse = new Warehouse({ db: database.db, ownUrl: world.url, hours });
  const { data } = await warehouse.query("select count(*) as n from incidents, incident_tickets", false);
  expect(data).toEqual([{ n: 0 }]);
});
