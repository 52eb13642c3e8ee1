import { expect, test } from "vitest";
import { candidatesIn } from "../../../../graphs/support/understand/procedures/candidates.ts";
import { checkedValue, readValues } from "../../../../graphs/support/understand/procedures/values.ts";
import { CHARGES, CLASSES, LAMPS, ORDERS, TWICE, wanted } from "./wanted.ts";

// A Wednesday.
const NOW = new Date(2027, 0, 6, 12);

const order = wanted("order number", "integer");
const several = [
  order,
  wanted("amount", "number"),
  wanted("charge", "id"),
  wanted("email", "email"),
  wanted("date", "date"),
  wanted("reason", "text"),
  wanted("seats", "integer"),
];

test.each([
  ["cancel #1043", { order: 1043 }],
  ["cancel 1043 please", { order: 1043 }],
  ["order no. 1043", { order: 1043 }],
  ["my order number is 7", { order: 7 }],
  ["order 4155550123", { order: 4155550123 }],
  ["not order 1042, order 1043", { order: 1043 }],
  ["I don't want order 1042 any more", { order: 1042 }],
  ["refund $1,200.50 of ch_204 for order 1043", { amount: 1200.5, charge: "ch_204", order: 1043 }],
  ["it was 1.200,50 €", { amount: 1200.5 }],
  ["add three seats and write to Jo@Example.com.", { seats: 3, email: "jo@example.com" }],
  ["move it to Friday", { date: "2027-01-08" }],
  ["move it from Monday to 14 January", { date: "2027-01-14" }],
  ["I can't come on Tuesday", {}],
  ["cancel the order 2 days ago", {}],
  ["I placed 2 orders", {}],
  ["it is the MP3 player", {}],
  ["call me on 415 555 0123 about my order", {}],
  ["my zip code is 19122", {}],
  ["see ticket 1043 and https://example.com/1044", {}],
  ["order 1042 and order 1043", {}],
  ["> cancel order 1042\nwhat is this?", {}],
  ["cancel ~order 1042~ order 1043", { order: 1043 }],
])("unasked, %j gives %j", (text, values) => {
  const list = /#|cancel 1043/.test(text) ? [order] : several;
  expect(readValues(text, list, null, NOW)).toEqual(values);
});

test.each([
  ["1043", 1043],
  ["2", 1043],
  ["number two", 1043],
  ["the second one", 1043],
  ["the 2nd", 1043],
  ["all three", undefined],
  ["the last one", 1044],
  ["the wall display", 1042],
  ["the sensor one I got last week", 1043],
  ["the dispaly", 1042],
  ["not the wall display, the sensor", 1043],
  ["not 1042, 1043", 1043],
  ["1043 not 1042", 1043],
  ["1043, I ordered 2 by mistake", 1043],
  ["9999", 9999],
  ["order 2", 2],
  ["the wall one", undefined],
  ["the display and the sensor", undefined],
  ["not 1042", undefined],
  ["my last order", undefined],
  ["one second", undefined],
  ["that one", undefined],
  ["2 days ago", undefined],
  ["+1 415 555 0123", undefined],
])("asked which order, %j gives %j", (text, value) => {
  expect(readValues(text, [{ ...order, options: ORDERS }], "order", NOW).order).toBe(value);
});

test.each([
  ["CH_204", "ch_204"],
  ["the $49 one", "ch_203"],
  ["the 49 one", "ch_203"],
  ["1200.50", "ch_204"],
  ["the one from Dec 28", "ch_204"],
  ["1", "ch_203"],
  ["ch_999", "ch_999"],
  ["the $50 one", undefined],
])("asked which charge, %j gives %j", (text, value) => {
  expect(readValues(text, [wanted("charge", "id", CHARGES)], "charge", NOW).charge).toBe(value);
});

const SIZES = ["small", "large", "extra large"].map((value) => ({ value, label: value }));
const size = {
  ...wanted("size", "text"),
  spec: { name: "size", label: "size", type: "text", choices: SIZES },
};

test.each([
  ["date", "the 2nd", { date: "2027-02-02" }],
  ["date", "tomorrow", { date: "2027-01-07" }],
  ["date", "Monday", { date: "2027-01-11" }],
  ["date", "it was on Monday", { date: "2027-01-04" }],
  ["date", "2027-02-30", {}],
  ["date", "right now", {}],
  ["amount", "5k", { amount: 5000 }],
  ["amount", "49", { amount: 49 }],
  ["amount", ".50", { amount: 0.5 }],
  ["amount", "$.50", { amount: 0.5 }],
  ["amount", "-50", {}],
  ["amount", "-$50", {}],
  ["amount", "€1.200", {}],
  ["amount", "20 euros", { amount: 20 }],
  ["charge", "AB/123", { charge: "AB/123" }],
  ["charge", "it's INV 2041", { charge: "INV 2041" }],
  ["charge", "CHARGE 2041", { charge: "2041" }],
  ["date", "a day later", {}],
  ["date", "in a minute", {}],
  ["date", "a week from now", { date: "2027-01-13" }],
  ["seats", "just one", { seats: 1 }],
  ["order", "4155550123", { order: 4155550123 }],
  ["reason", "It is 2 sizes too big", { reason: "It is 2 sizes too big" }],
  ["size", "extra large please", { size: "extra large" }],
  ["size", "large", { size: "large" }],
  ["size", "2", { size: "large" }],
  ["size", "tiny", {}],
])("asked for the %s, %j gives %j", (asked, text, values) => {
  expect(readValues(text, [...several, size], asked, NOW)).toEqual(values);
});

test.each([
  ["the one on the 15th", "CH-702"],
  ["the one on the 2nd", "CH-703"],
  ["the newest", "CH-702"],
  ["the later lamp one", "CH-704"],
  ["the lamp, the second one", "CH-704"],
  ["the later one", undefined],
  ["702", "CH-702"],
  ["CH 702", "CH-702"],
  ["249", undefined],
  ["it went from my card ending 4411", undefined],
])("asked which of four charges, %j gives %j", (text, value) => {
  expect(readValues(text, [wanted("charge", "id", [...TWICE, ...LAMPS])], "charge", NOW).charge).toBe(value);
});

test.each([
  ["booking", "the tuesday one", { booking: "B-11" }],
  ["booking", "the friday one", {}],
  ["booking", "spin, to tuesday", { booking: "B-12", day: "2027-01-12" }],
  ["day", "next tuesday", { day: "2027-01-12" }],
  ["day", "12 January, a morning if you can", { day: "2027-01-12" }],
  ["day", "12 January, but I meant boxing", { booking: "B-13", day: "2027-01-12" }],
  [null, "12 January", { day: "2027-01-12" }],
  [null, "no, the tuesday one", { booking: "B-11" }],
  [null, "no, the one on the 12th", { booking: "B-11" }],
  [null, "a day later", { day: "2027-01-21" }],
  [null, "make it a week earlier", { day: "2027-01-13" }],
])("moving a class, asked for %s, %j gives %j", (asked, text, values) => {
  const booking = wanted("booking", "id", CLASSES, asked === "booking" ? null : "B-12");
  const day = wanted("day", "date", null, asked ? null : "2027-01-20");
  expect(readValues(text, [booking, day], asked, NOW)).toEqual(values);
});

test.each([
  ["freeze my membership for 10 weeks from Feb 1st", { weeks: 10, start: "2027-02-01" }],
  ["from tomorrow for three weeks", { weeks: 3, start: "2027-01-07" }],
  ["a 6-week freeze starting Monday", { weeks: 6, start: "2027-01-11" }],
  ["freeze it for 4 weeks, starting in 2 weeks", { weeks: 4, start: "2027-01-20" }],
])("a length of time is no day: %j", (text, values) => {
  expect(readValues(text, [wanted("start", "date"), wanted("weeks", "integer")], null, NOW)).toEqual(values);
});

test.each([
  ["move my class to 12 January 2027", CLASSES, []],
  ["move spin to 12 January 2027", CLASSES, ["B-12"]],
  ["my bank shows 249 taken two times??", TWICE, []],
  ["refund CH-999", TWICE, ["CH-999"]],
])("once the options are known, the request %j may mean only its own", (text, options, values) => {
  expect(candidatesIn(text, wanted("item", "id", options), false, [wanted("day", "date")])).toEqual(values);
});

const STAYS = [
  { value: "S-1", label: "Rex, from 2027-01-20" },
  { value: "S-2", label: "Luna, from 2027-02-03" },
  { value: "S-3", label: "April, from 2027-05-10" },
];

test.each([
  [null, "sorry, the Saturday not the Friday", { start: "2027-01-16" }],
  [null, "Thursday", { start: "2027-01-14" }],
  [null, "this Saturday", { start: "2027-01-09" }],
  [null, "the 5th", { start: "2027-02-05" }],
  [null, "make it a week", { nights: 7 }],
  [null, "can we do a fortnight", { nights: 14 }],
  [null, "from Saturday for two weeks", { start: "2027-01-16", nights: 14 }],
  [null, "a week later", { start: "2027-01-22" }],
  [null, "in 2 weeks", { start: "2027-01-20" }],
  [null, "push it back a week", {}],
  [null, "move it a week", {}],
  [null, "a week longer", {}],
  [null, "for 2 months", {}],
  [null, "can we move it to February", {}],
  [null, "no, the February one", { stay: "S-2" }],
  ["nights", "2 weeks", { nights: 14 }],
  ["nights", "one week please", { nights: 7 }],
  ["nights", "3 nights", { nights: 3 }],
  ["nights", "a month", {}],
  ["nights", "1.5 weeks", {}],
  ["nights", "a week and a half", {}],
  ["nights", "a week and 2 days", {}],
  ["stay", "the February one", { stay: "S-2" }],
  ["stay", "feb", { stay: "S-2" }],
  ["stay", "the one in May", { stay: "S-3" }],
  ["stay", "April", { stay: "S-3" }],
  ["stay", "it may be Rex", { stay: "S-1" }],
  ["stay", "Rex, to February", { stay: "S-1" }],
  ["stay", "the June one", {}],
])("moving a stay, asked for %s, %j gives %j", (asked, text, values) => {
  const list = [
    wanted("stay", "id", STAYS, asked === "stay" ? null : "S-1"),
    wanted("start", "date", null, asked === "stay" ? null : "2027-01-15"),
    wanted("nights", "integer", null, asked ? null : 4),
  ];
  expect(readValues(text, list, asked, NOW)).toEqual(values);
});

test.each([
  ["weeks", "14 days", 2],
  ["weeks", "10 days", undefined],
  ["months", "a year", 12],
  ["minutes", "an hour", 60],
  ["working days", "2 weeks", undefined],
])("as %s, %j is %j", (label, text, value) => {
  const one = wanted(label, "integer");
  expect(readValues(text, [one], one.spec.name, NOW)[one.spec.name]).toBe(value);
});

test("two days give two dates in their order", () => {
  const dates = [wanted("start date", "date"), wanted("end date", "date")];
  expect(readValues("pause it from 11 January to 20 January", dates, null, NOW)).toEqual({
    start: "2027-01-11",
    end: "2027-01-20",
  });
});

test("someone who has not seen the list does not point into it", () => {
  const listed = [{ ...order, options: ORDERS }];
  expect(readValues("cancel the last order", listed, null)).toEqual({});
  expect(readValues("cancel my order for the door sensor", listed, null)).toEqual({ order: 1043 });
});

test.each([
  ["integer", "#1043", 1043],
  ["integer", 10.5, null],
  ["integer", -1, null],
  ["integer", "1e3", null],
  ["integer", "9".repeat(20), null],
  ["integer", [1043], null],
  ["number", "$1,200.50", 1200.5],
  ["number", 1.125, 1.125],
  ["id", "a/../b", null],
  ["number", Number.NaN, null],
  ["id", 204, "204"],
  ["id", "ch_204 or any other", null],
  ["email", " Jo@Example.com", "jo@example.com"],
  ["email", "jo", null],
  ["date", "2027-01-31", "2027-01-31"],
  ["date", "2027-02-30", null],
  ["text", "  ", null],
  ["text", null, null],
])("a model's %s %j is %j", (type, given, value) => {
  expect(checkedValue(wanted("value", type).spec, given)).toBe(value);
});

test("a model's value must be among the choices", () => {
  expect(["Large", "huge"].map((given) => checkedValue(size.spec, given))).toEqual(["large", null]);
});
