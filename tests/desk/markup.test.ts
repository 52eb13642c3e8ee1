import { expect, test } from "vitest";
import { shown } from "../support/fake-slack.ts";
import { PEOPLE } from "../support/fake-teams.ts";
import { newGuest, visitor, webWorld } from "../support/web.ts";
import { slackWorld } from "../support/world.ts";

const forward = (text, more = {}) => ({
  attachments: [{ is_share: true, author_name: "Ada Byron", text, ...more }],
});

test("a forward is read as the request, with its files, and what cannot be read is said", async () => {
  const world = await slackWorld();
  const files = [world.slack.file("bill.pdf", "%PDF")];
  await world.dm("UGUEST", "", forward("I was *charged* twice", { files }));
  const [card, note] = world.slack.postsIn("CTRIAGE");
  expect(shown(card)).toMatch(/Forwarded from Ada Byron.*I was charged twice/s);
  expect(note.file).toContain("%PDF");

  const [answer] = await world.dm("UMEMBER", "any idea?", forward("How do I download an invoice?"));
  expect(shown(answer)).toContain("Billing");
  expect((await world.dm("UMEMBER", ":pray::skin-tone-5:")).map(shown)).toEqual([
    expect.stringContaining("welcome"),
  ]);
  const [unread] = await world.dm("UOTHER", "", { blocks: [{ type: "call" }] });
  expect(shown(unread)).toContain("can't read attachments");

  for (const [comment, words] of [
    ["FYI, this is sorted now, no need to do anything", "Everything is down, nobody can log in!"],
    ["This is fixed now, thanks!", "I've been charged twice, please refund immediately!"],
  ])
    expect(await world.dm("UOTHER", comment, forward(words))).toMatchObject([{ channel: "DUOTHER" }]);

  await world.dm("UCUSTOMER", "The export crashes every time");
  await world.dm("UCUSTOMER", "", forward("It works now, thanks. You can close the ticket."));
  await world.dm("ULEAD", "", forward(`resolve ${(await world.newTickets())[0].id}`));
  expect((await world.newTickets()).map(({ status }) => status)).toEqual(["open", "open"]);
});

test("a yes counts however it is formatted, and only when it is the writer's own", async () => {
  const world = await slackWorld();
  await world.link("UCUSTOMER", 5);
  let asked = 0;
  const isConfirmedBy = async (answer) => {
    const email = `new${++asked}@example.com`;
    const [question] = await world.dm("UCUSTOMER", `change my email to ${email}`);
    await world.dm("UCUSTOMER", ...answer(shown(question)));
    const isChanged = (await world.rows("select email from customers where id = 5"))[0].email === email;
    if (!isChanged) await world.press("UCUSTOMER", question, "Cancel");
    return isChanged;
  };
  expect(await isConfirmedBy(() => ["*yes* please :slightly_smiling_face:"])).toBe(true);
  expect(await isConfirmedBy(() => [":+1::skin-tone-3:"])).toBe(true);
  expect(await isConfirmedBy((question) => [`&gt; ${question.split("\n")[0]}\nyes`])).toBe(true);
  expect(await isConfirmedBy(() => ["~no~ yes"])).toBe(true);
  expect(await isConfirmedBy(() => ["~yes~"])).toBe(false);
  expect(await isConfirmedBy(() => ["", forward("yes")])).toBe(false);
  expect(await isConfirmedBy(() => ["&gt; Shall we meet on Friday?\nyes"])).toBe(false);
});

test("a reply reaches Slack, Teams and the web as it was written, and pings nobody", async () => {
  const world = await webWorld({ withTeams: true });
  const guest = visitor(world.serviceUrl, newGuest());
  await world.dm("UGUEST", "I was charged twice");
  await world.sendTeams(world.teams.message(PEOPLE.guest, "I was charged twice"));
  await guest.send({ text: "I was charged twice" });
  await world.settled();
  const cards = world.slack.postsIn("CTRIAGE");
  const reply = (card, text, more?) =>
    world.dm("ULEAD", text, { channel: "CTRIAGE", thread_ts: card.ts, ...more });
  for (const card of cards)
    await reply(
      card,
      "*reply:* Sorry :pray: *today* <https://x.io/a|here> `a_b` <!channel> &lt;@UGUEST&gt; <@USTAFF>",
    );

  const inSlack = JSON.stringify(world.slack.postsIn("DUGUEST").at(-1));
  expect(inSlack).toContain(
    "Sorry 🙏 *today* <https://x.io/a|here> `a_b` @channel &lt;@UGUEST&gt; @Sam Staff",
  );
  expect(inSlack).not.toMatch(/<[!@]/);
  expect(world.teams.posts.at(-1).activity.text).toContain("Sorry 🙏 **today** [here](https://x.io/a) `a_b`");
  expect(JSON.stringify((await guest.entries()).at(-1))).toContain(
    '"Sorry 🙏 ",{"tag":"strong","children":["today"]}',
  );

  const files = [world.slack.file("credit.pdf", "%PDF"), { mode: "tombstone" }];
  const posts = await reply(cards[0], "reply: ~$80~ Card 4242 *4242 4242* 4242", { files });
  const [words, pdf] = posts.filter(({ channel }) => channel === "DUGUEST");
  expect([shown(words), pdf.file]).toEqual([
    expect.stringMatching(/^[^$]*\[card ending 4242\]$/),
    expect.stringContaining("%PDF"),
  ]);
  expect(posts.map(shown).join()).toContain(
    "I couldn't read a file that Slack no longer shows, so I sent the rest without it.",
  );
  expect(await world.rows("select from inbox where content::text like '%4242 4242%'")).toEqual([]);

  expect((await reply(cards[0], "&gt; Can I export?\nreply: Yes.")).map(shown).join()).toContain(
    "A quotation before “reply:” is no part of the reply, so I sent the rest without it.",
  );

  await world.dm("USTAFF", "thanks");
  const holdTurns = (time) =>
    world.rows(`update conversations set busy_until = '${time}' where key = 'slack:DUSTAFF'`);
  await holdTurns("infinity");
  const { id } = (await world.newTickets())[0];
  const first = world.slack.event("USTAFF", `reply ${id}: *Monday*`);
  const message = { ...first.event, text: `reply ${id}: Friday :tada:`, edited: { ts: "1" } };
  await world.deliver(first);
  await world.deliver(
    world.slack.event(undefined, undefined, { channel: "DUSTAFF", subtype: "message_changed", message }),
  );
  await holdTurns("-infinity");
  await world.settled();
  expect(shown(world.slack.postsIn("DUGUEST").at(-1))).toMatch(/Friday 🎉$/);
});
