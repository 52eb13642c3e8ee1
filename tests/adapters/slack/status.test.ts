import { expect, test } from "vitest";
import { slackAdapter } from "../../support/slack/adapter.ts";

const SET_STATUS = "assistant.threads.setStatus";
const IN_THREAD = { channel: "COPEN", thread: "1.1" };
const UNTHREADED = { channel: "DUGUEST", thread: null };

test("a status shows in the thread, or else under the message, until it is cleared", async () => {
  const { slack, adapter } = await slackAdapter();
  slack.fault(SET_STATUS, { loseResponse: true });
  const clears = [
    await adapter.showBusy("slack:COPEN:2.2", IN_THREAD),
    await adapter.showBusy("slack:DUGUEST:3.3", UNTHREADED),
    await adapter.showBusy("slack:DUGUEST:press:4.4", UNTHREADED),
  ];
  expect(Object.keys(slack.statuses)).toEqual(["COPEN:1.1", "DUGUEST:3.3"]);
  for (const clear of clears) await clear();
  expect(slack.statuses).toEqual({});
});

test("it switches itself off when Slack refuses it, but not for one thread's sake", async () => {
  const { slack, adapter, takeCalls } = await slackAdapter();
  slack.fault(SET_STATUS, { error: "invalid_thread_ts" });
  slack.fault(SET_STATUS, { error: "missing_scope" });
  for (let turn = 0; turn < 3; turn++) await (await adapter.showBusy("slack:COPEN:2.2", IN_THREAD))();
  expect(takeCalls()).toEqual([SET_STATUS, SET_STATUS]);
});
