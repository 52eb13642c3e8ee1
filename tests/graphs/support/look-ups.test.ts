import { expect, test } from "vitest";
import { RECORD_LINES } from "../../../src/domain/lines/records.ts";
import { placeholdersIn } from "../../../src/domain/wording.ts";
import { terminalWorld } from "../../support/world.ts";
import { recordsDesk } from "./records-desk.ts";

const TICKETS = "ticket_status.list";
const ACCOUNT = "account_info.record";
const ACCOUNTS = "account_info.list";

test("staff get the list that they asked for", async () => {
  const { ask, rows } = await recordsDesk();
  await rows(`update tickets set respond_by = now() - interval '1 second', first_respond_by = now() - interval '1 second',
                assignee = 'test:sam', assignee_name = 'Sam Staff' where customer_id = 5 and status = 'open'`);
  await rows("update tickets set waiting_on = 'customer' where customer_id = 3 and status = 'open'");
  const cases = [
    [
      ACCOUNT,
      "what's going on with Tidewell?",
      /^Customer 12345: Priya.*no open tickets for Priya Raman\.$/s,
    ],
    [
      TICKETS,
      "any news from harbor lately",
      /^Customer 5: Dana.*Unresolved tickets of Dana Whitfield \(1\)/s,
    ],
    [ACCOUNT, "what's up with customer 4", /^Customer 4.*Webhook deliveries/s],
    [ACCOUNT, "is Quinn & Daughters ok?", /^Customer 14/],
    [ACCOUNT, "what's going on with Premium Foods?", /^I can't find a customer matching “Premium Foods”/],
    [
      ACCOUNTS,
      "who is waiting on us the longest?",
      /^Unresolved tickets waiting on us.* \(9\)\n.*\n.*Nora Quinn/,
    ],
    [
      ACCOUNTS,
      "which accounts breached their SLA today?",
      /^Customers with missed deadlines, .*Harbor Dental/s,
    ],
    [TICKETS, "show unassigned tickets", /^Unresolved unassigned tickets \(6\)/],
    [
      TICKETS,
      "tickets that aren't assigned to anyone",
      /^Unresolved unassigned tickets \(6\)(?!.*couldn't)/s,
    ],
    [TICKETS, "show the oldest open tickets", /^Unresolved tickets, oldest first \(10\)\n.*\n.*Carmen Reyes/],
    [TICKETS, "the 3 newest tickets", /^Tickets, newest first.*Showing 3 of/s],
    [TICKETS, "anything overdue?", /^Unresolved overdue tickets \(1\).*Dana/s],
    [TICKETS, "which tickets may breach", /^Unresolved tickets, soonest due first.*\n.*\n.*Dana/],
    [TICKETS, "what's assigned to me", /^Unresolved tickets assigned to you \(1\)/],
    [TICKETS, "tickets assigned to @Sam", /^Unresolved tickets assigned to Sam \(1\)/],
    [TICKETS, "Jonas's open tickets", /^Unresolved tickets assigned to Jonas \(2\)/],
    [TICKETS, "tickets opened in the last 3 days", /^Tickets opened [\d-]+ to [\d-]+ \(\d\)/],
    [TICKETS, "tickets resolved last month", /^Resolved tickets closed [\d-]+ to [\d-]+ \(\d+\)/],
    [TICKETS, "tickets about SSO", /^Tickets about “SSO” \(48\)/],
    [TICKETS, "open webhook tickets", /^Unresolved tickets about “webhook” \(1\)/],
    [TICKETS, "tickets about error 2003", /^Tickets about “error 2003”: none\.$/],
    [TICKETS, "tickets about closed captions", /^Tickets about “closed captions”: none\.$/],
    [TICKETS, "it's high time we saw the open tickets", /^Unresolved tickets \(10\)/],
    [TICKETS, "Amara Okafor's tickets", /^Tickets of Amara Okafor \(23\)\n.*Showing 10 of 23/s],
  ];
  for (const [label, text, expected] of cases)
    expect.soft(await ask("staff", label, text), text).toMatch(expected);
});

test("a customer reads their open tickets first, and only what they asked of their account", async () => {
  const { ask, rows } = await recordsDesk();
  await rows("update tickets set respond_by = '2099-01-05 14:00Z' where id = 318");
  await rows(`insert into ticket_events (ticket_id, type, change, origin, kind, text, internal) values
    (318, 'replied', '{}', 'chat', 'comment', 'A fix is on its way', false), (318, 'commented', '{}', 'chat', 'comment', 'Secret', true)`);
  const cases = [
    [
      1,
      TICKETS,
      "show my tickets",
      /^Your open tickets:\n• Ticket #318.*\n• .*in progress\.\nYou also have 21 resolved/,
    ],
    [
      1,
      TICKETS,
      "my closed tickets",
      /^Your latest resolved tickets:(\n• .*){5}\nAnd 16 more\.\nYou also have 2 open/,
    ],
    [6, TICKETS, "my tickets", /^You have no open tickets\.\nYour latest resolved tickets:(\n• .*){3}\nAnd/],
    ["guest", TICKETS, "my tickets", /^You have no tickets with us\.$/],
    [
      1,
      "ticket_status.one",
      "ticket 318",
      /^Ticket #318, .* is open\. .*2099-01-05T14:00:00.000Z\. .*on its way”$/,
    ],
    [1, ACCOUNT, "what plan am I on?", /^Your account is on the premium tier\.$/],
    [
      1,
      ACCOUNT,
      "which phone number do you have for me",
      /^The phone number on your account is \+1-202-555-0101\.$/,
    ],
    [1, ACCOUNT, "show my account", /^Your account is active\nName: Amara Okafor(\n.*){3}\nPlan: premium$/],
  ];
  for (const [who, label, text, expected] of cases)
    expect.soft(await ask(who, label, text), text).toMatch(expected);
});

test("every word of ours in a customer's view is a template", async () => {
  const wordless = Object.entries(RECORD_LINES).map(([name, line]) => [
    name,
    [
      "§",
      ...placeholdersIn(line)
        .filter((one) => ["status", "field"].includes(one))
        .map((one) => `{${one}}`),
    ].join(""),
  ]);
  const { ask } = await recordsDesk(Object.fromEntries(wordless));
  for (const text of ["my tickets", "my resolved tickets", "ticket 318", "ticket 99999"])
    expect(await ask(1, TICKETS, text)).toMatch(/^[§•\s]+$/);
  expect(await ask(1, ACCOUNT, "my email")).toBe("§§");
  expect(await ask(1, ACCOUNT, "my account")).toMatch(/^§(\n§: .*)+$/);
});

test("a customer is asked about their own phone number, which is stored as typed", async () => {
  const world = await terminalWorld();
  const asked = await world.ask(5, "change my phone number to 030/1234567 ext. 12");
  expect(asked.text).toContain("Shall I change your phone number to “030/1234567 ext. 12”?");
  expect((await world.ask(5, "yes")).text).toBe("I've changed the phone number on the account.");
  expect(await world.rows("select phone from customers where id = 5")).toEqual([
    { phone: "030/1234567 ext. 12" },
  ]);
});
