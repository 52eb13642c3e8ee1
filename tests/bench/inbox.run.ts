import { expect, test } from "vitest";
import { SORTS, VIEWS } from "../../adapters/web/inbox-types.ts";
import { inboxOf } from "../app/inbox/desk.ts";
import { printTable } from "../support/crowd.ts";
import { slackWorld } from "../support/world.ts";
import { percentile } from "./rig.ts";

const TICKETS = 100_000;
const OPEN = 2000;
const EVENTS_OF_LONGEST = 5000;
const ROUNDS = 11;
const MOST_BYTES = 100_000;

/** Ticket 50 has thousands of events and messages, and ticket 100 the longest messages that there can be. */
function fill(world, me) {
  return world.rows(`
    delete from tickets;
    insert into customers (id, name) select n, 'Customer ' || n from generate_series(1000, 5999) n;
    insert into tickets (id, customer_id, requester, issue, status, priority, assignee, assignee_name, tags, waiting_on,
                         created_at, updated_at, resolved_at, clocks_started_at, respond_by, resolve_by)
      select n, 1000 + n % 4999, 'slack:U' || n, repeat('The export of report ' || n || ' stops half way. ', 8),
             case when is_open then 'open' else 'resolved' end, (array['low', 'medium', 'high'])[n % 3 + 1],
             (array['${me.id}', 'slack:USTAFF', null])[n % 7 % 3 + 1], (array['Ada', 'Sam Staff', null])[n % 7 % 3 + 1],
             array['tag-' || n % 37], (array['us', 'customer', 'snoozed'])[case when is_open then n % 11 % 3 + 1 else 1 end],
             at, at, case when not is_open then at + interval '1 hour' end, at,
             now() + (n % 97 - 20) * interval '1 hour', now() + interval '5 days'
      from generate_series(1, ${TICKETS}) n,
      lateral (select n % ${TICKETS / OPEN} = 0 as is_open, now() - (${TICKETS + 1} - n) * interval '10 minutes' as at) made;
    insert into conversations (id, key, platform, started_by) select md5(id::text)::uuid, 'slack:D' || id, 'slack', requester from tickets;
    insert into ticket_participants (ticket_id, person, conversation_id, place, gets_replies)
      select id, jsonb_build_object('id', requester, 'name', 'Asker ' || id, 'role', 'customer', 'customerId', customer_id),
             md5(id::text)::uuid, jsonb_build_object('platform', 'slack', 'channel', 'D' || id, 'kind', 'direct'), true from tickets;
    insert into ticket_events (ticket_id, type, change, origin, kind, author, text, internal, created_at)
      select id, 'commented', '{"type": "commented"}', 'console', 'comment', '${me.id}',
             case id when 100 then repeat('語', 40000) else 'A note of an ordinary length, number ' || n end, true,
             created_at + n * interval '1 minute'
      from tickets, generate_series(1, case id when 50 then ${EVENTS_OF_LONGEST} when 100 then 100 else 3 end) n;
    insert into turns (id, conversation_id, report)
      select md5('turn' || n)::uuid, md5('50')::uuid, jsonb_build_object('replyId', n::text, 'trace', '[]'::jsonb)
      from generate_series(1, ${EVENTS_OF_LONGEST}) n;
    insert into inbox (key, conversation_id, turn_id, sender, place, content, addressee, starts_thread, status, sent_at, received_at)
      select 'bench' || n, md5('50')::uuid, md5('turn' || n)::uuid, requester, '{"kind": "direct"}',
             jsonb_build_object('text', 'Message ' || n), 'bot', false, 'answered', created_at, created_at + n * interval '1 minute'
      from tickets, generate_series(1, ${EVENTS_OF_LONGEST}) n where id = 50;
    insert into outbox (kind, conversation_id, platform, lane, destination, body, status, created_at, finished_at)
      select 'reply', conversation_id, 'slack', 'slack:D50/', '{"channel": "D50"}', '[{"type": "text", "text": "An answer"}]', 'sent',
             received_at, received_at from inbox;
    analyze`);
}

test("at 100,000 tickets with 2,000 open, every answer of the inbox is under 100 KB", async () => {
  const world = await slackWorld({ isDemo: false });
  const ada = await inboxOf(world, "Ada");
  await fill(world, ada.me);
  expect((await ada.json("inbox/counts")).all).toBe(OPEN);
  const paths = [
    ...VIEWS.map((view) => `?view=${view}`),
    ...SORTS.map((sort) => `?status=any&sort=${sort}`),
    "?status=any&page=1000",
    "?status=any&tag=tag-7",
    "?status=any&account=1050",
    "/counts",
    "/choices",
    "/tickets/50",
    "/tickets/150/timeline",
    "/tickets/50/timeline",
    "/tickets/100/timeline",
  ];
  const rows = [];
  for (const path of paths) {
    const times = [];
    let bytes = 0;
    for (let round = 0; round < ROUNDS; round++) {
      const start = performance.now();
      const response = await ada.call(`inbox${path}`);
      bytes = (await response.arrayBuffer()).byteLength;
      times.push(performance.now() - start);
      expect(response.status).toBe(200);
    }
    expect.soft(bytes, path).toBeLessThan(MOST_BYTES);
    rows.push([
      `inbox${path}`,
      (bytes / 1000).toFixed(1),
      percentile(times, 0.5).toFixed(0),
      Math.max(...times).toFixed(0),
    ]);
  }
  printTable(`Of ${ROUNDS} requests each`, ["Request", "KB", "Median (ms)", "Slowest (ms)"], rows);
});
