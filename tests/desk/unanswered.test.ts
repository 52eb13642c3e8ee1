import { describe, expect, test } from "vitest";
import { readStatus } from "../../src/health/status.ts";
import { shown } from "../support/fake-slack.ts";
import { PEOPLE } from "../support/fake-teams.ts";
import { slackWorld } from "../support/world.ts";
import { stage } from "./stage.ts";
import { labelsOf, saying, TRACKING, ticketWorld } from "./tickets.ts";

const watched = async (world) =>
  (await world.rows("select words from watches order by id")).map(({ words }) => words);

describe.each(["slack", "teams"])("on %s", (platform) => {
  test("what the bot leaves alone becomes a ticket if nobody answers, and the customer is posted nothing", async () => {
    const { world, front, back } = await stage(platform);
    const forColleague = await front.start(
      "customer",
      "@member the dashboard is throwing errors when I filter",
    );
    const staffs = await front.start("staff", "Hi all, we shipped the new exporter today");
    await front.write("customer", staffs, "does it include archived projects?");
    await front.write("customer", staffs, "we need those for the audit");
    await front.write("customer", staffs, "thanks in advance");
    expect([back.cards(), (await readStatus(world.db)).unanswered]).toEqual([[], 2]);

    await world.fire("unanswered");
    const cards = back.cards();
    expect(cards.map(({ text }) => text).sort((a, b) => a.length - b.length)).toEqual([
      expect.stringMatching(/nobody had answered.*Dana Whitfield.*respond by/s),
      expect.stringMatching(/nobody had answered.*Dana Whitfield.*respond by/s),
    ]);
    expect([...front.read(forColleague), ...front.read(staffs)]).toEqual([]);

    // Staff's words in the thread are its reply, whoever began that thread.
    const card = cards.find(({ text }) => /archived projects\?\s+we need those/.test(text));
    await front.write("lead", staffs, "Yes, it does.");
    expect([card.text, card.buttons]).toEqual([
      saying("waiting on the customer"),
      expect.not.arrayContaining(["Not a request"]),
    ]);

    const other = cards.find((one) => one !== card);
    await back.press("staff", other, "Not a request");
    expect([other.text, front.read(forColleague)]).toEqual([saying("dismissed as not a request"), []]);
    const own = await front.start("customer", "show all our tickets");
    expect(front.read(own)[0].text).toMatch(/^(?!.*throwing errors).*archived/s);
  });

  test("urgent words in staff's thread call the leads at once", async () => {
    const { front, back } = await stage(platform);
    const thread = await front.start("staff", "Hi all, how is the migration going?");
    await front.write("customer", thread, "this is now urgent, we can't export anything");
    expect(back.cards().map(({ text }) => text)).toEqual([
      expect.stringMatching(/needs a person.*high.*export anything/s),
    ]);
    expect(front.read(thread)).toEqual([]);
  });

  test("an answer ends the watch, but talk among colleagues does not", async () => {
    const { world, front } = await stage(platform);
    const thread = await front.start("customer", "@staff can you send us the renewal quote?");
    await front.write("staff", thread, "@lead is this one yours?");
    await front.write("customer", thread, "thanks");
    await front.write("lead", thread, "this one is yours I think, Sam");
    await front.write("member", thread, ":eyes:");
    expect(await watched(world)).toHaveLength(1);
    await front.write("member", thread, "Sent, have a look in your inbox");
    expect(await watched(world)).toEqual([]);

    await front.start("customer", "@staff where do I find the DPA?");
    await front.start("staff", "Reminder: we have maintenance on Sunday, as Priya and Gil know");
    expect(await watched(world)).toHaveLength(1);
    await front.start("staff", "You can find the DPA under Settings, Legal");
    expect(await watched(world)).toEqual([]);
  });

  test("a colleague who is not staff is not taken for a customer", async () => {
    const { world, front, back } = await stage(platform);
    const thread = await front.start("member", "your invoice is overdue, could you check?");
    await front.write("customer", thread, "which invoice do you mean?");
    await front.write("member", thread, "I was charged twice is what they told me, can you confirm?");
    expect([front.read(thread), back.cards(), await watched(world)]).toEqual([[], [], []]);
  });

  test("top-level fragments get one thread, one reply and one ticket", async () => {
    const { world, front, back } = await stage(platform, platform, { policy: { bursts: { wait: "0s" } } });
    const words = [
      "our goals page is acting weird",
      "the signup goal shows 0 since monday",
      "site is shop.example",
    ];
    const threads = [];
    for (const text of ["hi", ...words]) threads.push(await front.start("customer", text));
    expect(threads.map((thread) => front.read(thread).map(({ text }) => text))).toEqual([
      [saying("opened ticket")],
      [],
      [],
      [],
    ]);
    expect(await world.newTickets()).toMatchObject([{ issue: words.join("\n") }]);
    expect(back.cards().map(({ text }) => text)).toEqual([saying("shop.example")]);

    await front.start("customer", "what plan am I on?");
    expect(front.read(threads[0]).at(-1).text).toContain("premium");
  });
});

test.each([
  ["Slack says that it is shared", (event) => event],
  ["only the writer's profile shows that", (event) => ({ ...event, is_ext_shared_channel: undefined })],
])("an unlinked shared channel is watched when %s, and an internal one is not stored", async (_, asSent) => {
  const world = await slackWorld();
  const { slack } = world;
  await world.send(
    asSent(
      slack.event("UCUSTOMER", "the dashboard is throwing errors when I filter", { channel: "CSHARED" }),
    ),
  );
  for (const user of ["UMEMBER", "UGUEST"])
    await world.dm(user, "our secret launch is broken, who can look?", { channel: "COPEN" });
  await world.fire("unanswered");
  expect(await world.newTickets()).toMatchObject([{ issue: saying("dashboard"), customer_id: null }]);
  expect(slack.postsIn("CSHARED")).toEqual([]);
  expect(await world.rows("select from inbox where content::text like '%secret%'")).toEqual([]);
});

test("an unlinked shared channel is watched in Teams", async () => {
  const { world, back } = await stage("teams");
  world.teams.channels["19:new@thread.tacv2"] = [PEOPLE.staff, PEOPLE.external];
  await world.sendTeams(
    world.teams.message(PEOPLE.external, "Hey, looks like your service is offline", "19:new@thread.tacv2"),
  );
  expect(back.cards().map(({ text }) => text)).toContainEqual(
    expect.stringMatching(/needs a person.*Eva External/s),
  );
  expect(world.teams.postsIn("19:new@thread.tacv2")).toEqual([]);
});

test("thanks, chatter, talk among the customer's own people and a channel that is off are not watched", async () => {
  const world = await slackWorld();
  await world.link("CSHARED", 5);
  const write = (text) => world.dm("UCUSTOMER", text, { channel: "CSHARED" });
  for (const text of [
    "<@UMEMBER> thanks a lot!",
    "<@UMEMBER> :pray:",
    "good morning team",
    "<@UOTHER> can you send me that deck?",
  ])
    await write(text);
  await world.mention("ULEAD", "CSHARED", "mode off");
  await write("<@UMEMBER> everything is down for all of us");
  expect([await watched(world), await world.newTickets()]).toEqual([[], []]);
  expect(await world.rows("select from inbox where content::text like '%is down%'")).toEqual([]);
});

test("a draft that is discarded or forgotten becomes a ticket, and one that is sent does not", async () => {
  const world = await ticketWorld();
  await world.link("CSHARED", 6);
  await world.mention("ULEAD", "CSHARED", "mode draft");
  const questions = ["what plan am I on?", "how do I download an invoice?", "how do I invite a colleague?"];
  for (const text of questions) await world.dm("UCUSTOMER", text, { channel: "CSHARED" });
  const [sent, discarded] = world.cards();
  await world.press("USTAFF", sent, "Send");
  await world.press("USTAFF", discarded, "Discard");
  await world.fire("unanswered");
  expect((await world.newTickets()).map(({ issue }) => issue).sort()).toEqual(questions.slice(1));
});

test("a question that the bot could not answer becomes a ticket, unless its asker declines a person", async () => {
  const world = await ticketWorld();
  const question = "do you sponsor local football clubs?";
  await world.rows("delete from links");
  for (const user of ["UCUSTOMER", "UGUEST", "UOTHER"]) await world.dm(user, question);
  await world.press("UGUEST", world.slack.postsIn("DUGUEST")[0], "No thanks");
  await world.dm("UOTHER", "how do I download an invoice?");
  await world.fire("unanswered");
  expect((await world.newTickets()).map(({ issue, requester }) => [issue, requester]).sort()).toEqual([
    [question, "slack:UCUSTOMER"],
    [question, "slack:UOTHER"],
  ]);
  expect([labelsOf(world.cards()[0]), world.toldTo("UCUSTOMER").length]).toEqual([
    expect.arrayContaining(["Not a request"]),
    1,
  ]);
});

test("the wait is in business hours, and what was left alone joins a ticket that its writer then opens", async () => {
  const today = new Date().toISOString().slice(0, 10);
  const tomorrow = new Date(Date.now() + 86_400_000).toISOString().slice(0, 10);
  const world = await ticketWorld({ policy: { hours: { holidays: [today, tomorrow] } } });
  await world.link("CSHARED", 6);
  const first = world.slack.event("UCUSTOMER", "<@UMEMBER> can you check our DNS records?", {
    channel: "CSHARED",
  });
  await world.send(first);
  const [{ due_at }] = await world.rows("select due_at from timers where kind = 'unanswered'");
  expect(due_at.getTime() - Date.parse(tomorrow)).toBe((24 * 60 + 30) * 60_000);

  await world.mention("UCUSTOMER", "CSHARED", TRACKING, { thread_ts: first.event.ts });
  expect(world.cards().map(shown)).toEqual([saying(TRACKING)]);
  expect(world.notesUnder(world.cards()[0])).toEqual([saying("DNS records")]);
});

test("a dispute for a colleague waits for nobody, a deleted message is let go, and a greeting mutes nothing", async () => {
  const world = await ticketWorld({ policy: { bursts: { wait: "0s" } } });
  const { slack } = world;
  const channel = "CSHARED";
  await world.link(channel, 6);
  const deleted = slack.event("UOTHER", "<@USTAFF> please rotate our key abc123", { channel });
  await world.send(deleted);
  await world.send(
    slack.event(undefined, undefined, { channel, subtype: "message_deleted", deleted_ts: deleted.event.ts }),
  );
  expect(await watched(world)).toEqual([]);

  await world.dm("UOTHER", "<@USTAFF> we were charged twice this month", { channel });
  expect(world.cards().map(shown)).toEqual([
    expect.stringMatching(/needs a person.*@Sam Staff we were charged twice/s),
  ]);
  await world.dm("UCUSTOMER", "<@USTAFF> happy new year!", { channel });
  expect((await world.dm("UCUSTOMER", "I want to talk to a person", { channel })).map(shown)).toContainEqual(
    saying("passed this"),
  );
});

test("a watch outlasts patience, thanks to someone who only joined in, and the end of another request", async () => {
  const { world, front } = await stage("slack");
  const thread = await front.start("staff", "Hi all, how is the rollout going?");
  await front.write("customer", thread, "the CSV export is missing rows");
  await front.write("customer", thread, "and could you change our billing address to 4 Mill Lane?");
  await front.write("guest", thread, "+1");
  await front.write("customer", thread, "thanks");
  await front.write("customer", thread, "never mind the export, it works now");
  await world.dm("UOTHER", "do you sell gift vouchers for llamas?");
  await world.dm("UOTHER", "I'll wait");
  expect(await watched(world)).toEqual([saying("Mill Lane"), "+1", saying("llamas")]);
});

test("in an internal channel only the words straight after a mention are kept", async () => {
  const world = await slackWorld({ policy: { bursts: { wait: "0s" } } });
  const after = (seconds) => ({ channel: "COPEN", ts: (Date.now() / 1000 + seconds).toFixed(6) });
  await world.dm("UMEMBER", `<@UBOT> ${TRACKING}`, after(0));
  await world.dm("UMEMBER", "it began at noon", after(50));
  await world.dm("UMEMBER", "the secret launch is on friday", after(100));
  expect(await world.newTickets()).toMatchObject([{ issue: `${TRACKING}\nit began at noon` }]);
  expect(await world.rows("select from inbox where content::text like '%secret%'")).toEqual([]);
});

test("twenty ways to report an outage all reach a person", async () => {
  const world = await slackWorld();
  const reports = [
    "Hey, looks like your service is offline",
    "is it just me or is the app dead",
    "we're getting 502s across the board",
    "can't reach the dashboard at all",
    "nothing has loaded for ten minutes",
    "are you guys having issues?",
    "our whole team is locked out",
    "API isn't responding",
    "site's gone",
    "everything times out",
    "did something break on your end?",
    "hello, nobody here can work, the system does not open",
    "prod down!!",
    "your app is showing a blank page for all of us",
    "uh oh, bad gateway",
    "is there an incident?",
    "we've lost access to everything",
    "all our requests are failing",
    "servers not answering since 9",
    "the platform keeps crashing for everyone",
  ];
  for (const [index, text] of reports.entries()) {
    const [user, channel] = [`UOUT${index}`, `COUT${index}`];
    world.slack.users[user] = { real_name: `Person ${index}`, team_id: `TOUT${index}` };
    world.slack.channels[channel] = { members: ["USTAFF", user], is_ext_shared: true };
    await world.rows(
      "with added as (insert into customers (name) values ($2) returning id) insert into links select $1, id from added",
      [`slack:${channel}`, user],
    );
    await world.deliver(world.slack.event(user, text, { channel }));
  }
  await world.settled();
  const atOnce = world.slack.postsIn("CTRIAGE").length;
  await world.rows("update timers set due_at = now() where kind = 'unanswered'");
  await world.settled();
  expect(atOnce).toBeGreaterThanOrEqual(17);
  const cards = world.slack.postsIn("CTRIAGE").map(shown);
  expect(reports.filter((text) => !cards.some((card) => card.includes(text)))).toEqual([]);
});
