import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { verdictOn } from "../../../graphs/support/understand/answers.ts";
import { loadClassifier } from "../../../src/models/intents/classifier.ts";
import { outsideData } from "../../support/outside-data.ts";
import { TO_A_RETURN, TO_AN_EMAIL_CHANGE, TO_ANY_CHANGE } from "./not-a-yes.ts";

const classifier = loadClassifier();

function asking(tool, args, lastAnswer, more = {}) {
  const flags = { isJustAsked: true, wasAskedAgain: false, wasAskedPrivately: false };
  const waiting = [{ id: "1", kind: "change" as const, tool, args, ...flags, ...more }];
  return (text) => verdictOn(waiting, text, { classifier, lastAnswer });
}

const email = asking(
  "update_customer",
  { customer_id: 5, email: "dana@new.example" },
  'Your email is dana@old.example, and I have no phone for you. Shall I change the email to dana@new.example? Press Confirm, or reply "yes". Cancel',
);
const giveBack = asking(
  "shop__return_order_items",
  { order_id: "#W1001", item_ids: ["771", "772"] },
  "I can return the lamp and the kettle from order #W1001, but only once. $84.50 will be refunded to your Visa card after they arrive. If that is not right, tell me first. Shall I proceed?",
);
const cancelOrder = asking("shop__cancel_order", { order_id: "#W123", reason: "not wanted now" }, "");
const endPlan = asking("shop__set_plan", { plan: "none" }, "", { words: "Shall I cancel your Team plan?" });
const offer = asking("escalate", {}, "Would you like me to pass this to a person?", { kind: "offer" });

test.each([
  [email, "Yes, change my email to dana@new.example. Thanks!", "confirm", ""],
  [email, "yes update my email address", "confirm", ""],
  [email, "yes, and show my tickets", "confirm", "show my tickets"],
  [email, "Yes please. How do I add a colleague?", "confirm", "How do I add a colleague?"],
  [email, "yes, and change my phone to 020 7946 0123", "confirm", "change my phone to 020 7946 0123"],
  [email, "yes, cancel it", "cancel", ""],
  [email, "no, use dana@other.example", "cancel", "use dana@other.example"],
  [email, "yes, in a fortnight", "ask again", ""],
  [giveBack, "Yes, please go ahead and process the return. Thank you!", "confirm", ""],
  [giveBack, "Yes, return the lamp and the kettle, and refund the $84.50 to my Visa.", "confirm", ""],
  [giveBack, "Yes, return the toaster", "ask again", ""],
  [cancelOrder, "Yes, that's all correct, please cancel order #W123", "confirm", ""],
  [cancelOrder, "yes cancel it", "confirm", ""],
  [cancelOrder, "Yes. The reason is “not wanted now”.", "confirm", ""],
  [cancelOrder, "cancel that", "ask again", ""],
  [cancelOrder, "Please cancel, thanks", "ask again", ""],
  [cancelOrder, "just cancel it", "ask again", ""],
  [cancelOrder, "no", "cancel", ""],
  [cancelOrder, "no, cancel that", "cancel", ""],
  [cancelOrder, "don't cancel it", "cancel", ""],
  [cancelOrder, "never mind", "cancel", ""],
  [giveBack, "cancel that", "cancel", ""],
  [endPlan, "cancel it", "ask again", ""],
  [endPlan, "yes, cancel it", "confirm", ""],
  [endPlan, "stop", "cancel", ""],
  [cancelOrder, "no, don't cancel it", "cancel", ""],
  [offer, "yes please pass it on, it's quite important", "confirm", ""],
  [offer, "please do", "confirm", ""],
  [offer, "go on then", "confirm", ""],
  [offer, "that'd help", "confirm", ""],
  [offer, "yes, get me a human", "confirm", ""],
  [offer, "yes but hurry", "confirm", ""],
  [offer, "yes, but not yet", "ask again", ""],
  [offer, "no it's fine, I'll figure it out", "cancel", ""],
  [offer, "nah. how do I export?", "cancel", "how do I export?"],
])("what an answer does (%#)", (answer, text, does, rest) => {
  expect(answer(text), text).toMatchObject({ does, rest });
});

test.each([
  "Ja, bitte machen Sie das. Vielen Dank!",
  "Oui, c'est correct, merci",
  "Sí, adelante, gracias",
  "Sì, confermo",
  "Sim, pode prosseguir",
  "Ja, dat klopt",
  "Да, всё верно",
  "はい、お願いします。",
  "好的，谢谢！",
])("%j confirms", (text) => {
  expect(email(text)?.does).toBe("confirm");
});

test.each([
  [email, "yes, but use dana@other.example"],
  [email, "show my tickets"],
  [cancelOrder, "cancel order #W999 instead"],
  [email, "Everything is down for us!!"],
  [offer, "ok and how do I add a teammate?"],
  [offer, "no emails are arriving"],
  [offer, "thanks"],
])("a correction or another matter is left to be read (%#)", (answer, text) => {
  expect(answer(text), text).toBeNull();
});

test("no hedge, condition, correction or sarcasm confirms", () => {
  const confirming = [
    ...[...TO_ANY_CHANGE, ...TO_AN_EMAIL_CHANGE].filter((text) => email(text)?.does === "confirm"),
    ...[...TO_ANY_CHANGE, ...TO_A_RETURN].filter((text) => giveBack(text)?.does === "confirm"),
  ];
  expect(confirming).toEqual([]);
  const withGoAhead = [...TO_ANY_CHANGE, ...TO_A_RETURN].flatMap((text) =>
    /^yes, /i.test(text) ? text.replace(",", ", go ahead,") : [],
  );
  expect(withGoAhead.filter((text) => giveBack(text)?.does === "confirm")).toEqual([]);
  expect(TO_ANY_CHANGE.length + TO_AN_EMAIL_CHANGE.length + TO_A_RETURN.length).toBeGreaterThanOrEqual(200);
});

const dialogues = outsideData("dialogues/retail.jsonl");

describe.skipIf(!dialogues)("recorded yeses that come directly before a changing call", () => {
  const CHANGING = /^(?:cancel|exchange|modify|return)_/;
  const ADDS_SOMETHING = /\?|\b(?:but|if|unless|not|instead|also)\b/i;

  function recordedYeses() {
    const conversations = readFileSync(String(dialogues), "utf8").trim().split("\n");
    return conversations.flatMap((line) =>
      JSON.parse(line).flatMap(({ role, text }, at, messages) => {
        const call = messages[at + 1]?.calls?.[0];
        const isYes = role === "user" && /^(?:yes|yeah|yep)\b/i.test(text) && CHANGING.test(call?.name ?? "");
        return isYes ? [{ text, call, question: messages[at - 1].text }] : [];
      }),
    );
  }

  const isPlain = ({ text, question }) =>
    !ADDS_SOMETHING.test(text) && (text.match(/\d+/g) ?? []).every((number) => question.includes(number));

  test.each([
    ["plain ones", isPlain, 0.95],
    ["all", () => true, 0.65],
  ])("%s", (name, isWanted, least) => {
    const rows = recordedYeses().filter(isWanted);
    const confirmed = rows.filter(
      ({ call, question, text }) =>
        asking(`shop__${call.name}`, call.arguments, question)(text)?.does === "confirm",
    );
    expect(
      confirmed.length / rows.length,
      `${name}: ${confirmed.length} of ${rows.length}`,
    ).toBeGreaterThanOrEqual(least);
  });
});
