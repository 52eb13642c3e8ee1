import { describe, expect, test } from "vitest";
import { callTool } from "../support/fake-model.ts";
import { ONE_DRIVER, setups } from "./drivers.ts";

// The graph decides these in the same way behind every adapter.

describe.each(setups(ONE_DRIVER))("$name", ({ open }) => {
  test("a customer who wants to upgrade hears their tier, and can have the request passed on", async () => {
    const bot = await open();
    const offer = await bot.say(12345, "I'm customer 12345 and need help upgrading my account");
    expect(offer.text).toContain("standard tier");
    expect(await bot.newTickets()).toEqual([]);

    const passed = await offer.press("Pass it on");
    const [ticket] = await bot.newTickets();
    expect(ticket).toMatchObject({ customer_id: 12345, issue: expect.stringContaining("upgrading") });
    expect(passed.text).toContain(`#${ticket.id}`);
    expect(bot.cards()).toHaveLength(1);
    expect((await bot.say(5, "can we move to a bigger plan?")).text).toContain("premium tier");
  });

  test("asking for a person always escalates", async () => {
    const bot = await open();
    const askers = [
      ["guest", "I want to talk to a human"],
      [6, "can someone from your team call me?"],
      ["staff", "get me a manager"],
    ];
    for (const [who, text] of askers) await bot.say(who, text);
    expect(bot.cards().map(({ callsLeads }) => callsLeads)).toEqual([true, true, true]);
  });

  test("each problem gets one ticket; urgency, or a third unresolved ticket, escalates", async () => {
    const bot = await open();
    if (bot.model)
      bot.model.unscripted = ({ messages }) => callTool("create_ticket", { issue: messages.at(-1).content });
    await bot.say(6, "The export button crashes the app");
    await bot.say(6, "still broken");
    await bot.say(6, "I can't log in to my account");
    expect(await bot.newTickets()).toHaveLength(2);
    const escalations = () => bot.cards().filter(({ callsLeads }) => callsLeads);
    expect(escalations()).toEqual([]);

    await bot.say(6, "The dashboard shows an error instead of my charts");
    await bot.say(7, "Urgent: the whole site is down for us");
    expect((await bot.newTickets()).map(({ priority }) => priority)).toEqual([
      "medium",
      "medium",
      "medium",
      "high",
    ]);
    expect(escalations().map(({ text }) => text)).toEqual([
      expect.stringContaining("Three or more"),
      expect.stringContaining("Urgent problem"),
    ]);
  });

  test("an unknown id gets a plain answer, and another's ticket reads as unknown", async () => {
    const bot = await open();
    expect((await bot.say("staff", "Get customer information for ID 999")).text).toContain(
      "There is no customer 999.",
    );
    const [{ id }] = await bot.rows(
      "select id from tickets where customer_id = 5 and status = 'resolved' limit 1",
    );
    expect((await bot.say(6, `What is the status of ticket ${id}?`)).text).toBe(`I can't find ticket ${id}.`);
    expect((await bot.say(6, "What is the status of ticket 99999?")).text).toBe("I can't find ticket 99999.");
    expect((await bot.say(5, `What is the status of ticket ${id}?`)).text).toContain("resolved");
  });
});
