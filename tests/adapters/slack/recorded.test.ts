import { expect, test } from "vitest";
import { outsidePayloads } from "../../support/outside-data.ts";
import { slackWorld } from "../../support/world.ts";
import { slackPayloads } from "./payloads.ts";

/** Recordings come with no expectations, so each gets the one that its fields call for. */
function withExpectations(payloads, slack) {
  const threads = new Set();
  return payloads
    .toSorted((a, b) => Number(a.event?.ts ?? 0) - Number(b.event?.ts ?? 0))
    .map((payload) => {
      const {
        type,
        user = "USLACK",
        bot_id,
        subtype,
        text = "",
        channel,
        ts,
        thread_ts,
      } = payload.event ?? {};
      const isDirect = channel?.startsWith("D");
      const isForBot =
        isDirect || type === "app_mention" || /^<@U\w*BOT/.test(text) || threads.has(thread_ts);
      const expectsAnswer =
        ["message", "app_mention"].includes(type) && user !== "USLACK" && !bot_id && !subtype && isForBot;
      const thread = isDirect ? undefined : (thread_ts ?? ts);
      if (expectsAnswer && thread) threads.add(thread);
      // A recorded file's address is Slack's own, which no test may call.
      for (const file of payload.event?.files ?? []) Object.assign(file, slack.file(file.id, "its bytes"));
      const kind = JSON.stringify(payload.event ?? payload.type);
      return { kind, payload, answeredIn: expectsAnswer ? [channel, thread] : undefined };
    });
}

const recorded = outsidePayloads("slack");
const SOURCES = [
  { source: "our own", casesFor: slackPayloads, leastAnswered: 8 },
  ...(recorded
    ? [{ source: "recorded", casesFor: (slack) => withExpectations(recorded, slack), leastAnswered: 11 }]
    : []),
];

test.each(SOURCES)(
  "$source payloads: a person's message to the bot is answered once, in its thread, and the rest are acknowledged and ignored",
  async ({ casesFor, leastAnswered }) => {
    const world = await slackWorld();
    const cases = casesFor(world.slack);
    for (const { kind, payload, answeredIn, readAs } of cases) {
      const posts = [...(await world.send(payload)), ...(await world.send(payload))].filter(
        (post) => post.channel !== "CTRIAGE",
      );
      expect(
        posts.map((post) => [post.channel, post.thread_ts]),
        kind,
      ).toEqual(answeredIn ? [answeredIn] : []);
      if (readAs)
        expect(await world.rows("select content ->> 'text' as text from inbox"), kind).toContainEqual({
          text: readAs,
        });
    }
    expect(cases.filter(({ answeredIn }) => answeredIn).length).toBeGreaterThanOrEqual(leastAnswered);
    expect(await world.rows("select from turns where failures > 0")).toEqual([]);
  },
);
