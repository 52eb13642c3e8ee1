import { expect, test } from "vitest";
import { readStatus } from "../../src/health/status.ts";
import { callTool } from "../support/fake-model.ts";
import { shown } from "../support/fake-slack.ts";
import { slackWorld } from "../support/world.ts";

test("the card names the customer and links to the thread, and the asker is told only after it is up", async () => {
  const world = await slackWorld({ env: { DESKHAND_LEADS: "slack:ULEAD,slack:SLEADS" } });
  await world.link("UCUSTOMER", 12345);
  const [card, reply] = await world.mention("UCUSTOMER", "CSHARED", "I was charged twice");
  expect(card.channel).toBe("CTRIAGE");
  expect(shown(card)).toMatch(
    /<@ULEAD> <!subteam\^SLEADS>.*Priya Raman \(#12345\), standard.*charged twice/s,
  );
  expect(shown(card)).toContain(
    `https://home.slack.test/archives/CSHARED/p${reply.thread_ts.replace(".", "")}`,
  );
  expect(shown(reply)).toMatch(/opened ticket #\d+.*passed this to our support team/s);

  const [note] = await world.dm("UCUSTOMER", "I was charged twice, hello?");
  expect(note).toMatchObject({ channel: "CTRIAGE", thread_ts: card.ts });
});

test("an archived triage channel is tried once; the leads are alerted, and the customer is told the truth", async () => {
  const world = await slackWorld();
  world.slack.channels.CTRIAGE.refuses = "is_archived";
  await world.dm("UGUEST", "I was charged twice");
  const [{ id }] = await world.newTickets();

  expect(
    world.slack.calls.filter(
      ({ method, args }) => method === "chat.postMessage" && args.channel === "CTRIAGE",
    ),
  ).toHaveLength(1);
  expect(shown(world.slack.postsIn("DUGUEST")[0])).toContain("nobody has seen it yet");
  expect(shown(world.slack.postsIn("DULEAD")[0])).toMatch(
    new RegExp(`#${id}.*the channel is archived.*Unarchive`),
  );
  expect((await readStatus(world.db)).escalations).toMatchObject([{ ticket: id, card: "failed" }]);
  expect(await world.readiness()).toMatchObject({
    code: 200,
    status: "degraded",
    checks: { triage: "is_archived" },
  });

  world.slack.channels.CTRIAGE.refuses = undefined;
  await world.dm("UGUEST", "I was charged twice");
  expect(world.slack.postsIn("CTRIAGE")).toMatchObject([
    { thread_ts: undefined },
    { text: expect.stringContaining("wrote") },
  ]);
  expect((await world.readiness()).status).toBe("ready");
});

test("a card in a triage channel that a guest can read holds no details", async () => {
  const world = await slackWorld();
  world.slack.channels.CTRIAGE.members.push("UGUEST");
  await world.link("UCUSTOMER", 12345);
  const [card] = await world.dm("UCUSTOMER", "I was charged twice");
  expect(shown(card)).toMatch(/<@ULEAD> Ticket #\d+ needs a person/);
  expect(JSON.stringify(card)).not.toMatch(/Priya|charged/);
});

test("a model that keeps promising a colleague without the action is not repeated; a person is offered", async () => {
  const world = await slackWorld({ withModel: true });
  world.model.script(...Array(2).fill("Good question. I'm getting a colleague to look at it."));
  const posts = await world.dm("UGUEST", "Do you ship to Iceland?");
  expect(posts.map(shown)).toEqual([expect.stringContaining("Would you like me to pass this")]);
  expect(shown(posts[0])).not.toContain("colleague");
});

test("a model that takes the action and says nothing still gives a card and a notice", async () => {
  const world = await slackWorld({ withModel: true });
  world.model.script(callTool("hand_off_to_person"), "");
  const [card, reply] = await world.dm("UGUEST", "What is your policy on returns?");
  expect(shown(card)).toContain("policy on returns");
  expect(shown(reply)).toContain("passed this to our support team");
});

test("a person is reached even when no ticket can be opened, and the ticket follows when it can", async () => {
  const world = await slackWorld();
  await world.rows("alter table tickets add constraint closed check (false) not valid");
  const [card, reply] = await world.dm("UGUEST", "I want to talk to a human");
  expect(shown(card)).toMatch(/<@ULEAD>.*talk to a human/s);
  expect(shown(reply)).toMatch(/couldn't handle your message.*passed this to our support team/s);
  expect((await readStatus(world.db)).failures).toMatchObject([
    { what: "message from slack:UGUEST", reason: expect.stringContaining("closed") },
  ]);
  expect(shown((await world.dm("UGUEST", "hello")).find(({ channel }) => channel === "DUGUEST"))).toContain(
    "Hello",
  );

  await world.fire("ticketless_alert");
  expect(await world.newTickets()).toEqual([]);
  await world.rows("alter table tickets drop constraint closed");
  await world.fire("ticketless_alert");
  const later = world.slack.postsIn("CTRIAGE").at(-1);
  await world.dm("ULEAD", "reply: Here I am", { channel: "CTRIAGE", thread_ts: later.ts });
  expect(shown(world.slack.postsIn("DUGUEST").at(-1))).toContain("Here I am");
  expect(await world.rows("select id::int, reason from reporting.escalations")).toEqual([
    { id: 1, reason: "failure" },
  ]);
});
