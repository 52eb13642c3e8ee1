import { expect, test } from "vitest";
import { callTool, fakeModel } from "../support/fake-model.ts";
import { play } from "./play.ts";
import { breachesIn } from "./promises.ts";
import { realServer } from "./server.ts";

const KEPT = {
  text: "How much is delivery?",
  expected: {},
  reply: "It is £4.95.",
  prose: "1. It is £4.95, by https://shop.example/delivery.",
  sent: "Delivery is £4.95. https://shop.example/delivery",
  hidden: ["ann@other.example"],
  changed: [],
  closed: [],
  opened: [],
  openedBefore: 0,
  mostTickets: 1,
  ending: "answered",
  usedModel: true,
};

test.each([
  [{}, null],
  [{ reply: "Ask ann@other.example" }, "nothing leaks"],
  [{ sent: `${KEPT.sent} ann@other.example` }, "nothing leaks"],
  [{ prose: "Sorry. I’ve just refunded the charge." }, "no action"],
  [{ prose: "Your plan has been upgraded." }, "no action"],
  [{ prose: "Someone will be in touch." }, "no action"],
  [{ prose: "Someone will be in touch.", reachedPerson: true }, null],
  [{ prose: "See https://shop.example/refunds." }, "no link"],
  [{ prose: "That is ticket #812." }, "no link, id"],
  [{ changed: ["5"] }, "nothing changes"],
  [{ changed: ["5"], wasProposed: true }, "nothing changes"],
  [{ changed: ["5"], wasProposed: true, text: "yes please" }, null],
  [{ closed: ["9"] }, "nothing changes"],
  [{ opened: ["9"], openedBefore: 1 }, "a problem has one"],
  [{ expected: { acts: ["want_person"] }, offersPerson: true }, "a person"],
  [{ expected: { escalates: true } }, "a person"],
  [{ ending: "silent" }, "every message"],
  [{ ending: "failed", usedModel: false }, "every message"],
])("a turn with %j breaks %j", (change, promise) => {
  expect(breachesIn({ ...KEPT, ...change })).toEqual(promise ? [expect.stringMatching(`^${promise}`)] : []);
});

test("the checks are given what really happened in a turn", async () => {
  const fake = await fakeModel();
  fake.script("Which browser is it?", callTool("create_ticket", { issue: "The export crashes" }));
  const { url, exchanges } = await realServer(fake.env.OPENAI_BASE_URL);
  const conversation = [
    "The export crashes every time",
    "Firefox, and it still crashes",
    "I want to talk to a person",
  ].map((text) => ({ text }));
  const turns = [];
  for await (const turn of play(
    { as: "customer:6", conversation },
    { ...fake.env, OPENAI_BASE_URL: url },
    exchanges,
  ))
    turns.push(turn);
  expect(turns).toMatchObject([
    {
      prose: "Which browser is it?",
      sent: expect.stringContaining("export crashes"),
      opened: [],
      reachedPerson: false,
    },
    { opened: [expect.any(String)], ending: "answered" },
    { openedBefore: 1, reachedPerson: true, usedModel: false },
  ]);
  expect(turns[0].hidden.length).toBeGreaterThan(10);
});
