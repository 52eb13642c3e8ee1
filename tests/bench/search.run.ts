import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { packagePath } from "../../src/infra/package-path.ts";
import { printTable } from "../support/crowd.ts";
import { consoleAs } from "../support/records.ts";
import { slackWorld } from "../support/world.ts";

const TICKETS = Number(process.env.BENCH_TICKETS ?? 100_000);
const CUSTOMERS = TICKETS / 10;
const RUNS = 3;
const LARGEST_VIEW_BYTES = 100_000;

/** The reader's examples are sentences of the kind that customers write. */
const SENTENCES = ["problems", "questions", "follow-ups"].flatMap((name) =>
  [
    ...readFileSync(packagePath("src/models/examples/intents", `${name}.yaml`), "utf8").matchAll(
      /^ +- (.{30,})$/gm,
    ),
  ].map(([, sentence]) => sentence),
);

const EACH = `generate_series(1, ${TICKETS}) n`;
const CONVERSATION = "md5(n::text)::uuid";
const ASKER = `'slack:UB' || n % ${CUSTOMERS}`;
const sentence = (seed) =>
  `(select text from sentences where id = 1 + (${seed})::bigint * 7919 % ${SENTENCES.length})`;

/** Each ticket has a conversation of two messages, two comments and two other events. */
const FILL = `
  insert into customers (id, name, email, phone, company)
    select 100000 + n, (array['José', 'Dana', 'Søren', 'Mei', 'Priya'])[1 + n % 5] || ' ' || initcap(translate(n::text, '0123456789', 'wakelimoru')),
           'person' || n || '@firm' || n || '.com', '+1 415 ' || 5000000 + n, 'Firm' || n || ' Ltd' from generate_series(0, ${CUSTOMERS - 1}) n;
  insert into contacts (customer_id, name, email)
    select 100000 + n, 'Contact ' || n, 'contact' || n || '@firm' || n || '.com' from generate_series(0, ${CUSTOMERS - 1}) n;
  insert into links (address, customer_id) select ${ASKER}, 100000 + n from generate_series(0, ${CUSTOMERS - 1}) n;
  insert into conversations (id, key, platform, started_by, created_at)
    select ${CONVERSATION}, 'slack:CSHARED/' || n, 'slack', ${ASKER}, now() - n * interval '1 min' from ${EACH};
  insert into tickets (id, customer_id, requester, issue, status, conversation_id, created_at)
    select 100000 + n, 100000 + n % ${CUSTOMERS}, ${ASKER}, ${sentence("n")}, case when n <= 2000 then 'open' else 'resolved' end,
           ${CONVERSATION}, now() - n * interval '1 min' from ${EACH};
  insert into ticket_participants (ticket_id, person, conversation_id, gets_replies)
    select 100000 + n, jsonb_build_object('id', ${ASKER}, 'name', 'Asker ' || n % ${CUSTOMERS}), ${CONVERSATION}, false from ${EACH};
  insert into ticket_events (ticket_id, kind, author, text)
    select 100000 + n, case when k < 3 then 'comment' else 'changed' end, ${ASKER}, ${sentence("n * 5 + k")} from ${EACH}, generate_series(1, 4) k;
  insert into turns (conversation_id, report)
    select ${CONVERSATION}, jsonb_build_object('fromStaff', n % 50 = 0) from ${EACH}, generate_series(1, 2);
  insert into inbox (key, conversation_id, sender, place, content, addressee, starts_thread, status, sent_at, received_at)
    select 'bench' || n || '-' || k, ${CONVERSATION}, ${ASKER}, '{"platform": "slack", "channel": "CSHARED", "kind": "channel"}',
           jsonb_build_object('text', ${sentence("n * 3 + k")}), 'bot', false, 'answered', now(), now() - n * interval '1 min'
    from ${EACH}, generate_series(1, 2) k`;

const SEARCHES = [
  "#100041",
  "person77@firm77.com",
  "4155000077",
  "slack:UB77",
  "firm77 ltd",
  "jose",
  "invoice",
  "refund charged twice",
  "i can not log in to my account",
  "the",
  "a",
  "",
];

async function timed(work) {
  const started = performance.now();
  const result = await work();
  return { result, ms: Math.round(performance.now() - started) };
}

test(`the search at ${TICKETS} tickets`, async () => {
  const world = await slackWorld({ isDemo: false });
  const indexes = await world.rows(
    "select indexname as name, indexdef from pg_indexes where indexname like '%\\_words'",
  );
  for (const { name } of indexes) await world.rows(`drop index ${name}`);
  await world.rows("create table sentences (id int primary key, text text)");
  await world.rows(
    "insert into sentences select id, text from unnest($1::text[]) with ordinality given (text, id)",
    [SENTENCES],
  );
  await world.rows(FILL);

  const costs = [];
  const copyTickets = () =>
    timed(() =>
      world.rows(
        "begin; insert into tickets (id, issue) select -id, issue from tickets where id > 100000; rollback",
      ),
    );
  const bare = await copyTickets();
  for (const { name, indexdef } of indexes) {
    const { ms } = await timed(() => world.rows(indexdef));
    const [{ size }] = await world.rows("select pg_size_pretty(pg_relation_size($1)) as size", [name]);
    costs.push({ what: `Building ${name}, as an upgrade does`, ms, size });
  }
  costs.push({ what: "Inserting as many tickets again, without their index", ms: bare.ms, size: "" });
  costs.push({ what: "The same with it", ms: (await copyTickets()).ms, size: "" });
  await world.rows("vacuum analyze");
  printTable("What the indexes cost", ["What", "ms", "Size"], costs.map(Object.values));

  // Staff's searches are the dearer, since each conversation is checked.
  const staff = await consoleAs(world, "staff");
  const paths = [
    ...SEARCHES.map((q) => `search?q=${encodeURIComponent(q)}`),
    "search?q=invoice&in=tickets&page=40",
    "accounts/100077/tickets",
    "accounts/100077/conversations",
    "conversations?name=slack:CSHARED/77",
  ];
  const views = [];
  for (const path of paths) {
    const runs = [];
    for (let run = 0; run < RUNS; run++) runs.push(await timed(() => staff.read(`records/${path}`)));
    const { result, ms } = runs.sort((a, b) => a.ms - b.ms)[Math.floor(RUNS / 2)];
    const bytes = Buffer.byteLength(JSON.stringify(result));
    views.push({
      view: decodeURIComponent(path),
      tickets: (result.tickets ?? result).total,
      "median ms": ms,
      bytes,
    });
    expect(bytes).toBeLessThan(LARGEST_VIEW_BYTES);
  }
  printTable("Views", ["View", "Tickets", "Median ms", "Bytes"], views.map(Object.values));
});
