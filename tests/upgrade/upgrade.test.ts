import { describe, expect, test } from "vitest";
import { runCommand } from "../support/command.ts";
import { toolResults } from "../support/fake-model.ts";
import { shown } from "../support/fake-slack.ts";
import { PEOPLE, shownInTeams } from "../support/fake-teams.ts";
import { testDatabase } from "../support/servers.ts";
import { serveHere, surroundings } from "../support/world.ts";
import { releases } from "./releases.ts";
import { loadDump, lostBetween, outsideOf, rowsIn, storedBy } from "./stored.ts";
import { BUYER, KEYED_CALL } from "./story.ts";
import { refundingModel, toolsWith } from "./writers.ts";

// What each release stored is described in story.ts. Past the check that it is all there, it is seen only as users see it.

const emptyDatabase = () => testDatabase({ template: "template0" });

const WAYS = [
  {
    name: "database",
    async open(world, { dump }) {
      await loadDump(world.url, dump);
      const before = await rowsIn(world.url);
      return { before, ended: await runCommand(["status"], world.env) };
    },
  },
  {
    name: "backup",
    async open(world, { dump, backup }) {
      const original = await emptyDatabase();
      await loadDump(original.url, dump);
      return { before: await rowsIn(original.url), ended: await runCommand(["restore", backup], world.env) };
    },
  },
];

const textsIn = (posts, channel) => posts.filter((post) => post.channel === channel).map(shown);
const saying = (words) => expect.stringContaining(words);

async function waitingWorkIsDoneOnce(world, { policy, slackPosts, waiting }, tool) {
  // The half-done turn runs again, and this time its model words the ticket differently.
  const { model, shop, env } = await refundingModel(policy, "Damaged delivery");
  const service = await serveHere(world, { env, isDemo: false });
  await world.settled();

  const posts = world.slack.posts.slice(slackPosts.length);
  expect(posts.map((post) => [post.channel, post.thread_ts, shown(post)]).sort()).toEqual([
    ["COPEN", waiting.unsent.event.ts, saying("choose the paperclip")],
    ["CTRIAGE", waiting.unread.event.ts, saying("Gil Guest")],
    ["DUBUYER", undefined, saying("shop: refund")],
  ]);
  expect(await world.send(waiting.unread), "a late copy of a message").toEqual([]);

  expect(toolResults(model.requests.at(-1))).toMatchObject([{ success: true }, { success: true }]);
  expect(shop.calls, "a second refund").toEqual([]);
  const tickets = await tool("list_tickets", { customer_id: 5 });
  expect(tickets.map(({ issue }) => issue)).toEqual(["The parcel came crushed"]);
  expect(JSON.stringify(await tool("get_ticket", { ticket_id: tickets[0].id }))).not.toContain("Damaged");
  await service.stop();
}

async function confirmationsAreAnswered(world, { cards }, tool, isRestored) {
  const emailOf = async (id) => (await tool("get_customer", { customer_id: id })).email;
  expect([await emailOf(1), await emailOf(2)]).toEqual(["priya@example.com", "olga@example.org"]);
  if (isRestored)
    expect((await world.dm("UCUSTOMER", "yes")).map(shown)).toEqual([saying("priya@example.org")]);
  await world.dm("UCUSTOMER", "yes");
  expect(await emailOf(1), "after a typed yes").toBe("priya@example.org");
  await world.press("USTAFF", cards.toPress, "Confirm");
  expect(await emailOf(2), "after a press").toBe("olga@example.net");
}

async function deadlinesRun(world, { cards }) {
  const before = world.slack.posts.length;
  await world.fire("response_breach");
  expect(world.slack.posts.slice(before).map(({ thread_ts }) => thread_ts)).toContain(cards.open.ts);
}

async function escalationsGoOn(world, { cards }, tool) {
  const { slack, teams } = world;
  const cardNow = (card) => shown(slack.posts.find(({ ts }) => ts === card.ts));
  const ticketOf = async (card) => tool("get_ticket", { ticket_id: Number(/#(\d+)/.exec(shown(card))[1]) });

  await world.press("USTAFF", cards.open, "Claim");
  expect(cardNow(cards.open)).toContain("Sam Staff");
  await world.press("USTAFF", cards.open, "Reply");
  expect(textsIn(await world.send(slack.submit("USTAFF", "Refunded.")), "DUOTHER")).toEqual([
    saying("Refunded."),
  ]);

  // It is still the lead's, so the bot passes the asker's words on and says nothing itself.
  const passedOn = await world.dm("UGUEST", "how do I reset a password?");
  expect(passedOn.map((post) => [post.thread_ts, shown(post)])).toEqual([
    [cards.claimed.ts, saying("reset a password")],
  ]);
  expect(textsIn(await world.press("ULEAD", cards.claimed, "Resolve"), "DUGUEST")).toContainEqual(
    saying("resolved"),
  );
  expect(await ticketOf(cards.claimed)).toMatchObject({
    status: "resolved",
    issue: saying("talk to a person"),
  });

  expect(textsIn(await world.press("UMEMBER", cards.resolved, "Reopen"), "DUMEMBER")).toEqual([
    saying("reopened"),
  ]);
  expect((await ticketOf(cards.resolved)).status).not.toBe("resolved");

  const answered = await world.sendTeams(
    teams.press(PEOPLE.lead, cards.teamsCard, "Reply", { typed: "On it." }),
  );
  const toAsker = answered.filter(({ conversation }) => conversation === `a:${PEOPLE.guest}`);
  expect(toAsker.map(shownInTeams)).toEqual([saying("On it.")]);
  expect(shownInTeams(teams.posts.find(({ id }) => id === cards.teamsCard.id))).toContain("Lee Lead");
}

async function decisionsAreTaken(world, { cards }, tool) {
  expect((await tool("get_customer", { customer_id: 4 })).status).toBe("active");
  expect(textsIn(await world.press("ULEAD", cards.approval, "Approve"), "DUSTAFF")).toEqual([
    saying("approved"),
  ]);
  expect((await tool("get_customer", { customer_id: 4 })).status).toBe("disabled");

  expect(textsIn(await world.press("USTAFF", cards.draft, "Send"), "CSHARED")).toEqual([saying("premium")]);
}

describe.each(releases())("from %s", (version) => {
  test.each(WAYS)("the $name opens whole, and the desk goes on", async ({ name, open }) => {
    const outside = outsideOf(version);
    const world = await surroundings({
      withTeams: true,
      database: await emptyDatabase(),
      policy: outside.policy,
    });
    Object.assign(world.slack.users, BUYER);
    world.slack.posts.push(...structuredClone(outside.slackPosts));
    world.teams.posts.push(...structuredClone(outside.teamsPosts));

    const { before, ended } = await open(world, storedBy(version, world));
    expect(ended).toMatchObject({ code: 0, stderr: "" });
    expect(before["public.tickets"]).not.toEqual([]);
    expect(lostBetween(before, await rowsIn(world.url))).toEqual([]);

    const tool = toolsWith(world, outside.token);
    await waitingWorkIsDoneOnce(world, outside, tool);

    await serveHere(world, { isDemo: false });
    await confirmationsAreAnswered(world, outside, tool, name === "backup");
    expect((await tool(...KEYED_CALL)).id, "a repeat of a keyed call").toBe(outside.keyedTicket);
    expect(textsIn(await world.dm("UBUYER", "how do I reset a password?"), "DUBUYER")).toEqual([
      saying("choose Forgotten"),
    ]);

    // Only the checkpoint says who "their" is.
    expect(textsIn(await world.dm("ULEAD", "show their tickets"), "DULEAD")).toEqual([
      saying("Monday twice"),
    ]);

    await deadlinesRun(world, outside);
    await escalationsGoOn(world, outside, tool);
    await decisionsAreTaken(world, outside, tool);

    const oldNumbers = (await tool("list_tickets", {})).map(({ id }) => id);
    const opened = await tool("create_ticket", { customer_id: 2, issue: "The logo is upside down" });
    expect(opened.id).toBeGreaterThan(Math.max(...oldNumbers));
    expect((await world.dm("ULEAD", "thanks")).map(shown)).toEqual(["Any time, says Deskhand."]);
  });
});

const TICKETS = { tickets: [{ id: 1, issue: "Slow", owner: { name: "Lee" }, closed: null }] };

test.each([
  [
    "a new column, and a null filled",
    { tickets: [{ ...TICKETS.tickets[0], closed: "now", turn: "ours" }] },
    [],
  ],
  ["a value moved to a new table", { tickets: [{ id: 1, issue: "Slow" }], owners: [{ who: "Lee" }] }, []],
  ["a changed value", { tickets: [{ ...TICKETS.tickets[0], issue: "slow" }] }, ["tickets.issue = Slow"]],
  ["a dropped column", { tickets: [{ id: 1, issue: "Slow" }] }, ["tickets.owner.name = Lee"]],
  ["a lost row", { tickets: [] }, ["tickets.id = 1", "tickets.issue = Slow", "tickets.owner.name = Lee"]],
])("what counts as lost after %s", (_change, after, lost) => {
  expect(lostBetween(TICKETS, after)).toEqual(lost);
});
