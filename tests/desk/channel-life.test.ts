import { expect, test } from "vitest";
import { decodeEvent } from "../../adapters/slack/events.ts";
import { channelState, setMode } from "../../src/desk/channels.ts";
import { lockKey, transaction } from "../../src/infra/postgres/database.ts";
import { BOT, buttonsOf, shown } from "../support/fake-slack.ts";
import { gate, until } from "../support/servers.ts";
import { slackWorld } from "../support/world.ts";

const wrapped = (event) => ({ type: "event_callback", event });
const notice = (subtype, more = {}) => ({
  type: "message",
  subtype,
  channel: "C1",
  user: "U1",
  ts: "1.1",
  ...more,
});
/** Slack may deliver any event twice. */
const tell = async (world, event) => [
  ...(await world.send(wrapped(event))),
  ...(await world.send(wrapped(event))),
];
const said = (posts) => posts.map((post) => `${post.channel}: ${shown(post)}`);

test.each([
  [
    { type: "channel_rename", channel: { id: "C1", name: "new" } },
    { became: "renamed", name: "new" },
  ],
  [
    { type: "group_rename", channel: { id: "C1", name: "new" } },
    { became: "renamed", name: "new" },
  ],
  [notice("channel_name", { name: "new" }), { became: "renamed", name: "new" }],
  [{ type: "channel_shared", channel: "C1" }, { became: "shared" }],
  [{ type: "channel_unshared", channel: "C1", is_ext_shared: false }, { became: "unshared" }],
  [{ type: "channel_unshared", channel: "C1", is_ext_shared: true }, null],
  [
    { type: "channel_id_changed", old_channel_id: "C1", new_channel_id: "C2" },
    { became: "moved", to: "slack:C2" },
  ],
  [{ type: "group_archive", channel: "C1" }, { became: "archived" }],
  [notice("channel_archive"), { became: "archived" }],
  [notice("group_unarchive"), { became: "restored" }],
  [{ type: "channel_deleted", channel: "C1" }, { became: "gone" }],
  [{ type: "group_left", channel: "C1" }, { became: "gone" }],
  [notice("channel_leave", { user: BOT }), { became: "gone" }],
  [notice("channel_leave"), null],
  [notice("channel_topic"), null],
])("Slack's %j is the change %j", (event, change) => {
  expect(decodeEvent(wrapped(event), BOT)).toEqual(change && { kind: "channel", channel: "C1", change });
});

test("a channel's link, mode, threads, tickets and waiting work follow it to a new id", async () => {
  const world = await slackWorld();
  const { channels } = world.slack;
  channels.GOLD = { members: [BOT, "USTAFF", "UCUSTOMER"] };
  await world.link("GOLD", 5);
  await setMode(world.db, "slack:GOLD", "mention", "command line");
  const first = world.slack.event("UCUSTOMER", `<@${BOT}> I was charged twice`, { channel: "GOLD" });
  const thread_ts = first.event.ts;
  await world.send(first);
  const [card] = world.slack.postsIn("CTRIAGE");
  const reply = (words) =>
    world.slack.event("ULEAD", `reply: ${words}`, { channel: "CTRIAGE", thread_ts: card.ts });

  // One post waits for another try, and one turn is in hand.
  world.slack.fault("chat.postMessage", {
    error: "service_unavailable",
    times: 99,
    when: ({ channel }) => channel === "GOLD",
  });
  await world.deliver(reply("First"));
  await until(async () => (await world.rows("select from outbox where failures > 0")).length > 0);
  const slow = gate();
  world.slack.fault("users.info", { before: slow.wait });
  const inHand = world.slack.event("UMEMBER", `<@${BOT}> How do I download an invoice?`, { channel: "GOLD" });
  await world.deliver({ ...inHand, is_ext_shared_channel: false });
  await until(() => slow.reached);
  channels.CNEW = channels.GOLD;
  channels.GOLD = { refuses: "channel_not_found" };
  const moved = { type: "channel_id_changed", old_channel_id: "GOLD", new_channel_id: "CNEW" };
  await world.deliver(wrapped(moved));
  slow.open();
  await tell(world, moved);

  expect(await world.send(first)).toEqual([]);
  await world.send(reply("Second"));
  const inThread = (ts) =>
    world.slack
      .postsIn("CNEW")
      .filter((post) => post.thread_ts === ts)
      .map(shown);
  expect(inThread(thread_ts)).toEqual([expect.stringContaining("First"), expect.stringContaining("Second")]);
  expect(inThread(inHand.event.ts)).toEqual([expect.stringContaining("Billing")]);
  const followUp = await world.dm("UCUSTOMER", "It was on invoice 88", { channel: "CNEW", thread_ts });
  expect(followUp).toMatchObject([{ thread_ts: card.ts, text: expect.stringContaining("invoice 88") }]);
  expect(await channelState(world.db, "slack:CNEW")).toMatchObject({ mode: "mention", isLinked: true });
  expect((await channelState(world.db, "slack:GOLD")).isLinked).toBe(false);

  expect(said(await tell(world, { type: "channel_shared", channel: "CNEW" }))).toEqual([
    expect.stringMatching(/^CTRIAGE: slack:CNEW is now shared.*stays linked to .*customer 5/),
  ]);
});

test("a channel in auto mode does not begin to answer outsiders when it is shared, with or without the event", async () => {
  const world = await slackWorld();
  const { channels } = world.slack;
  const ask = (user, channel) => world.dm(user, "How do I download an invoice?", { channel });
  for (const channel of ["CTOLD", "CUNTOLD"]) {
    channels[channel] = { members: [BOT, "UMEMBER"] };
    await setMode(world.db, `slack:${channel}`, "auto", "command line");
    await ask("UMEMBER", channel);
    // Triage is asked whose the earlier channel is in the background, at any moment.
    expect(world.slack.postsIn(channel)).toHaveLength(1);
    channels[channel] = { members: [BOT, "UMEMBER", "UOTHER"], is_ext_shared: true };
    if (channel === "CTOLD") await tell(world, { type: "channel_shared", channel });
    await ask("UOTHER", channel);
    expect(world.slack.postsIn(channel)).toHaveLength(1);
    const news = world.slack
      .postsIn("CTRIAGE")
      .filter((post) => shown(post).includes(`${channel} is now shared`));
    expect(news.map(shown)).toEqual([expect.stringContaining("from auto to mention")]);
  }

  channels.CFIRST = { members: [BOT, "UMEMBER", "UOTHER"], is_ext_shared: true };
  await setMode(world.db, "slack:CFIRST", "auto", "command line");
  for (const user of ["UOTHER", "UMEMBER"]) await world.dm(user, "thanks", { channel: "CFIRST" });
  expect(said(world.slack.posts).filter((text) => /CFIRST.*auto mode/.test(text))).toEqual([
    expect.stringMatching(/^CTRIAGE: /),
  ]);
  expect((await channelState(world.db, "slack:CFIRST")).mode).toBe("auto");

  // A move waits for whoever is changing the new id's row.
  const held = gate();
  const holding = transaction(world.db, async (tx) => {
    await lockKey(tx, "life of slack:CSECOND");
    await held.wait();
  });
  await until(() => held.reached);
  const moving = world.deliver(
    wrapped({ type: "channel_id_changed", old_channel_id: "CFIRST", new_channel_id: "CSECOND" }),
  );
  const waiters =
    "select from pg_stat_activity where datname = current_database() and wait_event = 'advisory'";
  await until(async () => (await world.rows(waiters)).length > 0).finally(held.open);
  await Promise.all([holding, moving]);

  await setMode(world.db, "slack:CTOLD", "auto", "command line");
  await tell(world, { type: "channel_shared", channel: "CTOLD" });
  expect((await channelState(world.db, "slack:CTOLD")).mode).toBe("auto");
  channels.CNOTOURS = { members: ["UOTHER"], is_ext_shared: true, is_member: false };
  await tell(world, { type: "channel_shared", channel: "CNOTOURS" });
  expect(await world.rows("select from channel_questions where channel = 'slack:CNOTOURS'")).toEqual([]);
});

test("staff hear once that an archived channel's tickets cannot be answered, and leads of what befalls triage", async () => {
  const world = await slackWorld();
  await world.mention("UGUEST", "COPEN", "I was charged twice");
  const [[card], [{ id }]] = [world.slack.postsIn("CTRIAGE"), await world.newTickets()];
  const answer = (await world.mention("UMEMBER", "COPEN", "How do I download an invoice?")).at(-1);
  await tell(world, { type: "channel_rename", channel: { id: "COPEN", name: "old-help" } });
  const posts = [
    ...(await tell(world, { type: "channel_archive", channel: "COPEN" })),
    ...(await tell(world, notice("channel_archive", { channel: "COPEN" }))),
  ];
  expect(posts).toHaveLength(2);
  expect(shown(posts.find(({ thread_ts }) => thread_ts === card.ts))).toContain("Replies can't reach");
  expect(shown(posts.find(({ thread_ts }) => !thread_ts))).toContain(
    `#old-help (slack:COPEN) has been archived, so replies to ticket #${id} can't reach it. Unarchive it`,
  );
  await world.press("UMEMBER", answer, buttonsOf(answer)[0].text.text);
  expect(said(world.slack.posts).join()).not.toContain("open again");
  expect(said(await tell(world, { type: "channel_unarchive", channel: "COPEN" }))).toEqual([
    expect.stringContaining("open again"),
  ]);

  const toLeads = [
    ...(await tell(world, { type: "channel_shared", channel: "CTRIAGE" })),
    ...(await tell(world, { type: "group_left", channel: "CTRIAGE" })),
    ...(await tell(world, {
      type: "channel_id_changed",
      old_channel_id: "CTRIAGE",
      new_channel_id: "CLATER",
    })),
  ];
  expect(said(toLeads)).toEqual([
    expect.stringMatching(/^DULEAD: .*is now shared.*leave the details out/),
    expect.stringMatching(/^DULEAD: .*I was removed/),
    expect.stringMatching(/^DULEAD: .*now has the id slack:CLATER.*DESKHAND_TRIAGE/),
  ]);
});
