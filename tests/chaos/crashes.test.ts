import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { callTool } from "../support/fake-model.ts";
import { deliver, fakeSlack, shown } from "../support/fake-slack.ts";
import { PEOPLE, shownInTeams } from "../support/fake-teams.ts";
import { pausingAfterFirstSentence } from "../support/model-stream.ts";
import { launchDeskhand, listeningAt, serve } from "../support/program.ts";
import { gate, scratchFolder, until } from "../support/servers.ts";
import { DESK, serveHere, surroundings } from "../support/world.ts";

test("kill -9 in mid-turn, after the ticket was written, ends in one reply, one card and one ticket", async () => {
  const world = await surroundings({ withModel: true });
  const hang = gate();
  const opening = (issue) => callTool("create_ticket", { issue, priority: "high" });
  world.model.script(
    // The look-up makes the turn go back to the model once the ticket is written.
    { tools: [...opening("The export crashes").tools, ...callTool("list_tickets").tools] },
    () => hang.wait().then(() => "Never read."),
    opening("Exporting fails"),
  );
  const first = await serve(world);
  await world.deliver(world.slack.event("UGUEST", "Urgent: the export crashes every time"));
  await until(() => hang.reached);
  await first.kill();
  const [ticket] = await world.newTickets();

  await serveHere(world);
  await world.settled();
  const { id, issue, status, priority, created_at } = ticket;
  expect(await world.newTickets()).toMatchObject([{ id, issue, status, priority, created_at }]);
  expect(world.slack.posts.map(({ channel }) => channel)).toEqual(["CTRIAGE", "DUGUEST"]);
  expect(shown(world.slack.posts[1])).toMatch(new RegExp(`^I've opened ticket #${id} with high priority`));
  expect(world.model.requests).toHaveLength(3);
});

test("kill -9 after Slack took a post does not post it again, and the thread remembers whom it was about", async () => {
  const world = await surroundings();
  const hang = gate();
  world.slack.fault("chat.postMessage", { after: hang.wait });
  const first = await serve(world);
  const question = world.slack.event("USTAFF", "<@UBOT> Get customer information for ID 5", {
    channel: "CTRIAGE",
  });
  await world.deliver(question);
  await until(() => hang.reached);
  await first.kill();

  await serveHere(world);
  await world.dm("USTAFF", "and their tickets?", { channel: "CTRIAGE", thread_ts: question.event.ts });
  expect(world.slack.posts.map(shown)).toEqual([
    expect.stringContaining("Customer 5"),
    expect.stringContaining("Tickets of Dana Whitfield"),
  ]);
});

test("kill -9 in mid-stream leaves one whole answer in each chat", { tags: ["long"] }, async () => {
  const world = await surroundings({ withModel: true, withTeams: true });
  const { slack, teams, model } = world;
  const question = "Where can I get a copy of last month's invoice?";
  const half = pausingAfterFirstSentence("Open Settings first. Then choose Billing.", gate());
  const whole = "They are under Billing, in Settings.";
  model.script(half, half, half, whole, whole, whole);
  const first = await serve(world);
  await world.deliver(slack.event("UGUEST", question));
  await world.deliver(slack.event("UMEMBER", question, { thread_ts: slack.nextTs() }));
  await teams.deliver(world.serviceUrl, teams.message(PEOPLE.guest, question));
  await until(
    async () => (await world.rows("select from turns where stream ->> 'id' is not null")).length === 3,
  );
  await first.kill();

  await serveHere(world);
  await world.settled();
  const texts = [...slack.posts.map(shown), ...teams.posts.map(shownInTeams)];
  expect(texts).toEqual(Array(3).fill(expect.stringMatching(new RegExp(`^${whole}`))));
});

test("a worker that is frozen past its lease is replaced, and its late writes are refused", async () => {
  const world = await surroundings({ withModel: true });
  const hang = gate();
  world.model.script(
    () => hang.wait().then(() => callTool("create_ticket", { issue: "A late ticket" })),
    "From the second worker.",
  );
  const frozen = await serve(world);
  await world.deliver(world.slack.event("UGUEST", "What is your policy on returns?"));
  await until(() => hang.reached);
  frozen.child.kill("SIGSTOP");
  await serveHere(world);
  await world.settled();

  hang.open();
  frozen.child.kill("SIGCONT");
  await until(() => frozen.stderr.includes("A turn was taken over"));
  expect(world.slack.posts.map(shown)).toEqual(["From the second worker."]);
  expect(await world.newTickets()).toEqual([]);
});

test("SIGTERM finishes the turn in hand and sends its reply", async () => {
  const world = await surroundings({ withModel: true });
  const slow = gate();
  world.model.script(() => slow.wait().then(() => "Finished."));
  const service = await serve(world);
  await world.deliver(world.slack.event("UGUEST", "What is your policy on returns?"));
  await until(() => slow.reached);
  service.child.kill("SIGTERM");
  await until(() =>
    fetch(`${world.serviceUrl}/healthz`).then(
      () => false,
      () => true,
    ),
  );
  slow.open();
  expect(await service.ended).toBe(0);
  expect(world.slack.posts.map(shown)).toEqual(["Finished."]);
});

test("the service outlives its Postgres being killed, and starts the embedded one again", {
  tags: ["long"],
}, async () => {
  const slack = await fakeSlack();
  const DATA_DIR = scratchFolder();
  const url = await listeningAt(
    launchDeskhand(["start", "--demo"], { ...slack.env, ...DESK, DATA_DIR, PORT: "0" }),
  );
  const postmaster = () =>
    Number.parseInt(readFileSync(join(DATA_DIR, "postgres/cluster/postmaster.pid"), "utf8"), 10);
  await deliver(url, slack.event("USTAFF", "show customer 5"));
  await until(() => slack.posts.length === 1);

  process.kill(postmaster(), "SIGKILL");
  const followUp = slack.event("USTAFF", "and their tickets?");
  await until(async () => (await deliver(url, followUp)).ok);
  await until(() => slack.posts.length === 2);
  expect(shown(slack.posts[1])).toContain("Tickets of Dana Whitfield");
  await expect.poll(async () => (await fetch(`${url}/readyz`)).status).toBe(200);
});
