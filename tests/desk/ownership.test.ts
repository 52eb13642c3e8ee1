import { describe, expect, test } from "vitest";
import { callTool } from "../support/fake-model.ts";
import { shown } from "../support/fake-slack.ts";
import { gate, until } from "../support/servers.ts";
import { slackWorld, terminalWorld } from "../support/world.ts";
import { stage } from "./stage.ts";

const texts = (side, thread) => side.read(thread).map(({ text }) => text);
const frozen = (card) => ({ post: structuredClone(card.post) });

const DRAFT = "A draft that nobody should read.";

describe("a takeover", () => {
  async function whileTheModelThinks(question, interrupt, acts = {}) {
    const world = await slackWorld({ withModel: true });
    const slow = gate();
    world.model.script(() => slow.wait().then(() => (acts.tools ? { ...acts, text: DRAFT } : DRAFT)));
    const first = world.slack.event("UGUEST", `<@UBOT> ${question}`, { channel: "COPEN" });
    const thread = { channel: "COPEN", thread_ts: first.event.ts };
    await world.deliver(first);
    await until(() => slow.reached);
    await interrupt(world, thread);
    slow.open();
    await world.settled();
    return { world, thread };
  }
  const staffWrites = (world, thread) =>
    world.deliver(world.slack.event("USTAFF", "Let me look into that", thread));

  test("by writing in the thread drops the answer being prepared, and the bot stays silent until handed back", async () => {
    const { world, thread } = await whileTheModelThinks("What is your policy on returns?", staffWrites);
    await world.dm("UGUEST", "And what are your opening hours?", thread);
    expect(world.slack.posts).toEqual([]);
    await world.mention("USTAFF", "COPEN", "hand back", thread);
    expect(await world.dm("UGUEST", "And what are your opening hours?", thread)).toHaveLength(1);
  });

  test("never drops the notice of something done", async () => {
    const issue = "The export crashes every time";
    const { world } = await whileTheModelThinks(issue, staffWrites, callTool("create_ticket", { issue }));
    expect(world.slack.postsIn("COPEN").map(shown)).toEqual([
      expect.stringMatching(
        /^I've opened ticket #\d+ with medium priority\.\nYou can expect a reply by [^\n]*$/,
      ),
    ]);
  });

  test("drops an answer that already waits in the outbox", async () => {
    const world = await slackWorld();
    world.slack.fault("chat.postMessage", { status: 429, times: 99 });
    const first = world.slack.event("UGUEST", "<@UBOT> Do you ship to Iceland?", { channel: "COPEN" });
    await world.deliver(first);
    await until(async () => (await world.rows("select from outbox where failures > 0")).length > 0);
    await world.dm("USTAFF", "Yes we do", { channel: "COPEN", thread_ts: first.event.ts });
    expect(await world.rows("select status from outbox")).toEqual([{ status: "dropped" }]);
  });

  test("does not stop someone from reaching the leads", async () => {
    const { world, thread } = await whileTheModelThinks("What is your policy on returns?", staffWrites);
    await world.dm("UGUEST", "cc <@UMEMBER> I want to talk to a manager", thread);
    expect(world.slack.postsIn("CTRIAGE")).toHaveLength(1);
  });

  test("of an escalated thread claims it and stops the first-response clock", async () => {
    const { world, front, back } = await stage();
    await front.write(
      "staff",
      await front.start("customer", "I was charged twice"),
      "Sorry about that, looking now",
    );
    expect(back.cards()[0].text).toMatch(/is with Sam Staff.*resolve by/s);
    expect(await world.rows("select from timers where kind like 'response%'")).toEqual([]);
  });
});

describe.each(["slack", "teams"])("presses on %s", (platform) => {
  test("two who claim at once get one owner, and the other is told who", async () => {
    const { world, front, back } = await stage(platform);
    await front.start("customer", "I was charged twice");
    const card = frozen(back.cards()[0]);
    await Promise.all(["lead", "staff"].map((who) => back.press(who, card, "Claim")));
    const [{ assignee }] = await world.rows("select assignee from reporting.escalations");
    expect(texts(back, back.under(card))).toEqual([`${assignee} has already claimed this.`]);
  });

  test("that are unauthorised, stale or repeated change nothing, and say why", async () => {
    const { world, front, back, last } = await stage(platform);
    const thread = await front.start("customer", "I was charged twice");
    const card = frozen(back.cards()[0]);
    const notes = back.under(card);
    await back.press("member", card, "Reply", "Give me your password");
    await back.press("member", card, "Resolve");
    await back.press("staff", card, "Resolve");
    await back.press("lead", card, "Resolve");
    await back.write("lead", notes, "reply: too late");
    expect(texts(back, notes)).toEqual([
      "Only staff can do that.",
      "Only staff can do that.",
      ...Array(2).fill(expect.stringContaining("already resolved by Sam Staff")),
    ]);

    const resolved = last(front, thread);
    await front.press("staff", resolved, "Bad");
    await front.press("customer", resolved, "Good");
    await front.press("customer", resolved, "Bad");
    expect(texts(front, thread).slice(2)).toEqual([
      expect.stringContaining("Only the person"),
      expect.stringContaining("Thank you"),
      expect.stringContaining("already rated"),
    ]);
    expect(await world.rows("select rating from escalations")).toEqual([{ rating: "good" }]);
  });

  test("Link customer links a guest, and their ticket", async () => {
    const { world, front, back } = await stage(platform);
    await world.rows("delete from links");
    await front.start("customer", "@bot I was charged twice");
    const [card] = back.cards();
    expect(card.text).toContain("guest, not verified");
    await back.press("staff", card, "Link customer", "nobody@example.com");
    await back.press("staff", card, "Link customer", "Farah.Haddad@example.com");
    expect(card.text).toMatch(/verified customer.*Farah Haddad/s);
    expect(await world.newTickets()).toMatchObject([{ customer_id: 6 }]);
  });
});

test("after Hand back the bot answers again; after Resolve it has forgotten, and the customer can reopen", async () => {
  const { world, front, back, last } = await stage("slack", "slack", { withModel: true });
  const thread = await front.start("customer", "I was charged twice for the gizmo");
  await back.press("staff", back.cards()[0], "Claim");
  await back.press("staff", back.cards()[0], "Hand back");
  await front.write("customer", thread, "I want to talk to a human");
  const [card, another] = back.cards();
  expect([card.text, another]).toEqual([expect.stringContaining("needs a person"), undefined]);
  await back.press("staff", card, "Resolve");
  const resolved = last(front, thread);
  await front.write("customer", thread, "What are your opening hours?");
  expect(world.model.requests.at(-1).messages.filter(({ role }) => role === "assistant")).toEqual([]);

  await front.press("customer", resolved, "Reopen");
  expect([card.buttons[0], (await world.newTickets())[0].status]).toEqual(["Claim", "open"]);
  expect(last(back, back.under(card)).text).toMatch(/<@USTAFF> <@ULEAD>.*reopened/);
  await back.press("staff", card, "Resolve");
  expect(last(front, thread).buttons).toEqual(["Reopen"]);
  await front.write("customer", thread, "reopen");
  expect(card.text).toContain("needs a person");
});

test("with a model, the card gains a summary and a reply to edit, without waiting for them", async () => {
  const { world, front, back } = await stage("slack", "slack", { withModel: true });
  const slow = gate();
  world.model.brief = () =>
    slow.wait().then(() => JSON.stringify({ summary: "Paid twice.", suggested_reply: "Sorry, Dana." }));
  await front.start("customer", "I was charged twice");
  const [card] = back.cards();
  expect(card.text).not.toContain("Summary");
  slow.open();
  await expect.poll(() => card.text).toContain("Summary, written by the model: Paid twice.");
  await back.press("staff", card, "Reply");
  expect(world.slack.views[0].blocks[0].element.initial_value).toBe("Sorry, Dana.");
});

test("staff can work tickets in words, also from a terminal", async () => {
  const world = await terminalWorld();
  const {
    tickets: [id],
  } = await world.ask(6, "I was charged twice");
  const staff = async (text) => (await world.ask("staff", text)).text;
  expect(await staff(`assign ${id} to me`)).toContain("is yours");
  expect(await staff("my tickets")).toContain(`#${id}`);
  await staff(`reply ${id}: We are on it.`);
  expect((await world.ask(6, "hello?")).text).toMatch(/We are on it\..*a person has this conversation/s);
  expect(await staff(`resolve ${id}`)).toContain("is resolved");
  expect(await staff(`resolve ${id}`)).toContain("already resolved");
  expect(await staff("resolve 99999")).toContain("can't find");
  const anothers = () => world.rows("select customer_id, status from tickets where id = 313");
  expect(await anothers()).toEqual([{ customer_id: 5, status: "open" }]);
  await world.ask(6, "resolve 313");
  expect(await anothers()).toEqual([{ customer_id: 5, status: "open" }]);
});

test("rules send an escalation to their own channel and leads", async () => {
  const routing = [
    { when: { intent: "billing_dispute", tier: "Premium" }, channel: "slack:CVIP", leads: "slack:UMEMBER" },
    { when: { priority: ["high"] }, leads: ["slack:USTAFF"] },
  ];
  const world = await slackWorld({ policy: { routing } });
  world.slack.channels.CVIP = { members: ["UMEMBER"] };
  await world.link("UCUSTOMER", 5);
  const cardFor = async (user, text) => (await world.dm(user, text))[0];
  expect(await cardFor("UCUSTOMER", "I was charged twice")).toMatchObject({
    channel: "CVIP",
    text: expect.stringMatching(/^<@UMEMBER> .*Dana/s),
  });
  expect(await cardFor("UGUEST", "I was charged twice")).toMatchObject({
    channel: "CTRIAGE",
    text: expect.stringMatching(/^<@USTAFF> /),
  });
  expect(await cardFor("UOTHER", "I want to talk to a human")).toMatchObject({
    channel: "CTRIAGE",
    text: expect.stringMatching(/^<@ULEAD> /),
  });
});

test("where staff once wrote and left, a new request reaches triage, and closing it ends the silence", async () => {
  const { front, back, last } = await stage();
  const thread = await front.start("customer", "what plan am I on?");
  await front.write("staff", thread, "Glad that's sorted!");
  await front.write("customer", thread, "@bot production is down, urgent");
  expect([front.read(thread).length, back.cards()[0].text]).toEqual([
    1,
    expect.stringMatching(/Ticket #\d+.*Priority: high/s),
  ]);
  await back.press("staff", back.cards()[0], "Hand back");
  await front.write("customer", thread, "show my tickets");
  expect(last(front, thread).text).toContain("Your open tickets");
});

test("replies stay in the direct chat when the asker also writes in public, and only `reply:` sends one", async () => {
  const world = await slackWorld();
  const [card] = await world.dm("UGUEST", "I was charged twice");
  await world.mention("UGUEST", "COPEN", "I was charged twice, get me a human");
  const underCard = (text) => world.dm("USTAFF", text, { channel: "CTRIAGE", thread_ts: card.ts });
  expect(await underCard("Reply to this: I think he is lying")).toEqual([]);
  expect((await underCard("reply: Refunded to your Visa")).map(({ channel }) => channel)).toEqual([
    "DUGUEST",
    "CTRIAGE",
  ]);
});

test("with two claimed cards in one chat, both hear the asker; a typed reopen is for its own thread", async () => {
  const world = await slackWorld();
  const cards = [
    (await world.dm("UGUEST", "I was charged twice"))[0],
    (await world.dm("UGUEST", "Urgent: the site is down"))[0],
  ];
  for (const card of cards) await world.press("USTAFF", card, "Claim");
  expect((await world.dm("UGUEST", "It was March")).map(({ thread_ts }) => thread_ts)).toEqual(
    cards.map(({ ts }) => ts),
  );

  const [first, { thread_ts }] = await world.mention("UMEMBER", "COPEN", "I was charged twice");
  const [second] = await world.mention("UMEMBER", "COPEN", "Urgent: the site is down");
  for (const card of [first, second]) await world.press("USTAFF", card, "Resolve");
  await world.dm("UMEMBER", "reopen", { channel: "COPEN", thread_ts });
  expect([first, second].map((card) => shown(card).includes("needs a person"))).toEqual([true, false]);
});
