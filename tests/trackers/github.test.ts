import { expect, test } from "vitest";
import { DAY_MS, HOUR_MS, MINUTE_MS } from "../../src/infra/time.ts";
import { listen, respond } from "../support/servers.ts";
import { clientOf, delivery, newIssue } from "./drivers.ts";
import { fakeGitHub } from "./fakes/github.ts";
import { hmac, reply } from "./fakes/tracker.ts";

async function open() {
  const fake = await fakeGitHub();
  return { fake, tracker: clientOf(fake) };
}

test("nothing is sent to a repository that has become public, unless that is allowed", async () => {
  const { fake, tracker } = await open();
  await tracker.create(newIssue());
  fake.repository.private = false;
  const refusal = { failure: "refused", message: expect.stringContaining("allow_public") };
  await expect(tracker.check()).rejects.toMatchObject(refusal);
  await expect(tracker.create(newIssue())).rejects.toMatchObject(refusal);
  await expect(tracker.find("#1")).rejects.toMatchObject(refusal);
  expect(fake.requests.filter(({ isWrite }) => isWrite)).toHaveLength(1);
  expect(await clientOf(fake, { allow_public: true }).create(newIssue())).toMatchObject({
    key: "acme/app#2",
  });
});

test.each([
  [{ archived: true }, "is archived"],
  [{ has_issues: false }, "has issues turned off"],
])("check refuses a repository with %o", async (fields, words) => {
  const { fake, tracker } = await open();
  Object.assign(fake.repository, fields);
  await expect(tracker.check()).rejects.toThrow(words);
});

test("a token that has lost the repository is denied, and its issues are not taken for deleted", async () => {
  const { fake, tracker } = await open();
  const { id } = fake.add("One");
  fake.repository.isHidden = true;
  await expect(tracker.read(id)).rejects.toMatchObject({ failure: "denied" });
  await expect(tracker.changes([id], null)).rejects.toMatchObject({ failure: "denied" });
});

test("a token that sees the repository and not its issues is denied", async () => {
  const { fake, tracker } = await open();
  fake.answerNext(reply(403, { message: "Resource not accessible" }), {
    times: 2,
    when: ({ path }) => path.includes("/issues"),
  });
  await expect(tracker.check()).rejects.toMatchObject({ failure: "denied" });
  await expect(tracker.read(fake.add("One").id)).rejects.toMatchObject({ failure: "denied" });
});

test("a marker counts neither from another account nor in a pull request", async () => {
  const { fake, tracker } = await open();
  const { marker } = newIssue();
  const text = `<!-- deskhand:${marker} -->`;
  fake.add("Copied", { text });
  fake.add("A pull request", { text, isByApi: true, isPullRequest: true });
  expect(await tracker.findCreated(marker, new Date())).toBeNull();
});

test("the search for a marker does not go through years of older issues", async () => {
  const { fake, tracker } = await open();
  for (let count = 0; count < 30; count++) fake.add("Old", { isByApi: true, createdAt: Date.now() - DAY_MS });
  expect(await tracker.findCreated(newIssue().marker, new Date())).toBeNull();
  expect(fake.requests.filter(({ path }) => path.endsWith("/issues"))).toHaveLength(1);
});

test("a pull request is not an issue", async () => {
  const { fake, tracker } = await open();
  const { id } = fake.add("Fix the export", { isPullRequest: true });
  expect(await tracker.find("#1")).toBeNull();
  expect(tracker.readWebhook(delivery(fake.webhookFor(id)))).toEqual([]);
});

test("a title reads the same, and an email address in it is left alone", async () => {
  const { tracker } = await open();
  const { title } = await tracker.create(newIssue({ title: "@dana: jo@acme.example sees #12" }));
  expect(title).toBe("@\u200Bdana: jo@acme.example sees #\u200B12");
});

test("a duplicate is cancelled, and says so", async () => {
  const { fake, tracker } = await open();
  const { id } = fake.add("One", { state: "duplicate" });
  expect(await tracker.read(id)).toMatchObject({ state: "cancelled", stateName: "Closed as duplicate" });
});

test.each([
  ["12", true],
  ["#12", true],
  ["Acme/App#12", true],
  ["https://www.github.com/acme/app/issues/12#issuecomment-3", true],
  ["acme/other#12", false],
  ["ENG-12", false],
  ["https://github.com/acme/other/issues/12", false],
  ["https://github.com/acme/app/pull/12", false],
  ["https://git.acme.example/acme/app/issues/12", false],
])("%s is recognised: %s", async (typed, isRecognised) => {
  const { fake } = await open();
  // `recognises` makes no call.
  expect(clientOf(fake, { api_url: "https://api.github.com" }).recognises(typed)).toBe(isRecognised);
});

test("a transferred issue is not mixed up with those that have its old or new number", async () => {
  const { fake, tracker } = await open();
  fake.add("Done elsewhere", { repository: fake.otherRepository, state: "done" });
  const { id } = fake.add("Export fails");
  fake.add("Done here", { state: "done" });
  fake.transfer(id);
  expect(await tracker.read(id)).toMatchObject({
    id,
    key: "acme/other#2",
    title: "Export fails",
    state: "open",
  });
  fake.otherRepository.isHidden = true;
  expect(await tracker.read(id)).toBeNull();
});

test("an id means the same issue after the settings name another repository", async () => {
  const { fake } = await open();
  const { id } = fake.add("Export fails");
  const tracker = clientOf(fake, { repository: "acme/other" });
  const made = await tracker.create(newIssue({ title: "Also number one" }));
  expect(await tracker.read(id)).toMatchObject({ key: "acme/app#1", title: "Export fails" });
  expect((await tracker.changes([id, made.id], null)).changed).toMatchObject([{ id }, { id: made.id }]);
  fake.repository.isHidden = true;
  expect(await tracker.read(id)).toBeNull();
  expect((await tracker.changes([id, made.id], null)).changed).toContainEqual(
    expect.objectContaining({ id: made.id }),
  );
});

test("a renamed repository is still read and filed in", async () => {
  const { fake, tracker } = await open();
  const { id } = fake.add("One");
  Object.assign(fake.repository, { full_name: "acme/product", formerName: "acme/app" });
  expect(await tracker.find("#1")).toMatchObject({ id, key: "acme/product#1" });
  expect(await tracker.create(newIssue())).toMatchObject({ key: "acme/product#2" });
});

test("when too much has changed to list, every issue is reported", async () => {
  const { fake, tracker } = await open();
  fake.pageSize = 100;
  const { id } = fake.add("Ours");
  const first = await tracker.changes([id], null);
  fake.move(id, "done");
  for (let count = 0; count < 1500; count++) fake.add("Another team's");
  fake.requests.length = 0;
  const { changed } = await tracker.changes([id], first.cursor);
  expect(changed).toEqual([{ id, stamp: expect.not.stringContaining(first.changed[0].stamp) }]);
  expect(fake.requests).toHaveLength(10);
});

test("the token does not follow a page link to another origin", async () => {
  const { fake, tracker } = await open();
  const visits = [];
  const { url } = await listen((request, _, response) => respond(response, 200, visits.push(request.url)));
  fake.answerNext(reply(200, [], { link: `<${url}/page2>; rel="next"` }));
  await expect(tracker.changes([fake.add("One").id], null)).rejects.toMatchObject({ failure: "refused" });
  expect(visits).toEqual([]);
});

test.each([
  [429, { "retry-after": "120" }, 2 * MINUTE_MS],
  [403, { "retry-after": "120" }, 2 * MINUTE_MS],
  [403, {}, MINUTE_MS],
])(
  "a secondary limit as HTTP %d with %o does not wait for the hourly reset",
  async (status, headers, waitMs) => {
    const { fake, tracker } = await open();
    const hourly = {
      "x-ratelimit-remaining": "4000",
      "x-ratelimit-reset": String(Math.floor((Date.now() + HOUR_MS) / 1000)),
    };
    fake.answerNext(
      reply(status, { message: "You have exceeded a secondary rate limit." }, { ...hourly, ...headers }),
    );
    await expect(tracker.read(fake.add("One").id)).rejects.toMatchObject({ failure: "limited", waitMs });
  },
);

test("a webhook is read when it comes as a form", async () => {
  const { fake, tracker } = await open();
  const { id } = fake.add("One & two");
  const body = new URLSearchParams({ payload: fake.webhookFor(id).body }).toString();
  const headers = { "x-hub-signature-256": `sha256=${hmac(body)}` };
  expect(tracker.readWebhook(delivery({ headers, body }))).toEqual([id]);
});
