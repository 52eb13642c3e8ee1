import { expect, test } from "vitest";
import { saying } from "../desk/tickets.ts";
import { shown } from "../support/fake-slack.ts";
import { addAccount, incidentWorld } from "./desk.ts";

const NEWS = "Maintenance is on Sunday.";

/** Accounts 1 and 2 are pro, and 3 to 6 gold. 5 has a person and no channel, and 6 has neither. */
async function accountsWorld() {
  const world = await incidentWorld({ accounts: 2 });
  for (const n of [3, 4, 5, 6]) await addAccount(world, n, { tier: "gold", hasChannel: n < 5 });
  await world.rows("insert into links values ('slack:U5', 105), ('slack:U3', 103)");
  const reached = () =>
    world.slack.posts
      .filter((post) => shown(post).startsWith("A message from"))
      .map(({ channel }) => channel);
  return Object.assign(world, { reached });
}

test("an announcement goes once to the accounts that its preview listed", async () => {
  const world = await accountsWorld();
  const [preview, twin] = [
    await world.lead(`announce to tier Gold: ${NEWS}`),
    await world.lead(`announce to gold: ${NEWS}`),
  ];
  expect(shown(preview)).toMatch(
    /3 accounts.*Firm3 Ltd, in slack:C3.*direct message to slack:U5.*left out: Firm6 Ltd/s,
  );
  expect(world.reached()).toEqual([]);
  await addAccount(world, 7, { tier: "gold" });

  await world.click("ULEAD", preview, "Send");
  expect(await world.click("ULEAD", preview, "Send")).toContain("has already sent that");
  expect(await world.click("ULEAD", twin, "Send")).toContain("I've sent nothing");
  expect(world.reached().sort()).toEqual(["C3", "C4", "DU5"]);
  expect(world.seenBy(3)).toEqual([`A message from our support team:\n${NEWS}`]);

  await world.report(3, "I need to talk to someone about this", {
    thread_ts: world.slack.postsIn("C3")[0].ts,
  });
  expect(world.seenBy(3).at(-1)).toContain("A person will follow up");
});

test("accounts are chosen by their tags, their open tickets' tags and their names", async () => {
  const world = await accountsWorld();
  const chosen = async (audience) =>
    shown(await world.lead(`announce to ${audience}: ${NEWS}`)).match(/(?<=• Firm)\d/g);
  expect(shown(await world.lead("tag account Firm1 Ltd: Beta, EU"))).toContain("is tagged beta, eu");
  await world.report(4, "The logo on my invoice PDF is blurry");
  await world.lead(`tag ${(await world.ticketOf(4)).id} beta`);

  expect(await chosen("tag beta")).toEqual(["1", "4"]);
  expect(await chosen("all customers tagged eu, Firm3 Ltd")).toEqual(["1", "3"]);
  expect(await chosen("pro tier customers")).toEqual(["1", "2"]);
  await world.rows("update customers set status = 'disabled' where id = 102");
  await world.rows("insert into channel_modes (address, mode) values ('slack:C3', 'off')");
  expect(await chosen("everyone")).toEqual(["1", "4", "5"]);

  await world.lead("untag account 101 eu");
  const refusals = [];
  for (const audience of ["tag eu", "tier platinum", "Firm6 Ltd", "nobody at all"])
    refusals.push(shown(await world.lead(`announce to ${audience}: ${NEWS}`)));
  expect(refusals).toEqual([
    saying("has the tag “eu”"),
    saying("The tiers are gold, premium, pro, standard"),
    saying("no linked channel or person"),
    saying("can't find a customer"),
  ]);
  expect((await world.dm("USTAFF", `announce to all: ${NEWS}`)).map(shown)).toEqual([
    "Only a lead can do that.",
  ]);
  expect(world.reached()).toEqual([]);
});

test("a channel that another organisation has joined gets no announcement, and triage is told", async () => {
  const world = await accountsWorld();
  world.slack.channels.C1.members.push("UOTHER");
  await world.confirm(`announce to tier pro: ${NEWS}`);
  expect(world.reached()).toEqual(["C2"]);
  expect(world.seenBy(1)).toEqual([]);
  expect(world.cards().map(shown)).toEqual([expect.stringMatching(/couldn't deliver .* to slack:C1/)]);
  expect(shown(await world.lead("announcements"))).toContain("reached 1 of 2, 1 not delivered");
});
