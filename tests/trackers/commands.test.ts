import { expect, test } from "vitest";
import { parsePolicy } from "../../src/desk/policy/load.ts";
import { readTrackerCommand } from "../../src/trackers/commands/read.ts";

const file = (ticketId, tracker = null, words = "") => ({ name: "draft_issue", ticketId, tracker, words });
const link = (ticketId, reference) => ({ name: "link_issue", ticketId, reference });
const unlink = (ticketId, key = null) => ({ name: "unlink_issue", ticketId, key });

test.each([
  ["file 41", file(41)],
  ["file issue #41 in mobile", file(41, "mobile")],
  ["can you file a bug for this please", file(null)],
  ["create a Jira for ticket 41", file(41, "Jira")],
  ["open an issue in linear for 41", file(41, "linear")],
  ["send 41 to engineering", file(41)],
  ["file 41: Export crashes\nSince 2.4", file(41, null, "Export crashes\nSince 2.4")],
  ["link 41 to ENG-12", link(41, "ENG-12")],
  ["link eng-12", link(null, "eng-12")],
  ["link ENG-12 to 41", link(41, "ENG-12")],
  ["link 41 to issue 12", link(41, "12")],
  ["link this to acme/app#12", link(null, "acme/app#12")],
  [
    "link 41 https://linear.app/acme/issue/ENG-12/title",
    link(41, "https://linear.app/acme/issue/ENG-12/title"),
  ],
  ["escalate to engineering", file(null)],
  ["this is the same bug as ENG-1", link(null, "ENG-1")],
  ["unlink 41", unlink(41)],
  ["unlink 41 from ENG-12", unlink(41, "ENG-12")],
  ["trackers", { name: "trackers" }],
])("%j is a command", (text, command) => {
  expect(readTrackerCommand(text, ["mobile"])).toMatchObject(command);
});

test.each([
  "file 41 under billing",
  "file 41 as bug",
  "link this channel to Acme",
  "link this to 5",
  "open issues",
  "41 is a duplicate of #40",
  "link 41 to ENG-12?",
  "open ticket 41",
  "create a ticket for customer 5",
  "waiting 41 on engineering",
  "note 41: file 41",
])("%j is none", (text) => {
  expect(readTrackerCommand(text, ["mobile"])).toBeNull();
});

const read = (tracker, name = "eng") =>
  parsePolicy("deskhand.yaml", `trackers:\n  ${name}: ${JSON.stringify(tracker)}`, String, { KEY: "secret" })
    .trackers;

test("a tracker's token comes from a setting, and the rest has defaults", () => {
  expect(read({ kind: "linear", token: "$".concat("{KEY}"), team: "eng" })).toEqual({
    eng: {
      kind: "linear",
      token: "secret",
      team: "ENG",
      poll_every: 60_000,
      api_url: "https://api.linear.app/graphql",
    },
  });
});

test.each([
  [{ kind: "asana", token: "t" }, "must be linear, jira or github"],
  [{ kind: "github", token: "t", repository: "app" }, "must be owner/name"],
  [{ kind: "github", token: "", repository: "acme/app" }, "token: must not be empty"],
  [
    { kind: "jira", token: "t", email: "a@b.example", project: "ENG", site: "http://acme.example" },
    "must be an https address",
  ],
  [{ kind: "linear", token: "t", team: "ENG", project: "ENG" }, "project is not a setting"],
  [{ kind: "linear", token: "t" }, "trackers.eng.team"],
])("the tracker %j is refused: %s", (tracker, problem) => {
  expect(() => read(tracker)).toThrow(problem);
});

test("a tracker's name must fit on a button", () => {
  expect(() => read({ kind: "linear", token: "t", team: "ENG" }, "Our_Linear")).toThrow(
    "up to 30 small letters",
  );
});
