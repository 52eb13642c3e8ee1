import { expect, test } from "vitest";
import { MINUTE_MS, SECOND_MS } from "../../src/infra/time.ts";
import { clientOf, delivery, newIssue } from "./drivers.ts";
import { fakeLinear } from "./fakes/linear.ts";
import { reply } from "./fakes/tracker.ts";

async function open() {
  const fake = await fakeLinear();
  return { fake, tracker: clientOf(fake) };
}

test.each([200, 400])(
  "a repeated create returns the first issue, when errors come as HTTP %d",
  async (status) => {
    const { fake, tracker } = await open();
    fake.errorStatus = status;
    const issue = newIssue();
    const first = await tracker.create(issue);
    expect(await tracker.create(issue)).toEqual(first);
    expect(fake.issues).toMatchObject([{ id: issue.marker }]);
    expect(await tracker.find("ENG-99")).toBeNull();
  },
);

test.each(["remove", "purge"])("a repeated create is refused after %s", async (deletion) => {
  const { fake, tracker } = await open();
  const issue = newIssue();
  fake[deletion]((await tracker.create(issue)).id);
  await expect(tracker.create(issue)).rejects.toMatchObject({
    failure: "refused",
    message: expect.stringContaining("deleted"),
  });
  expect(fake.issues).toEqual([]);
});

test("a marker that is not a version 4 UUID is refused", async () => {
  const { tracker } = await open();
  const marker = "2ed6657d-e927-568b-95e1-2665a8aea6a2";
  await expect(tracker.create(newIssue({ marker }))).rejects.toThrow("id must be a UUID");
});

test("a wrong team is named, and its key may be in any case", async () => {
  const { fake } = await open();
  await expect(clientOf(fake, { team: "WEB" }).check()).rejects.toThrow("no team with the key WEB");
  expect(await clientOf(fake, { team: "eng" }).check()).toContain("(ENG)");
});

test("only an OAuth token is sent as a bearer", async () => {
  const { fake } = await open();
  await expect(clientOf(fake, { token: "lin_oauth_1" }).check()).rejects.toMatchObject({ failure: "denied" });
  expect(fake.requests[0].headers.authorization).toBe("Bearer lin_oauth_1");
});

test("a duplicate is cancelled, and one in triage is open", async () => {
  const { fake, tracker } = await open();
  const read = (state) => tracker.read(fake.add("One", { state }).id);
  expect(await read("duplicate")).toMatchObject({ state: "cancelled", stateName: "Duplicate" });
  expect(await read("triage")).toMatchObject({ state: "open", stateName: "Triage" });
});

test("an archived issue is still read and watched", async () => {
  const { fake, tracker } = await open();
  const { id } = fake.archive(fake.add("One", { state: "done" }).id);
  expect(await tracker.read(id)).toMatchObject({ state: "done" });
  expect((await tracker.changes([id], null)).changed).toMatchObject([{ id }]);
});

test("an issue of another team is found, but not the same key in another workspace", async () => {
  const { fake, tracker } = await open();
  const { id, key } = fake.add("One", { project: "WEB" });
  expect(await tracker.find(`https://linear.app/Acme/issue/${key}`)).toMatchObject({ id });
  expect(await tracker.find(`https://linear.app/globex/issue/${key}`)).toBeNull();
});

test("an app is a bot, and a person whose words an integration carries is not", async () => {
  const { fake, tracker } = await open();
  const { id } = fake.add("One");
  fake.comment(id, "A", { node: { user: { name: "Triage agent", app: true } } });
  fake.comment(id, "B", { node: { externalUser: { name: "Sam" }, botActor: { name: "Slack" } } });
  expect(await tracker.comments(id)).toMatchObject([
    { author: "Triage agent", isByBot: true },
    { author: "Sam", isByBot: false },
  ]);
});

test("paging stops at a cursor that repeats", async () => {
  const { fake, tracker } = await open();
  const nodes = [{ id: "c1", body: "Again", createdAt: "2026-01-01T00:00:00.000Z" }];
  const comments = { nodes, pageInfo: { hasNextPage: true, endCursor: "same" } };
  fake.answerNext(reply(200, { data: { issue: { comments } } }), { times: 100 });
  expect(await tracker.comments(fake.add("One").id)).toHaveLength(1);
  expect(fake.requests).toHaveLength(2);
});

test("an internal error under HTTP 200 leaves a create's outcome open", async () => {
  const { fake, tracker } = await open();
  const errors = [{ message: "Lock timeout", extensions: { type: "lock timeout" } }];
  fake.answerNext(reply(200, { data: null, errors }), { createsOnly: true });
  await expect(tracker.create(newIssue())).rejects.toMatchObject({ failure: "unavailable" });
});

test("a limit on complexity waits for its own reset", async () => {
  const { fake, tracker } = await open();
  const now = Date.UTC(2026, 0, 1);
  const headers = {
    date: new Date(now).toUTCString(),
    "x-ratelimit-requests-remaining": "900",
    "x-ratelimit-requests-reset": String(now + 50 * MINUTE_MS),
    "x-ratelimit-complexity-reset": String(now + 2 * MINUTE_MS),
  };
  fake.answerNext(
    reply(400, { errors: [{ message: "Limit", extensions: { code: "RATELIMITED" } }] }, headers),
  );
  await expect(tracker.check()).rejects.toMatchObject({ failure: "limited", waitMs: 2 * MINUTE_MS });
});

test.each([
  [-90, false],
  [-30, true],
  [90, false],
])("a webhook stamped %d s from now is taken: %s", async (seconds, isTaken) => {
  const { fake, tracker } = await open();
  const { id } = fake.add("One");
  fake.clockAheadMs = seconds * SECOND_MS;
  expect(tracker.readWebhook(delivery(fake.webhookFor(id)))).toEqual(isTaken ? [id] : null);
});
