import { expect, test } from "vitest";
import { runCommand } from "../support/command.ts";
import { shown } from "../support/fake-slack.ts";
import { testDatabase } from "../support/servers.ts";
import { serveHere, surroundings } from "../support/world.ts";
import { loadDump, outsideOf, storedBy } from "./stored.ts";
import { BUYER } from "./story.ts";

// States that release 0.1.0 could store and its recorded morning does not have, written as it wrote them.
const STATES = `
  set search_path = public;
  create temporary view gils as select * from escalations where asker ->> 'id' = 'slack:UGUEST';
  update escalations set responded_at = opened_at + interval '5 minutes' where id = (select id from gils);
  update escalations set rating = 'bad', first_opened_at = opened_at - interval '1 day',
    first_respond_by = respond_by - interval '1 day', first_responded_at = opened_at - interval '23 hours'
    where status = 'resolved';

  insert into tickets (id, customer_id, requester, issue, conversation_id, status, assignee)
    select 900 + n, 2, 'slack:UOTHER', 'An ordinary ticket', conversation_ids[1],
           case n when 3 then 'resolved' else 'open' end, case n when 2 then 'slack:ULEAD' end
    from escalations, generate_series(0, 3) n where asker ->> 'id' = 'slack:UOTHER';
  select setval(pg_get_serial_sequence('tickets', 'id'), 903);

  insert into escalations (ticket_id, customer_id, status, reason, asker, owner, conversation_ids, place, request, priority, leads,
                           triage, opened_at, respond_by, resolve_by, closed_at)
    select ticket, customer, state, why, coalesce(other_asker, asker), case when state = 'handed_back' then (select owner from gils) end,
           coalesce(other_chat, conversation_ids), place, 'More words', 'medium', leads, triage, opened_at, respond_by, resolve_by,
           case when state = 'handed_back' then now() end
    from escalations, (values
      (901, 2, 'open', 'judgement', (select owner from gils), array(select id from conversations where key = 'slack:DULEAD')),
      (902, 2, 'handed_back', 'asked', null, null),
      (903, 2, 'open', 'urgent', null, null),
      (null, 2, 'open', 'failure', null, null)
    ) more(ticket, customer, state, why, other_asker, other_chat)
    where asker ->> 'id' = 'slack:UOTHER'`;

test("stored escalations become tickets, with the same reports and the right people to reply to", async () => {
  const outside = outsideOf("0.1.0");
  const database = await testDatabase({ template: "template0" });
  const world = await surroundings({ withTeams: true, database, policy: outside.policy });
  Object.assign(world.slack.users, BUYER);
  world.slack.posts.push(...structuredClone(outside.slackPosts));
  await loadDump(world.url, storedBy("0.1.0", world).dump);
  await world.rows(
    `${STATES}; drop view gils; delete from inbox where status = 'pending'; delete from outbox where status = 'pending'`,
  );
  const reports = () => world.rows("select * from reporting.escalations order by id");
  const before = await reports();

  expect(await runCommand(["status"], world.env)).toMatchObject({ code: 0, stderr: "" });
  expect(before.map(({ status }) => status)).toEqual(
    expect.arrayContaining(["open", "claimed", "resolved", "handed_back"]),
  );
  expect(await reports()).toEqual(before.map((row) => ({ ...row, ticket_id: row.ticket_id ?? 904 })));
  expect(
    await world.rows(
      "select id, status, assignee, respond_by is not null as has_clock from tickets where id >= 900 order by id",
    ),
  ).toEqual([
    { id: 900, status: "open", assignee: null, has_clock: false },
    { id: 901, status: "open", assignee: null, has_clock: true },
    { id: 902, status: "open", assignee: "slack:ULEAD", has_clock: false },
    { id: 903, status: "open", assignee: null, has_clock: true },
    { id: 904, status: "open", assignee: null, has_clock: true },
  ]);
  expect(await world.rows("select rating from reporting.tickets where rating is not null")).toEqual([
    { rating: "bad" },
  ]);

  await serveHere(world, { isDemo: false });
  await world.settled();
  expect(world.slack.posts, "no flood of cards").toHaveLength(outside.slackPosts.length);
  for (const id of [900, 901, 904]) {
    const posts = await world.dm("USTAFF", `reply ${id}: About ${id}`);
    const toAskers = posts.filter(
      (post) => post.channel.startsWith("D") && shown(post).includes(`About ${id}`),
    );
    expect(toAskers, `ticket ${id}`).toMatchObject([{ channel: "DUOTHER" }]);
  }
});
