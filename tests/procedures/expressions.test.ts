import { expect, onTestFinished, test, vi } from "vitest";
import { ExpressionFailed } from "../../src/domain/procedures.ts";
import { BadExpression, Expression } from "../../src/procedures/expressions/expression.ts";
import { TextPhrase } from "../../src/procedures/expressions/phrase.ts";

const scope = JSON.parse(`{
  "amount": 100, "price": 19.99, "id": "1043", "items": [1, 2, 3], "said": "{amount} and 1 + 1",
  "order": { "number": 1043, "status": "paid", "note": null, "total": "49.50", "big": 12345678901234567890 },
  "odd": { "constructor": 1, "__proto__": { "admin": true } }
}`);

test.each([
  ["amount > 100", false],
  ["amount >= 100", true],
  ["amount == 100", true],
  ["amount != 100", false],
  ["amount * 2", 200],
  ["2 * amount == 200", true],
  ["amount % 3", 1],
  ["amount - (amount - 1)", 1],
  ["-(amount > 1 ? 1 : 2.5)", -1],
  ["7 / 2", 3.5],
  ["price * 3", 59.97],
  ["100 - 99.99 == 0.01", true],
  ["0.1 + 0.2 == 0.3", true],
  ["size(items) > 1", true],
  ["size(items) * price", 59.97],
  ["amount in [50, 100]", true],
  ["items.filter(item, item > 1).map(item, item * 2)", [4, 6]],
  ["sum(items) == 6", true],
  ["round(1.005, 2)", 1.01],
  ["round(-2.5)", -3],
  ["double(order.total) > 49", true],
  ["order.number", 1043],
  ["int(id)", 1043],
  ["string(order.number) == id", true],
  ["order.note == null && !has(order.coupon)", true],
  ['order.status.matches("^pa")', true],
  ['{"ids": [1, order.number]}', { ids: [1, 1043] }],
  ['money(order.total, "eur")', "€49.50"],
  ['money(1200, "JPY")', "¥1,200"],
  ['money(0.125, "USD")', "$0.125"],
  ["odd.constructor", 1],
  ["order.coupon == 1 || amount == 100", true],
  ["has(odd.admin)", false],
  ['"No. " + id', "No. 1043"],
  ["items[size(items) - 1]", 3],
  ['order.note in ["a"] || "total" in order', true],
  ['"2027-01-31" < "2027-02-01"', true],
  ['"2027-01-31T09:30:00Z" <= "2027-01-31"', true],
  ['"2027-01-31T23:00:00-05:00" > "2027-02-01T01:00:00Z"', true],
  ['timestamp("2027-01-31T00:00:00Z") + duration("48h") > timestamp("2027-02-01T00:00:00Z")', true],
])("%s gives %j", (source, expected) => {
  expect(new Expression(source).value(scope)).toStrictEqual(expected);
});

test("days are those of the calendar in UTC", () => {
  vi.useFakeTimers({ now: new Date("2027-03-01T00:30:00Z"), toFake: ["Date"] });
  onTestFinished(() => vi.useRealTimers());
  const days = (source, date) => new Expression(source).value({ date });
  const dates = ["2027-03-01", "2027-02-28T23:50:00Z", "2027-02-28T20:00:00-05:00", "2027-01-30 09:00:00"];
  expect(dates.map((date) => days("days_since(date)", date))).toEqual([0, 1, 0, 30]);
  expect(days("days_until(date)", "2027-03-04")).toBe(3);
  for (const date of ["01/02/2027", "2027-02-30", "2027", null, 20270101])
    expect(() => days("days_since(date) < 30", date)).toThrow("the date is not written as");
});

test.each([
  ['order.state != "shipped"', "there is no field state"],
  ["absent > 1", "absent"],
  ["order.status", "neither true nor false"],
  ["order.note", "neither true nor false"],
  ["order.note > 100", "compares null with a number"],
  ["order.total > 100", "compares a text with a number"],
  ["order.total > id", "convert a text with double()"],
  ['order.total + id != ""', "adds two texts"],
  ["amount != true", "compares a number with true or false"],
  ["order.status != true", "compares a text with true or false"],
  ['order != "shipped"', "Name one of the record's fields"],
  ['!(order.number in ["1043"])', "compares a number with a text"],
  ["order.total * 2 > 1", "combines a text with a number"],
  ["double(order.status) > 1", "double() is given something that it cannot turn into a number"],
  ['amount.startsWith("1")', "startsWith() is given the wrong kind"],
  ["amount && true", "a part of it is neither true nor false"],
  ["items.all(item, item)", "a part of it is neither true nor false"],
  ["amount.all(item, true)", "not a list"],
  ["items[3] > 1", "no item at that place"],
  ["id != order.number", "compares a text with a number"],
  ["order.total != 0", "compares a text with a number"],
  ["amount / 0 > 1", "divides by zero"],
  ["order.constructor != null", "there is no field"],
  ["order.__proto__ != null", "there is no field"],
  ["order.status.length > 0", "there is no field"],
  ["toString != null", "toString"],
  ['money(order.note, "USD") != ""', "the amount is not a number"],
  ['money(1, order.status) != ""', "the currency is not a code"],
])("the condition %s fails, and does not pass", (source, reason) => {
  const holds = () => new Expression(source).holds(scope);
  expect(holds).toThrow(ExpressionFailed);
  expect(holds).toThrow(reason);
});

test.each([
  ['status = "paid"', "Write == to compare"],
  ["status == “paid”", "straight quotes"],
  ['a > 1 and b == "x = y"', "Write &&"],
  ["a or b", "Write ||"],
  ["not a", "Write ! for"],
  ["a not in b", "!(item in list)"],
  ["a <> 1", "Write !="],
  ["a => 1", "Write >="],
  ["a > $100", "plain number"],
  ["{a} > 100", "Leave out the braces"],
  ["a\u00a0> 1", "invisible character"],
  ['mony(a, "USD")', "Did you mean money?"],
  ['total > "100"', "Write a number without quotes"],
  ['size(a) == "1"', "compares a number with a text"],
  ['eval("1")', "no function eval"],
  ["cel.bind(a, 1, a)", "no function bind"],
  ["a.matches(said)", "cannot come from a value"],
  ['a.matches("(")', "Invalid regular expression"],
  [`a${" + a".repeat(300)}`, "longer than 1000"],
  [`a${".map(x, x + x)".repeat(7)}`, "more than 6 lists"],
])("the slip in condition %# is named", (source, advice) => {
  expect(() => new Expression(source)).toThrow(BadExpression);
  expect(() => new Expression(source)).toThrow(advice);
});

test("an expression that would run for hours is stopped, and works afterwards", { tags: ["long"] }, () => {
  const loops = new Expression("l.all(a, l.all(b, l.all(c, l.all(d, a + b + c + d > 0))))");
  expect(() => loops.holds({ l: Array(1000).fill(1) })).toThrow("takes too long");
  expect(loops.holds({ l: [1, 2] })).toBe(true);
  const pattern = new Expression('said.matches("^(a+)+$")');
  expect(() => pattern.holds({ said: `${"a".repeat(60)}!` })).toThrow("takes too long");
});

test("a phrase fills in its braces once, and keeps the type of a lone expression", () => {
  const text = (written) => new TextPhrase(written).text(scope);
  expect(text("They said {said}.")).toBe("They said {amount} and 1 + 1.");
  expect(text('It\'s {amount > 1 ? "}" : "{"} {items}')).toBe("It's } 1, 2, 3");
  const values = ["{order.number}", "{size(items)}", "#{order.number}", "7"];
  expect(values.map((written) => new TextPhrase(written).value(scope))).toStrictEqual([
    1043,
    3,
    "#1043",
    "7",
  ]);
  expect(() => text("{order.note}")).toThrow("it has no value");
  expect(() => text("{odd}")).toThrow("Name one of its fields");
  expect(() => text("{order.big}")).toThrow("too large to be exact");
});
