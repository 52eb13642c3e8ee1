import { describe, expect, it } from "vitest";
import { loadClassifier } from "../../../src/models/intents/classifier.ts";

const classifier = loadClassifier();

function topicsOf(text: string, follows = []): string[] {
  return classifier.classify(text, follows).intents.map(({ intent, topic }) => `${intent}/${topic}`);
}

// Model-written, and mostly absent from the phrases file, so that they test what it generalises to.
const MESSAGES: Record<string, string[]> = {
  "question/task": [
    "has customer 5 been charged twice before?",
    "which customers asked for a refund",
    "did Omar ever dispute an invoice?",
    "which of our clients got double billed in May",
    "has account 31 had trouble logging in before",
  ],
  "question/general": [
    "do you charge a fee for bank transfers?",
    "how do refunds on yearly plans work",
    "when do you take the payment each month",
    "is there any charge for a second card",
  ],
  "ticket_status/list": ["any P1s for our VIPs?", "got any p2s from premium accounts"],
  "small_talk/solved": [
    "thanks, the refund arrived",
    "it works now",
    "refund came, thanks!",
    "great, the money came back today",
    "I can sign in again, thank you",
  ],
  "billing_dispute/double_charge": [
    "Dana Whitfield was charged twice, needs a refund",
    "Noor Ali got billed twice this week",
  ],
  "billing_dispute/refund": ["thanks, but my refund never came", "I don't want credit, I want my money back"],
  "report_problem/access": ["Kofi can't log in", "Birgit is locked out of her account"],
  "report_problem/fault": ["my data is gone", "all of our invoices have vanished"],
  "account_info/record": [
    "whats the email for dana whitfield",
    "and their phone number?",
    "pull up cust 5",
    "what about customer 6?",
    "do you have a phone number for Ines Duarte",
    "and his email address?",
  ],
  "update_contact/email": [
    "my email is b@new.com. Please update it",
    "I don't know how to change my email",
    "My email is z@corp.io, can you change that?",
    "don't change my phone, just update my email to a@b.com",
  ],
  "update_contact/status": [
    "disable customer 5",
    "set account 9 to active",
    "please reactivate Dana Whitfield",
    "can you suspend their account",
  ],
  "change_plan/cancel": ["I want to close my own account", "please deactivate my account"],
  "human/request": [
    "escalate ticket 300",
    "please escalate this to a lead",
    "I want a human to look at ticket 329",
    "need a callback",
    "contact number",
    "talk to expert",
    "is anybody there who can help me for real",
    "this bot is useless",
    "you don't understand me",
    "nobody has called me",
    "sales enquiry contact",
    "plz call me asap",
    "i want speak with ur executive",
    "can i have ur helpline no",
    "I wish to make a complaint",
  ],
  "small_talk/acknowledge": [
    "don't change my email",
    "I don't want to cancel",
    "no refund needed",
    "I don't want to close our account",
    "please don't downgrade us",
    "do not disable customer 8",
    "don't change my email to a@b.com",
    "yes thats right",
    "sure, that would be great",
    "looks good",
    "go for it",
    "yeah that sounds fine to me",
  ],
  "small_talk/wishes": ["happy friday", "season's greetings to all of you"],
  "small_talk/chat": [
    "anyone up for lunch?",
    "lol same",
    "I'll call her after lunch",
    "see you at the meeting",
    "I'm out tomorrow",
    "who wants tacos",
    "running 5 min late, sorry all",
    "I'll phone him back tomorrow",
  ],
};

const STAFFS_TOPICS = ["question/task", "ticket_status/list", "account_info/record", "update_contact/status"];

describe.each(Object.entries(MESSAGES))("%s", (topic, messages) => {
  it.each(messages)("is all that %j asks for", (text) => {
    const follows = STAFFS_TOPICS.includes(topic) ? ["desk work"] : [];
    expect(topicsOf(text, follows)).toEqual([topic]);
    expect(classifier.classify(text, follows).sure).toBe(true);
  });
});

it.each(["updat my emial to q@email.com n show my tikets", "pls chang my email to k@x.org & list my tix"])(
  "finds both requests in %j",
  (text) => {
    expect(topicsOf(text).sort()).toEqual(["ticket_status/list", "update_contact/email"]);
  },
);

it.each([
  ["can you make it high priority", true],
  ["this is an emergency", true],
  ["please flag that as high priority", true],
  ["don't make it high priority", false],
  ["show the high priority tickets", false],
])("takes the urgency of %j to be %s", (text, urgent) => {
  expect(classifier.classify(text).urgent).toBe(urgent);
});
