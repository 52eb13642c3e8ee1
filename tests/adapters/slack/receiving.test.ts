import { describe, expect, test } from "vitest";
import { APP_TOKEN, BOT, shown, sign } from "../../support/fake-slack.ts";
import { gate, until } from "../../support/servers.ts";
import { slackWorld } from "../../support/world.ts";

const outcomes = (world) => world.rows("select status, reason from inbox order by id");

describe("copies of one message", () => {
  test("get one answer, whatever their retry marks say and across a restart", async () => {
    const world = await slackWorld();
    const event = world.slack.event("UGUEST", "where is order 1042?");
    await world.deliver(event, { "x-slack-retry-num": "0" });
    await world.deliver(event, { "x-slack-retry-num": "1" });
    await world.restart();
    await world.deliver(event, { "x-slack-retry-num": "0" });
    await world.deliver(world.slack.event("UMEMBER", "hello"), { "x-slack-retry-num": "2" });
    await world.settled();
    expect(world.slack.posts.map(({ channel }) => channel).sort()).toEqual(["DUGUEST", "DUMEMBER"]);
    expect(await outcomes(world)).toHaveLength(2);
  });

  test.each(["message first", "mention first", "at once"])(
    "as a message and a mention get one answer: %s",
    async (order) => {
      const world = await slackWorld();
      const message = world.slack.event("UGUEST", `<@${BOT}> hello`, { channel: "COPEN" });
      const mention = {
        ...message,
        event_id: "EvOther",
        team_id: "TOTHER",
        event: { ...message.event, type: "app_mention", channel_type: undefined },
      };
      if (order === "at once") await Promise.all([world.deliver(message), world.deliver(mention)]);
      else
        for (const copy of order === "message first" ? [message, mention] : [mention, message])
          await world.deliver(copy);
      await world.settled();
      expect(world.slack.posts).toMatchObject([{ channel: "COPEN", thread_ts: message.event.ts }]);
    },
  );
});

describe("in a channel", () => {
  test("follow-ups need no mention, also when broadcast; a bare file goes on the ticket, or is asked about", async () => {
    const world = await slackWorld();
    await world.mention("UGUEST", "COPEN", "The export crashes every time");
    const [{ thread_ts }] = world.slack.postsIn("COPEN");
    const follow = async (text, fields) =>
      (await world.dm("UGUEST", text, { channel: "COPEN", thread_ts, ...fields })).filter(
        ({ channel }) => channel === "COPEN",
      );
    expect((await follow("still broken", { subtype: "thread_broadcast" })).map(shown)).toEqual([
      expect.stringContaining("added this to ticket"),
    ]);
    const file = { subtype: "file_share", files: [{ name: "screen.png" }] };
    expect((await follow("", file)).map(shown)).toEqual([expect.stringContaining("added this to ticket")]);
    expect(await world.rows("select from ticket_events where text like '%screen.png%'")).toHaveLength(1);
    expect((await world.dm("UMEMBER", "", file)).map(shown)).toEqual([
      expect.stringContaining("can't read attachments"),
    ]);
  });

  test("the bot keeps out of talk that is not for it, says why in its record, and keeps none of that text", async () => {
    const world = await slackWorld();
    world.slack.users.UOTHERBOT = { is_bot: true };
    const [{ thread_ts }] = await world.mention("UGUEST", "COPEN", "hello");
    const posts = [
      ...(await world.dm("UMEMBER", "lunch is broken today", { channel: "COPEN" })),
      ...(await world.dm("UGUEST", "<@UMEMBER> did you see this?", { channel: "COPEN", thread_ts })),
      ...(await world.dm("USTAFF", "I'll refund you today", { channel: "COPEN", thread_ts })),
      ...(await world.dm("UOTHERBOT", "I was charged twice", {
        channel: "COPEN",
        thread_ts,
        bot_id: "BOTHER",
      })),
    ];
    expect(posts).toEqual([]);
    expect((await outcomes(world)).slice(1).map(({ reason }) => reason)).toEqual([
      "not addressed to the bot",
      "meant for a colleague",
      "staff talking to the asker",
    ]);
    expect(await world.rows("select from inbox where content::text like '%lunch%'")).toEqual([]);
  });

  test("an edit that adds the mention is answered, once", async () => {
    const world = await slackWorld();
    const first = world.slack.event("UGUEST", "hello", { channel: "COPEN" });
    const edited = {
      ...first,
      event: { ...first.event, type: "app_mention", text: `<@${BOT}> hello`, edited: { ts: "1" } },
    };
    for (const payload of [first, edited, edited]) await world.send(payload);
    expect(world.slack.posts).toHaveLength(1);
  });

  test("a top-level message joins the same person's unanswered one", async () => {
    const world = await slackWorld();
    const slow = gate();
    world.slack.fault("users.info", { before: slow.wait });
    const first = world.slack.event("UGUEST", `<@${BOT}> hi`, { channel: "COPEN" });
    await world.deliver(first);
    await world.deliver(world.slack.event("UGUEST", "I was charged twice", { channel: "COPEN" }));
    slow.open();
    await world.settled();
    expect(world.slack.postsIn("COPEN").at(-1)).toMatchObject({
      thread_ts: first.event.ts,
      text: expect.stringContaining("opened ticket"),
    });
  });
});

test("a message that is edited or deleted while it waits is answered as it now stands", async () => {
  const world = await slackWorld();
  const slow = gate();
  world.slack.fault("users.info", { before: slow.wait });
  await world.deliver(world.slack.event("USTAFF", "thanks"));
  await until(() => slow.reached);
  const [edited, deleted] = ["show customer 4", "show customer 6"].map((text) =>
    world.slack.event("USTAFF", text),
  );
  const message = { ...edited.event, text: "show customer 5", edited: { ts: "1" } };
  await world.deliver(edited);
  await world.deliver(deleted);
  await world.deliver(
    world.slack.event(undefined, undefined, { channel: "DUSTAFF", subtype: "message_changed", message }),
  );
  await world.deliver(
    world.slack.event(undefined, undefined, {
      channel: "DUSTAFF",
      subtype: "message_deleted",
      deleted_ts: deleted.event.ts,
    }),
  );
  slow.open();
  await world.settled();
  expect(world.slack.posts.map(shown)).toEqual([
    expect.stringContaining("welcome"),
    expect.stringContaining("Dana"),
  ]);
});

describe("bad input", () => {
  const post = (world, body, headers) =>
    fetch(`${world.serviceUrl}/slack/events`, {
      method: "POST",
      body,
      headers: { "content-type": "application/json", ...headers },
    });

  test("is refused with the right status, and nothing is stored", async () => {
    const world = await slackWorld();
    const body = JSON.stringify(world.slack.event("UGUEST", "hello"));
    const huge = JSON.stringify(world.slack.event("UGUEST", "x".repeat(1_000_001)));
    const responses = [
      await post(world, body, {}),
      await post(world, body, sign(body, { secret: "wrong" })),
      await post(world, body, sign(body, { at: Math.floor(Date.now() / 1000) - 600 })),
      await post(world, "{oops", sign("{oops")),
      await post(world, huge, sign(huge)),
      await post(world, "null", sign("null")),
      await world.deliver({ type: "event_callback", event: { type: "something_new" } }),
      await world.deliver({ type: "event_callback", event: { type: "message", text: 5 } }),
    ];
    expect(responses.map(({ status }) => status)).toEqual([401, 401, 401, 400, 413, 200, 200, 200]);
    expect(await outcomes(world)).toEqual([]);
    expect(await (await world.deliver({ type: "url_verification", challenge: "abc" })).json()).toEqual({
      challenge: "abc",
    });
  });

  test("an event that cannot be stored is not acknowledged, and its next copy is answered", async () => {
    const world = await slackWorld();
    const event = world.slack.event("UGUEST", "hello");
    await world.rows("alter table inbox add constraint closed check (false) not valid");
    expect((await world.deliver(event)).status).toBe(503);
    await world.rows("alter table inbox drop constraint closed");
    expect(await world.send(event)).toHaveLength(1);
  });

  test("a message over the limit is refused, and one at the limit is answered", async () => {
    const world = await slackWorld();
    const complaint = "I was charged twice. ";
    expect(shown((await world.dm("UGUEST", complaint.padEnd(40_001, "x")))[0])).toContain(
      "the limit is 40,000 characters",
    );
    expect(await world.newTickets()).toEqual([]);
    await world.dm("UGUEST", complaint.padEnd(40_000, "x"));
    expect(await world.newTickets()).toHaveLength(1);
  });

  test("NUL, half an emoji and a card number are cleaned before they are stored or sent to the model", async () => {
    const world = await slackWorld({ withModel: true });
    await world.dm("UGUEST", "I was charged twice for invoice\u0000 88 \ud83d on card 4242 4242 4242 4242");
    expect((await world.newTickets())[0].issue).toBe(
      "I was charged twice for invoice 88 \uFFFD on card [card ending 4242]",
    );
    expect(JSON.stringify([world.model.requests, await world.rows("select * from inbox")])).not.toContain(
      "4242 4242",
    );
  });
});

describe("Socket Mode", () => {
  const env = { SLACK_APP_TOKEN: APP_TOKEN, SLACK_SIGNING_SECRET: undefined };
  const push = ({ slack }, envelope_id, payload) =>
    slack.socket.current.send(
      JSON.stringify({ envelope_id, type: payload.event ? "events_api" : "interactive", payload }),
    );
  const ready = (world) => until(async () => (await world.readiness()).code === 200);

  test("acknowledges only what it has stored, and takes button presses", async () => {
    const world = await slackWorld({ env });
    await ready(world);
    await world.rows("alter table inbox add constraint refuse check (sender <> 'slack:UMEMBER') not valid");
    push(world, "unstored", world.slack.event("UMEMBER", "hello"));
    push(world, "stored", world.slack.event("UGUEST", "Do you ship to Iceland?"));
    await until(() => world.slack.posts.length === 1);
    push(world, "press", world.slack.press("UGUEST", world.slack.posts[0], "Talk to a person"));
    await until(
      () => world.slack.postsIn("CTRIAGE").length === 1 && world.slack.socket.acks.includes("press"),
    );
    expect(world.slack.socket.acks).toEqual(["stored", "press"]);
  });

  test("reconnects after failed handshakes, a failed call and a refresh, and readiness follows it", async () => {
    const world = await slackWorld({ env });
    const { socket } = world.slack;
    await ready(world);
    socket.dropHandshakes = 2;
    world.slack.fault("apps.connections.open", { status: 500 });
    socket.current.terminate();
    await expect
      .poll(() => world.readiness())
      .toMatchObject({ code: 503, checks: { slack: expect.stringContaining("Socket Mode") } });
    await ready(world);
    expect(socket.connections).toBe(4);

    socket.current.send(JSON.stringify({ type: "disconnect", reason: "refresh_requested" }));
    await until(() => socket.connections === 5);
    push(world, "after", world.slack.event("UGUEST", "hello"));
    await expect.poll(() => world.slack.posts.length).toBe(1);
  });
});
