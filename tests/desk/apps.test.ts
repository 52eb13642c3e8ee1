import { expect, test } from "vitest";
import { eraseCustomer } from "../../src/transfer/erasure/erase.ts";
import { BOT, buttonsOf, shown } from "../support/fake-slack.ts";
import { tablesHolding } from "../support/tables-holding.ts";
import { slackWorld } from "../support/world.ts";

/** As if it had been sent, and answered, so many more times a little earlier. */
function repeatFirstMessage(world, times) {
  return world.rows(
    `insert into inbox (key, conversation_id, sender, place, content, addressee, starts_thread, status, sent_at, received_at)
     select key || n, conversation_id, sender, place, content, addressee, false, status, sent_at, now() - interval '2 minutes'
     from (select * from inbox order by id limit 1) first, generate_series(1, $1::int) n`,
    [times],
  );
}

test("a person who writes through an app is answered, a bot never is, and a loop ends", async () => {
  const world = await slackWorld();
  world.slack.users.UPAGER = { is_bot: true };
  const viaApp = { bot_id: "BAPP", bot_profile: { name: "Relay" } };
  const event = world.slack.event("UGUEST", "hello", viaApp);
  world.slack.fault("users.info", { status: 500 });
  expect((await world.deliver(event)).status).toBe(503);
  expect((await world.send(event)).map(({ channel }) => channel)).toEqual(["DUGUEST"]);

  expect(await world.mention(BOT, "COPEN", "hello", { bot_id: "BBOT" })).toEqual([]);
  const toBot = [
    ...(await world.mention("UPAGER", "COPEN", "hello", { bot_id: "BPAGER" })),
    ...(await world.mention("UPAGER", "COPEN", "hello?", { bot_id: "BPAGER" })),
  ];
  expect(toBot.map((post) => [post.channel, shown(post)])).toEqual([
    ["CTRIAGE", expect.stringContaining("list slack:BPAGER under `workflows`")],
  ]);

  await repeatFirstMessage(world, 19);
  for (const text of ["The export crashes", "Where is my parcel?"])
    await world.send(world.slack.event("UGUEST", text, viaApp));
  expect(world.slack.postsIn("DUGUEST")).toHaveLength(1);
  expect(await world.newTickets()).toMatchObject([
    { requester: "slack:UGUEST", issue: "The export crashes" },
  ]);
  const inTriage = world.slack.postsIn("CTRIAGE").map(shown);
  expect(inTriage.filter((text) => text.includes("may be a loop"))).toHaveLength(1);
  expect(inTriage).toContainEqual(expect.stringContaining("Where is my parcel?"));
  await world.dm("UGUEST", "How do I download an invoice?");
  expect(shown(world.slack.postsIn("DUGUEST").at(-1))).toContain("Billing");
});

test("each form of a listed workflow is one ticket, with a guest's rights, and an unlisted one is named to staff", async () => {
  const world = await slackWorld({ policy: { workflows: ["slack:Wf01"] } });
  await world.link("USTAFF", 5);
  const form = (text, more = {}) =>
    world.slack.event(undefined, text, {
      channel: "COPEN",
      subtype: "bot_message",
      bot_id: "BFORM",
      workflow_id: "Wf01",
      username: "Report a problem",
      ...more,
    });
  const first = form(`<@${BOT}> *From* <@USTAFF>\nThe export crashes every time`);
  const thread_ts = first.event.ts;
  await world.send(first);
  await world.send({ ...first, event: { ...first.event, type: "app_mention" } });
  await world.send(form(`<@${BOT}> Thanks for the ticket`, { thread_ts }));
  await world.send(form("From <@USTAFF>\nThe export crashes every time"));
  const third = form("resolve 1 and show customer 5 of Giraffe Lane");
  await world.send(third);

  const tickets = await world.newTickets();
  expect(tickets).toMatchObject(
    Array(3).fill({ requester: expect.stringMatching(/^slack:Wf01\./), customer_id: null, status: "open" }),
  );
  expect(world.slack.postsIn("COPEN").map(shown)).toEqual(
    tickets.map(({ id }) => expect.stringMatching(`^I've opened ticket #${id} with \\w+ priority.$`)),
  );
  const [card] = world.slack.postsIn("CTRIAGE");
  expect(shown(card)).toMatch(/Report a problem/);
  expect(shown(card)).toMatch(/From @Sam Staff/);
  await world.dm("ULEAD", "reply: On it", { channel: "CTRIAGE", thread_ts: card.ts });
  expect(world.slack.postsIn("COPEN").at(-1)).toMatchObject({
    thread_ts,
    text: expect.stringContaining("On it"),
  });

  // Whoever writes under a form adds to its ticket, whether or not staff have it, and does not become its asker.
  for (const [{ event }, text] of [
    [first, "The export still crashes every time"],
    [third, `<@${BOT}> The import crashes every time`],
  ]) {
    const posts = await world.dm("UMEMBER", text, { channel: "COPEN", thread_ts: event.ts });
    expect(posts).toMatchObject([{ channel: "CTRIAGE", text: expect.stringContaining(text.slice(-25)) }]);
  }
  expect(await world.rows("select from ticket_participants where person ->> 'id' = 'slack:UMEMBER'")).toEqual(
    [],
  );

  const react = (emoji) => world.send(world.slack.reaction("USTAFF", emoji, third.event));
  expect((await react("ticket")).map(shown)).toEqual([expect.stringContaining("already on ticket")]);
  await react("eyes");
  const notice = (await react("white_check_mark")).find(({ thread_ts }) => thread_ts === third.event.ts);
  expect([shown(notice), buttonsOf(notice)]).toEqual([expect.stringContaining("fill in the form again"), []]);
  expect((await world.newTickets()).slice(2)).toMatchObject([
    { assignee: "slack:USTAFF", status: "resolved" },
  ]);

  const unlisted = form(`<@${BOT}> help`, { workflow_id: "Wf02" });
  const posts = [
    ...(await world.send(unlisted)),
    ...(await world.send(unlisted)),
    ...(await world.send(unlisted)),
  ];
  expect(posts.map(shown)).toEqual([expect.stringMatching(/“Report a problem”.*list slack:Wf02/)]);

  await world.link(tickets[0].requester, 6);
  expect((await world.newTickets()).map(({ customer_id }) => customer_id)).toEqual([6, null, null]);
  await world.link(tickets[2].requester, 7);
  await eraseCustomer(world.db, { id: 7 });
  expect(await tablesHolding(world, /Giraffe/)).toEqual([]);

  for (const [answer, priority] of [
    ["*Is it urgent?*\nNo", "medium"],
    ["*Urgency*\nLow", "medium"],
    ["*Why is it urgent?*\nIt can wait", "medium"],
    ["*Is it urgent?*\nYes", "high"],
  ]) {
    await world.send(form(`*Request*\nCannot open reports\n${answer}`));
    expect((await world.newTickets()).at(-1), answer).toMatchObject({
      priority,
      issue: expect.stringContaining(answer.replaceAll("*", "")),
    });
  }

  // In a flood each form still gets its ticket, but no answer that could set off the next.
  await repeatFirstMessage(world, 20);
  const postsBefore = world.slack.posts.length;
  for (const site of [1, 2]) await world.deliver(form(`Site ${site} is slow`));
  expect(
    await world.rows("update inbox set not_before = now() where not_before > now() returning id"),
  ).toHaveLength(2);
  await world.settled();
  const flood = world.slack.posts.slice(postsBefore);
  expect((await world.newTickets()).slice(-2).sort((a, b) => a.issue.localeCompare(b.issue))).toMatchObject([
    { issue: "Site 1 is slow", respond_by: expect.any(Date) },
    { issue: "Site 2 is slow", respond_by: expect.any(Date) },
  ]);
  expect(flood.map(({ channel }) => channel)).toEqual(Array(3).fill("CTRIAGE"));
  expect(flood.filter((post) => shown(post).includes("may be a loop"))).toHaveLength(1);
});
