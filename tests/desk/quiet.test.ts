import { describe, expect, test } from "vitest";
import { shown } from "../support/fake-slack.ts";
import { until } from "../support/servers.ts";
import { slackWorld } from "../support/world.ts";
import { stage } from "./stage.ts";

describe.each(["slack", "teams"])("on %s", (platform) => {
  test("a linked channel is answered without a mention, but not its chatter, nor staff, nor talk with staff", async () => {
    const { front } = await stage(platform);
    const answers = async (who, text) => front.read(await front.start(who, text)).length;
    expect(await answers("customer", "what plan am I on?")).toBe(1);
    for (const text of ["anyone up for lunch?", "good morning team", "thanks everyone!"])
      expect(await answers("customer", text), text).toBe(0);
    const thread = await front.start("staff", "Hi all, the export was broken this morning and is fixed now");
    await front.write("customer", thread, "Was the CSV export affected as well?");
    expect(front.read(thread)).toEqual([]);
  });

  test("a lead sets the mode in chat, and nobody else can", async () => {
    const { front, last } = await stage(platform);
    const answers = async (text) => front.read(await front.start("customer", text)).length;
    expect(last(front, await front.start("staff", "@bot mode off")).text).toBe("Only a lead can do that.");
    await front.start("lead", "@bot set mode to mention");
    expect([await answers("what plan am I on?"), await answers("@bot what plan am I on?")]).toEqual([0, 1]);
    await front.start("lead", "@bot mode off");
    expect(await answers("@bot what plan am I on?")).toBe(0);
    await front.start("lead", "@bot mode auto");
    expect(await answers("what plan am I on?")).toBe(1);
  });

  test("in draft mode an answer goes to triage, is sent, edited or discarded once, and the choice is recorded", async () => {
    const { world, front, back } = await stage(platform);
    await front.start("lead", "@bot mode draft");
    const threads = [];
    for (let count = 0; count < 4; count++) threads.push(await front.start("customer", "what plan am I on?"));
    expect(threads.flatMap(front.read)).toEqual([]);
    const cards = back.cards().map(({ post }) => ({ post: structuredClone(post) }));
    await world.restart();
    await back.press("member", cards[0], "Discard");
    await back.press("staff", cards[0], "Send");
    await back.press("staff", cards[0], "Send");
    await back.press("staff", cards[1], "Edit", "You are on our best plan.");
    await back.press("staff", cards[2], "Discard");
    await front.write("staff", threads[3], "Premium!");
    await back.press("lead", cards[3], "Send");
    expect(threads.map((thread) => front.read(thread).map(({ text }) => text))).toEqual([
      [expect.stringContaining("premium")],
      ["You are on our best plan."],
      [],
      [],
    ]);
    expect((await world.rows("select status from drafts order by id")).map(({ status }) => status)).toEqual([
      "sent",
      "edited",
      "discarded",
      "overtaken",
    ]);
  });
});

test("thanks in a thread get a reaction, and a bystander's remark opens no ticket", async () => {
  const world = await slackWorld();
  const [{ thread_ts }] = await world.mention("USTAFF", "CTRIAGE", "show customer 5");
  const thread = { channel: "CTRIAGE", thread_ts };
  expect(await world.dm("ULEAD", "yeah she was charged twice last month", thread)).toEqual([]);
  expect(await world.dm("USTAFF", "thanks!", thread)).toEqual([]);
  await expect
    .poll(() => world.slack.calls.filter(({ method }) => method === "reactions.add").length)
    .toBe(1);
  expect(await world.newTickets()).toEqual([]);
});

test("while paused nobody is answered, and requests reach triage", async () => {
  const world = await slackWorld();
  await world.dm("ULEAD", "pause");
  for (const text of ["hello", "what plan am I on?", "are you there"]) await world.dm("UGUEST", text);
  expect(world.slack.postsIn("DUGUEST")).toEqual([]);
  expect(world.slack.postsIn("CTRIAGE").map(shown)).toEqual([
    expect.stringMatching(/paused.*what plan am I on/s),
    expect.stringContaining("are you there"),
  ]);
  await world.dm("ULEAD", "resume");
  expect(await world.dm("UMEMBER", "hello")).toHaveLength(1);
});

describe("a burst", () => {
  test.each([
    ["a direct chat", "DUCUSTOMER", ""],
    ["top-level messages in a linked channel", "CSHARED", ""],
    ["top-level mentions", "COPEN", "<@UBOT> "],
  ])(
    "in %s gets one reply and one ticket, as soon as the request is complete",
    async (_, channel, mention) => {
      // The wait is far longer than the test, so only the request can end it.
      const world = await slackWorld({ policy: { bursts: { wait: "1h" } } });
      await world.link("CSHARED", 5);
      for (const text of ["hi", "quick question", "I was charged twice"])
        await world.deliver(world.slack.event("UCUSTOMER", mention + text, { channel }));
      await world.settled();
      expect(world.slack.postsIn(channel).map(shown)).toEqual([expect.stringContaining("opened ticket")]);
      expect(await world.newTickets()).toHaveLength(1);
    },
  );

  test("that never comes leaves its hello to be answered", async () => {
    const world = await slackWorld({ policy: { bursts: { wait: "1s" } } });
    expect((await world.dm("UGUEST", "hi")).map(shown)).toEqual([expect.stringContaining("Hello")]);
  });
});

test("someone who floods the bot is told once and slowed, loses nothing, and delays nobody", async () => {
  const world = await slackWorld({ policy: { flood: { messages_a_minute: 3, then_one_every: "1h" } } });
  for (let id = 1; id <= 6; id++) await world.deliver(world.slack.event("USTAFF", `show customer ${id}`));
  await world.deliver(world.slack.event("UGUEST", "what can you do?"));
  await until(() => world.slack.posts.length === 5);
  expect(
    world.slack.postsIn("DUSTAFF").filter((post) => shown(post).includes("a lot of messages")),
  ).toHaveLength(1);

  await world.rows("update inbox set not_before = now()");
  await world.settled();
  expect(
    world.slack.postsIn("DUSTAFF").flatMap((post) => /Customer (\d)/.exec(post.text)?.[1] ?? []),
  ).toEqual(["1", "2", "3", "4", "5", "6"]);
});
