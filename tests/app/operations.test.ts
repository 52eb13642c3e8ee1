import { describe, expect, test } from "vitest";
import { readStatus } from "../../src/health/status.ts";
import { DAY_MS } from "../../src/infra/time.ts";
import { prune } from "../../src/transfer/retention.ts";
import { runCommand } from "../support/command.ts";
import { startProgram } from "../support/crowd.ts";
import { shown } from "../support/fake-slack.ts";
import { listen, respond, until } from "../support/servers.ts";
import { slackWorld, surroundings } from "../support/world.ts";

const QUESTION = "how do I download an invoice?";

test("a web process stores, a worker answers, and one trace id joins their logs and spans", {
  tags: ["long"],
}, async () => {
  const received = [];
  const collector = await listen((request, body, response) => {
    received.push({ path: request.url, body });
    respond(response, 200, {});
  });
  const world = await surroundings({
    withModel: true,
    env: { OTEL_EXPORTER_OTLP_ENDPOINT: collector.url, METRICS_TOKEN: "sesame" },
  });
  const web = await startProgram("deskhand", "web", world.env);
  world.serviceUrl = web.url;
  await world.deliver(world.slack.event("UGUEST", QUESTION));
  const metricsOf = async ({ url }) =>
    (await fetch(`${url}/metrics`, { headers: { authorization: "Bearer sesame" } })).text();
  await expect
    .poll(() => metricsOf(web))
    .toMatch(/deskhand_messages_waiting 1\n.*deskhand_queue_age_seconds [1-9]/s);
  expect((await fetch(`${web.url}/metrics`)).status).toBe(401);
  expect((await readStatus(world.db)).waiting).toMatchObject([
    { id: "m1", reason: "no worker has taken it" },
  ]);

  const langSmith = {
    LANGSMITH_TRACING: "true",
    LANGSMITH_API_KEY: "key",
    LANGSMITH_ENDPOINT: `${collector.url}/smith`,
  };
  const worker = await startProgram("deskhand", "worker", { ...world.env, ...langSmith });
  await until(() => worker.stderr.includes("Posted"));
  expect((await fetch(`${worker.url}/slack/events`, { method: "POST" })).status).toBe(404);
  const counted = await metricsOf(worker);
  for (const line of [
    'turns_total{outcome="answered"} 1',
    "turn_seconds_count 1",
    'model_tokens_total{model="gpt-4.1-mini"} 110',
  ])
    expect(counted).toContain(`deskhand_${line}`);

  for (const { child } of [web, worker]) child.kill("SIGTERM");
  await Promise.all([web.ended, worker.ended]);
  const log = web.stderr + worker.stderr;
  const lines = log
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const [{ trace_id }] = lines;
  expect(lines.filter((line) => line.trace_id === trace_id).map(({ msg }) => msg)).toEqual([
    "Stored",
    "Turn ended",
    "Posted",
  ]);
  const exported = received.filter(({ path }) => path === "/v1/traces").map(({ body }) => body);
  const spans = exported.flatMap((body) => JSON.parse(body).resourceSpans[0].scopeSpans[0].spans);
  expect(
    spans
      .filter(({ traceId }) => traceId === trace_id)
      .map(({ name }) => name)
      .sort(),
  ).toEqual(["customer-data", "post", "receive", "router", "support", "synthesize", "turn"]);
  expect(log + exported.join()).not.toContain("invoice");
  expect(
    received.some(({ path, body }) => path.startsWith("/smith/runs") && body.includes("synthesize")),
  ).toBe(true);

  expect((await runCommand(["trace", trace_id], world.env)).stdout).toMatch(
    /> how do I download.*router.*search_help: ok.*Reply \(sent\)/s,
  );
});

test("retry runs a failed message and a refused post again, and repeats no write", {
  tags: ["long"],
}, async () => {
  const world = await slackWorld();
  await world.rows("alter table conversations add constraint broken check (checkpoint_id is null)");
  await world.dm("UGUEST", "Urgent: the export crashes every time");
  await world.rows("alter table conversations drop constraint broken");
  world.slack.fault("chat.postMessage", { error: "is_archived" });
  await world.dm("USTAFF", "show customer 5");
  const { failures } = await readStatus(world.db);
  expect(failures.map(({ reason }) => reason)).toEqual(["is_archived", expect.stringContaining("broken")]);

  const ids = failures.map(({ id }) => id);
  expect(await runCommand(["retry", ...ids, "m999"], world.env)).toMatchObject({
    code: 1,
    stdout: "1 message and 1 post now wait for a worker.\n",
    stderr: expect.stringContaining("m999"),
  });
  await world.settled();
  const [ticket, ...others] = await world.newTickets();
  expect(others).toEqual([]);
  expect(await world.rows("select tool from tool_writes where tool like '%_ticket'")).toEqual([
    { tool: "create_ticket" },
  ]);
  expect(shown(world.slack.postsIn("DUGUEST").at(-1))).toContain(`opened ticket #${ticket.id}`);
  expect(shown(world.slack.postsIn("DUSTAFF")[0])).toContain("Dana Whitfield");
  expect((await readStatus(world.db)).failures).toEqual([]);
});

describe("retention", () => {
  const RETENTION = { transcripts: 90 * DAY_MS, checkpoints: 30 * DAY_MS, finished: 7 * DAY_MS };

  test("clears old checkpoints and then transcripts, and spares what is open", async () => {
    const world = await slackWorld();
    await world.dm("USTAFF", "show customer 5");
    await world.dm("UGUEST", "I want to talk to a person");
    await world.dm("UMEMBER", "I want to talk to a person");
    await world.press(
      "ULEAD",
      world.slack.postsIn("CTRIAGE").findLast(({ thread_ts }) => !thread_ts),
      "Resolve",
    );
    const left = async (table, conversation) =>
      (
        await world.rows(
          `select distinct started_by from ${table} join conversations c on c.id::text = ${conversation}::text order by 1`,
        )
      ).map(({ started_by }) => started_by);
    const after = (days, retention = RETENTION) => prune(world.db, retention, Date.now() + days * DAY_MS);

    expect(Object.values(await after(1))).not.toContain(1);
    await after(31);
    for (const table of ["checkpoints", "checkpoint_blobs"])
      expect(await left(`langgraph.${table}`, "thread_id")).toEqual(["slack:UGUEST"]);
    await after(9999, { ...RETENTION, transcripts: Number.POSITIVE_INFINITY });
    expect(await left("inbox", "conversation_id")).toContain("slack:USTAFF");

    await after(91);
    for (const table of ["inbox", "turns", "outbox"])
      expect(await left(table, "conversation_id")).toEqual(["slack:UGUEST"]);
    expect(
      await world.rows(
        "select status, request, post_id is null as gone from cards join tickets t on t.id = ticket_id order by t.id",
      ),
    ).toEqual([
      { status: "open", request: "I want to talk to a person", gone: false },
      { status: "resolved", request: "", gone: true },
    ]);
    expect(shown((await world.dm("USTAFF", "show customer 6"))[0])).toContain("Customer 6");
  });
});
