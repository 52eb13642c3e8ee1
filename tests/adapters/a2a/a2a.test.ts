import { randomUUID } from "node:crypto";
import { ListTasksRequest, SendMessageRequest, TaskState } from "@a2a-js/sdk";
import { ClientFactory } from "@a2a-js/sdk/client";
import { expect, onTestFinished, test, vi } from "vitest";
import { TaskHandler } from "../../../adapters/a2a/handler.ts";
import { createToken } from "../../../src/people/tokens.ts";
import { until } from "../../support/servers.ts";
import { slackWorld } from "../../support/world.ts";

async function agentFor(world, customerId) {
  const { secret } = await createToken(world.db, {
    name: "An agent",
    role: "customer",
    customerId,
    requestsAMinute: 1000,
  });
  const client = await new ClientFactory().createFromUrl(world.serviceUrl);
  const options = { serviceParameters: { authorization: `Bearer ${secret}` } };
  return {
    secret,
    card: () => client.getAgentCard(),
    send: (text, fields = {}, signal = undefined) =>
      client.sendMessage(
        SendMessageRequest.fromJSON({
          message: { messageId: randomUUID(), role: "ROLE_USER", parts: [{ text }], ...fields },
        }),
        { ...options, signal },
      ),
    list: (request = {}) => client.listTasks(ListTasksRequest.fromJSON(request), options),
    get: (id) => client.getTask({ id, tenant: "" }, options),
    cancel: (id) => client.cancelTask({ id, tenant: "" }, options),
  };
}

const said = ({ status }) => status.message.parts[0].content.value;

test("a change waits as input-required, and runs on a yes or goes on a cancel", async () => {
  const world = await slackWorld();
  const agent = await agentFor(world, 5);
  expect((await agent.card()).skills.map(({ id }) => id)).toContain("tickets");
  const email = async () => (await world.rows("select email from customers where id = 5"))[0].email;

  const first = await agent.send("change my email to one@example.com");
  expect(first.status.state).toBe(TaskState.TASK_STATE_INPUT_REQUIRED);
  expect((await agent.cancel(first.id)).status.state).toBe(TaskState.TASK_STATE_CANCELED);
  expect(await email()).toBe("dana.whitfield@example.com");

  const second = await agent.send("change my email to two@example.com", { contextId: first.contextId });
  const done = await agent.send("yes", { taskId: second.id });
  expect(done).toMatchObject({
    id: second.id,
    contextId: first.contextId,
    status: { state: TaskState.TASK_STATE_COMPLETED },
  });
  expect(await email()).toBe("two@example.com");
  await expect(agent.send("again", { taskId: second.id })).rejects.toThrow("waits for no input");
});

test("a message sent twice acts once, staff's reply reaches the task, and another token sees none of it", async () => {
  const world = await slackWorld();
  const [agent, stranger] = [await agentFor(world, 5), await agentFor(world, 6)];
  const fields = { messageId: "same", contextId: "thread" };
  const [task, copy] = await Promise.all([1, 2].map(() => agent.send("I was charged twice", fields)));
  expect(copy.id).toBe(task.id);
  expect(said(task)).toContain(`opened ticket #${(await world.newTickets())[0].id}`);
  expect(await world.rows("select from inbox")).toHaveLength(1);
  const later = await agent.send("show my account");

  await world.dm("ULEAD", "reply: Refunded, sorry", {
    channel: "CTRIAGE",
    thread_ts: world.slack.posts[0].ts,
  });
  expect(said(await agent.get(task.id))).toContain("Refunded, sorry");
  const { tasks } = await agent.list();
  expect(tasks.map(({ id }) => id)).toEqual([task.id, later.id]);
  expect(tasks[0].status.timestamp).not.toBe(task.status.timestamp);
  expect(await stranger.list()).toMatchObject({ tasks: [], totalSize: 0 });
  await expect(stranger.get(task.id)).rejects.toThrow(/not found/i);
  expect(said(await stranger.send("show my account", fields))).toContain("Farah Haddad");
});

test("a client of version 0.3 is answered too", async () => {
  const world = await slackWorld();
  const { secret } = await agentFor(world, 5);
  const message = {
    kind: "message",
    messageId: "1",
    role: "user",
    parts: [{ kind: "text", text: "show my account" }],
  };
  const response = await fetch(`${world.serviceUrl}/a2a`, {
    method: "POST",
    headers: { authorization: `Bearer ${secret}`, "content-type": "application/json" },
    body: JSON.stringify({ jsonrpc: "2.0", id: 1, method: "message/send", params: { message } }),
  });
  expect((await response.json()).result).toMatchObject({
    status: { state: "completed" },
    artifacts: [{ parts: [{ text: expect.stringContaining("Dana") }] }],
  });
});

test("tasks are listed newest first, filtered before they are paged", async () => {
  const world = await slackWorld();
  const agent = await agentFor(world, 5);
  const sent = [];
  for (const text of [
    "change my email to a@example.com",
    "show my account",
    "show my tickets",
    "show my account",
  ])
    sent.push(await agent.send(text));
  const [waiting, second, third, fourth] = sent.map(({ id }) => id);
  const listed = async (request) => {
    const { tasks, totalSize } = await agent.list(request);
    return [tasks.map(({ id }) => id), totalSize];
  };

  expect(await listed({})).toEqual([[fourth, third, second, waiting], 4]);
  expect(await listed({ status: "TASK_STATE_INPUT_REQUIRED", pageSize: 1 })).toEqual([[waiting], 1]);
  expect(await listed({ statusTimestampAfter: sent[2].status.timestamp })).toEqual([[fourth, third], 2]);
  expect(await listed({ contextId: sent[1].contextId })).toEqual([[second], 1]);
  const artifacts = async (includeArtifacts) =>
    (await agent.list({ includeArtifacts })).tasks[0].artifacts.length;
  expect([await artifacts(true), await artifacts(false)]).toEqual([1, 0]);

  const { nextPageToken: pageToken } = await agent.list({ pageSize: 2 });
  await agent.send("show my account");
  expect(await agent.list({ pageSize: 2, pageToken })).toMatchObject({
    tasks: [{ id: second }, { id: waiting }],
    nextPageToken: "",
  });
  for (const bad of [{ pageToken: "x" }, { statusTimestampAfter: "yesterday" }, { pageSize: -1 }])
    await expect(agent.list(bad)).rejects.toThrow(`${Object.keys(bad)[0]} must be`);
});

test("a blocking call waits for as long as its caller does", async () => {
  const world = await slackWorld();
  const agent = await agentFor(world, 5);
  const { contextId } = await agent.send("show my account");
  await world.rows("update conversations set busy_until = 'infinity'");
  const calls = vi.spyOn(TaskHandler.prototype, "sendMessage");
  const looks = vi.spyOn(TaskHandler.prototype, "read");
  onTestFinished(() => {
    vi.restoreAllMocks();
    vi.useRealTimers();
  });

  const hangingUp = new AbortController();
  const dropped = agent.send("show my tickets", { contextId, messageId: "slow" }, hangingUp.signal);
  await until(() => looks.mock.calls.length > 0);
  hangingUp.abort();
  await expect(dropped).rejects.toThrow();
  expect((await calls.mock.results[0].value).status.state).toBe(TaskState.TASK_STATE_WORKING);

  looks.mockClear();
  const patient = agent.send("show my tickets", { contextId, messageId: "slow" });
  await until(() => looks.mock.calls.length > 0);
  vi.setSystemTime(Date.now() + 3_600_000);
  looks.mockClear();
  await Promise.race([patient, until(() => looks.mock.calls.length > 1)]);
  vi.useRealTimers();
  await world.rows("update conversations set busy_until = '-infinity'");
  expect((await patient).status.state).toBe(TaskState.TASK_STATE_COMPLETED);
});
