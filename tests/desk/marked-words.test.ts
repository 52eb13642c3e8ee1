import { expect, test } from "vitest";
import { eraseCustomer } from "../../src/transfer/erasure/erase.ts";
import { shown } from "../support/fake-slack.ts";
import { tablesHolding } from "../support/tables-holding.ts";
import { slackWorld } from "../support/world.ts";

test("a marked message's words are erased with their author, and a mark that is set aside keeps none", async () => {
  const world = await slackWorld();
  const { slack } = world;
  await world.link("UCUSTOMER", 5);
  const written = (text, channel) => slack.event("UCUSTOMER", text, { channel }).event;
  const inChannel = written("the walrus printer eats paper", "COPEN");
  await world.send(slack.reaction("USTAFF", "ticket", inChannel));
  await world.send(slack.shortcut("USTAFF", written("my walrus badge is lost", "DBETWEENTWO")));
  const tickets = await world.newTickets();
  expect(tickets).toMatchObject(Array(2).fill({ issue: expect.stringContaining("walrus") }));

  const holdTurns = (time) =>
    world.rows("update conversations set busy_until = $1 where key = 'slack:USTAFF'", [time]);
  await holdTurns("infinity");
  await world.deliver(slack.shortcut("USTAFF", written("the otter lift is stuck", "DBETWEENTWO")));
  expect(await tablesHolding(world, /otter lift/)).toEqual(["public.inbox"]);
  await world.rows(
    `with worn as (insert into turns (conversation_id, attempts)
                   select conversation_id, 12 from inbox where status = 'pending' returning id)
     update inbox set turn_id = (table worn) where status = 'pending'`,
  );
  await holdTurns("-infinity");
  await world.settled();
  expect(await tablesHolding(world, /otter lift/)).toEqual([]);
  expect(await world.newTickets()).toEqual(tickets);
  expect(shown(slack.postsIn("DUSTAFF").at(-1))).toContain("try again");

  await eraseCustomer(world.db, { id: 5 });
  expect(await tablesHolding(world, /walrus/)).toEqual([]);
});
