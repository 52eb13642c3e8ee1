import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { saying, TRACKING, ticketWorld } from "../desk/tickets.ts";
import { runCommand } from "../support/command.ts";
import { shown } from "../support/fake-slack.ts";
import { scratchFolder } from "../support/servers.ts";

async function importing(world, lines, ...flags) {
  const path = join(scratchFolder(), "tickets.csv");
  writeFileSync(path, lines.join("\n"));
  const result = await runCommand(["import", "tickets", path, ...flags], world.env);
  await world.settled();
  expect(result).toMatchObject({ code: 0, stderr: "" });
}

async function imported({ rows }, externalId) {
  return (await rows("select * from tickets where external_id = $1", [externalId]))[0];
}

async function historyOf({ rows }, id) {
  const events = await rows(
    "select text from ticket_events where ticket_id = $1 and origin = 'import' order by id",
    [id],
  );
  return events.map(({ text }) => text);
}

const HEADER = "Ticket ID,Subject,Status,Priority,Assignee";
const OURS = "--map=deskhand_id=Ours";

test("an import makes no card and starts no clock, and what it changes later is in the history", async () => {
  const world = await ticketWorld();
  await importing(world, [HEADER, "Z1,The printer is on fire,open,low,"]);
  await importing(world, [HEADER, "Z1,The printer is on fire,solved,high,Kim"]);
  await importing(world, [HEADER, "Z1,The printer is on fire,open,high,Kim"]);

  const ticket = await imported(world, "Z1");
  expect(ticket).toMatchObject({ status: "open", priority: "high", assignee: "Kim", resolve_by: null });
  expect(await historyOf(world, ticket.id)).toEqual([
    "Set priority to high",
    "Set assignee to Kim",
    "Set status to resolved",
    "Reopened",
  ]);
  expect([world.slack.posts, world.webhookEvents, await world.timersOf(ticket.id)]).toEqual([[], [], []]);
});

test("with --notify, each unresolved ticket gets one quiet card and a deadline", async () => {
  const world = await ticketWorld();
  const file = [HEADER, "Z1,The printer is on fire,open,high,", "Z2,The fax is fine now,solved,low,"];
  await importing(world, file, "--notify", "--dry-run");
  expect(world.cards()).toEqual([]);

  await importing(world, file, "--notify");
  await importing(world, file, "--notify");
  expect(world.cards().map(shown)).toEqual([saying("The printer is on fire")]);
  expect(shown(world.cards()[0])).not.toContain("<@ULEAD>");
  expect((await imported(world, "Z1")).resolve_by).toBeInstanceOf(Date);
});

test.each([
  { flags: [], told: [] },
  { flags: ["--notify"], told: [saying("resolved")] },
])("a card follows an import, and its asker hears only with --notify: $flags", async ({ flags, told }) => {
  const world = await ticketWorld();
  const { card, id } = await world.raise("UCUSTOMER", TRACKING);
  await world.press("USTAFF", card, "Claim");
  const before = world.toldTo("UCUSTOMER").length;

  await importing(world, ["Ours,Subject,Status,Priority,Assignee", `${id},,open,high,Kim`], OURS, ...flags);
  expect(shown(card)).toMatch(/Kim.*Priority: high/s);
  expect(shown(card)).not.toContain("Sam Staff");

  await importing(world, ["Ours,Subject", `${id},Parcels cannot be traced`], OURS, ...flags);
  expect(shown(card)).toContain("Parcels cannot be traced");

  await importing(world, ["Ours,Subject,Status", `${id},,solved`], OURS, ...flags);
  expect(shown(card)).toContain("resolved");
  expect(await world.timersOf(id)).toEqual([]);
  expect(world.toldTo("UCUSTOMER").slice(before)).toEqual(told);
});

test("--notify is refused for a file of customers", async () => {
  const world = await ticketWorld();
  const { code, stderr } = await runCommand(["import", "customers", "any.csv", "--notify"], world.env);
  expect([code, stderr]).toEqual([1, saying("a file of customers has no tickets")]);
});
