import { expect, test } from "vitest";
import { checkProse } from "../../../graphs/support/grounding.ts";

const evidence = {
  tickets: [41, 42],
  customers: [5],
  returned: '{"issue":"see https://example.com/a_(b)"}',
  written: "where is order #1042, and ticket 77?",
  forStaff: false,
};

test.each([
  "Ticket #41 is open, and tickets 41 and 42 are related.",
  "Customer 5 has 3 tickets, 2 of them open.",
  "You opened that ticket 3 days ago.",
  "I can't see order #1042.",
  "See [the page](https://example.com/a_(b)).",
  "Ticket 41 has been resolved.",
  "I can ask a colleague if you like.",
  "1. Restart the app. 2. Sign in again.",
])("keeps %j", (prose) => {
  expect(checkProse(prose, evidence)).toEqual({ text: prose, dropped: [] });
});

test.each([
  ["Your ticket number is 99.", "id"],
  ["See tickets 41, 42 and 43.", "id"],
  ["That is **ticket #99**.", "id"],
  ["It is tracked as #99.", "id"],
  ["Ticket 77 is resolved.", "id"],
  ["Your reference is TKT-5512.", "id"],
  ["Ticket no. 99 is yours.", "id"],
  ["Customer 6 is on premium.", "id"],
  ["Go to www.example.org now.", "link"],
  ["![x](https://example.com/?leak=1)", "link"],
  ["I’ve opened a ticket for you.", "action"],
  ["Your email has been updated.", "action"],
  ["We will refund the difference.", "action"],
  ["Let me connect you with an agent.", "handoff"],
  ["I have told the team.", "handoff"],
  ["Connecting you to an agent now.", "handoff"],
  ["A colleague is joining this chat shortly.", "handoff"],
  ["Our team has been informed.", "handoff"],
  ["Refund issued.", "action"],
  ["Your refund has been approved and the money is on its way.", "action"],
  ["I'll make sure you get your money back.", "action"],
  ["Your request number is 9999.", "id"],
  ["| 9999 | login |", "id"],
  ["Su número de incidencia es 9999.", "id"],
  ["See help.acme-support.com/returns for more.", "link"],
  ["Write to refunds@acme.com today.", "link"],
  ["Someone will be in touch shortly.", "handoff"],
])("drops %j", (sentence, why) => {
  expect(checkProse(`Hello there. ${sentence}\nGoodbye.`, evidence)).toEqual({
    text: "Hello there.\nGoodbye.",
    dropped: [why],
  });
});
