import { expect, onTestFinished, test } from "vitest";
import { clientOptions } from "../../../adapters/slack/api.ts";
import { SlackSocket } from "../../../adapters/slack/socket.ts";
import { APP_TOKEN, fakeSlack } from "../../support/fake-slack.ts";
import { until } from "../../support/servers.ts";

async function connected(store = async () => {}) {
  const slack = await fakeSlack();
  const lines = [];
  const note = (...parts) => lines.push(parts.at(-1));
  const waits = [];
  const socket = new SlackSocket({
    appToken: APP_TOKEN,
    clientOptions: clientOptions(slack.env),
    store,
    pauses: { remainingMs: async () => 0, begin: async (...pause) => waits.push(pause) },
    log: { warn: note, error: note },
  });
  socket.start();
  onTestFinished(() => socket.stop());
  await until(() => socket.problem === null);
  return { slack, socket, lines, waits };
}

const send = (connection, message) => connection.send(JSON.stringify(message));

test("after Slack's warning the old connection serves until the new one is open, which waits out a rate limit", async () => {
  const { slack, socket, lines, waits } = await connected();
  const old = slack.socket.current;
  const askedAt = [];
  const before = () => askedAt.push(performance.now());
  slack.fault("apps.connections.open", { status: 429, before });
  slack.fault("apps.connections.open", { before });

  send(old, { type: "disconnect", reason: "warning" });
  await until(() => lines.length > 0);
  send(old, { type: "disconnect", reason: "refresh_requested" });
  send(old, { type: "interactive", envelope_id: "meanwhile", payload: {} });
  await until(() => slack.socket.acks.includes("meanwhile"));
  expect(socket.problem).toBeNull();
  expect(lines).toEqual(["Socket Mode cannot connect: rate limited. Its last connection is still open"]);

  await until(() => slack.socket.current !== old);
  expect(old.readyState).toBe(old.OPEN);
  expect(askedAt[1] - askedAt[0]).toBeGreaterThan(990);
  expect(waits).toEqual([["apps.connections.open", 1000]]);
  old.close();
  send(slack.socket.current, { type: "interactive", envelope_id: "after", payload: {} });
  await until(() => slack.socket.acks.includes("after"));
  expect([socket.problem, slack.socket.connections]).toEqual([null, 2]);
});

test("the log says what will be sent again and what will not, and blames the token only when Slack does", async () => {
  const { slack, lines } = await connected(() => Promise.reject(new Error("no database")));
  send(slack.socket.current, { type: "events_api", envelope_id: "event", payload: {} });
  send(slack.socket.current, { type: "interactive", envelope_id: "press", payload: {} });
  await until(() => lines.length === 2);
  slack.fault("apps.connections.open", { error: "internal_error" });
  slack.fault("apps.connections.open", { error: "invalid_auth" });
  slack.socket.current.terminate();
  await until(() => lines.length === 4);
  expect(lines).toEqual([
    expect.stringContaining("may send it again"),
    expect.stringContaining("does not send those again"),
    "Socket Mode cannot connect: internal_error",
    "Socket Mode cannot connect: invalid_auth; check SLACK_APP_TOKEN",
  ]);
  expect(slack.socket.acks).toEqual([]);
});
