import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { outsideData } from "../../support/outside-data.ts";
import { slackWorld } from "../../support/world.ts";

const folder = outsideData("payloads/slack");

describe.skipIf(!folder)("payloads recorded from Slack", () => {
  test("a person's message to the bot is answered once, in its thread, and the rest are acknowledged and ignored", async () => {
    const world = await slackWorld();
    const payloads = readdirSync(folder)
      .map((file) => JSON.parse(readFileSync(join(folder, file), "utf8")))
      .sort((a, b) => Number(a.event?.ts ?? 0) - Number(b.event?.ts ?? 0));
    const threads = new Set();
    let answered = 0;

    for (const payload of payloads) {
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
      answered += expectsAnswer ? 1 : 0;

      const posts = [...(await world.send(payload)), ...(await world.send(payload))].filter(
        (post) => post.channel !== "CTRIAGE",
      );
      expect(
        posts.map((post) => [post.channel, post.thread_ts]),
        JSON.stringify(payload.event ?? payload.type),
      ).toEqual(expectsAnswer ? [[channel, thread]] : []);
    }
    expect(answered).toBeGreaterThan(10);
    expect(await world.rows("select from turns where failures > 0")).toEqual([]);
  });
});
