import { expect, test } from "vitest";
import { seedDemo } from "../../src/demo/seed.ts";
import { testDatabase } from "../support/servers.ts";

test("the demo has six months of mostly resolved tickets, with one spike that they explain", async () => {
  const { rows } = await testDatabase();
  const customers = await rows("select id, email from customers order by id");
  expect(customers.map(({ id }) => id)).toEqual([
    ...Array.from({ length: 16 }, (_, index) => index + 1),
    12345,
  ]);
  expect(customers.filter(({ email }) => !/^[a-z.]+@example\.com$/.test(email))).toEqual([]);

  const [all] = await rows(
    "select avg((status = 'resolved')::int)::float as resolved, extract(day from now() - min(created_at))::int as days from tickets",
  );
  expect(all.resolved).toBeGreaterThan(0.9);
  expect(all.days).toBeGreaterThan(175);
  const [busiest, next] = await rows(
    `select count(*)::int as tickets, avg((issue like '%4.2%')::int)::float as explained
     from tickets group by extract(day from now() - created_at)::int / 10 order by 1 desc`,
  );
  expect(busiest.tickets).toBeGreaterThan(2 * next.tickets);
  expect(busiest.explained).toBeGreaterThan(0.6);

  const [named] = await rows(
    `select array_agg(distinct assignee) filter (where assignee is not null) as team,
            count(*) filter (where topic_name is null or topic_name = topic)::int as without_topic from reporting.tickets`,
  );
  expect(named).toEqual({ team: ["Alex Morgan", "Jonas", "Mei"], without_topic: 0 });
});

test("on a later day the sample tickets still end today", async () => {
  const { db, rows } = await testDatabase();
  await rows(
    "update tickets set created_at = created_at - interval '40 days', resolved_at = resolved_at - interval '40 days'",
  );
  await seedDemo(db);
  expect(
    await rows(
      "select now() - max(created_at) < interval '1 day' as current, bool_and(resolved_at > created_at) as ordered from tickets",
    ),
  ).toEqual([{ current: true, ordered: true }]);
});

test("the demo's escalations give the desk's reports figures, and move with their tickets", async () => {
  const { db, rows } = await testDatabase();
  await rows("truncate customers, tickets cascade");
  await seedDemo(db);
  await rows(
    "update tickets set created_at = created_at - interval '9 days'; update escalations set opened_at = opened_at - interval '9 days'",
  );
  await seedDemo(db);
  expect(
    await rows(
      `select bool_and(opened_at = t.created_at) as together, bool_and(response_minutes > 0) as answered,
              count(distinct e.rating)::int as ratings from reporting.escalations e join tickets t on t.id = ticket_id`,
    ),
  ).toEqual([{ together: true, answered: true, ratings: 2 }]);
});
