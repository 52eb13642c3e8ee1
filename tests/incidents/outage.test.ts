import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { packagePath } from "../../src/infra/package-path.ts";
import { shown } from "../support/fake-slack.ts";
import { OTHER_TENANT, PEOPLE, shownInTeams } from "../support/fake-teams.ts";
import { serve } from "../support/program.ts";
import { gate, until } from "../support/servers.ts";
import { allSettled, incidentWorld } from "./desk.ts";

const REPORTS = [
  "Hey, looks like your service is offline",
  "Everything is down for us, we get a 502 on every page",
  "is it just us or are you down?",
  "Nobody on our team can reach the app right now",
  "Your site is down!!",
  "The dashboard won't load for anyone here",
  "We're seeing 503 Service Unavailable on all requests",
  "Hi team, the whole platform seems to be unreachable. Thanks, Jo",
  "Are you having an outage?",
  "Nothing is loading, the entire app is just a blank page for all of us",
  "All our API calls have been failing for ten minutes",
  "The service has been down since 9:40 and we can't work",
  "Production is down on your side I think, every page times out",
  "getting bad gateway errors everywhere",
  "The app is completely unavailable for our whole company",
  "Is the system down? None of us can get to it",
  "Your servers aren't responding at all",
  "We have a total outage here, please help",
  "The website is offline for all of our staff",
  "Everything stopped working a few minutes ago",
];
const UNRELATED = [
  "The logo on my invoice PDF is blurry",
  "I was charged twice for December",
  "I forgot my password and my reset link has expired",
  "I'd like to talk to a person about our contract",
];
const ON_TEAMS = [1, 2, 3, 4, 17, 18, 19, 20];
const EVERYONE = REPORTS.map((_, index) => index + 1);
const FIRST = "We have found the cause, and are rolling back.";
const SECOND = "The rollback is halfway.";

/** Accounts 1 to 20 each have one channel, on Slack or on Teams. */
async function twentyChannels() {
  const world = await incidentWorld({ accounts: 20 + UNRELATED.length, withTeams: true });
  const { teams } = world;
  const channelOf = (n) => `19:firm${n}@thread.tacv2`;
  const userOf = (n) => `00000000-0000-4000-8000-${String(500 + n).padStart(12, "0")}`;
  for (const n of ON_TEAMS) {
    teams.users[userOf(n)] = { name: `Asker${n} Person`, tenantId: OTHER_TENANT };
    teams.channels[channelOf(n)] = [PEOPLE.staff, userOf(n)];
    await world.rows("update links set address = $2 where address = $1", [
      `slack:C${n}`,
      `teams:${channelOf(n)}`,
    ]);
  }
  return {
    world,
    write: (n, text) =>
      ON_TEAMS.includes(n)
        ? teams.deliver(world.serviceUrl, teams.message(userOf(n), text, channelOf(n)))
        : world.deliver(world.slack.event(`U${n}`, text, { channel: `C${n}` })),
    seenBy: (n) => (ON_TEAMS.includes(n) ? teams.postsIn(channelOf(n)).map(shownInTeams) : world.seenBy(n)),
  };
}

test("an outage across 20 channels goes from one proposal to the resolve, with a kill in mid-sending", async () => {
  const { world, write, seenBy } = await twentyChannels();
  const { slack } = world;
  const times = (words) => EVERYONE.map((n) => seenBy(n).filter((text) => text.includes(words)).length);
  const once = EVERYONE.map(() => 1);
  const bystanders = UNRELATED.map((_, index) => 21 + index);

  for (const n of EVERYONE.slice(0, 16)) {
    await write(n, REPORTS[n - 1]);
    await world.settled();
    if (n % 4 === 0) await write(20 + n / 4, UNRELATED[n / 4 - 1]);
  }
  await allSettled(world);
  const [proposal, ...others] = world.proposals();
  expect(others).toEqual([]);
  expect(shown(proposal)).toMatch(/^<@ULEAD> 16 customers/);
  expect(await world.rows("select from incidents")).toEqual([]);
  expect(times("We know about")).toEqual(EVERYONE.map(() => 0));

  expect(await world.click("ULEAD", proposal, "Open incident")).toContain(
    "Incident 1 is open, with 16 tickets",
  );
  const preview = await world.lead(`incident update 1: ${FIRST}`);
  expect(shown(preview)).toMatch(/16 threads.*rolling back.*Firm1 Ltd.*Firm16 Ltd/s);
  expect(times(FIRST)).toEqual(EVERYONE.map(() => 0));
  await world.click("ULEAD", preview, "Send");

  const beforeLatecomers = slack.posts.length;
  for (const n of EVERYONE.slice(16)) await write(n, REPORTS[n - 1]);
  await allSettled(world);
  expect(await world.linked()).toEqual(EVERYONE);
  expect(times(FIRST)).toEqual(once);
  expect(seenBy(20)).toEqual([expect.stringMatching(/^We know about this problem/)]);
  expect(slack.posts.slice(beforeLatecomers).filter((post) => shown(post).includes("<@"))).toEqual([]);

  // Slack takes the post for the tenth channel, and the process dies before it hears so.
  const second = await world.lead(`incident update 1: ${SECOND}`);
  await world.stop();
  const program = await serve(world);
  const hang = gate();
  slack.fault("chat.postMessage", { when: ({ channel }) => channel === "C6", status: 429, retryAfter: 2 });
  slack.fault("chat.postMessage", { when: ({ channel }) => channel === "C10", after: hang.wait });
  await world.deliver(slack.press("ULEAD", second, "Send"));
  await until(() => hang.reached);
  await program.kill();
  expect(times(SECOND).at(-1)).toBe(0);

  // Slack limits one channel until an unrelated request has had its answer.
  const isAnswered = () => seenBy(21).some((text) => text.includes("blurry"));
  slack.fault("chat.postMessage", {
    when: ({ channel }) => channel === "C15" && !isAnswered(),
    status: 429,
    times: 99,
  });
  await world.startAnother();
  await write(21, "show my tickets");
  await until(isAnswered);
  await allSettled(world);
  expect(times(SECOND)).toEqual(once);
  expect(await world.click("ULEAD", second, "Send")).toContain("has already sent that");

  await world.confirm("incident resolve 1: All is back to normal.");
  expect(times(SECOND)).toEqual(once);
  expect(times("All is back to normal.")).toEqual(once);
  for (const n of EVERYONE) {
    expect(await world.ticketOf(n)).toMatchObject({
      status: "resolved",
      first_responded_at: expect.any(Date),
    });
    expect(seenBy(n).join("\n")).not.toMatch(/Firm\d|Asker\d|incident/i);
  }
  for (const n of bystanders) {
    expect(seenBy(n).join("\n")).not.toMatch(/rollback|rolling back|back to normal|We know about/);
  }
  const unrelated = await world.rows(
    "select distinct status from tickets where customer_id between 121 and 124",
  );
  expect(unrelated).toEqual([{ status: "open" }]);
}, 180_000);

test("an ordinary day's traffic, all within one half hour, proposes no incident", async () => {
  const { ordinary_days: days } = parse(
    readFileSync(packagePath("tests/incidents/reports-more.yaml"), "utf8"),
  );
  const { messages } = days[0];
  const world = await incidentWorld({ accounts: messages.length });
  for (const [index, text] of messages.entries())
    await world.deliver(world.slack.event(`U${index + 1}`, text, { channel: `C${index + 1}` }));
  await allSettled(world);

  expect((await world.newTickets()).length).toBeGreaterThan(8);
  expect(world.proposals()).toEqual([]);
  expect(shown(await world.lead("incidents"))).toBe("No incident is open.");
});
