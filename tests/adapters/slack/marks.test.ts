import { expect, test } from "vitest";
import { emojiMeanings, readSlackSettings } from "../../../adapters/slack/settings.ts";
import { DISPUTE, saying, TRACKING, ticketWorld } from "../../desk/tickets.ts";
import { BOT, shown } from "../../support/fake-slack.ts";
import { tablesHolding } from "../../support/tables-holding.ts";

async function markWorld() {
  const world = await ticketWorld();
  const { slack } = world;
  return Object.assign(world, {
    /** Returns the message, to be marked. */
    async write(user, channel, text, fields = {}) {
      const payload = slack.event(user, text, { channel, ...fields });
      await world.send(payload);
      return payload.event;
    },
    react: (user, emoji, message) => world.send(slack.reaction(user, emoji, message)),
    shortcut: (user, message) => world.send(slack.shortcut(user, message)),
    lastTicket: async () => (await world.newTickets()).at(-1),
    saidUnder: ({ channel, ts }) =>
      slack.postsIn(channel).flatMap((post) => (post.thread_ts === ts ? shown(post) : [])),
  });
}

test("a shortcut or an emoji makes one ticket of a message, with its author as the asker and its thread for replies", async () => {
  const world = await markWorld();
  const { slack } = world;
  const files = [slack.file("log.txt", "it broke")];
  const message = await world.write("UGUEST", "COPEN", "the office printer eats card 4242 4242 4242 4242", {
    files,
  });

  expect(await world.react("UMEMBER", "ticket", message)).toEqual([]);
  await world.shortcut("UMEMBER", message);
  expect(world.toldTo("UMEMBER")).toEqual([saying("only of a message that you wrote")]);
  expect(await tablesHolding(world, /printer/)).toEqual([]);

  const [byEmoji, byShortcut] = [
    slack.reaction("USTAFF", "ticket", message),
    slack.shortcut("ULEAD", message),
  ];
  await Promise.all([byEmoji, byShortcut, byEmoji, byShortcut].map((payload) => world.deliver(payload)));
  await world.settled();
  const [{ id, ...ticket }, ...others] = await world.newTickets();
  expect(others).toEqual([]);
  expect(ticket).toMatchObject({ requester: "slack:UGUEST", issue: saying("eats card [card ending 4242]") });
  expect(world.saidUnder(message)).toEqual([`I've opened ticket #${id} for this message.`]);
  const [card] = world.cards();
  expect(world.cards()).toHaveLength(1);
  expect(slack.posts.filter(({ file }) => file)).toMatchObject([
    { thread_ts: card.ts, file: saying("it broke") },
  ]);
  expect(await world.rows("select sender from inbox where content::text ~ 'printer'")).toEqual([
    { sender: "slack:UGUEST" },
  ]);

  await world.react("UGUEST", "ticket", message);
  expect(world.toldTo("UGUEST")).toEqual([saying(`already on ticket #${id}`)]);
  await world.write("UGUEST", "COPEN", "it is the one on the second floor", { thread_ts: message.ts });
  expect(world.notesUnder(card)).toContainEqual(saying("second floor"));
  await world.fillIn("USTAFF", card, "Reply", "We are on our way.");
  expect(world.saidUnder(message).at(-1)).toContain("We are on our way.");
  await world.react("USTAFF", "white_check_mark", message);
  await world.shortcut("USTAFF", message);
  expect(world.toldTo("USTAFF").at(-1)).toContain(`“reopen ${id}”`);
  expect(await world.newTickets()).toHaveLength(1);

  // An author marks their own message, in someone else's thread. A dispute calls the leads.
  const root = await world.write("UMEMBER", "COPEN", "lunch, anyone?");
  await world.react(
    "UCUSTOMER",
    "ticket",
    await world.write("UCUSTOMER", "COPEN", DISPUTE, { thread_ts: root.ts }),
  );
  const dispute = await world.lastTicket();
  expect(dispute).toMatchObject({ requester: "slack:UCUSTOMER", customer_id: 6, priority: "high" });
  expect(shown(world.cards().at(-1))).toContain("needs a person");
  expect(world.saidUnder(root)).toEqual([`I've opened ticket #${dispute.id} for this message.`]);
});

test("marks on messages that are a bot's, out of its reach, deleted, watched or already a ticket", async () => {
  const world = await markWorld();
  const { slack } = world;
  const refusal = async (payload) => {
    const before = await world.newTickets();
    const posts = await world.send(payload);
    expect(await world.newTickets()).toEqual(before);
    expect(posts.map(({ channel }) => channel)).toEqual(["DUSTAFF"]);
    return shown(posts[0]);
  };

  const asked = await world.write("UCUSTOMER", "COPEN", `<@${BOT}> ${TRACKING}`);
  const [card] = world.cards();
  const talk = await world.write("ULEAD", "CTRIAGE", "this again", { thread_ts: card.ts });
  const gone = { ...slack.event("UGUEST", "oops", { channel: "COPEN" }).event, isDeleted: true };
  expect(await refusal(slack.shortcut("USTAFF", asked))).toContain("already on ticket");
  expect(await refusal(slack.reaction("USTAFF", "ticket", card))).toContain("my own");
  expect(await refusal(slack.shortcut("USTAFF", talk))).toContain("under one of my cards");
  expect(await refusal(slack.reaction("USTAFF", "ticket", gone))).toContain("can't read that message");

  const alert = { channel: "COPEN", ts: slack.nextTs(), bot_id: "BALERTS", text: "Disk 7 is nearly full" };
  expect(await world.react("UGUEST", "ticket", alert)).toEqual([]);
  await world.react("USTAFF", "ticket", alert);
  expect(await world.lastTicket()).toMatchObject({ requester: "slack:USTAFF", issue: saying("Disk 7") });
  expect(world.saidUnder(alert)).toEqual([saying("I've opened ticket")]);

  // The bot is in neither of these.
  slack.channels.CAWAY = { members: ["USTAFF", "UMEMBER"], is_member: false };
  for (const [author, channel, text] of [
    ["UGUEST", "DBETWEENTWO", "my badge does not open the gate"],
    ["UMEMBER", "CAWAY", "the projector flickers"],
  ]) {
    await world.shortcut("USTAFF", slack.event(author, text, { channel }).event);
    const { id, requester } = await world.lastTicket();
    expect(requester).toBe(`slack:${author}`);
    expect(world.toldTo("USTAFF").at(-1)).toMatch(new RegExp(`#${id}.*in private`));
    await world.fillIn("USTAFF", world.cards().at(-1), "Reply", "Try now.");
    expect(world.toldTo(author)).toEqual([saying(`${text}”\nI've opened ticket #${id}`), saying("Try now.")]);
    expect(slack.postsIn(channel)).toEqual([]);
  }
  slack.fault("conversations.open", { error: "user_not_found" });
  const stranger = slack.event("UOTHER", "hello", { channel: "DBETWEENTWO" }).event;
  expect(await refusal(slack.shortcut("USTAFF", stranger))).toContain("Invite me there");

  // Its watch must not make a second ticket once the first is resolved.
  const watched = await world.write("UOTHER", "CSHARED", "our invoices have the wrong address on them");
  expect(await world.rows("select from watches")).toHaveLength(1);
  await world.react("USTAFF", "ticket", watched);
  expect(await world.rows("select from watches")).toEqual([]);

  await world.rows("insert into channel_modes (address, mode) values ('slack:COPEN', 'off')");
  const unheard = await world.write("UGUEST", "COPEN", "the lift is stuck");
  expect(await refusal(slack.shortcut("USTAFF", unheard))).toContain("turned off");
});

test("staff claim and resolve by emoji, on a card or on the message that raised a ticket, and nowhere else", async () => {
  const world = await markWorld();
  const { slack } = world;
  const asked = await world.write("UCUSTOMER", "COPEN", `<@${BOT}> ${TRACKING}`);
  const { id } = await world.lastTicket();
  const [card] = world.cards();
  const later = await world.write("UCUSTOMER", "COPEN", "I will be away on Friday", { thread_ts: asked.ts });
  const plea = await world.write("UCUSTOMER", "COPEN", "I want to talk to a person", { thread_ts: asked.ts });
  const again = await world.write("UCUSTOMER", "COPEN", TRACKING, { thread_ts: asked.ts });
  expect((await world.react("USTAFF", "ticket", plea)).map(shown)).toEqual([saying("already on ticket")]);
  const chat = await world.write("UMEMBER", "COPEN", "lunch, anyone?");

  const traces = async () => [slack.calls.length, await world.rows("select count(*) from inbox")];
  const before = await traces();
  await world.react("USTAFF", "tada", card);
  await world.react("USTAFF", "eyes", chat);
  for (const message of [later, plea, again]) await world.react("USTAFF", "white_check_mark", message);
  await world.react(BOT, "white_check_mark", card);
  await world.react(BOT, "ticket", chat);
  expect(await traces()).toEqual(before);

  expect(await world.react("UCUSTOMER", "white_check_mark", asked)).toEqual([]);
  expect(await world.react("UMEMBER", "eyes", card)).toEqual([]);
  expect(await world.ticket(id)).toMatchObject({ status: "open", assignee: null });

  await world.rows("alter table inbox add constraint refuse check (sender <> 'slack:USTAFF') not valid");
  const claim = slack.reaction("USTAFF", "eyes", asked);
  expect((await world.deliver(claim)).status).toBe(503);
  await world.rows("alter table inbox drop constraint refuse");
  await world.send(claim);
  expect(shown(card)).toContain("is with Sam Staff");
  expect(await world.react("USTAFF", "eyes", card)).toEqual([]);
  await world.react("ULEAD", "eyes", card);
  expect(world.toldTo("ULEAD")).toEqual([`Ticket #${id}: Sam Staff has already claimed this.`]);

  const resolve = slack.reaction("USTAFF", "white_check_mark", card);
  const [notice] = await world.send(resolve);
  expect(shown(notice)).toContain(`Sam Staff has resolved ticket #${id}`);
  await world.press("UCUSTOMER", notice, "Reopen");
  await world.send(resolve);
  expect((await world.ticket(id)).status).not.toBe("resolved");

  // A ticket that a timer made, of a message that is not the first in its thread.
  const root = await world.write("USTAFF", "CSHARED", "Release notes for May");
  const unanswered = await world.write("UOTHER", "CSHARED", "our invoices have the wrong address on them", {
    thread_ts: root.ts,
  });
  await world.fire("unanswered");
  await world.react("ULEAD", "eyes", unanswered);
  expect(await world.lastTicket()).toMatchObject({ requester: "slack:UOTHER", assignee: "slack:ULEAD" });

  // A thread's first message stands for what its writer raised further down, unless that is in doubt.
  const opening = await world.write("UGUEST", "COPEN", "morning all");
  const under = { thread_ts: opening.ts };
  await world.mention("UGUEST", "COPEN", "the export button crashes the app", under);
  await world.react("USTAFF", "eyes", opening);
  expect(await world.lastTicket()).toMatchObject({ requester: "slack:UGUEST", assignee: "slack:USTAFF" });
  await world.react("USTAFF", "ticket", await world.write("UGUEST", "COPEN", "my badge is lost", under));
  const refusal = await world.react("USTAFF", "white_check_mark", opening);
  expect(refusal.map(shown)).toEqual([
    expect.stringMatching(/on tickets #\d+ and #\d+, so I've changed nothing/),
  ]);
});

test("each emoji can be changed or turned off, and a mistake is named", () => {
  const meanings = (env) =>
    Object.fromEntries(emojiMeanings(readSlackSettings({ SLACK_BOT_TOKEN: "xoxb-1", ...env })));
  expect(
    meanings({ SLACK_TICKET_EMOJI: ":SOS:", SLACK_CLAIM_EMOJI: "off", SLACK_RESOLVE_EMOJI: "off" }),
  ).toEqual({
    sos: "open_ticket",
  });
  expect(() => meanings({ SLACK_TICKET_EMOJI: "🎫" })).toThrow(/SLACK_TICKET_EMOJI must be an emoji's name/);
  expect(() => meanings({ SLACK_RESOLVE_EMOJI: "eyes" })).toThrow(/SLACK_RESOLVE_EMOJI.*something else/);
});
