import { createSlack } from "../../../adapters/slack/platform.ts";
import { readSlackSettings } from "../../../adapters/slack/settings.ts";
import { adapterStore } from "../../../src/messaging/adapter-store.ts";
import { fakeSlack } from "../fake-slack.ts";
import { silentLog, testDatabase } from "../servers.ts";

/** Makes Slack adapters with no service around them. They share a database, as workers do. */
export async function slackWorkers(env) {
  const { db } = await testDatabase();
  return () => createSlack(readSlackSettings(env), adapterStore(db, "slack"), silentLog).adapter;
}

/** The fake Slack, an adapter for it, and `worker` to make more. */
export async function slackAdapter() {
  const slack = await fakeSlack();
  const worker = await slackWorkers(slack.env);
  return {
    slack,
    worker,
    adapter: worker(),
    /** The methods called since this was last asked. */
    takeCalls: () => slack.calls.splice(0).map(({ method }) => method),
  };
}
