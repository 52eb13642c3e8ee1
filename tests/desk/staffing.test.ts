import { describe, expect, test } from "vitest";
import { onCallOrder } from "../../src/desk/staffing.ts";
import { shown } from "../support/fake-slack.ts";
import { until } from "../support/servers.ts";
import { stage } from "./stage.ts";
import { saying, TRACKING, ticketWorld } from "./tickets.ts";

test.each([
  ["2027-01-04T09:00+01:00", "ann"],
  ["2027-01-11T08:59+01:00", "ann"],
  ["2027-01-11T09:00+01:00", "bob"],
  ["2027-01-25T12:00+01:00", "ann"],
  ["2027-01-01T12:00+01:00", "cy"],
  ["2027-01-10T03:00+01:00", "sat"],
  ["2027-03-29T09:00+02:00", "ann"],
])("at %s, %s is on call", (time, who) => {
  const rota = { rota: ["ann", "bob", "cy"], starts: "2027-01-04", days: { sat: "sat" }, handover: "09:00" };
  expect(onCallOrder(rota, "Europe/Berlin", new Date(time))[0]).toBe(who);
});

async function deskWith(by) {
  const world = await ticketWorld({ policy: { assignment: { by } } });
  await world.dm("ULEAD", "team");
  let guests = 0;
  const ownerOfNext = async (user = `UNEW${guests++}`) => {
    world.slack.users[user] ??= { real_name: user, is_restricted: true };
    return (await world.ticket((await world.raise(user, TRACKING)).id)).assignee_name;
  };
  return { world, ownerOfNext };
}

test("tickets go to the account's owner, and else in turn, skipping whoever is away", async () => {
  const { world, ownerOfNext } = await deskWith(["account_owner", "in_turn"]);
  expect([await ownerOfNext(), await ownerOfNext(), await ownerOfNext()]).toEqual([
    "Lee Lead",
    "Sam Staff",
    "Lee Lead",
  ]);
  expect(world.notesUnder(world.cards()[1])).toEqual([expect.stringMatching(/^<@USTAFF> .*assigned to you/)]);
  await world.dm("USTAFF", "owner of customer 6 is Lee");
  expect(await ownerOfNext("UCUSTOMER")).toBe("Lee Lead");

  expect((await world.dm("USTAFF", "I'm away until Monday")).map(shown)).toEqual([
    saying("You are away until Mon"),
  ]);
  expect([await ownerOfNext(), await ownerOfNext()]).toEqual(["Lee Lead", "Lee Lead"]);
  await world.dm("UNEW1", "any news on my ticket?");
  expect(world.notesUnder(world.cards()[1]).at(-1)).toMatch(/^<@USTAFF> <@ULEAD> \(Sam Staff is away/);
  await world.dm("ULEAD", "away");
  expect(await ownerOfNext()).toBeNull();
  await world.dm("USTAFF", "back");
  expect(await ownerOfNext()).toBe("Sam Staff");
});

test("the least loaded colleague is the one with the fewest tickets to act on", async () => {
  const { world, ownerOfNext } = await deskWith("least_loaded");
  await ownerOfNext();
  await ownerOfNext();
  await world.dm("USTAFF", `waiting ${(await world.newTickets())[1].id}`);
  expect(await ownerOfNext()).toBe("Sam Staff");
});

test("an owner who was imported as an email address is found among the staff", async () => {
  const world = await ticketWorld();
  await world.rows("update customers set owner = 'sam.staff@ours.example' where id = 6");
  await until(async () => (await world.rows("select from colleagues")).length > 0);
  expect(await world.ticket((await world.raise("UCUSTOMER", TRACKING)).id)).toMatchObject({
    assignee: "slack:USTAFF",
  });
});

describe.each(["slack", "teams"])("on %s", (platform) => {
  test("while the desk is closed, a rule that runs around the clock reaches whoever is on call", async () => {
    const holidays = [-1, 0, 1, 2].map((days) =>
      new Date(Date.now() + days * 86_400_000).toISOString().slice(0, 10),
    );
    const staff = { slack: "slack:USTAFF", teams: "teams:00000000-0000-4000-8000-000000000012" }[platform];
    const { world, front, back, last } = await stage(platform, platform, {
      policy: {
        hours: { holidays },
        deadlines: [
          { when: { tier: "premium" }, first_response: "30m", resolution: "8h", around_the_clock: true },
        ],
        on_call: { rota: staff },
      },
    });
    const directTo = () =>
      platform === "slack" ? world.slack.postsIn("DUSTAFF") : world.teams.postsIn(`a:${staff.slice(6)}`);
    const thread = await front.start("customer", "I'm locked out of my account and need a person");
    const [ticket] = await world.newTickets();
    expect(ticket.respond_by - ticket.clocks_started_at).toBe(30 * 60_000);
    expect(last(front, thread).text).not.toContain("away");
    const notes = back.under(back.cards()[0]);
    expect([last(back, notes).text, directTo().length]).toEqual([saying("you are on call"), 1]);

    await world.fire("response_breach");
    expect([last(back, notes).text, directTo().length]).toEqual([saying("has missed a deadline"), 2]);

    // Anyone else waits for the desk to open.
    await world.dm("UGUEST", "I want to talk to a person");
    expect([shown(world.slack.postsIn("DUGUEST")[0]), directTo().length]).toEqual([
      saying("team is away"),
      2,
    ]);
  });
});
