import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { loadClassifier } from "../../../src/models/intents/classifier.ts";

const classifier = loadClassifier();

function topicsOf(text: string): string[] {
  return classifier.classify(text).intents.map(({ intent, topic }) => `${intent}/${topic}`);
}

function intentsOf(text: string): string[] {
  return classifier
    .classify(text)
    .intents.map(({ intent }) => intent)
    .sort();
}

describe("one request, in words that are not in the phrases file", () => {
  it.each([
    ["Could you bring up the details of customer 52?", "account_info/record"],
    ["list the enterprise accounts that are disabled", "account_info/list"],
    ["and what about her closed tickets", "ticket_status/list"],
    ["is ticket 311 done", "ticket_status/one"],
    ["has there been any news about my case", "ticket_status/news"],
    ["how would I go about changing the email I registered with", "update_contact/email"],
    ["my new mobile is 555 301 9988", "update_contact/phone"],
    ["please fix my surname, it is spelled wrong", "update_contact/name"],
    ["we moved last week so the address needs changing", "update_contact/other"],
    ["cant get in, says wrong pasword", "report_problem/access"],
    ["the whole platform is down for all of us", "report_problem/outage"],
    ["the blender came with a cracked jug", "report_problem/fault"],
    ["ugh, broken again", "report_problem/again"],
    ["you took the same payment twice on Monday", "billing_dispute/double_charge"],
    ["my invoice is $30 higher than we agreed", "billing_dispute/wrong_amount"],
    ["there is a payment on my card that I never made", "billing_dispute/unknown_charge"],
    ["i want a refnud for these boots", "billing_dispute/refund"],
    ["please upgrade us to the enterprise tier", "change_plan/upgrade"],
    ["I'd like to downgrade to something cheaper", "change_plan/downgrade"],
    ["I want to end my subscription today", "change_plan/cancel"],
    ["could we switch to monthly billing", "change_plan/other"],
    ["is there an actual person there I could talk to", "human/request"],
    ["what's your policy on refunds for sale items?", "question/general"],
    ["draft an apology to customer 4 about the outage", "question/task"],
    ["hey good morning", "small_talk/greeting"],
    ["I have a quick question for you", "small_talk/lead_in"],
    ["thank you very much", "small_talk/thanks"],
    ["ok bye then", "small_talk/goodbye"],
    ["are you a bot, or a human?", "small_talk/about_bot"],
    ["ok got it", "small_talk/acknowledge"],
    ["do you know a good joke", "small_talk/chat"],
    ["how many tickets were opened in October", "report/counts"],
  ])("reads %j as %s", (text, topic) => {
    expect(topicsOf(text)).toEqual([topic]);
    expect(classifier.classify(text).sure).toBe(true);
  });
});

describe("several clauses", () => {
  it.each([
    ["Update my email to a@b.com and show my ticket history", ["ticket_status", "update_contact"]],
    ["The app keeps crashing and I want to talk to a person", ["human", "report_problem"]],
    ["my order never came can i speak to someone", ["human", "report_problem"]],
    ["Cancel my plan and refund last month", ["billing_dispute", "change_plan"]],
    ["I can't log in and I was also charged twice", ["billing_dispute", "report_problem"]],
    ["pull up customer 9 and show his tickets", ["account_info", "ticket_status"]],
  ])("finds each request in %j", (text, intents) => {
    expect(intentsOf(text)).toEqual(intents);
  });

  it.each([
    ["Hello, this is customer 3. Any news on my case? Thanks!", "ticket_status"],
    ["Hi, my name is Jo Bloggs and I'd like to cancel", "change_plan"],
    ["show the clients who are active and have open tickets", "account_info"],
    ["You billed me twice, I want my money back now", "billing_dispute"],
    ["I cancelled my subscription in May, but you charged me again in June", "billing_dispute"],
    ["I opened the app today. It shows a white screen and closes. What should I do?", "report_problem"],
    ["in what circumstances can I get a refund", "question"],
    ["When I click on my tickets, the page crashes", "report_problem"],
  ])("finds only one request in %j", (text, intent) => {
    expect(intentsOf(text)).toEqual([intent]);
  });
});

describe("asking for a person", () => {
  it("is found in a long message without punctuation", () => {
    const speech =
      "the thing is my internet has been dropping all week i rebooted it like five times it makes no " +
      "difference at all i just want to talk to a real person about it you know it has been a long week";
    expect(intentsOf(speech)).toContain("human");
  });

  it.each(["my parcel is late pls call", "money deducted twice connect me to customer care"])(
    "is found at the end of %j",
    (text) => {
      expect(intentsOf(text)).toContain("human");
    },
  );

  it("is found after a pasted log", () => {
    const log = "ERROR worker 7 timed out\n".repeat(1600);
    expect(intentsOf(`${log}Let me talk to an agent.`)).toContain("human");
  });

  it.each([
    "no need for a human, thanks",
    "The export fails, no need for an agent, just log it",
    "no, I don't want an agent",
    "My manager can't open the dashboard",
    "the export is broken but I don't want anyone to call me",
    "I can't connect to the server from home",
    "I spoke to an agent yesterday and the app is still crashing",
  ])("is not found in %j", (text) => {
    expect(intentsOf(text)).not.toContain("human");
  });
});

describe("urgency", () => {
  it.each([
    ["URGENT: the export fails", true],
    ["checkout is broken and we're losing sales", true],
    ["it's not working, fix it asap", true],
    ["the export fails", false],
    ["the export fails, but it's not that urgent", false],
    ["this isn't an emergency", false],
    ["a business critical report looks odd, no rush though", false],
    ["show me the urgent tickets for customer 4", false],
    ["the app crashes immediately after launch", false],
  ])("of %j is %s", (text, urgent) => {
    expect(classifier.classify(text).urgent).toBe(urgent);
  });
});

describe("text that means nothing to it", () => {
  it.each(["", " \n", "asdf qwer zxcv", "Ich möchte mein Konto kündigen", "我的账户", "???"])(
    "is an unsure question: %j",
    (text) => {
      expect(classifier.classify(text)).toMatchObject({ intents: [{ intent: "question" }], sure: false });
    },
  );

  it("still gives distinct intents, best first, with confidences from 0 to 1", () => {
    fc.assert(
      fc.property(fc.oneof(fc.string({ unit: "binary" }), fc.lorem({ mode: "sentences" })), (text) => {
        const { intents } = classifier.classify(text);
        const confidences = intents.map(({ confidence }) => confidence);
        expect(intents.length).toBeGreaterThan(0);
        expect(new Set(intents.map(({ intent }) => intent)).size).toBe(intents.length);
        expect(confidences).toEqual(confidences.toSorted((a, b) => b - a));
        expect(confidences.every((confidence) => confidence >= 0 && confidence <= 1)).toBe(true);
      }),
    );
  });
});

it.each([
  "I wasn't charged twice, I just want to know where the invoices are",
  "no refund needed, how do i export my stats",
  "will I be charged twice if I upgrade mid month?",
  "nothing is broken, just curious how funnels work",
  "I need to invite someone to my team",
  "can I add a human readable name to a goal?",
])("%j opens no ticket", (text) => {
  expect(
    intentsOf(text).filter((intent) => ["human", "billing_dispute", "report_problem"].includes(intent)),
  ).toEqual([]);
});
