import { expect, test } from "vitest";
import { shown } from "../support/fake-slack.ts";
import { until } from "../support/servers.ts";
import { slackWorld } from "../support/world.ts";
import { DISPUTE, saying } from "./tickets.ts";

const WANTS_A_PERSON = "I want to talk to a person";
const callsOf = ({ slack }, wanted) => slack.calls.filter(({ method }) => method === wanted).length;

test("when cards cannot keep up, everyone hears the truth, staff get a list, and a claimed customer goes first", async () => {
  const world = await slackWorld();
  const { slack } = world;
  const people = Array.from({ length: 24 }, (_, index) => `UMANY${index}`);
  for (const user of people) slack.users[user] = { real_name: `Name of ${user}`, is_restricted: true };
  slack.limit("CTRIAGE", 1);
  slack.allow("users.info", 5);
  for (const user of people) await world.deliver(slack.event(user, WANTS_A_PERSON));
  await until(async () => (await world.rows("select from inbox where status = 'pending'")).length === 0);
  // As if they had waited for ten seconds.
  await world.rows(
    "update outbox set created_at = created_at - interval '10 seconds' where status = 'pending'",
  );

  const inTriage = (words) => slack.postsIn("CTRIAGE").find((post) => shown(post).includes(words));
  await until(
    () => inTriage("faster than I can post") && people.every((user) => slack.postsIn(`D${user}`).length > 0),
  );
  const firstWords = people.map((user) => shown(slack.postsIn(`D${user}`)[0]));
  expect(firstWords.filter((text) => !/I've passed this|in our support team's queue/.test(text))).toEqual([]);
  expect(firstWords).toContainEqual(saying("queue"));
  expect(shown(inTriage("faster than I can post"))).toMatch(/^<@ULEAD>/);
  const tickets = await world.newTickets();
  expect(tickets.filter(({ id }) => !inTriage(`#${id}`))).toEqual([]);

  const last = tickets.at(-1);
  await world.deliver(slack.event("ULEAD", `claim ${last.id}`));
  await until(() => slack.postsIn("DULEAD").length > 0);
  const postsBefore = slack.postsIn("CTRIAGE").length;
  await world.deliver(slack.event(last.requester.slice(6), "my order number is 4411"));
  await until(() => inTriage("4411"));
  expect(slack.postsIn("CTRIAGE").length - postsBefore).toBeLessThanOrEqual(4);

  slack.limit("CTRIAGE", 100);
  await world.settled();
  const cards = slack.postsIn("CTRIAGE").filter((post) => shown(post).includes("They asked for a person"));
  expect([cards.length, shown(cards.at(-1))]).toEqual([
    people.length,
    expect.not.stringContaining("<@ULEAD>"),
  ]);
  expect(callsOf(world, "users.info")).toBeLessThan(people.length);
});

test("someone who was told that nobody could be notified hears when that changes, and their name is filled in", async () => {
  const world = await slackWorld();
  const { slack } = world;
  slack.channels.CTRIAGE.refuses = "is_archived";
  slack.fault("users.info", { status: 500, times: 2, when: ({ user }) => user === "UGUEST" });
  await world.dm("UGUEST", WANTS_A_PERSON);
  slack.channels.CTRIAGE.refuses = undefined;
  await world.fire("card_retry");
  await until(
    () => slack.postsIn("DUGUEST").length > 1 && shown(slack.postsIn("CTRIAGE")[0]).includes("Gil Guest"),
  );
  expect(slack.postsIn("DUGUEST").map(shown)).toEqual([
    saying("couldn't notify them"),
    saying("now been able to notify"),
  ]);
});

test("channels of 250 cost a handful of calls, and are still checked for outsiders", async () => {
  const world = await slackWorld();
  const { slack } = world;
  const crowd = (prefix, fields) =>
    Array.from({ length: 250 }, (_, index) => {
      slack.users[prefix + index] = { real_name: prefix + index, ...fields };
      return prefix + index;
    });
  slack.channels.CTRIAGE.members.push(...crowd("UOURS", {}));
  slack.channels.CSHARED.members.push(...crowd("UTHEIRS", { team_id: "TCUSTOMER" }));
  slack.channels.CSHARED.connected_team_ids = ["THOME", "TCUSTOMER"];
  await world.link("CSHARED", 5);

  await world.dm("UCUSTOMER", DISPUTE, { channel: "CSHARED" });
  expect(slack.postsIn("CTRIAGE").map(shown)).toEqual([
    expect.stringMatching(/Dana Whitfield.*charged twice/s),
  ]);
  expect((await world.dm("UCUSTOMER", "what plan am I on?", { channel: "CSHARED" })).map(shown)).toEqual([
    saying("premium"),
  ]);
  expect(callsOf(world, "users.info") + callsOf(world, "users.list")).toBeLessThanOrEqual(5);

  slack.channels.CTRIAGE.members.push("UGUEST");
  await world.dm("UOTHER", DISPUTE);
  expect(shown(slack.postsIn("CTRIAGE").at(-1))).toContain("left out the details");
});
