import { expect, test } from "vitest";
import { readDetails } from "../../../graphs/support/understand/details.ts";
import { terminalWorld } from "../../support/world.ts";

test.each([
  ["ticket 41", [41], []],
  ["any news on my ticket 41?", [41], []],
  ["ticket 41 needs a person", [41], []],
  ["this issue #3 times out", [3], []],
  ["my case number is 77", [77], []],
  ["escalate issue 12 please", [12], []],
  ["tickets 3, 4 and 5", [3, 4, 5], []],
  ["ticket 41 and 3 others", [41], []],
  ["ticket 41, 3 days ago", [41], []],
  ["ticket id: 9 of customer 5", [9], [5]],
  ["customer 5's tickets", [], [5]],
  ["customer 5 wants a refund", [], [5]],
  ["details of account 5 please", [], [5]],
  ["Get customer information for ID 5", [], [5]],
  ["my customer number is 12345", [], [12345]],
  ["show the customer 5", [], [5]],
  ["escalate the issue 12", [12], []],
  ["what happened to my case 12?", [12], []],
  ["my ticket 41 needs a person", [41], []],
  ["customer with id 7", [], [7]],
])("%j names tickets %j and customers %j", (text, ticketIds, customerIds) => {
  expect(readDetails(text)).toMatchObject({ ticketIds, customerIds });
});

test.each([
  "she has had this issue 3 times today",
  "my account is 3 days overdue",
  "I opened a ticket 2 weeks ago",
  "I updated the ticket 5 minutes ago",
  "she opened this ticket 2 nights ago",
  "I reopened my ticket 3 Mondays in a row",
  "we've hit the issue 3 or 4 times",
  "I raised ticket 2 Fridays ago",
  "same issue 3 mornings running",
  "I'd like to request 5 refunds",
  "in case 2 of us need it, we request 10 more seats",
  "you charged my account $48",
  "we billed the customer 50 twice",
  "the account 3 of us share is locked",
  "the issue is 100% reproducible",
  "ticket 3.5 hours old",
  "order id 1042 never came",
  "transaction ID: 5531",
  "issue 12/03 at 10:30",
])("%j names no record", (text) => {
  expect(readDetails(text)).toMatchObject({ ticketIds: [], customerIds: [], claimedId: null });
});

test("sums, counts and times are not even bare numbers", () => {
  expect(readDetails("what about 41? It is 3 days old, cost $48 and came at 10:30").bareNumbers).toEqual([
    41,
  ]);
});

test.each([
  "sent a ticket 2 wks back",
  "raised a ticket 1 and a half weeks ago",
  "I opened a ticket 4 or 5 days ago",
])("%j has no bare number", (text) => {
  expect(readDetails(text).bareNumbers).toEqual([]);
});

test("a count is not taken for another customer's ticket, nor for a claim to their account", async () => {
  const world = await terminalWorld();
  const report = "Dana Whitfield was charged twice, she has had this issue 3 times today";
  const { tickets } = await world.ask("staff", report);
  expect(await world.rows("select ticket_id, customer_id from reporting.escalations")).toEqual([
    { ticket_id: tickets[0], customer_id: 5 },
  ]);
  expect((await world.ask(5, "my account is 3 days overdue")).text).not.toContain("linked");
});
