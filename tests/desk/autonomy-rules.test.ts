import { expect, test } from "vitest";
import { topicsCalled } from "../../src/desk/commands/autonomy.ts";
import { guessCommand } from "../../src/desk/commands/loose.ts";
import { readCommand } from "../../src/desk/commands/read.ts";
import { autonomySchema } from "../../src/desk/policy/autonomy.ts";
import { actOf } from "../../src/domain/acts.ts";
import { topicsOfAnswer } from "../../src/domain/answer-topics.ts";
import { judge } from "../../src/pending/autonomy/rule.ts";

const NO_RECORD = { unchanged: 0, edited: 0, discarded: 0, customers: 0, unhappy: 0, corrections: 0 };

test.each([
  [{}, {}, "not yet"],
  [{ unchanged: 19 }, {}, "not yet"],
  [{ unchanged: 18, edited: 1, discarded: 1 }, {}, "earned"],
  [{ unchanged: 17, edited: 3 }, {}, "not yet"],
  [{ unchanged: 17, discarded: 3 }, {}, "not yet"],
  [{ unchanged: 4, edited: 1 }, { drafts: 5 }, "not yet"],
  [{ unchanged: 4, edited: 1 }, { drafts: 5, unchanged_percent: 80 }, "earned"],
  [{ unchanged: 20, customers: 2, unhappy: 2 }, {}, "earned"],
  [{ unchanged: 20, customers: 30, unhappy: 3 }, {}, "turned"],
  [{ customers: 31, unhappy: 3 }, {}, "not yet"],
  [{ customers: 900, unhappy: 3 }, { unhappy_percent: 0 }, "turned"],
  [{ unchanged: 20, corrections: 1 }, {}, "turned"],
  [{ unchanged: 20, corrections: 1 }, { corrections: 2 }, "earned"],
])("the record %j under the policy %j is: %s", (record, policy, verdict) => {
  expect(judge({ ...NO_RECORD, ...record }, autonomySchema.parse(policy))).toBe(verdict);
});

test("no policy lets one customer withdraw a topic", () => {
  expect(() => autonomySchema.parse({ unhappy_customers: 1 })).toThrow("from 2 to 1000");
});

const pages = [{ path: "invoices.md", title: "Invoices", url: null }];
const PAGE = "Help page “Invoices”";

test.each([
  [[], {}, []],
  [["question.general"], {}, []],
  [[], { pages }, [PAGE]],
  [[], { pages: [...pages, ...pages], isByModel: true }, [PAGE]],
  [["small_talk.greeting"], { pages }, [PAGE]],
  [["account_info.record"], { pages }, [PAGE, "Account details"]],
  [["question.general"], { pages }, []],
  [[], { pages, isIncomplete: true }, []],
  [[], { pages, awaitsGoAhead: true }, []],
  [["update_contact.email"], { awaitsGoAhead: true }, ["Changes to contact details"]],
  [["account_info.record"], { isByModel: true }, ["Account details"]],
  [["report_problem.fault"], { isByModel: true }, []],
  [["small_talk.thanks"], {}, ["Greetings and thanks"]],
  [["small_talk.thanks"], { isByModel: true }, []],
  [["small_talk.annoyed"], {}, []],
  [["account_info.privacy"], {}, []],
  [["report_problem.security"], { pages }, []],
  [["small_talk.settled"], {}, []],
  [["small_talk.settled"], { procedure: "Refund", awaitsGoAhead: true }, ["Procedure “Refund”"]],
  [[], { procedure: "Refund", isByModel: true }, []],
  [[], { procedure: "Refund", pages }, [PAGE, "Procedure “Refund”"]],
])("an answer to %j with %j has the topics %j", (read, facts, names) => {
  const acts = read.map((one) => actOf({ intent: one.split(".")[0], topic: one.split(".")[1], words: "" }));
  const plain = { pages: [], procedure: null, isByModel: false, isIncomplete: false, awaitsGoAhead: false };
  expect(topicsOfAnswer({ ...plain, acts, ...facts }).map(({ name }) => name)).toEqual(names);
});

const TOPICS = [PAGE, "Help page “Late invoices”", "Help page “Reset your password”", "Account details"].map(
  (name, at) => ({ id: at + 1, name }),
);

test.each([
  ["#3", [3]],
  ["9", []],
  ["invoices", [1]],
  ["password resets", [3]],
  ["help page", [1, 2, 3]],
  ["password rules", []],
  ["the", []],
])("a lead who decides on “%s” means the topics %j", (words, ids) => {
  expect(topicsCalled(TOPICS, words, { needsAll: true }).map(({ id }) => id)).toEqual(ids);
});

test.each([
  ["could you answer password questions on your own from now on?", [3]],
  ["please stop sending the account details replies without review", [4]],
  ["topic 2 should go back to drafts", [2]],
  ["which topics are you answering without drafts?", []],
])("“%s” shows the topics %j, and changes nothing", (text, ids) => {
  const guess = guessCommand(text);
  const command = readCommand(guess.words);
  expect([guess.isSure, command.name]).toEqual([true, "autonomy"]);
  expect(topicsCalled(TOPICS, command.about ?? "", { needsAll: false }).map(({ id }) => id)).toEqual(ids);
});
