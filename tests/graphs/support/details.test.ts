import { DateTime } from "luxon";
import { expect, test } from "vitest";
import { readRequest, titleOf } from "../../../graphs/analytics/built-in/request.ts";
import { readDetails } from "../../../graphs/support/understand/details.ts";
import { isPhoneNumber } from "../../../src/domain/phones.ts";

test.each([
  "030/1234567",
  "030 / 123 456 - 78",
  "+49 (0)30 1234567",
  "0049 30 1234567",
  "020 7946 0958 ext. 12",
  "(202) 555-0143 x204",
  "+1 202 555 0143, extension 5",
  "+1‑202‑555‑0143",
  "+1-555-0199",
  "011 44 20 7946 0958",
  "555-0143",
  "06.12.34.56.78",
  "8 (495) 123-45-67",
  "(11) 91234-5678",
  "98765 43210",
  "91 23 45 67",
])("the phone number %s is read whole, and is valid", (number) => {
  expect(readDetails(`change the phone of customer 5 to ${number}, thanks`).phone).toBe(number);
  expect(readDetails(`${number}.`)).toMatchObject({ phone: number, bareNumbers: [], otherWords: [] });
  expect(isPhoneNumber(number)).toBe(true);
});

test.each([
  ["change my phone from 030/1234567 to 040/7654321", "040/7654321"],
  ["use 040 7654321, not 030 1234567", "040 7654321"],
  ["I rang 202-555-0143, 5 times", "202-555-0143"],
  ["since 2026-01-15", null],
  ["on 15.01.2026", null],
  ["my phone is 12345", null],
  ["my phone is +999 1234567", "+999 1234567"],
  ["ticket 1234567", null],
])("the phone number in %j is %s", (text, phone) => {
  expect(readDetails(text).phone).toBe(phone);
});

const TODAY = DateTime.utc(2026, 3, 18, 10);

test.each([
  ["how many tickets may breach", "may"],
  ["how many tickets are open and may be late", "may"],
  ["how many tickets have error 2003", "2003"],
  ["feel free to count the tickets", "free"],
  ["how many tickets mention the free trial", "free"],
  ["it's high time we counted the tickets", "high"],
  ["how many tickets report low disk space", "low"],
  ["count the tickets and march on", "march"],
  ["how many tickets sat unanswered", "sat"],
  ["how many tickets before february", "february"],
])("in %j, %j is no filter", (question, word) => {
  const { request, ignored } = readRequest(question, null, TODAY);
  expect(ignored).toContain(word);
  expect([undefined, "2025-12-19"]).toContain(request.period?.from);
  expect([request.only.tier, request.only.priority]).toEqual([undefined, undefined]);
});

test.each([
  ["in May", "2025-05-01 to 2025-05-31"],
  ["since may", "2025-05-01 to 2026-03-18"],
  ["from April to June", "2025-04-01 to 2025-06-30"],
  ["between March 1 and March 10", "2026-03-01 to 2026-03-10"],
  ["on Friday", "2026-03-13 to 2026-03-13"],
  ["since 3 days ago", "2026-03-15 to 2026-03-18"],
  ["over last 3 months", "2025-12-19 to 2026-03-18"],
  ["in 2003", "2003-01-01 to 2003-12-31"],
  ["on the free plan today", "2026-03-18 to 2026-03-18"],
])("%j is %s", (words, days) => {
  const { request, ignored } = readRequest(`how many tickets ${words}`, null, TODAY);
  expect([`${request.period.from} to ${request.period.to}`, ignored]).toEqual([days, []]);
});

test.each([
  ["which accounts breached their SLA this week?", "Customers with missed deadlines"],
  ["whose deadlines did we miss this week", "Customers with missed deadlines"],
  ["missed deadlines of free customers this week", "Deadlines missed, of tickets opened (tier free)"],
  ["how many tickets are high this week", "Tickets opened (priority high)"],
])("%j asks for %j", (question, title) => {
  expect(titleOf(readRequest(question, null, TODAY).request)).toBe(`${title}, 2026-03-16 to 2026-03-18`);
});
