import { randomUUID } from "node:crypto";
import { openTracker } from "../../src/trackers/open.ts";
import { fakeGitHub } from "./fakes/github.ts";
import { fakeJira } from "./fakes/jira.ts";
import { fakeLinear } from "./fakes/linear.ts";

/** Each starts a fake with the surface that `fakes/tracker.ts` gives it. Call `start` inside a test. */
export const DRIVERS = [
  { name: "Linear", start: fakeLinear },
  { name: "Jira", start: fakeJira },
  { name: "GitHub", start: fakeGitHub },
];

/** The real client, aimed at a fake. */
export function clientOf(fake, settings = {}) {
  return openTracker({ ...fake.policy, poll_every: 60_000, ...settings });
}

export function newIssue(fields = {}) {
  return { marker: randomUUID(), title: "Export fails", text: "It hangs at 90%.", ...fields };
}

/** A fake's webhook as the HTTP server hands it to a client. */
export function delivery({ headers, body }) {
  return { headers, body: Buffer.from(body) };
}
