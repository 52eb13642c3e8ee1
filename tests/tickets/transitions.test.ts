import { expect, test } from "vitest";
import { businessTimeBetween } from "../../src/tickets/hours.ts";
import { applyChanges } from "../../src/tickets/transitions.ts";

const HOUR = 3_600_000;
const START = Date.parse("2026-03-02T00:00Z");
const ALWAYS = { zone: "UTC", holidays: [] };
const TARGETS = {
  medium: { firstResponse: 4 * HOUR, nextResponse: 6 * HOUR, resolution: 24 * HOUR },
  high: { firstResponse: HOUR, nextResponse: 2 * HOUR, resolution: 8 * HOUR },
};
const NEW = {
  ...Object.fromEntries(
    "clocksStartedAt restingSince resolveBy responseOwedSince respondBy respondedAt firstClocksStartedAt firstRespondBy firstRespondedAt escalation owner"
      .split(" ")
      .map((field) => [field, null]),
  ),
  customerId: null,
  intents: [],
  status: "open",
  priority: "medium",
  ownership: "unclaimed",
  waitingOn: "us",
  restedMs: 0,
};
const ESCALATED = { type: "escalated", escalation: { id: "1" }, intents: [] };

/** By name: the changes, and whether the asker waits for a reply after them, where that changes. */
const STEPS = {
  reply: [[{ type: "reply_delivered" }], false],
  lateReply: [[{ type: "reply_delivered" }], true],
  answer: [[{ type: "asker_wrote", expectsAnswer: true }], true],
  thanks: [[{ type: "asker_wrote", expectsAnswer: false }]],
  claim: [[{ type: "claimed", owner: { id: "sam" } }]],
  handBack: [[{ type: "handed_back", owner: { id: "sam" } }]],
  high: [[{ type: "priority_set", priority: "high" }]],
  escalate: [[ESCALATED]],
  urgent: [[{ type: "priority_set", priority: "high" }, ESCALATED]],
  theirTurn: [[{ type: "waiting_on_set", waitingOn: "customer", snoozedUntil: null }]],
  ourTurn: [[{ type: "waiting_on_set", waitingOn: "us", snoozedUntil: null }]],
  supplier: [[{ type: "waiting_on_set", waitingOn: "third_party", snoozedUntil: null }]],
  resolve: [[{ type: "resolved", by: null, isAbandoned: false }], false],
  reopen: [[{ type: "reopened", escalation: null }], true],
};

/** Plays steps such as "2 reply, 5 answer" on a medium ticket that got its card at hour 0. Times are given in hours. */
function play(story) {
  let ticket = NEW;
  let awaitsReply = true;
  const steps = story
    .split(", ")
    .filter(Boolean)
    .map((step) => step.split(" "));
  for (const [hour, name] of [["0"], ...steps]) {
    const [changes, awaits = awaitsReply] = STEPS[name] ?? [[{ type: "tracked" }]];
    awaitsReply = awaits;
    const now = new Date(START + hour * HOUR);
    const before = { ...ticket, participants: [{ getsReplies: true, awaitsReply }] };
    ticket = applyChanges(before, changes, ({ priority }) => ({
      now,
      hours: ALWAYS,
      targets: TARGETS[priority],
    }));
  }
  const inHours = (time) => time && (time - START) / HOUR;
  return [ticket.waitingOn, ...[ticket.respondBy, ticket.resolveBy, ticket.firstRespondBy].map(inHours)];
}

test.each([
  // The steps, whose turn it then is, and the deadlines: to respond, to resolve, and of the first response.
  ["", "us", 4, 24, 4],
  ["1 claim", "us", 4, 24, 4],
  ["2 reply", "customer", null, 24, 4],
  ["2 lateReply", "us", 4, 24, 4],
  ["1 answer", "us", 4, 24, 4],
  ["2 reply, 12 answer", "us", 18, 34, 4],
  ["2 reply, 12 answer, 13 answer", "us", 18, 34, 4],
  ["2 reply, 12 answer, 14 reply, 15 answer", "us", 21, 35, 4],
  ["2 reply, 12 thanks", "us", null, 34, 4],
  ["30 reply, 40 answer", "us", 46, 24, 4],
  ["1 supplier, 2 reply", "third_party", null, 24, 4],
  ["1 supplier, 2 reply, 10 answer", "us", 16, 24, 4],
  ["1 theirTurn, 3 ourTurn", "us", 7, 26, 7],
  ["5 theirTurn, 6 ourTurn", "us", 10, 25, 4],
  ["1 claim, 2 handBack", "us", 4, 24, 4],
  ["2 reply, 3 handBack", "us", null, 25, 4],
  ["0.5 high", "us", 1, 8, 1],
  ["2 reply, 12 answer, 13 high", "us", 14, 18, 4],
  ["3 escalate", "us", 4, 24, 4],
  ["5 escalate", "us", 9, 24, 4],
  ["30 escalate", "us", 34, 54, 4],
  ["0.5 urgent", "us", 1, 8, 1],
  ["3 urgent", "us", 4, 8, 4],
  ["2 reply, 10 escalate", "us", 14, 32, 4],
  ["2 reply, 30 resolve", "us", null, 52, 4],
  ["2 reply, 3 resolve, 50 reopen", "us", 54, 74, 4],
])("after “%s” it waits on %s", (story, ...expected) => {
  expect(play(story)).toEqual(expected);
});

test("a rest counts only business hours", () => {
  const day = [{ from: 9 * 60, to: 17 * 60 }];
  const hours = { zone: "UTC", week: { mon: day, fri: day }, holidays: [] };
  const between = (from, to) => businessTimeBetween(hours, new Date(from), new Date(to)) / HOUR;
  expect(between("2026-03-06T16:00Z", "2026-03-09T10:30Z")).toBe(2.5);
  expect(between("2026-03-07T10:00Z", "2026-03-08T10:00Z")).toBe(0);
});
