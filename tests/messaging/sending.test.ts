import { expect, test } from "vitest";
import { shown } from "../support/fake-slack.ts";
import { until } from "../support/servers.ts";
import { slackWorld } from "../support/world.ts";

const attempts = (world) => world.slack.calls.filter(({ method }) => method === "chat.postMessage").length;

test.each([
  ["a direct chat", (world) => world.dm("UGUEST", "hello"), 1],
  ["a thread", (world) => world.mention("UGUEST", "COPEN", "hello"), 1],
  ["a private answer", (world) => world.mention("USTAFF", "COPEN", "show customer 5"), 2],
])("a post whose response was lost is found again, not repeated: %s", async (_, act, posts) => {
  const world = await slackWorld();
  world.slack.fault("chat.postMessage", { loseResponse: true });
  expect(await act(world)).toHaveLength(posts);
  expect(attempts(world)).toBe(posts);
});

test("when the thread cannot be read back, the post is sent again rather than lost", async () => {
  const world = await slackWorld();
  world.slack.fault("chat.postMessage", { status: 500 });
  world.slack.fault("conversations.replies", { error: "missing_scope" });
  expect(await world.mention("UGUEST", "COPEN", "hello")).toHaveLength(1);
});

test("a rate-limited post is not overtaken by the next", async () => {
  const world = await slackWorld();
  world.slack.fault("chat.postMessage", { status: 429 });
  await world.deliver(world.slack.event("USTAFF", "show customer 4"));
  await until(() => attempts(world) === 1);
  await world.dm("USTAFF", "show customer 5");
  expect(world.slack.posts.map(shown)).toEqual([
    expect.stringContaining("Customer 4"),
    expect.stringContaining("Customer 5"),
  ]);
});

test("blocks that Slack refuses go as plain text", async () => {
  const world = await slackWorld();
  world.slack.fault("chat.postMessage", { error: "msg_blocks_too_long" });
  expect(await world.dm("USTAFF", "show customer 5")).toMatchObject([
    { blocks: undefined, text: expect.stringContaining("Dana") },
  ]);
});

test("a reply of several posts goes on from the page that failed", async () => {
  const world = await slackWorld({ withModel: true });
  // Escaped, an answer within the model's limit grows to three posts.
  world.model.script(
    Array.from({ length: 400 }, (_, index) => `Paragraph ${index} of this & that & these & those.`).join(
      "\n\n",
    ),
  );
  world.slack.fault("chat.postMessage", { loseResponse: true, when: () => world.slack.posts.length === 1 });
  const posts = await world.dm("UGUEST", "What is your policy on returns?");
  expect(posts.length).toBeGreaterThan(2);
  expect(posts.flatMap((post) => shown(post).match(/\d+/g).map(Number))).toEqual([...Array(400).keys()]);
});

test("a reply that is refused for good is shown to staff", async () => {
  const world = await slackWorld();
  world.slack.channels.COPEN.refuses = "not_in_channel";
  const posts = await world.mention("UGUEST", "COPEN", "hello");
  expect(posts).toMatchObject([
    { channel: "CTRIAGE", text: expect.stringMatching(/slack:COPEN \(I am not in the channel\)/) },
  ]);
});
