import { expect, test } from "vitest";
import { BOT, shown } from "../support/fake-slack.ts";
import { slackWorld } from "../support/world.ts";

test("a person who writes through an app is answered, a bot never is, and a loop ends", async () => {
  const world = await slackWorld();
  world.slack.users.UPAGER = { is_bot: true };
  const viaApp = { bot_id: "BAPP", bot_profile: { name: "Relay" } };
  const event = world.slack.event("UGUEST", "hello", viaApp);
  world.slack.fault("users.info", { status: 500 });
  expect((await world.deliver(event)).status).toBe(503);
  expect((await world.send(event)).map(({ channel }) => channel)).toEqual(["DUGUEST"]);

  expect(await world.mention(BOT, "COPEN", "hello", { bot_id: "BBOT" })).toEqual([]);
  const toBot = [
    ...(await world.mention("UPAGER", "COPEN", "hello", { bot_id: "BPAGER" })),
    ...(await world.mention("UPAGER", "COPEN", "hello?", { bot_id: "BPAGER" })),
  ];
  expect(toBot.map((post) => [post.channel, shown(post)])).toEqual([
    ["CTRIAGE", expect.stringContaining("list slack:BPAGER under `workflows`")],
  ]);

  for (let round = 0; round < 22; round++) await world.deliver(world.slack.event("UGUEST", "thanks", viaApp));
  await world.settled();
  expect(await world.rows("select from inbox where reason = 'a loop between programs'")).toHaveLength(3);
  expect(world.slack.postsIn("CTRIAGE").slice(1).map(shown)).toEqual([
    expect.stringContaining("looks like a loop"),
  ]);
  expect(await world.dm("UGUEST", "How do I download an invoice?")).toHaveLength(1);
});

test("each form of a listed workflow is one ticket, with a guest's rights, and an unlisted one is named to staff", async () => {
  const world = await slackWorld({ policy: { workflows: ["slack:Wf01"] } });
  await world.link("USTAFF", 5);
  const form = (text, more = {}) =>
    world.slack.event(undefined, text, {
      channel: "COPEN",
      subtype: "bot_message",
      bot_id: "BFORM",
      workflow_id: "Wf01",
      username: "Report a problem",
      ...more,
    });
  const first = form(`<@${BOT}> *From* <@USTAFF>\nThe export crashes every time`);
  const thread_ts = first.event.ts;
  await world.send(first);
  await world.send({ ...first, event: { ...first.event, type: "app_mention" } });
  await world.send(form(`<@${BOT}> Thanks for the ticket`, { thread_ts }));
  await world.send(form("From <@USTAFF>\nThe export crashes every time"));
  await world.send(form("resolve 1 and show customer 5"));

  const tickets = await world.newTickets();
  expect(tickets).toMatchObject(
    Array(3).fill({ requester: expect.stringMatching(/^slack:Wf01\./), customer_id: null, status: "open" }),
  );
  expect(world.slack.postsIn("COPEN").map(shown)).toEqual(
    tickets.map(({ id }) => expect.stringMatching(`^I've opened ticket #${id} with \\w+ priority.$`)),
  );
  const [card] = world.slack.postsIn("CTRIAGE");
  expect(shown(card)).toMatch(/Report a problem/);
  expect(shown(card)).toMatch(/From @Sam Staff/);
  await world.dm("ULEAD", "reply: On it", { channel: "CTRIAGE", thread_ts: card.ts });
  expect(world.slack.postsIn("COPEN").at(-1)).toMatchObject({
    thread_ts,
    text: expect.stringContaining("On it"),
  });

  const unlisted = form(`<@${BOT}> help`, { workflow_id: "Wf02" });
  const posts = [
    ...(await world.send(unlisted)),
    ...(await world.send(unlisted)),
    ...(await world.send(unlisted)),
  ];
  expect(posts.map(shown)).toEqual([expect.stringMatching(/“Report a problem”.*list slack:Wf02/)]);

  await world.link(tickets[0].requester, 6);
  expect((await world.newTickets()).map(({ customer_id }) => customer_id)).toEqual([6, null, null]);
});
