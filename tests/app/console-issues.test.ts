import { randomUUID } from "node:crypto";
import { expect, test } from "vitest";
import { saying, TRACKING, ticketWorld } from "../desk/tickets.ts";
import { until } from "../support/servers.ts";
import { fakeGitHub } from "../trackers/fakes/github.ts";
import { fakeLinear } from "../trackers/fakes/linear.ts";
import { inboxOf } from "./inbox/desk.ts";

/** A ticket, and Bo, who is staff. `post` gives the status with the text. */
async function consoleWorld(trackers) {
  const world = await ticketWorld({ isDemo: false, policy: { trackers } });
  const bo = await inboxOf(world, "Bo", "staff");
  const { id } = await world.raise("UCUSTOMER", TRACKING);
  async function post(body) {
    const response = await bo.call(`inbox/tickets/${id}/issues`, { key: randomUUID(), ...body });
    return [response.status, response.ok ? (await response.json()).text : await response.text()];
  }
  return { world, bo, id, post, issues: async () => (await bo.ticket(id)).issues };
}

test("an issue is filed once, its comments are notes, and its end brings a draft", async () => {
  const [linear, github] = [await fakeLinear(), await fakeGitHub()];
  const { world, bo, id, post, issues } = await consoleWorld({
    eng: { ...linear.policy, poll_every: "1s" },
    oss: { ...github.policy, allow_public: true },
  });
  const suggestion = await bo.json(`inbox/tickets/${id}/issues/suggestion`);
  expect(suggestion).toEqual({
    title: TRACKING,
    text: expect.not.stringContaining("Account:"),
    trackers: [
      { name: "eng", mayBePublic: false },
      { name: "oss", mayBePublic: true },
    ],
  });

  const file = {
    action: "file_issue",
    tracker: "eng",
    title: "Tracking\nis broken",
    text: "Ask @dana. Fixes #1",
  };
  expect(await post({ ...file, title: " " })).toEqual([400, "An issue needs a title."]);
  expect(await post({ ...file, title: "x".repeat(201) })).toEqual([409, saying("200 characters")]);
  expect(await post({ ...file, tracker: "ops" })).toEqual([409, saying("No tracker is called")]);
  const creating = linear.holdNextCreate();
  const presses = await Promise.all(["one", "one", "two"].map((key) => post({ ...file, key })));
  expect(presses[1]).toEqual(presses[0]);
  expect([presses[0][0], presses[2][0]].sort()).toEqual([200, 409]);
  expect(await issues()).toMatchObject({ linked: [], filingIn: "eng", mayFile: false });
  await until(() => creating.reached);
  creating.release();
  await until(async () => (await issues()).linked.length > 0);
  const [issue, ...others] = linear.issues;
  expect([issue.title, others, linear.effects]).toEqual(["Tracking is broken", [], []]);
  expect(await post({ action: "unlink_issue", reference: null })).toEqual([
    409,
    saying("nothing was stopped"),
  ]);
  const seen = await bo.ticket(id);
  expect(seen.issues).toMatchObject({
    linked: [{ key: issue.key, url: issue.url }],
    filingIn: null,
    draft: null,
  });

  linear.comment(issue.id, "It is our <b>cache</b>");
  linear.move(issue.id, "done");
  await until(async () => (await issues()).draft);
  expect((await bo.story(id)).slice(-5)).toEqual([
    "Bo sent the ticket to engineering",
    "Bo marked the ticket as waiting on someone else",
    `The issue was filed as ${issue.key}`,
    `note by The issue tracker: dana commented on ${issue.key}: “It is our <b>cache</b>”`,
    saying(`${issue.key} is done`),
  ]);
  expect((await bo.timeline(id)).at(-2).isInternal).toBe(true);
  expect((await bo.act(seen, { name: "resolve" })).text).toMatch(
    /^A comment came from the issue tracker\. \S+ is done/,
  );
  await bo.act(id, { name: "reply", text: (await issues()).draft.text, to: "all", files: [] });
  expect(await issues()).toMatchObject({ draft: null, mayFile: true });
  expect(world.toldTo("UCUSTOMER").join()).not.toContain("cache");
});

test("an issue is linked and unlinked, and Health gives the causes of a tracker's troubles", async () => {
  const linear = await fakeLinear();
  const { world, bo, id, post, issues } = await consoleWorld({ eng: { ...linear.policy, poll_every: "1s" } });
  const issue = linear.add("Tracking is lost");
  expect(await post({ action: "link_issue", reference: "nonsense" })).toEqual([409, saying("is no key")]);
  const link = { key: "link", action: "link_issue", reference: issue.key };
  expect([await post(link), await post(link)]).toEqual(Array(2).fill([200, saying("waits on engineering")]));
  expect(
    await world.rows("select outcome, ids from audit_log where action = 'link_issue' order by id"),
  ).toEqual([
    { outcome: "refused", ids: { ticket_id: id } },
    { outcome: "ok", ids: { ticket_id: id } },
  ]);

  linear.remove(issue.id);
  await world.rows("update tracker_issues set due_at = now()");
  await until(async () => (await issues()).linked[0].state === "gone");
  linear.revokeToken();
  const part = async () => (await bo.json("desk")).parts.find(({ name }) => name === "Issue tracker “eng”");
  await until(async () => (await part()).state === "failing");
  const [{ problem }] = await world.rows("select problem from trackers");
  expect((await part()).cause).toBe(problem);
  expect(await bo.json("desk/issue-problems")).toEqual([
    saying(`${issue.key}, the issue of ticket #${id}: it was deleted`),
  ]);

  expect(await post({ action: "unlink_issue", reference: issue.url })).toEqual([
    200,
    saying("no longer linked"),
  ]);
  const file = { action: "file_issue", tracker: "eng", title: "Again", text: "" };
  expect(await post(file)).toEqual([200, saying("has a problem just now")]);
  expect(await post({ action: "unlink_issue", reference: null })).toEqual([200, saying("stopped filing")]);
  expect(await bo.ticket(id)).toMatchObject({ waitingOn: "us", issues: { linked: [], filingIn: null } });
});

test("with no tracker, a ticket offers nothing about issues", async () => {
  const { post, issues } = await consoleWorld({});
  expect(await issues()).toEqual({ linked: [], filingIn: null, mayFile: false, mayLink: false, draft: null });
  expect(await post({ action: "link_issue", reference: "ENG-1" })).toEqual([409, saying("No issue tracker")]);
});
