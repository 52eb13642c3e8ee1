import { expect, test } from "vitest";
import { Pauses } from "../../../adapters/common/pauses.ts";
import { RateLimited } from "../../../src/domain/adapter.ts";
import { say } from "../../../src/domain/reply.ts";
import { HOUR_MS } from "../../../src/infra/time.ts";
import { adapterStore } from "../../../src/messaging/adapter-store.ts";
import { testDatabase } from "../../support/servers.ts";
import { slackAdapter } from "../../support/slack/adapter.ts";

const to = (channel) => ({ platform: "slack", channel, thread: null });
const send = (adapter, channel) =>
  adapter.send(to(channel), [say("Hello")], { marker: "m", isRepeat: false });

test("a wait that one worker is asked for is kept by another: by method, and for posts by channel", async () => {
  const { slack, adapter, worker, takeCalls } = await slackAdapter();
  const limited = ["chat.postMessage", "chat.update", "users.info", "usergroups.users.list", "reactions.add"];
  for (const method of limited) slack.fault(method, { status: 429, retryAfter: 30 });
  async function tryAll(one) {
    const waits = [
      await send(one, "COPEN"),
      await one.update(to("COPEN"), "1.1", [say("Hello")]),
      await one.profile("UGUEST").catch((error) => error),
      await one.groupMembers("SLEADS").catch((error) => error),
    ];
    await expect(one.react("slack:COPEN:1.1")).rejects.toThrow(/rate-limit/);
    expect(waits.filter(({ afterMs }) => !(afterMs > 0 && afterMs <= 30_000))).toEqual([]);
  }
  await tryAll(adapter);
  expect(takeCalls()).toEqual(limited);
  await tryAll(worker());
  expect(takeCalls()).toEqual([]);
  expect(await send(adapter, "CTRIAGE")).toMatchObject({ outcome: "sent" });
});

test("a wait that was stored by a clock an hour ahead still ends on time", async () => {
  const store = adapterStore((await testDatabase()).db, "slack");
  await store.merge("pause:users.info", { until: Date.now() + HOUR_MS, ms: 20 });
  const pauses = new Pauses(store);
  expect(await pauses.remainingMs("users.info")).toBeLessThanOrEqual(20);
  await expect.poll(() => pauses.remainingMs("users.info")).toBe(0);
});

test("in a workspace too large to list, a middling channel's people are asked for one by one", async () => {
  const { slack, adapter } = await slackAdapter();
  const profilesIn = async (size) => {
    const members = Array.from({ length: size }, (_, index) => `U${size}N${index}`);
    for (const user of members) slack.users[user] = { real_name: user };
    slack.channels.CBIG = { members };
    return (await adapter.readers("CBIG")).profiles();
  };
  slack.allow("users.list", 0);
  expect((await profilesIn(25)).size).toBe(25);
  await expect(profilesIn(250)).rejects.toThrow(RateLimited);
  expect(slack.calls.filter(({ method }) => method.startsWith("users."))).toHaveLength(26);
});

test("only a preliminary look reuses a channel's details, and only while its members are the same", async () => {
  const { slack, adapter } = await slackAdapter();
  const isShared = async (isPreliminary) => (await adapter.readers("CTRIAGE", { isPreliminary })).shared;
  const triage = slack.channels.CTRIAGE;
  expect(await isShared(true)).toBe(false);
  triage.is_pending_ext_shared = true;
  expect([await isShared(true), await isShared(false), await isShared(true)]).toEqual([false, true, true]);
  triage.is_pending_ext_shared = false;
  triage.members.push("UMEMBER");
  expect(await isShared(true)).toBe(false);
});

test("an organisation-wide installation and a token that expires are named", async () => {
  const { slack, adapter } = await slackAdapter();
  const problems = async () => (await adapter.diagnose()).flatMap(({ problem }) => problem ?? []);
  expect(await problems()).toEqual([]);
  slack.installation = { is_enterprise_install: true, expires_in: 43_200 };
  expect(await problems()).toEqual([
    expect.stringContaining("Install it in one workspace"),
    expect.stringContaining("Token rotation"),
  ]);
});
