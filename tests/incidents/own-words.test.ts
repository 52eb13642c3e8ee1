import { expect, test } from "vitest";
import { guessIncidentWish, speaksOfIncident } from "../../src/incidents/commands/own-words.ts";
import { readFollowUp } from "../../src/incidents/follow-ups.ts";

test.each([
  ["Hi, is there any progress yet? Thanks", "news"],
  ["No, still broken here", "news"],
  ["when will it be working again?", "news"],
  ["Hmm, I don't think that is our problem", "different"],
  ["It's something different - I meant our SFTP server sync", "different"],
  ["Different problem: our logo is blurry", "different"],
  ["Different thing, ours is the SSO certificate", "different"],
  ["Separate thing: can we add five more seats?", "other"],
  ["Unrelated, but who is our account manager?", "other"],
  ["also, on a different note - we need a new quote", "other"],
  ["no", "no"],
  ["yep, still failing over here", "news"],
  ["It's been two hours. Any progress?", "news"],
  ["CSV exports still time out", "news"],
  ["The failing CSV export contains another company's data", "other"],
  ["will the missing rows be filled in once it's fixed", "other"],
  ["No problem, thanks", "other"],
  ["any update? we have a board meeting at 3", "other"],
  ["any news on my chargeback?", "other"],
  ["works again, thanks", "other"],
  ["", "other"],
])("a linked customer's %j is %s", (text, meant) => {
  const incident = {
    isReportedBy: (clause) => /export/.test(clause),
    terms: new Set(["csv", "export", "time"]),
  };
  expect(readFollowUp(text, incident)).toBe(meant);
});

test.each([
  ["please let everyone affected know we have a fix", { meaning: "update", words: "we have a fix" }],
  ["update: rolling back, 10 min", { meaning: "update", words: "rolling back, 10 min" }],
  ["send another update: pages are back", { meaning: "update", words: "pages are back" }],
  ["the outage is resolved", { meaning: "resolve", words: "" }],
  ["which customers are impacted?", { meaning: "status", words: "" }],
  ["tell all gold customers that we move on Sunday", { meaning: "announce", words: "we move on Sunday" }],
  ["we have an incident, exports are down", { meaning: "help", words: "exports are down" }],
  ["we're back up, close the incident and say sorry", { meaning: "resolve", words: "" }],
  ["this one is also part of the outage", { meaning: "link", words: "" }],
  ["What tickets are still open?", null],
  ["how do I send an invoice", null],
  ["how many incidents did we have in March?", null],
  ["tell the customer that it is fixed", null],
  ["update ticket 41: waiting for logs", null],
  ["Show me all active customers who have open tickets", null],
  ["The whole site is down, we have an outage", null],
])("staff's %j is taken as %j", (text, guess) => {
  expect(guessIncidentWish(text)).toEqual(guess);
});

test.each([
  ["who's still caught up in the incident?", true],
  ["has the last incident update reached everybody?", true],
  ["wind down incident 2 for me", true],
  ["please create a ticket for Acme about the incident", false],
  ["search tickets for the incident", false],
  ["what is our incident policy?", false],
  ["who knows about the security incident?", false],
  ["we had an incident last year", false],
])("whether %j speaks of an incident is %s", (text, speaks) => {
  expect(speaksOfIncident(text)).toBe(speaks);
});
