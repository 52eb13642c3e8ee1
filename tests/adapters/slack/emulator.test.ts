import { createEmulator } from "emulate";
import { expect, onTestFinished, test } from "vitest";
import { say } from "../../../src/domain/reply.ts";
import { slackWorkers } from "../../support/slack/adapter.ts";

const CHANNEL = "C000000001";
const TOKEN = "test_token_admin";
const TABLE = { type: "table", title: "Plans", columns: ["Plan"], rows: [["Team"]] };

// Our own fake could share a misreading with the adapter. This one was written by others.
test("the adapter works against an independent emulator of Slack, as far as that goes", async () => {
  const seed = { slack: { users: [{ name: "dana", real_name: "Dana Whitfield" }] } };
  const emulator = await createEmulator({ service: "slack", port: 0, hostname: "127.0.0.1", seed });
  onTestFinished(() => emulator.close());
  const SLACK_API_URL = `http://127.0.0.1:${new URL(emulator.url).port}/api/`;
  const env = { SLACK_BOT_TOKEN: TOKEN, SLACK_SIGNING_SECRET: "secret", SLACK_API_URL };
  const adapter = (await slackWorkers(env))();
  const listing = await fetch(`${SLACK_API_URL}users.list`, {
    method: "POST",
    headers: { authorization: `Bearer ${TOKEN}` },
  });
  const dana = (await listing.json()).members.at(-1).id;
  const since = new Date();
  const attempt = (marker) => ({ marker, isRepeat: false });

  expect(await adapter.profile(dana)).toMatchObject({ name: "Dana Whitfield", standing: "member" });
  expect(await adapter.readers(CHANNEL)).toMatchObject({ name: "general", shared: false });

  const channel = { platform: "slack", channel: CHANNEL, thread: null };
  const { postId: card } = await adapter.send(channel, [say("A card")], attempt("card"));
  const thread = { ...channel, thread: card };
  const person = { platform: "slack", user: dana };
  for (const to of [channel, thread, person]) {
    const { postId } = await adapter.send(
      to,
      [{ type: "markdown", text: "**Hello**" }, TABLE],
      attempt("reply"),
    );
    expect(postId).toMatch(/^\d+\.\d+$/);
    expect([await adapter.findSent(to, "reply", since), await adapter.findSent(to, "never", since)]).toEqual([
      postId,
      null,
    ]);
  }
  expect(await adapter.update(channel, card, [say("Claimed")])).toEqual({ outcome: "sent", postId: card });
  await adapter.react(`slack:${CHANNEL}:${card}`);
  expect(await adapter.channelProblem(CHANNEL)).toBeNull();
  const file = { name: "log.txt", mimeType: "text/plain", bytes: Buffer.from("A line") };
  expect(await adapter.sendFile(thread, file, attempt("file"))).toMatchObject({ outcome: "sent" });

  const started = await adapter.streaming.start({ ...channel, kind: "direct" }, "One.", "stream");
  await started.extend("One. Two.");
  const stream = { id: null, marker: "stream", startedAt: since.toISOString(), text: "One. Two." };
  await adapter.streaming.finish(channel, stream, [say("Whole.")], attempt("whole"));
  expect(await adapter.findSent(channel, "whole", since)).toBe(started.postId);
});
