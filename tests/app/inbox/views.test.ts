import { expect, test } from "vitest";
import { byNeed } from "../../../src/tickets/clocks.ts";
import { readTickets } from "../../../src/tickets/store.ts";
import { slackWorld } from "../../support/world.ts";
import { inboxOf } from "./desk.ts";

const idsOf = ({ rows }) => rows.map(({ id }) => id);

test("views hold every unresolved ticket, in a stable order and in pages", async () => {
  const world = await slackWorld({ isDemo: false });
  const ada = await inboxOf(world, "Ada");
  await world.rows(
    `delete from tickets;
     insert into tickets (id, issue, created_at, status) select n, 'Imported', '2020-01-01', 'open' from generate_series(101, 160) n;
     insert into tickets (id, issue, customer_id, status, priority, assignee, tags, waiting_on, respond_by, resolve_by, resting_since) values
       (1, 'Due in a day', 5, 'open', 'high', '${ada.me.id}', '{vip}', 'us', now() + interval '1 day', null, null),
       (2, 'Due soon', 5, 'open', 'low', 'slack:UMEMBER', '{}', 'us', now() + interval '3 hours', null, null),
       (3, 'Snoozed, but late', 6, 'open', 'low', 'Jonas', '{}', 'snoozed', null, now() - interval '1 hour', null),
       (4, 'Resting', 6, 'open', 'low', null, '{vip}', 'customer', null, now() - interval '1 hour', now()),
       (5, 'With a supplier', null, 'open', 'low', null, '{}', 'third_party', null, now() + interval '5 hours', null),
       (6, 'Done', 5, 'resolved', 'high', '${ada.me.id}', '{old}', 'us', now(), null, null)`,
  );
  const ids = async (query) => idsOf(await ada.json(`inbox?${query}`));
  const expected = {
    "view=mine&status=resolved": [1],
    "view=due": [3, 2],
    "view=snoozed": [3],
    "view=unassigned&tag=VIP": [4],
    "view=waiting&account=5": [2, 1],
    "status=resolved": [6],
    "status=any&account=5&sort=priority": [1, 2, 6],
    "assignee=Jonas": [3],
    "assignee=nobody&priority=low&tag=": [5, 4],
  };
  for (const [query, found] of Object.entries(expected)) expect(await ids(query), query).toEqual(found);
  expect(await ada.json("inbox/counts")).toEqual({
    mine: 1,
    unassigned: 62,
    waiting: 62,
    due: 2,
    snoozed: 1,
    all: 65,
    decisions: 0,
    needSomeone: 62,
  });

  const [first, last] = [await ada.json("inbox"), await ada.json("inbox?page=9")];
  expect([first.rows.length, last.page, last.total]).toEqual([50, 2, 65]);
  const all = [...idsOf(first), ...idsOf(last)];
  expect(all).toEqual((await readTickets(world.db, all)).sort(byNeed).map(({ id }) => id));
  expect(first.rows.slice(0, 2)).toMatchObject([
    { due: { what: "Resolve" }, owner: { name: "Jonas" } },
    { due: { what: "Respond" }, owner: { name: "Max Member" }, account: { name: "Dana Whitfield" } },
  ]);
  expect((await ada.ticket(1)).others).toMatchObject({ rows: [{ id: 6 }, { id: 2 }], total: 2 });

  await (await inboxOf(world, "Bo", "staff")).json("inbox/counts");
  const { colleagues, assignees, tags } = await ada.json("inbox/choices");
  expect([colleagues, assignees].map((people) => people.map(({ name }) => name).join())).toEqual([
    "Ada,Bo,Lee Lead,Sam Staff",
    "Ada,Bo,Jonas,Lee Lead,Max Member,Sam Staff",
  ]);
  expect(tags).toEqual(["old", "vip"]);
  await world.rows("update colleagues set in_console_at = now() - interval '91 days' where name = 'Bo'");
  expect((await ada.json("inbox/choices")).colleagues.map(({ name }) => name)).not.toContain("Bo");

  await world.rows("update customers set company = 'Kestrel Freight' where id = 5");
  const [row] = (await ada.json("inbox?view=mine")).rows;
  expect([row.account.company, (await ada.ticket(1)).account.company]).toEqual([
    "Kestrel Freight",
    "Kestrel Freight",
  ]);

  const listings = () => world.slack.calls.filter(({ method }) => method === "users.conversations").length;
  const channels = async () => (await ada.json("channels/list")).unreachable;
  world.slack.fault("users.conversations", { status: 500 });
  expect([await channels(), await channels()], "a failure is not kept").toEqual([["Slack"], []]);
  const asked = listings();
  await channels();
  expect(listings()).toBe(asked);

  const refusals = {
    "inbox?view=theirs": "400 The view is missing, or is not of a kind that Deskhand knows.",
    "inbox?page=0": "400 There is no such page.",
    "inbox/tickets/999": "404 There is no ticket #999.",
    "inbox/tickets/1/timeline?before=x": "400 That is not a place in the timeline.",
    "inbox/decisions/approval-99999999999999999999":
      "404 There is no such approval or draft. It may have been removed.",
  };
  for (const [path, refusal] of Object.entries(refusals)) {
    const response = await ada.call(path);
    expect(`${response.status} ${await response.text()}`).toBe(refusal);
    expect((await fetch(`${world.serviceUrl}/console/api/${path}`)).status).toBe(401);
  }
});
