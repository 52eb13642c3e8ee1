import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { Redis } from "ioredis";
import { expect, test } from "vitest";
import { packagePath } from "../../../src/infra/package-path.ts";
import { databaseName } from "../../../src/infra/postgres/database.ts";
import { callTool } from "../../support/fake-model.ts";
import { serve } from "../../support/program.ts";
import { scratchFolder, until } from "../../support/servers.ts";
import { serveHere } from "../../support/world.ts";
import { SETUPS, shopWorld } from "./platforms.ts";
import { cancellation, refund } from "./shop.ts";

/** What a dead process held would lapse within ten seconds. This saves the wait, which tests/chaos sits through. */
async function lapseLeases(world) {
  for (const table of ["conversations", "outbox"])
    await world.rows(`update ${table} set busy_until = now() where busy_until > now()`);
  const redis = new Redis(world.env.REDIS_URL);
  const keys = await redis.keys(`deskhand-${databaseName(world.url)}:*`);
  if (keys.length > 0) await redis.del(keys);
  redis.disconnect();
}

/** A shop's world whose service is a real process. Each way to kill it returns what Priya is told, by it and by the next. */
async function mortalWorld(setup) {
  const world = await shopWorld(setup);
  const CRASH_STEP_FILE = join(scratchFolder(), "step");
  const env = { CRASH_STEP_FILE, NODE_OPTIONS: `--import ${packagePath("tests/chaos/crash-at.js")}` };
  let service = null;
  async function start() {
    service = await serve(world, env);
    await until(
      async () =>
        (await (await fetch(`${world.serviceUrl}/readyz`)).json()).checks["plug-in orders"] === "ok",
    );
  }
  await start();

  const throughDeath = (act, startNext = start) =>
    world.answersTo(async () => {
      await act();
      await until(() => service.child.signalCode === "SIGKILL");
      await lapseLeases(world);
      await startNext();
    });

  return Object.assign(world, {
    say: (text, modelStep?) => world.answersTo(() => world.says(text, modelStep)),
    killedIdle: () => throughDeath(service.kill),
    /** `point` is a `faultPoint`. The process may die before it has acknowledged what it stored. */
    async killedAt(point, act, startNext?) {
      writeFileSync(CRASH_STEP_FILE, point);
      service.child.kill("SIGUSR2");
      await fetch(`${world.serviceUrl}/healthz`);
      return throughDeath(() => act().catch(() => {}), startNext);
    },
    killedInCallOf(tool, act) {
      const dying = service;
      world.shop.onCall = async (name) => name === tool && dying.kill();
      return throughDeath(() => act().catch(() => {}));
    },
  });
}

const onePost = (pattern) => [expect.stringMatching(pattern)];
const cancelling = (values?) => callTool("start_cancel_order", values);
const refunding = (values?) => callTool("start_refund_duplicate_charge", values);
const CANCELLED = onePost(/^Order 1044 \(Desk lamp\) is cancelled\./);
const REFUNDED = onePost(/I've refunded \$249\.00 for Wall display\./);
const IN_DOUBT = onePost(/can't tell whether it was made.*support team/s);

async function askToCancel(world) {
  world.shop.reset();
  expect(await world.say("Cancel order 1044", cancelling({ order_number: 1044 }))).toEqual(
    onePost(/Desk lamp/),
  );
}

async function askToRefund(world) {
  world.shop.reset();
  const request = "I was charged twice, please refund CH-702";
  expect(await world.say(request, refunding({ charge_id: "CH-702" }))).toEqual(onePost(/Refund \$249\.00/));
}

async function waitForLead(world) {
  await askToRefund(world);
  expect(await world.say("yes")).toEqual(onePost(/a lead's approval/));
  return world.leadsButton("Approve");
}

test("kill -9 after the shop's write and before the commit ends in one write and its receipt", async () => {
  const world = await mortalWorld(SETUPS.find(({ name }) => name === "Teams, with no model"));
  await askToCancel(world);
  const yes = () => world.says("yes");
  expect(await world.killedAt("written", yes, () => serveHere(world))).toEqual(CANCELLED);
  expect(world.shop.writes).toEqual([cancellation(1044)]);
});

for (const setup of SETUPS) {
  test(`on ${setup.name}, an order is cancelled once under kill -9 at each step`, {
    tags: ["long"],
  }, async () => {
    const world = await mortalWorld(setup);
    const { writes } = world.shop;
    const says = (text, modelStep?) => () => world.says(text, modelStep);

    const request = says("Please cancel my order", cancelling());
    expect(await world.killedInCallOf("list_orders", request)).toEqual(onePost(/Which order/));
    const answer = says("the wall display", cancelling({ order_number: 1043 }));
    expect(await world.killedAt("committed", answer)).toEqual(onePost(/Cancel order 1043/));
    const correction = says("no, 1044", cancelling({ order_number: 1044 }));
    expect(await world.killedInCallOf("get_order", correction)).toEqual(onePost(/Cancel order 1044/));
    // The order is read once more between the yes and the write.
    expect(await world.killedInCallOf("get_order", says("yes"))).toEqual(CANCELLED);
    await world.say("yes");
    expect(writes.splice(0)).toEqual([cancellation(1044)]);

    for (const point of ["written", "committed"]) {
      await askToCancel(world);
      expect(await world.killedAt(point, await world.priyasButton("Yes, go ahead"))).toEqual(CANCELLED);
      expect(writes.splice(0)).toEqual([cancellation(1044)]);
    }
    expect(await world.newTickets()).toEqual([]);

    await askToCancel(world);
    expect(await world.killedInCallOf("cancel_order", says("yes"))).toEqual(IN_DOUBT);
    expect(writes).toEqual([cancellation(1044)]);
    expect(await world.newTickets()).toHaveLength(1);
  });

  test(`on ${setup.name}, a refund is approved and made once under kill -9 at each step`, {
    tags: ["long"],
  }, async () => {
    const world = await mortalWorld(setup);
    const { writes } = world.shop;
    const says = (text, modelStep?) => () => world.says(text, modelStep);

    expect(await world.killedAt("committed", says("I was charged twice", refunding()))).toEqual(
      onePost(/Which charge/),
    );
    const answer = says("CH-702", refunding({ charge_id: "CH-702" }));
    expect(await world.killedAt("mid-graph", answer)).toEqual(onePost(/Refund \$249\.00/));
    expect(await world.killedAt("committed", says("yes"))).toEqual(onePost(/a lead's approval/));
    expect(await world.killedIdle()).toEqual([]);
    expect(await world.triage.posts()).toHaveLength(1);
    expect(writes).toEqual([]);
    // The first commit is that of the lead's press.
    expect(await world.killedAt("committed", await world.leadsButton("Approve"))).toEqual(REFUNDED);
    expect(writes.splice(0)).toEqual([refund("CH-702", 249)]);

    expect(await world.killedInCallOf("get_charge", await waitForLead(world))).toEqual(REFUNDED);
    expect(writes.splice(0)).toEqual([refund("CH-702", 249)]);
    expect(await world.killedAt("written", await waitForLead(world))).toEqual(REFUNDED);
    expect(writes.splice(0)).toEqual([refund("CH-702", 249)]);
    expect(await world.newTickets()).toEqual([]);

    expect(await world.killedInCallOf("refund_charge", await waitForLead(world))).toEqual(IN_DOUBT);
    expect(writes).toEqual([refund("CH-702", 249)]);
    expect(await world.newTickets()).toHaveLength(1);
  });
}
