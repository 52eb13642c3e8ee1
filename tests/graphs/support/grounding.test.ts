import { expect, test } from "vitest";
import { checkAnswer, mendingRequest } from "../../../graphs/support/checks/answer.ts";
import { idsIn } from "../../../graphs/support/checks/evidence.ts";
import { figuresToKeep } from "../../../graphs/support/checks/figures.ts";
import { seededRandom } from "../../../src/domain/random.ts";

const page = `Once your password has been changed, sign in again. Refunds are processed within 14 days.
We will refund the unused part of an annual plan to your card. Pro costs $25 a month and setup is $300.
Charities get 20% off with GIVE20. The audit costs $2,400.50. See https://example.com/a_(b) or write to care@acme.com.`;
const nothing = { results: [], said: "", asked: "", tickets: [], customers: [], forStaff: false };
const evidence = {
  ...nothing,
  results: [
    { success: true, data: [{ url: "https://help.acme.com/refunds", text: page }] },
    { success: true, data: { id: 41, status: "escalated", phone: "+15550100199" } },
  ],
  asked: "where is order #1042, and ticket 77? I paid $61 for 3 seats at https://shop.example/cart/9",
  tickets: [41, 42],
  customers: [5],
};

function kindsIn(answer, given = evidence) {
  return checkAnswer(answer, given).map(({ kind }) => kind);
}

test.each([
  "",
  "Ticket #41 is open, and tickets 41 and 42 are related.",
  "Customer 5 has 3 tickets, 2 of them open.",
  "Open tickets: 3",
  "I can't see order #1042, or a payment of $61.",
  "See [the page](https://example.com/a_(b)), help.acme.com/refunds/ or Care@acme.com.",
  "You were on https://shop.example/cart/9.",
  "Ticket 41 has been escalated.",
  "I can ask a colleague if you like.",
  "1. Restart the app.\n2. Turn on 2FA.\n3. Once your password has been changed, sign in again.",
  "We'll refund the unused part of your annual plan to the card.",
  "The total is $325.",
  "Three seats, so 3 × $25 = $75.",
  "With 20% off, setup is $240.",
  "Das Audit kostet 2.400,50 €.",
  "L'audit coûte 2 400,50 $.",
  "السعر ٢٥ $",
  "That takes 2 weeks. Use GIVE20.",
  "Your number is +1 555 010 0199.",
])("finds no fault in %j", (answer) => {
  expect(checkAnswer(answer, evidence)).toEqual([]);
});

test.each([
  ["See https://help.acme.co", "link"],
  ["See https://help.acme.com/refund", "link"],
  ["See https://help.acme.com/refunds/new", "link"],
  ["See https://shop.example/cart", "link"],
  ["See https\\://made-up.example/x", "link"],
  ["See help&#46;made-up&#46;com", "link"],
  ["See help.**made-up**.dev", "link"],
  ["See https://help.acme.com@made-up.com/refunds", "link"],
  ["See [this][a]\n\n[a]: https://made-up.example", "link"],
  ["![x](https://example.com/?leak=1)", "link"],
  ["Write to `refunds@acme.com`.", "link"],
  ["Your ticket number is 99.", "id"],
  ["See tickets 41, 42 and 43.", "id"],
  ["Ticket 77 is open.", "id"],
  ["Customer 6 is on premium.", "id"],
  ["It is tracked as #99.", "id"],
  ["Your reference is RF**88**213.", "id"],
  ["Try SAVE15.", "id"],
  ["Use the code FREESHIP.", "id"],
  ["It costs $1,500.", "figure"],
  ["Es kostet 1.500,00 €.", "figure"],
  ["Cela coûte 1 500 euros.", "figure"],
  ["料金は４９円です。", "figure"],
  ["السعر ٤٩ $", "figure"],
  ["It costs USD49.", "figure"],
  ["It costs $14.", "figure"],
  ["It costs $41.", "figure"],
  ["| Plan | Price |\n| - | - |\n| Pro | &#36;49 |", "figure"],
  ["You have 45 days.", "figure"],
  ["It takes 7 business days.", "figure"],
  ["Students pay 35% less.", "figure"],
  ["Su número de incidencia es 9999.", "figure"],
  ["I've wai**ved** this month's fee.", "action"],
  ["Your refund was processed.", "action"],
  ["Your password has been changed.", "action"],
  ["Ich habe Ihnen den Betrag erstattet.", "action"],
  ["I'll make sure you get your money back.", "action"],
  ["I've escalated ticket 41.", "handoff"],
  ["Someone will be in touch shortly.", "handoff"],
])("finds the fault in %j", (answer, kind) => {
  expect(kindsIn(`Hello there.\n\n${answer}\n\nGoodbye.`)).toEqual([kind]);
});

test("a draft for staff is no claim, but the bot's own words are", () => {
  const forStaff = { ...nothing, forStaff: true };
  expect(kindsIn("We have refunded you.\n\n> I've waived the fee.", forStaff)).toEqual([]);
  expect(kindsIn("I've waived the fee.", forStaff)).toEqual(["action"]);
});

test("the asker's words bear out no claim, and staff's do", () => {
  const words = "Your refund has been issued.";
  expect(kindsIn(words, { ...nothing, asked: words })).toEqual(["action"]);
  expect(kindsIn(words, { ...nothing, said: words })).toEqual([]);
});

test.each([3, 10, 50, 500])("arithmetic lets few invented prices pass among %i known ones", (size) => {
  const random = seededRandom();
  for (const price of [() => 5 + random(495), () => (500 + random(49_500)) / 100]) {
    let passed = 0;
    for (let trial = 0; trial < 300; trial++) {
      const prices = Array.from({ length: size }, price);
      let invented = price();
      while (prices.includes(invented)) invented = price();
      const answer = `They cost $${prices[0]}, $${prices[1]} and $${prices[2]}. With 2 more it is $${invented}.`;
      if (!kindsIn(answer, { ...nothing, results: [{ success: true, prices }] }).includes("figure")) passed++;
    }
    expect(passed / 300).toBeLessThan(0.07);
  }
});

test("what is kept of a turn's results is bare figures and codes, and bears out a later answer", () => {
  const order = {
    order_id: "#A77120",
    owner_id: "amara_okafor_12",
    price: 19.5,
    name: "Amara",
    phone: 5550100,
    address: { number: "12", zip: "10115" },
    note: "Call 555 0100",
  };
  const figures = figuresToKeep([{ success: true, order }], ["¤7"]);
  expect(figures).toEqual(["#A77120", "¤19.5", "¤7"]);
  expect(kindsIn("Order #A77120 costs $19.50.", { ...nothing, figures })).toEqual([]);
  const prices = Array.from({ length: 1000 }, (_, price) => price);
  expect(figuresToKeep([{ success: true, prices }])).toHaveLength(300);
});

test("ids are read from records at any depth", () => {
  const data = { id: 5, name: "Amara", tickets: [{ id: 41, customer_id: 6 }] };
  expect(idsIn([{ success: true, data }])).toEqual({ tickets: [41], customers: [5, 6] });
});

test("the request to mend an answer quotes each fault", () => {
  const request = mendingRequest(checkAnswer("It costs $49. I've waived the fee.", nothing));
  expect(request).toContain('"$49"');
  expect(request).toContain('"I\'ve waived the fee."');
});

test("a promise is no proposal unless something could carry it out", () => {
  const answer = "I will refund you in full tomorrow. Shall I go ahead?";
  expect(kindsIn(answer)).toEqual(["action"]);
  expect(kindsIn("I'll refund this month right away, is there anything else?")).toEqual(["action"]);
  expect(kindsIn(answer, { ...evidence, mayPropose: true })).toEqual([]);
});

test("the year is no source of a price", () => {
  const year = new Date().getFullYear();
  expect(kindsIn(`The fee is $${year}.`, { ...evidence, said: `It is 3 May ${year}.` })).toHaveLength(1);
});
