import { Writable } from "node:stream";
import { expect, test } from "vitest";
import { streamTo } from "../../../adapters/web/stream.ts";
import { chatSource } from "../../../adapters/web/view.ts";
import { OpenStreams } from "../../../src/http/streams.ts";
import { until } from "../../support/servers.ts";
import { newGuest, siteToken, visitor, webWorld } from "../../support/web.ts";

/** The events up to the next that lists the conversation. */
async function nextChange(stream) {
  const events = [];
  while (!events.at(-1)?.ids) events.push((await stream.next()).value);
  return { sent: events.flatMap(({ entry }) => entry ?? []), ...events.at(-1) };
}

test("a stream sends only what its client lacks, waits for one that does not read, and is one of ten at most", async () => {
  const world = await webWorld({ isDemo: false });
  const dana = visitor(world.serviceUrl, await siteToken({ sub: "5" }));
  for (const letter of "abc") {
    await dana.send({ text: `hello ${letter.repeat(39_000)}` });
    await world.settled();
  }
  const whole = await dana.entries();
  const ids = whole.map(({ id }) => id);
  expect(whole.filter(({ sender }) => sender).map(({ body }) => body[0].text.length)).toEqual([
    39_006, 39_006, 39_006,
  ]);

  const stream = dana.events(`?have=${ids.slice(1)}`);
  expect(await nextChange(stream)).toMatchObject({ sent: [whole[0]], ids, pending: [] });
  await dana.send({ text: "show my account" });
  const sent = [];
  while (sent.length < 2) sent.push(...(await nextChange(stream)).sent);
  expect(sent).toEqual([
    expect.objectContaining({ sender: "web:customer-5" }),
    (await dana.entries()).at(-1),
  ]);
  await stream.return();

  for (const have of [[], null]) {
    const source = chatSource(world.db, "customer-5", { filePrefix: "/", fromPolicy: () => ({}) });
    const loaded = [];
    const fillIn = (outline) => {
      loaded.push(...outline);
      return source.fillIn(outline);
    };
    const stalled = Object.assign(new Writable({ write() {} }), { writeHead() {} });
    const changes = { subscribe: () => () => {} };
    const streaming = streamTo(stalled, { ...source, fillIn }, { have, changes });
    await until(() => stalled.writableNeedDrain);
    await dana.entries();
    stalled.destroy();
    await streaming;
    expect(loaded.length).toBeLessThan(whole.length);
  }

  const guest = visitor(world.serviceUrl, newGuest());
  const tabs = await Promise.all(Array.from({ length: 12 }, () => guest.open()));
  const refusals = await Promise.all(tabs.filter(({ status }) => status === 429).map((tab) => tab.text()));
  expect(refusals).toEqual(Array(2).fill(expect.stringContaining("10 open chat streams for one visitor")));
  expect((await guest.send({ text: "hello" })).status).toBe(202);
  await Promise.all(tabs.filter(({ ok }) => ok).map(({ body }) => body.cancel()));
  await expect.poll(() => guest.entries().catch(() => null), { interval: 200 }).not.toBeFalsy();
});

test("the guests at one address have 50 streams, and a process 1,000", async () => {
  const streams = new OpenStreams();
  const closers = [];
  const open = (who, address) =>
    streams.admit(who, address, () => new Promise((close) => closers.push(close)));
  const [first] = Array.from({ length: 50 }, (_, index) => open(`guest-${index}`, "192.0.2.1"));
  await expect(open("guest-new", "192.0.2.1")).rejects.toThrow(
    "50 open chat streams for one network address",
  );
  for (let index = 0; index < 950; index++) void open(`customer-${index}`, "192.0.2.1");
  await expect(open("guest-new", "192.0.2.2")).rejects.toThrow("1000 open chat streams for this server");
  closers[0]();
  await first;
  void open("guest-new", "192.0.2.1");
  expect(closers).toHaveLength(1001);
});

test("an answer whose markup is too deep or too costly is plain text, in the chat and the console, and the chat goes on", async () => {
  const world = await webWorld({ withModel: true });
  const guest = visitor(world.serviceUrl, newGuest());
  const answers = [`${">".repeat(4000)} Hello`, "*hi_ ".repeat(3200).trim(), "It is **simple**."];
  world.model.script(...answers);
  for (const _ of answers) {
    await guest.send({ text: "What is your policy on returns?" });
    await world.settled();
  }
  const [{ id }] = await world.rows("select id from conversations where key like 'web:%'");
  const inConsole = await (await fetch(`${world.serviceUrl}/console/api/conversations/${id}`)).json();
  for (const entries of [await guest.entries(), inConsole])
    expect(entries.filter(({ sender }) => !sender).map(({ body }) => body[0])).toMatchObject([
      { type: "text", text: answers[0] },
      { type: "text", text: answers[1] },
      { type: "markup" },
    ]);
});
