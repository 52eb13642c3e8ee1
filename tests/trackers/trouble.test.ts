import { expect, test } from "vitest";
import { requireKnownCustomer } from "../../src/customers/known.ts";
import { eraseCustomer } from "../../src/transfer/erasure/erase.ts";
import { labelsOf, saying, ticketWorld } from "../desk/tickets.ts";
import { runCommand } from "../support/command.ts";
import { shown } from "../support/fake-slack.ts";
import { until } from "../support/servers.ts";
import { tablesHolding } from "../support/tables-holding.ts";
import { BUG, trackerWorld } from "./desk.ts";
import { DRIVERS } from "./drivers.ts";

const [LINEAR, JIRA, GITHUB] = DRIVERS;

async function linkedWorld(driver, options?) {
  const world = await trackerWorld(driver, options);
  const issue = world.tracker.add("Export crashes");
  world.tracker.comment(issue.id, "An old remark");
  const { card, id } = await world.raise("UCUSTOMER", BUG);
  expect(await world.staff(`link ${id} to ${issue.key}`)).toContain("waits on engineering");
  return { world, tracker: world.tracker, issue, card, id };
}

test("a signed webhook brings a change before the next poll, a wrong one gets 401, and nothing old is replayed", async () => {
  const { world, tracker, issue, card } = await linkedWorld(GITHUB, { settings: { poll_every: "1h" } });
  await world.readAgain();
  const post = async (name, { headers, body }) =>
    (await fetch(`${world.serviceUrl}/trackers/${name}`, { method: "POST", headers, body })).status;
  tracker.comment(issue.id, "A new remark");
  const hook = tracker.webhookFor(issue.id);

  expect(await post("eng", { ...hook, body: `${hook.body} ` })).toBe(401);
  expect(await post("eng", { headers: {}, body: "" })).toBe(401);
  expect(await post("other", hook)).toBe(404);
  expect(await world.rows("select from tracker_issues where due_at < now() + interval '1 hour'")).toEqual([]);
  expect([await post("eng", hook), await post("eng", hook)]).toEqual([200, 200]);
  await world.noted(card, "A new remark");
  await world.readAgain();
  expect(world.notesUnder(card)).toEqual([saying("A new remark")]);
});

test("a dead token is reported once, shows in status and to the doctor, and loses no filing", async () => {
  const { world, tracker, issue, card } = await linkedWorld(JIRA);
  expect((await runCommand(["doctor"], world.env)).stdout).toMatch(/^ok +tracker eng: .*ENG/m);
  tracker.revokeToken();
  await until(() => world.alerts().length > 0);
  const other = await world.raise("UOTHER", "The logo on my invoice is blurry");
  await world.file(other.id);
  tracker.comment(issue.id, "Said in the meantime");
  const calls = tracker.requests.length;
  await until(() => tracker.requests.length > calls + 2);

  expect(await world.problems()).toEqual([expect.stringMatching(/^the tracker “eng”: .*token/)]);
  expect(await runCommand(["doctor"], world.env)).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/tracker eng.*token/),
  });
  expect(await world.readiness()).toMatchObject({ code: 200, status: "degraded" });
  expect(await world.staff(`link ${other.id} to ${issue.key}`)).toMatch(/linked nothing.*token/);

  tracker.restoreToken();
  await world.noted(other.card, "I've filed");
  await world.noted(card, "Said in the meantime");
  expect(world.alerts()).toEqual([saying("I can't use the tracker “eng”"), "The tracker “eng” works again."]);
  expect(await world.problems()).toEqual([]);
  expect(world.notesUnder(card).join()).not.toContain("deleted");
});

test("a deleted issue gives its ticket back with no draft, once, and other issues go on", async () => {
  const { world, tracker, issue, card, id } = await linkedWorld(LINEAR);
  const other = await world.raise("UOTHER", "The logo on my invoice is blurry");
  const kept = tracker.add("Blurry logo");
  await world.fillIn("USTAFF", other.card, "Link issue", kept.key.toLowerCase());
  tracker.remove(issue.id);
  for (let remark = 1; remark <= 8; remark++) tracker.comment(kept.id, `Remark ${remark}`);
  await world.readAgain();
  await world.readAgain();

  expect(world.notesUnder(card)).toEqual([
    expect.stringMatching(/^<@USTAFF> .* was deleted.*sent the customer nothing\.$/),
  ]);
  expect((await world.ticket(id)).waiting_on).toBe("us");
  expect(world.notesUnder(other.card).slice(1)).toEqual([
    saying("8 new comments"),
    ...[4, 5, 6, 7, 8].map((n) => saying(`Remark ${n}`)),
  ]);
  expect(await world.problems()).toEqual([
    saying(`${issue.key}, the issue of ticket #${id}: it was deleted`),
  ]);
  await world.staff(`unlink ${id}`);
  expect(await world.problems()).toEqual([]);
});

test("a lasting refusal is told once and can be tried again, and a passing fault is not told", async () => {
  const world = await trackerWorld(JIRA);
  const { tracker } = world;
  const { card, id } = await world.raise("UCUSTOMER", BUG);
  tracker.refuseCreates();
  const preview = await world.file(id);
  await world.noted(card, "couldn't file");
  expect((await world.ticket(id)).waiting_on).toBe("us");
  expect(await world.problems()).toEqual([saying(`the issue of ticket #${id} is not filed: Jira refused`)]);

  tracker.refuseCreates(false);
  tracker.limitNext(1000, { createsOnly: true });
  tracker.failNext({ createsOnly: true });
  await world.press("USTAFF", preview, "File in eng");
  await until(async () => {
    await world.retryFiling("1h");
    return tracker.requests.filter(({ isWrite }) => isWrite).length >= 4;
  });
  await world.noted(card, "I've filed");
  expect(world.notesUnder(card)).toEqual([saying("couldn't file"), saying("I've filed")]);
  expect([tracker.issues.length, world.alerts(), await world.problems()]).toEqual([1, [], []]);
});

test("a public repository is refused unless the policy allows it, and is then told of no account", async () => {
  const refusing = await trackerWorld(GITHUB);
  refusing.tracker.repository.private = false;
  const first = await refusing.raise("UCUSTOMER", BUG);
  await refusing.file(first.id);
  await refusing.noted(first.card, "allow_public");
  expect(refusing.tracker.issues).toEqual([]);

  const allowing = await trackerWorld(GITHUB, { settings: { allow_public: true } });
  allowing.tracker.repository.private = false;
  const second = await allowing.raise("UCUSTOMER", BUG);
  expect(shown(await allowing.file(second.id))).toContain("anyone can read this");
  await allowing.noted(second.card, "I've filed");
  expect(allowing.tracker.issues[0].text).not.toMatch(/Cedar|Priya|Farah|slack/);
});

test("a link follows a merge, and an issue that is reopened takes its draft back", async () => {
  const { world, tracker, issue, id } = await linkedWorld(LINEAR);
  const kept = await world.raise("UCUSTOMER", "Separate issue: the logo on my invoice is blurry");
  await world.staff(`merge ${id} into ${kept.id}`);
  expect(shown(kept.card)).toContain(issue.key);
  tracker.move(issue.id, "done");
  await world.noted(kept.card, "is done");
  expect(shown(kept.card)).toContain("Draft reply");
  expect((await world.ticket(id)).status).toBe("resolved");

  tracker.move(issue.id, "in_progress");
  await world.noted(kept.card, "is open again");
  expect(shown(kept.card)).not.toContain("Draft reply");
  const stale = await world.fillIn(
    "USTAFF",
    world.withButton("Reply to Priya Raman"),
    "Reply to Priya Raman",
  );
  expect(stale.map(shown)).toEqual([saying("I've sent nothing")]);
});

test("only staff can file or link, mistakes are named, and an erased customer's text is gone", async () => {
  const { world, tracker, issue, card, id } = await linkedWorld(LINEAR);
  const other = await world.raise("UOTHER", "The zebrafish logo on my invoice is blurry");
  expect((await world.press("UGUEST", other.card, "File issue")).map(shown)).toEqual([
    "Only staff can do that.",
  ]);
  const answers = [];
  for (const command of [
    `file ${id}`,
    `link ${id} to ${issue.key}`,
    `link ${id} to ENG-999`,
    `link ${id} to https://example.com/1`,
    `file ${other.id} in jira`,
    "file 99999",
    "file a bug",
    `unlink ${other.id}`,
  ])
    answers.push(await world.staff(command));
  expect(answers).toEqual([
    saying(`is linked to ${issue.key}, so I've filed no other`),
    saying("is already linked"),
    saying("can't find “ENG-999”"),
    saying("no key or address"),
    saying("No tracker is called “jira”"),
    saying("can't find ticket 99999"),
    saying("Which ticket?"),
    saying("is linked to no issue"),
  ]);
  expect((await world.writeUnder(card, "USTAFF", `file ${other.id}`)).map(shown)).toEqual([
    saying("This is the card of"),
  ]);
  expect(await world.staff("trackers")).toContain(`Export crashes (#${id})`);
  const { stdout } = await runCommand(["export", "issues", "--format", "jsonl"], world.env);
  expect(JSON.parse(stdout)).toMatchObject({ ticket_id: id, tracker: "eng", key: issue.key, state: "open" });

  await world.file(other.id);
  await world.noted(other.card, "I've filed");
  expect(tracker.issues).toHaveLength(2);
  await eraseCustomer(world.db, await requireKnownCustomer(world.storage, 5));
  expect(await tablesHolding(world, /zebrafish/)).toEqual([]);
});

test("with no tracker, a card has no button for one and a command says so", async () => {
  const world = await ticketWorld();
  const { card, id } = await world.raise("UCUSTOMER", BUG);
  expect(labelsOf(card)).not.toContain("File issue");
  expect((await world.dm("USTAFF", `file ${id}`)).map(shown)).toEqual([saying("No issue tracker is set up")]);
});

test("a ticket waits on engineering through replies, and each of its askers is owed the news once", async () => {
  const { world, tracker, issue, card, id } = await linkedWorld(LINEAR);
  await world.rows("update links set customer_id = 6");
  const same = await world.raise("UOTHER", "The logo on my invoice is blurry");
  await world.rows("update tickets set is_private = false");
  await world.staff(`merge ${same.id} into ${id}`);
  const second = tracker.add("A second cause");
  await world.staff(`link ${id} to ${second.key}`);
  await world.dm("UCUSTOMER", "Any update?");
  await world.staff(`reply ${id} to all: Engineering is looking at it.`);
  expect(await world.ticket(id)).toMatchObject({ waiting_on: "third_party", respond_by: null });

  tracker.move(second.id, "done");
  await world.noted(card, `Still open: ${issue.key}`);
  expect(shown(card)).not.toContain("Draft reply");
  tracker.move(issue.id, "done");
  await world.noted(card, "A draft");
  const note = world.withButton("Reply to Priya Raman");
  await world.fillIn("USTAFF", note, "Reply to Priya Raman");
  expect((await world.fillIn("ULEAD", note, "Reply to Priya Raman")).map(shown)).toEqual([
    saying("I've sent nothing"),
  ]);
  expect(world.toldTo("UCUSTOMER").filter((text) => text.includes("finished their work"))).toHaveLength(1);
  expect(await world.ticket(id)).toMatchObject({ waiting_on: "us", respond_by: expect.any(Date) });
  await world.fillIn("USTAFF", note, "Reply to Olga Other");
  expect(await world.ticket(id)).toMatchObject({ waiting_on: "customer", respond_by: null });
});

test("a filing that keeps failing holds up no other issue, and is given up and told", async () => {
  const { world, tracker, issue, card } = await linkedWorld(JIRA);
  tracker.failNext({ times: 999, when: ({ path }) => path.endsWith("/search/jql") });
  const other = await world.raise("UOTHER", "The logo on my invoice is blurry");
  await world.file(other.id);
  await until(async () => (await world.rows("select from issue_filings where failures > 0")).length > 0);
  tracker.move(issue.id, "done");
  await world.noted(card, "is done");

  await world.rows("update issue_filings set failures = 59, due_at = now()");
  await world.noted(other.card, "couldn't file");
  expect(await world.problems()).toEqual([saying(`#${other.id} is not filed`)]);
});

test("a filing that is stopped in doubt and made again in other words finds the first issue", async () => {
  const world = await trackerWorld(JIRA);
  const { tracker } = world;
  const { card, id } = await world.raise("UCUSTOMER", BUG);
  tracker.loseNextCreate();
  await world.file(id);
  await until(() => tracker.issues.length === 1);
  expect(await world.staff(`unlink ${id}`)).toContain("A request has gone out");

  await world.staff(`file ${id}: Another title`);
  await world.press("USTAFF", world.withButton("File in eng"), "File in eng");
  await world.noted(card, `I've filed ${tracker.issues[0].key}`);
  tracker.move(tracker.issues[0].id, "done");
  await world.noted(card, "A draft");
  expect(tracker.issues).toHaveLength(1);

  await world.staff(`link ${id} to ${tracker.add("The real cause").key}`);
  expect(shown(card)).not.toContain("Draft reply");
});
