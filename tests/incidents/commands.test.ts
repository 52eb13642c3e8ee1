import { expect, test } from "vitest";
import { readIncidentCommand } from "../../src/incidents/commands/read.ts";

const update = (incidentId, words) => ({ name: "incident_update", incidentId, words });
const resolve = (incidentId, words = "") => ({ name: "incident_resolve", incidentId, words });
const open = (title) => ({ name: "incident_open", title });
const link = (incidentId, ...ticketIds) => ({ name: "incident_link", incidentId, ticketIds });
const unlink = (incidentId, ...ticketIds) => ({ name: "incident_unlink", incidentId, ticketIds });

test.each([
  ["incident open EU logins failing", open("EU logins failing")],
  ["Incident open: “API errors”", open("API errors")],
  ["can you declare an incident for slow exports please", open("slow exports")],
  ["incident open 502s on every page", open("502s on every page")],
  ["incident update 1: Fixed at 10:30.\nThanks!", update(1, "Fixed at 10:30.\nThanks!")],
  ["update incident #12 : nearly there", update(12, "nearly there")],
  ["incident 3 update: a", update(3, "a")],
  ["incident update: a", update(null, "a")],
  ["incident resolve 1", resolve(1)],
  ["close the incident", resolve(null)],
  ["resolve incident 2: All good, thank you.", resolve(2, "All good, thank you.")],
  ["incident link 1 41 42", link(1, 41, 42)],
  ["incident link 1: #41, #42 and #43", link(1, 41, 42, 43)],
  ["incident link 41 to 1", link(1, 41)],
  ["add tickets 41 and 42 to incident 2", link(2, 41, 42)],
  ["link this to the incident", link(null)],
  ["put 41 on the outage", link(null, 41)],
  ["take 41 out of incident 2", unlink(2, 41)],
  ["incident link 1", link(1)],
  ["incident unlink 1 41", unlink(1, 41)],
  ["remove 41 from incident 1", unlink(1, 41)],
  ["incident rename 1: API outage", { name: "incident_rename", incidentId: 1, title: "API outage" }],
  ["incidents", { name: "incidents" }],
  ["any open incidents?", { name: "incidents" }],
  ["open incident 4", { name: "incident_show", incidentId: 4 }],
  ["show incident 4", { name: "incident_show", incidentId: 4 }],
  [
    "announce to tier gold, tag beta: Down at 9:00",
    { name: "announce", audience: "tier gold, tag beta", words: "Down at 9:00" },
  ],
])("%j is a command", (text, command) => {
  expect(readIncidentCommand({ text })).toMatchObject(command);
});

test.each([
  "how many incidents did we have last month?",
  "incidents per week",
  "incident open",
  "incident update 1 we are on it",
  "tag 41 incident",
  "note 41: incident update 1: not yet",
  "reply 41: incident resolve 1",
  "> incident resolve 1",
  "resolve 41",
  "new incident form is broken for me",
  "broadcast messages fail for customer 5: see the log",
  "open an incident for this",
  "incident open 41 42",
  "incident 1 resolved?",
  "open incidents by month",
])("%j is none", (text) => {
  expect(readIncidentCommand({ text })).toBeNull();
});

test("an update keeps its formatting", () => {
  const content = { text: "incident update 1: It is fixed", markdown: "incident update 1: It is **fixed**" };
  expect(readIncidentCommand(content)).toMatchObject({ words: "It is fixed", markdown: "It is **fixed**" });
});
