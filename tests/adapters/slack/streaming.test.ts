import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { streamText } from "../../../adapters/slack/stream-text.ts";
import { parseMarkdown } from "../../../src/domain/markdown.ts";
import { say } from "../../../src/domain/reply.ts";
import { shown } from "../../support/fake-slack.ts";
import { slackAdapter } from "../../support/slack/adapter.ts";

const REPLY = [{ type: "markdown", text: "The **whole** answer." }];
const WHOLE = "The *whole* answer.";
const FIRST = "See [the **guide**](https://example.com/a?b=1&c=2) if a < b.";

/** A stream in a direct chat of its own. Each `finish` is made by a new worker, as after a crash. */
async function startIn({ slack, adapter, worker }, channel, thread) {
  const place = { platform: "slack", kind: "direct", channel, thread };
  const startedAt = new Date();
  const started = await adapter.streaming.start(place, FIRST, `stream-${channel}`);
  const stream = {
    id: started.postId ?? null,
    marker: `stream-${channel}`,
    startedAt: startedAt.toISOString(),
    text: FIRST,
  };
  return {
    ...started,
    finish: (isRepeat = false) =>
      worker().streaming.finish(place, stream, REPLY, { marker: "reply", isRepeat }),
    findReply: () => adapter.findSent(place, "reply", startedAt),
    seen: () => slack.postsIn(channel).map(shown),
  };
}

describe.each([
  { name: "a thread", thread: "1.000001", start: "chat.startStream", grow: "chat.appendStream" },
  { name: "a chat with no thread", thread: null, start: "chat.postMessage", grow: "chat.update" },
])("in $name", ({ thread, start, grow }) => {
  test("one message grows and becomes the reply, which is found only then", async () => {
    const world = await slackAdapter();
    world.slack.quirks.dropsMetadata = true;
    const stream = await startIn(world, "DONE", thread);
    await stream.extend(`${FIRST} Tell <`);
    await stream.extend(`${FIRST} Tell <!channel> now.`);
    expect(world.takeCalls()).toEqual([start, grow, grow]);
    expect(await stream.findReply()).toBeNull();

    const sent = { outcome: "sent", postId: stream.postId };
    expect([await stream.finish(), await stream.finish(true)]).toEqual([sent, sent]);
    expect(await stream.findReply()).toBe(stream.postId);
    expect(world.slack.posts.map((post) => post.thread_ts ?? null)).toEqual([thread]);
    expect(world.slack.posts[0].versions.map(({ text }) => text.replaceAll("\u200B", ""))).toEqual([
      expect.stringMatching(/^See .* if a < b\.$/),
      expect.stringMatching(/if a < b\. Tell <$/),
      expect.stringMatching(/if a < b\. Tell <!channel> now\.$/),
      WHOLE,
      WHOLE,
    ]);
  });

  test("whatever goes wrong, one whole answer is left", async () => {
    const world = await slackAdapter();
    const { slack } = world;
    const once = (method, how) => () => slack.fault(method, how);
    const mishaps = {
      DLOSTSTART: { before: once(start, { loseResponse: true }) },
      DNEVERSTARTED: { before: once(start, { status: 500 }) },
      DREMOVED: { after: () => slack.deleted.push(slack.posts.pop()) },
      DEXPIRED: { after: () => Object.assign(slack.posts.at(-1), { streaming_state: "completed" }) },
      DLOSTREWRITE: { after: once("chat.update", { loseResponse: true }), first: "unknown" },
      DFIXED: { after: once("chat.update", { error: "cant_update_message" }) },
      DLOSTPOST: {
        after() {
          slack.fault("chat.update", { error: "block_mismatch" });
          slack.fault("chat.postMessage", { loseResponse: true });
        },
        first: "unknown",
      },
      DNOTREMOVED: {
        after() {
          slack.fault("chat.update", { error: "edit_window_closed", times: 2 });
          slack.fault("chat.delete", { status: 500 });
        },
        first: "retry",
      },
      DLIMITED: { after: once(thread ? "chat.stopStream" : "chat.update", { status: 429, retryAfter: 60 }) },
    };
    for (const [channel, { before, after, first = "sent" }] of Object.entries(mishaps)) {
      before?.();
      const stream = await startIn(world, channel, thread);
      after?.();
      expect((await stream.finish()).outcome, channel).toBe(first);
      const again = await stream.finish(true);
      expect(stream.seen(), channel).toEqual([WHOLE]);
      expect(again, channel).toEqual({ outcome: "sent", postId: await stream.findReply() });
    }
  });

  test("it stops growing at what one post holds, and a failure to grow is reported", async () => {
    const world = await slackAdapter();
    const stream = await startIn(world, "DLONG", thread);
    world.slack.fault(grow, { status: 500 });
    await expect(stream.extend(`${FIRST} More.`)).rejects.toThrow();
    const long = await startIn(world, "DLONGER", thread);
    await long.extend(`${FIRST} ${"word ".repeat(3000)}`);
    expect(long.seen()[0].length).toBeLessThan(12_000);
  });
});

test("a stream whose start was lost is told from the thread's other messages", async () => {
  const world = await slackAdapter();
  const place = { platform: "slack", kind: "direct", channel: "DONE", thread: "1.000001" };
  await world.adapter.send(place, [say("See the guide")], { marker: "earlier", isRepeat: false });
  await world.adapter.streaming.start(place, "Another answer.", "other");
  world.slack.fault("chat.startStream", { loseResponse: true });
  const stream = await startIn(world, place.channel, place.thread);
  await stream.finish();
  expect(stream.seen()).toEqual(["See the guide", "Another answer.", WHOLE]);
});

test("where Slack refuses streams, a post grows instead; channels get neither", async () => {
  const world = await slackAdapter();
  world.slack.fault("chat.startStream", { error: "unknown_method" });
  const stream = await startIn(world, "DONE", "1.000001");
  expect([stream.outcome, (await stream.finish()).postId]).toEqual(["sent", stream.postId]);
  const kinds = ["direct", "group", "channel"];
  expect(kinds.map((kind) => world.adapter.streaming.showsIn({ kind }))).toEqual(["words", null, null]);
});

test("all workers' streams together leave half of Slack's rewrites for cards", async () => {
  const world = await slackAdapter();
  const elsewhere = { ...world, adapter: world.worker() };
  const streams = [await startIn(world, "DONE", null), await startIn(elsewhere, "DTWO", null)];
  for (let words = 1; words <= 15; words++)
    for (const stream of streams) await stream.extend(FIRST + " more".repeat(words));
  const late = await startIn(elsewhere, "DLATE", null);
  expect([late.outcome, late.seen()]).toEqual(["retry", []]);
  for (const stream of streams) await stream.finish();
  expect(streams.map((stream) => stream.seen())).toEqual([[WHOLE], [WHOLE]]);
  expect(world.takeCalls().filter((method) => method === "chat.update")).toHaveLength(25);
});

test("however a text is cut, what is streamed only grows, and holds no mention, image or unsafe link", () => {
  const piece = fc.constantFrom(
    ..."<>![]():@ \n`\\a",
    ...[
      "<!here>",
      "<@U1>",
      "@here",
      "](",
      "[a](https://a.io)",
      "![a](https://a.io)",
      "[a](javascript:x)",
      "[a]: tel:1",
    ],
  );
  const nodesOf = (node) => [node, ...(node.children ?? []).flatMap(nodesOf)];
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 12 }), (pieces) => {
      const text = pieces.join("");
      const whole = streamText(text);
      const starts = [...text].map((_, length) => streamText(text.slice(0, length)));
      expect(starts.filter((start) => !whole.startsWith(start))).toEqual([]);
      expect(whole).not.toMatch(/<[!@#\w]|\B@here/);
      const isUnsafe = ({ type, url }) => type === "image" || (url && !/^(?:https|mailto):/.test(url));
      expect(nodesOf(parseMarkdown(whole)).filter(isUnsafe)).toEqual([]);
    }),
    { seed: 1, numRuns: 200 },
  );
  expect(streamText("**Mail** a@b.co, or see [this](https://a.io).")).toBe(
    "**Mail** a@b.co, or see [this](https://a.io).",
  );
});
