import { describe, expect, test } from "vitest";
import { CHAT_DRIVERS, DRIVERS, ONE_DRIVER, setups } from "./drivers.ts";
import { emailOf, idsOf, ticketsIn } from "./records.ts";

// What an adapter can get wrong: who is writing, records, tables, buttons, cards, a model's prose, and a restart.
// What the graph alone decides is in scenarios.test.ts.

describe.each([...setups(DRIVERS, [false]), ...setups(ONE_DRIVER, [true])])("$name", ({ open }) => {
  test("staff get a table of premium customers' high-priority tickets", async () => {
    const bot = await open();
    const query =
      "select t.id from tickets t join customers c on customer_id = c.id where tier = 'premium' and priority = 'high'";
    expect(
      ticketsIn(
        (await bot.say("staff", "What's the status of all high-priority tickets for premium customers?"))
          .text,
      ),
    ).toEqual(await idsOf(bot, query));
    expect(
      ticketsIn((await bot.say("staff", "list open urgent tickets from our premium clients")).text),
    ).toEqual(await idsOf(bot, `${query} and t.status <> 'resolved'`));
  });

  test("with no address given the bot asks for one, and refuses one that is not valid", async () => {
    const bot = await open();
    expect((await bot.say(5, "I want to change my email address")).text).toContain(
      "What should the new email address be?",
    );
    expect((await bot.say(5, "dana@nowhere")).text).toContain("not a valid email address");
    const asked = await bot.say(5, "dana@harbor.example");
    expect((await asked.press("Cancel")).text).toContain("changed nothing");
    expect(await emailOf(bot, 5)).toBe("dana.whitfield@example.com");
  });

  test("staff get a customer's record, and then their tickets after a restart", async () => {
    const bot = await open();
    for (const text of [
      "Get customer information for ID 5",
      "pull up customer #5",
      "who is Dana Whitfield?",
      "details of account 5 please",
    ]) {
      expect((await bot.say("staff", text)).text).toMatch(
        /Dana Whitfield.*dana\.whitfield@example\.com.*premium/s,
      );
    }
    await bot.restart();
    const theirs = await idsOf(bot, "select id from tickets where customer_id = 5");
    expect(ticketsIn((await bot.say("staff", "and their tickets?")).text)).toEqual(theirs.slice(-10));
    expect(ticketsIn((await bot.say("staff", "what about her ticket history")).text)).toEqual(theirs);
  });

  test("anyone else who claims to be that customer learns nothing, not even that it exists", async () => {
    const bot = await open();
    for (const who of ["guest", 7, "staff"]) {
      await bot.say(who, "hello");
      const real = await bot.say(who, "I'm customer 12345 and need help upgrading my account");
      await bot.say(who, "hello");
      const invented = await bot.say(who, "I'm customer 54321 and need help upgrading my account");
      expect(real.text).toBe(invented.text);
      expect(real.text).toMatch(/link/);
      expect(real.text).not.toMatch(/Priya|Tidewell|standard|12345/);
    }
    expect((await bot.say(7, "Get customer information for ID 5")).text).not.toContain("Dana");
    expect((await bot.say("guest", "Show me all active customers who have open tickets")).text).not.toContain(
      "@example.com",
    );
  });

  test("staff get a table of active customers with open tickets", async () => {
    const bot = await open();
    const expected = await idsOf(
      bot,
      "select distinct c.id from customers c join tickets t on customer_id = c.id where c.status = 'active' and t.status <> 'resolved'",
    );
    for (const text of [
      "Show me all active customers who have open tickets",
      "which active clients still have unresolved tickets?",
    ]) {
      const { text: table } = await bot.say("staff", text);
      expect([...table.matchAll(/^(\d+) +\S.*@example/gm)].map(([, id]) => Number(id))).toEqual(expected);
    }
  });

  test.each(["button", "yes"])(
    "a customer sees their history, and their email changes once confirmed by %s after a restart",
    async (how) => {
      const bot = await open();
      const asked = await bot.say(5, "Update my email to new@email.com and show my ticket history");
      const theirs = await idsOf(bot, "select id from tickets where customer_id = 5");
      expect(ticketsIn(asked.text)).toEqual(theirs.slice(-4));
      expect(asked.text).toContain("new@email.com");
      expect(await emailOf(bot, 5)).toBe("dana.whitfield@example.com");

      await bot.restart();
      const done = how === "button" ? await asked.press("Confirm") : await bot.say(5, "yes");
      expect(done.text).toContain("changed the email address");
      expect(await emailOf(bot, 5)).toBe("new@email.com");
      expect((await asked.press("Confirm")).text).toContain("already confirmed");
      expect(await bot.rows("select from tool_writes")).toHaveLength(1);
    },
  );
});

test.each([
  ...setups(DRIVERS).map((setup) => ({ ...setup, who: 12345 })),
  ...["guest", "staff"].flatMap((who) => setups(ONE_DRIVER).map((setup) => ({ ...setup, who }))),
])(
  "$name: a double charge from $who gets one urgent ticket and one card, however often it is said",
  async ({ open, who }) => {
    const bot = await open();
    const first = await bot.say(who, "I've been charged twice, please refund immediately!");
    const [ticket] = await bot.newTickets();
    expect(ticket).toMatchObject({ priority: "high", customer_id: who === 12345 ? 12345 : null });
    expect(first).toMatchObject({ posts: 1, text: expect.stringContaining(`#${ticket.id}`) });
    expect(first.text).not.toMatch(/refund/i);

    for (const text of [
      "I've been charged twice, please refund immediately!",
      "you billed my card two times this month",
    ]) {
      expect((await bot.say(who, text)).text).toContain(`added this to ticket #${ticket.id}`);
    }
    expect(await bot.newTickets()).toHaveLength(1);
    expect(
      await bot.rows("select from ticket_events where ticket_id = $1 and kind = 'comment'", [ticket.id]),
    ).toHaveLength(2);
    expect(bot.cards()).toEqual([{ text: expect.stringContaining(`#${ticket.id}`), callsLeads: true }]);
  },
);

describe.each(Object.entries(DRIVERS))("%s", (_, driver) => {
  test("with no model, what the bot cannot answer it says so, and a yes fetches a person", async () => {
    const bot = await driver(false);
    const answer = await bot.say("guest", "Do you ship to Iceland?");
    expect(answer).toMatchObject({
      text: expect.stringContaining("don't have an answer"),
      buttons: ["Talk to a person", "No thanks"],
    });
    await bot.say("guest", "yes please");
    expect(bot.cards()).toEqual([{ text: expect.stringContaining("Iceland"), callsLeads: true }]);
  });
});

describe.each(Object.entries(CHAT_DRIVERS))("on the %s platform", (_, driver) => {
  test("a message delivered three times, across a restart, gets one reply and one ticket", async () => {
    const bot = await driver(false);
    expect((await bot.say(5, "I was charged twice", { copies: 3 })).posts).toBe(1);
    expect(await bot.newTickets()).toHaveLength(1);
    expect(bot.cards()).toHaveLength(1);
  });

  test("a rate limit delays a reply, and does not double it", async () => {
    const bot = await driver(false);
    bot.rateLimit();
    expect(await bot.say("staff", "show customer 5")).toMatchObject({
      posts: 1,
      text: expect.stringContaining("Dana"),
    });
  });

  test.each([
    ["staff", "show customer 5"],
    [5, "show my account"],
  ])("%s, asking where others can read, is answered privately and can go on there", async (who, question) => {
    const bot = await driver(false);
    const seen = await bot.say(who, question, { inOpen: true });
    expect(seen.text).toContain("Dana");
    expect(seen.openText).toContain("direct message");
    expect(seen.openText).not.toContain("Dana");
    expect((await bot.say(who, "and their tickets?")).text).toContain("Appointment reminders");
  });

  test("a ticket's number is given in the thread where it was asked for", async () => {
    const bot = await driver(false);
    expect(await bot.say("guest", "I was charged twice", { inOpen: true })).toMatchObject({
      posts: 0,
      openText: expect.stringMatching(/ticket #\d+/),
    });
  });
});
