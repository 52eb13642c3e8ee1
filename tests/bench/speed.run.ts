import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, beforeAll, expect, inject, test } from "vitest";
import { withClient } from "../../src/infra/postgres/database.ts";
import { Plugin } from "../../src/tools/plugins/plugin.ts";
import { FIRST_CUSTOMER, printTable } from "../support/crowd.ts";
import { httpPlugin } from "../support/fake-plugin.ts";
import { pluginSettings } from "../support/plugins.ts";
import { silentLog, testDatabase, until } from "../support/servers.ts";
import { terminalWorld } from "../support/world.ts";
import { conversation, percentile, residentMb, rig } from "./rig.ts";

const rows = [];
const median = (values) => percentile(values, 0.5);
const rounded = (value) => (value === null ? "" : Number(value.toPrecision(3)));

/** `target` is a limit on the figure, or on its ratio to `other` when there is one. */
function report(measure, figure, other, target) {
  const judged = other === null ? figure : figure / other;
  const [[bound, limit] = []] = Object.entries(target);
  const holds = { "at most": judged <= limit, "at least": judged >= limit }[bound];
  rows.push([
    measure,
    rounded(figure),
    rounded(other),
    other === null ? "" : rounded(judged),
    bound ? `${bound} ${limit}` : "",
    bound ? (holds ? "yes" : "NO") : "",
  ]);
  process.stdout.write(`${measure}: ${rows.at(-1).slice(1, 4).join(" ")}\n`);
  if (bound) expect.soft(holds, measure).toBe(true);
}

// The tests' server skips writing to disk and vacuuming, and a real one does not.
beforeAll(() =>
  withClient(inject("postgresUrl"), async (client) => {
    await client.query("alter system reset all");
    await client.query("select pg_reload_conf()");
  }),
);
afterAll(() => printTable("Speed", ["Measure", "Deskhand", "Against", "Ratio", "Target", "Holds"], rows));

/** Waits for the summaries on cards too, which are model calls like any other. */
async function finished({ world }) {
  await until(
    async () =>
      (
        await world.rows(
          "select from cards join tickets t on t.id = ticket_id where escalation_id is not null and is_current and brief is null",
        )
      ).length === 0,
  );
  await world.settled();
}

test("model calls and time to the answer", async () => {
  const results = {};
  for (const name of ["deskhand", "baseline"]) {
    const bot = await rig(name);
    await bot.talk(5, 5);
    await finished(bot);
    const byKind = {};
    for (const [kind, text] of conversation(FIRST_CUSTOMER + 2000)) {
      const before = bot.pace.calls;
      await bot.ask(bot.users[2000], text);
      await finished(bot);
      byKind[kind] = Math.max(byKind[kind] ?? 0, bot.pace.calls - before);
    }
    bot.pace.delayMs = 800;
    const { times, callsBefore } = await bot.talk(10, 10);
    await finished(bot);
    results[name] = { times, byKind, calls: (bot.pace.calls - callsBefore) / times.length };
    await bot.stop();
  }
  const { deskhand, baseline } = results;
  report("Model calls, a plain look-up", deskhand.byKind["look-up"], null, { "at most": 0 });
  report("Model calls, a help answer", deskhand.byKind.help, null, { "at most": 1 });
  report(`Model calls, on average (baseline ${baseline.calls})`, deskhand.calls, null, { "at most": 1.5 });
  report("Median ms to answer, against the baseline", median(deskhand.times), median(baseline.times), {
    "at most": 0.3,
  });
  report(
    "p95 ms to answer, against the baseline",
    percentile(deskhand.times, 0.95),
    percentile(baseline.times, 0.95),
    { "at most": 0.8 },
  );
});

test.each(["Postgres", "Redis"])("turns a second on %s", async (backend) => {
  const bots = [await rig("deskhand", { backend }), await rig("baseline", { backend })];
  const rates = [[], []];
  // They take turns, so that a slow spell of the machine hits both. The first round only warms them up.
  for (let round = 0; round < 4; round++) {
    for (const [index, bot] of bots.entries()) {
      const { perSecond } = await bot.talk(48, 24);
      await finished(bot);
      if (round > 0) rates[index].push(perSecond);
    }
  }
  report(`Turns a second on ${backend}, against the baseline`, ...rates.map(median), { "at least": 1.5 });
});

test.each([["both"], ["web", "worker"]])("acknowledgement by a %s process", async (...roles) => {
  const bot = await rig("deskhand", { roles });
  await bot.talk(16, 16);
  const texts = conversation(FIRST_CUSTOMER);
  const startedAt = performance.now();
  const acknowledged = [];
  for (let sent = 0; sent < 2000; sent++) {
    const due = startedAt + 10 * sent;
    await sleep(due - performance.now());
    acknowledged.push(
      bot
        .send(bot.users[100 + sent], texts[sent % 10][1])
        .then(({ ok }) => (ok ? performance.now() - due : Number.POSITIVE_INFINITY)),
    );
  }
  const times = await Promise.all(acknowledged);
  expect(times.filter(Number.isFinite)).toHaveLength(times.length);
  report(
    `p99 ms to acknowledge 100 events a second, role ${roles[0]}`,
    percentile(times, 0.99),
    null,
    // A process that also answers shares its one thread with more turns than a small machine can run.
    roles[0] === "web" ? { "at most": 300 } : {},
  );
});

test("a long thread", async () => {
  const bot = await rig("deskhand");
  await bot.talk(32, 16);
  await finished(bot);
  const texts = conversation(FIRST_CUSTOMER + 1000)
    .slice(0, 9)
    .map(([, text]) => text);
  const say = (user, turn) => bot.ask(bot.users[user], texts[turn % 9]);
  const bytesOf = async (user) =>
    (
      await bot.world.rows(
        `select (select sum(octet_length(blob)) from langgraph.checkpoint_blobs where thread_id = c.id::text)
              + (select sum(octet_length(checkpoint::text)) from langgraph.checkpoints where thread_id = c.id::text) as bytes
         from conversations c where started_by = $1`,
        [`slack:${bot.users[user]}`],
      )
    )[0].bytes;
  // One person in both threads would be two threads no more, so the young ones share the old one's customer.
  const young = [1001, 1002, 1003, 1004, 1005];
  await bot.world.rows("update links set customer_id = $1 where customer_id = any($2)", [
    FIRST_CUSTOMER + 1000,
    young.map((user) => FIRST_CUSTOMER + user),
  ]);
  for (let turn = 0; turn < 999; turn++) await say(1000, turn);
  const [early, late] = [[], []];
  for (const user of young) {
    for (let turn = 0; turn < 18; turn++) await say(user, turn);
    for (let turn = 18; turn < 27; turn++) {
      early.push(await say(user, turn));
      late.push(await say(1000, turn));
    }
  }
  report("Median ms at turn 1,000, against turn 20", median(late), median(early), { "at most": 1.2 });
  report(
    "Checkpoint bytes at turn 1,000, against turn 20",
    Number(await bytesOf(1000)),
    Number(await bytesOf(1001)),
    { "at most": 1.2 },
  );
});

/** Names repeat, as real ones do, and one ticket in twenty is unresolved. */
async function grow({ world }, count) {
  const [from, to] = [200_000, 200_000 + count - 1];
  await world.rows(
    `insert into customers (id, name, email, tier) select n, 'Ann' || translate((n % 701)::text, '0123456789', 'aeilnorstu') || ' Mc' || translate((n % 997)::text, '0123456789', 'aeilnorstu'),
       'c' || n || '@big.example', case when n % 7 = 0 then 'premium' else 'standard' end from generate_series($1::int, $2) n`,
    [from, to],
  );
  await world.rows(
    `insert into tickets (id, customer_id, issue, status, priority, created_at) select n, n, 'Problem number ' || n,
       case when n % 20 = 0 then 'open' else 'resolved' end, (array['low', 'medium', 'high'])[n % 3 + 1], now() - n * interval '10 s'
     from generate_series($1::int, $2) n`,
    [from, to],
  );
  await world.rows("vacuum analyze");
  await world.rows("checkpoint");
}

test("look-ups among many records", async () => {
  const bots = [await rig("deskhand"), await rig("deskhand")];
  await grow(bots[0], 1_000_000);
  await grow(bots[1], 100_000);
  const [{ name }] = await bots[1].world.rows("select name from customers where id = 254321");
  const lookUps = {
    "a customer by id": "show customer 254321",
    "a customer by address": "find the customer with email c254321@big.example",
    "a customer by name": `who is ${name}?`,
    "a customer's tickets": "tickets of customer 254321",
    "a ticket": "show ticket 254321",
    "open tickets": "list the open tickets",
    "customers with open tickets": "Show me all active customers who have open tickets",
  };
  for (const [what, text] of Object.entries(lookUps)) {
    const times = [[], []];
    for (let round = 0; round < 40; round++)
      for (const [index, bot] of bots.entries()) {
        times[index].push(await bot.ask("USTAFF", text));
        await bot.world.settled();
      }
    expect(bots[0].world.slack.posts.at(-1).text).toMatch(/254321|Showing|Ann/);
    report(`Ms for ${what}, 1,000,000 against 100,000`, ...times.map(median), { "at most": 1.5 });
  }
});

test("memory and storage", async () => {
  const bot = await rig("deskhand");
  const size = async () => {
    await bot.world.rows("vacuum full");
    return Number((await bot.world.rows("select pg_database_size(current_database()) as bytes"))[0].bytes);
  };
  const before = await size();
  const samples = [];
  for (let part = 0; part < 20; part++) {
    await bot.talk(100, 32);
    samples.push(residentMb(bot.programs[0]));
  }
  await finished(bot);
  report("Most MB of memory in 20,000 turns", Math.max(...samples), null, { "at most": 350 });
  report(
    "MB in the last quarter, against the second",
    median(samples.slice(15)),
    median(samples.slice(5, 10)),
    { "at most": 1.1 },
  );
  report("KB kept for a turn", ((await size()) - before) / 20_000 / 1024, null, { "at most": 8 });
});

test("more workers", async () => {
  const bot = await rig("deskhand", { roles: ["web", "worker"] });
  const question = (user) => bot.ask(user, "how do I download an invoice?");
  async function rate(first, count) {
    bot.pace.delayMs = 0;
    await Promise.all(bot.users.slice(first, first + count / 2).map(question));
    bot.pace.delayMs = 6000;
    const startedAt = performance.now();
    await Promise.all(bot.users.slice(first, first + count).map(question));
    return (1000 * count) / (performance.now() - startedAt);
  }
  const one = await rate(0, 80);
  await Promise.all([1, 2, 3].map(() => bot.start("worker")));
  report("Turns a second with a 6 s model, 4 workers against 1", await rate(80, 320), one, {
    "at least": 3.5,
  });
});

test("plug-ins", async () => {
  const { url } = await httpPlugin();
  const { db } = await testDatabase();
  const settings = pluginSettings({ url, tools: { "*": { read_only: true } } });
  const open = async () => {
    const plugin = new Plugin("shop", settings, { db, log: silentLog }).start();
    await plugin.starting();
    return plugin;
  };
  const call = async (plugin, name, args = {}) => {
    const tool = plugin.tools().find(({ listing }) => listing.name === `shop__${name}`);
    expect(await tool.run(args, { caller: { person: { role: "staff" } } })).toMatchObject({ success: true });
  };
  const timed = async (work) => {
    const startedAt = performance.now();
    await work();
    return performance.now() - startedAt;
  };
  const kept = await open();
  const [reused, fresh] = [[], []];
  for (let round = 0; round < 100; round++) {
    reused.push(await timed(() => call(kept, "wait", { ms: 0 })));
    fresh.push(
      await timed(() => open().then((plugin) => call(plugin, "wait", { ms: 0 }).then(() => plugin.close()))),
    );
  }
  await kept.close();
  report("Ms for a plug-in call, reused against a new connection", median(reused), median(fresh), {
    "at most": 0.4,
  });

  const world = await terminalWorld({
    withModel: true,
    policy: { mcpServers: { shop: { url, tools: { wait: { read_only: true } } } } },
  });
  const slow = { name: "shop__wait", args: { ms: 1000 } };
  const turnWith = (...rounds) => {
    world.model.script(...rounds.map((tools) => ({ tools })), "Fine.");
    return timed(() => world.ask("staff", "Summarise what the shop says"));
  };
  await turnWith();
  report(
    "Ms for a turn with three 1 s reads, together against in turn",
    await turnWith([slow, slow, slow]),
    await turnWith([slow], [slow], [slow]),
    { "at most": 0.4 },
  );
});
