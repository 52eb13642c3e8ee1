import { expect, test } from "vitest";
import { readCommand } from "../../src/desk/commands/read.ts";

test.each([
  ["reply: Hi", { name: "reply", ticketId: null, to: null, text: "Hi" }],
  ["Reply to #41: see: this", { name: "reply", ticketId: 41, to: null, text: "see: this" }],
  [
    "reply 41 to Dana Whitfield: Hi",
    { name: "reply", ticketId: 41, to: { name: "Dana Whitfield" }, text: "Hi" },
  ],
  ["Reply to this: I think he is lying", null],
  ["snooze 41 2d", { name: "snooze", ticketId: 41, forMs: 2 * 86_400_000 }],
  ["snooze 90 min", { name: "snooze", ticketId: null, forMs: 90 * 60_000 }],
  ["Snooze ticket 41 for 3 hours", { name: "snooze", ticketId: 41, forMs: 3 * 3_600_000 }],
  ["waiting 41 on the customer", { name: "waiting", ticketId: 41, waitingOn: "customer" }],
  ["waiting on a third party", { name: "waiting", ticketId: null, waitingOn: "third_party" }],
  ["waiting on the customer to call back, I think", null],
])("“%s” as a command", (text, command) => {
  expect(readCommand(text)).toEqual(command);
});
