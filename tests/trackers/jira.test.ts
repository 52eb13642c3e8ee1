import { expect, test } from "vitest";
import { clientOf, delivery, newIssue } from "./drivers.ts";
import { fakeJira } from "./fakes/jira.ts";
import { reply } from "./fakes/tracker.ts";

async function open() {
  const fake = await fakeJira();
  return { fake, tracker: clientOf(fake) };
}

test.each([
  ["Done", "Done", "done", "Done"],
  ["Closed", "Fixed", "done", "Closed"],
  ["Released", null, "done", "Released"],
  ["Done", "Won't Do", "cancelled", "Won't Do"],
  ["Closed", "Duplicate", "cancelled", "Duplicate"],
  ["Resolved", "Cannot Reproduce", "cancelled", "Cannot Reproduce"],
  ["Done", "Not Fixed", "cancelled", "Not Fixed"],
  ["Done", "Sent to vendor", "cancelled", "Sent to vendor"],
  ["Won’t Do", "Done", "cancelled", "Won’t Do"],
  ["Canceled", null, "cancelled", "Canceled"],
  ["Closed", null, "cancelled", "Closed"],
])("the last status %s with the resolution %s is %s", async (status, resolution, state, stateName) => {
  const { fake, tracker } = await open();
  const { id } = fake.add("One", { state: "done", workflow: { status, resolution } });
  expect(await tracker.read(id)).toMatchObject({ state, stateName });
});

test("a reopened issue is open, though its workflow left the resolution set", async () => {
  const { fake, tracker } = await open();
  const { id } = fake.add("One", { workflow: { resolution: "Done" } });
  expect(await tracker.read(id)).toMatchObject({ state: "open" });
});

test("of an issue and its clones the oldest is found, also in another project", async () => {
  const { fake, tracker } = await open();
  const issue = newIssue();
  const { id } = await tracker.create(issue);
  fake.add("CLONE - Export fails", { labels: [`deskhand-${issue.marker}`] });
  const { key } = fake.transfer(id);
  expect(await tracker.findCreated(issue.marker, new Date())).toMatchObject({ id, key });
});

test("a search goes on past an empty page, and stops at a token that repeats", async () => {
  const { fake, tracker } = await open();
  const issue = newIssue();
  const { id } = await tracker.create(issue);
  const emptyPage = reply(200, { issues: [], nextPageToken: "page-0" });
  fake.answerNext(emptyPage);
  expect(await tracker.findCreated(issue.marker, new Date())).toMatchObject({ id });
  fake.answerNext(emptyPage, { times: 2 });
  expect(await tracker.findCreated(issue.marker, new Date())).toBeNull();
});

test("a create stands when the read after it is limited", async () => {
  const { fake, tracker } = await open();
  fake.limitNext(1000, { when: ({ path }) => /\/issue\/\d+$/.test(path) });
  expect(await tracker.create(newIssue())).toMatchObject({
    id: fake.issues[0].id,
    key: "ENG-1",
    state: "open",
  });
});

test("a token that dies just before the write is denied, though Jira blames a field", async () => {
  const { fake, tracker } = await open();
  fake.answerNext(reply(400, { errors: { project: "valid project is required" } }), { createsOnly: true });
  fake.answerNext(reply(401, {}), { when: ({ path }) => path.endsWith("/myself") });
  await expect(tracker.create(newIssue())).rejects.toMatchObject({ failure: "denied" });
});

test("check names a wrong project, and the issue types to choose from", async () => {
  const { fake } = await open();
  await expect(clientOf(fake, { project: "WEB" }).check()).rejects.toThrow("no project WEB");
  await expect(clientOf(fake, { issue_type: "Sub-task" }).check()).rejects.toThrow(
    "Epic, Story, Task, Spike, Bug.",
  );
  expect(await clientOf(fake, { project: "eng", issue_type: "bug" }).check()).toContain("ENG, filing as Bug");
});

test("check names a field that would make every create fail", async () => {
  const { fake, tracker } = await open();
  fake.screen.push({ fieldId: "customfield_10042", name: "Severity", required: true });
  await expect(tracker.check()).rejects.toThrow("give them defaults: Severity.");
  fake.screen = fake.screen.filter(({ fieldId }) => fieldId !== "labels");
  await expect(tracker.check()).rejects.toThrow("Add these to it: labels.");
});

test("issue types and fields are read under their other names too", async () => {
  const { fake, tracker } = await open();
  const on = (end) => ({ when: ({ path }) => path.endsWith(end) });
  fake.answerNext(
    reply(200, { total: 1, createMetaIssueType: [{ id: "7", name: "Bug" }] }),
    on("/issuetypes"),
  );
  fake.answerNext(reply(200, { total: fake.screen.length, results: fake.screen }), on("/issuetypes/7"));
  expect(await tracker.check()).toContain("filing as Bug");
});

test("a scoped token's calls go to the gateway, and links to the site", async () => {
  const { fake } = await open();
  const tracker = clientOf(fake, { site: "https://acme.example/", api_url: `${fake.url}/ex/jira/cloud-1/` });
  expect(await tracker.create(newIssue())).toMatchObject({ url: "https://acme.example/browse/ENG-1" });
  expect(fake.requests.filter(({ path }) => !path.startsWith("/ex/jira/cloud-1/rest/"))).toEqual([]);
});

test("an id is not taken for another site's issue when the site is changed", async () => {
  const { fake } = await open();
  const tracker = clientOf(fake, { site: "https://globex.example", api_url: fake.url });
  expect(await tracker.read(fake.add("One").id)).toBeNull();
});

test.each([
  "/browse/web-1?focusedCommentId=5",
  "/jira/software/projects/WEB/boards/3?selectedIssue=WEB-1",
  "/jira/software/c/projects/WEB/issues/WEB-1",
  "/jira/servicedesk/projects/WEB/queues/custom/2/WEB-1",
])("%s finds an issue of another project", async (path) => {
  const { fake, tracker } = await open();
  const { id } = fake.add("One", { project: "WEB" });
  expect(await tracker.find(fake.url + path)).toMatchObject({ id });
});

test("a comment's document becomes plain text, unknown nodes included", async () => {
  const { fake, tracker } = await open();
  const { id } = fake.add("One");
  const text = (words, marks) => ({ type: "text", text: words, marks });
  const paragraph = (...content) => ({ type: "paragraph", content });
  const content = [
    paragraph(
      { type: "mention", attrs: { id: "1", text: "@Sam" } },
      text(" see "),
      text("this", [{ type: "link", attrs: { href: "https://example.com/a" } }]),
    ),
    {
      type: "bulletList",
      content: [
        {
          type: "listItem",
          content: [paragraph(text("due "), { type: "date", attrs: { timestamp: "1767225600000" } })],
        },
      ],
    },
    {
      type: "newKind",
      content: [
        paragraph(
          text("one"),
          { type: "hardBreak" },
          { type: "inlineCard", attrs: { url: "https://example.com/b" } },
        ),
      ],
    },
    { type: "mediaSingle", content: [{ type: "media", attrs: { id: "2" } }] },
  ];
  fake.comment(id, "", { document: { type: "doc", version: 1, content } });
  const [comment] = await tracker.comments(id);
  expect(comment.text).toBe(
    "@Sam see this (https://example.com/a)\n- due 2026-01-01\none\nhttps://example.com/b\n[attachment]",
  );
});

test("a signature worked out elsewhere is accepted, and only with its prefix", async () => {
  const { fake } = await open();
  const hex = "aa9e2e3575f5d7098b6caccd790888c36d5fdb63342a73bada2d6a51747a8494";
  const tracker = clientOf(fake, { webhook_secret: "secret" });
  const read = (signature) =>
    tracker.readWebhook(delivery({ headers: { "x-hub-signature": signature }, body: '{"a":1}' }));
  expect([read(`sha256=${hex}`), read(hex)]).toEqual([[], null]);
});
