import { expect, test } from "vitest";
import { ARRANGEMENTS, stage } from "./stage.ts";
import { EDITS } from "./tickets.ts";

test.each(ARRANGEMENTS)(
  "a day with the customer on %s and the desk on %s, restarted between the steps",
  async (frontName, backName) => {
    const { world, front, back, last } = await stage(frontName, backName);
    const ticket = async () => (await world.newTickets())[0];

    const thread = await front.start("customer", "I've been charged twice, please refund immediately!");
    const [card] = back.cards();
    const notes = back.under(card);
    expect(card.text).toMatch(
      /needs a person.*verified by their channel.*Dana Whitfield \(#5\), premium.*respond by.*opened ticket.*Recent tickets: #.*charged twice/s,
    );
    expect(card.buttons).toEqual(["Claim", "Reply", "Resolve", "Hand back", ...EDITS]);
    await world.restart();

    // Until someone claims it the bot still helps, and triage sees what is said.
    await front.write("customer", thread, "Also, change my email to dana@new.example");
    await front.press("customer", last(front, thread), "Confirm");
    expect(last(front, thread).text).toContain("needs a lead's approval");
    expect(last(back, notes).text).toContain("dana@new.example");
    await world.restart();

    await back.press("staff", card, "Claim");
    expect(card.text).toContain("is with Sam Staff");
    expect(await ticket()).toMatchObject({ status: "in_progress", assignee: back.address("staff") });
    await world.restart();

    const heardSoFar = front.read(thread).length;
    await back.write("staff", notes, "could someone check this account? It looks odd");
    await front.write("customer", thread, "show my tickets");
    expect(front.read(thread)).toHaveLength(heardSoFar);
    expect(last(back, notes).text).toContain("show my tickets");
    await world.restart();

    await back.write("staff", notes, "reply: I can see both charges.");
    expect(last(front, thread).text).toMatch(/^Sam Staff from our support team:\s+I can see both charges\.$/);
    await back.press("lead", card, "Reply", "The second is on its way back.");
    expect(last(front, thread).text).toMatch(/^Lee Lead.*on its way back/s);
    expect(card.text).toContain("resolve by");
    await world.restart();

    const approval = back.cards()[1];
    const email = async () => (await world.rows("select email from customers where id = 5"))[0].email;
    expect(approval.text).toContain("the email address to “dana@new.example” for customer 5");
    expect(await email()).toBe("dana.whitfield@example.com");
    await back.press("lead", approval, "Approve");
    expect(await email()).toBe("dana@new.example");
    expect(last(front, thread).text).toContain("A lead has approved");
    await world.restart();

    await back.press("staff", card, "Resolve");
    expect([card.buttons, (await ticket()).status]).toEqual([[], "resolved"]);
    expect(last(front, thread).buttons).toEqual(["Reopen", "Good", "Bad"]);
    await world.restart();

    await front.press("customer", last(front, thread), "Good");
    expect(card.text).toContain("Rated good");
    await world.restart();

    await front.write("customer", thread, "what plan am I on?");
    expect(last(front, thread).text).toContain("premium");
    expect(
      front
        .read(thread)
        .map(({ text }) => text)
        .join(),
    ).not.toContain("looks odd");
    expect(await world.newTickets()).toHaveLength(1);
    const actions = (await world.rows("select action from audit_log where outcome = 'ok' order by id")).map(
      ({ action }) => action,
    );
    expect(actions).toEqual(
      expect.arrayContaining([
        "escalate",
        "ask_approval",
        "claim",
        "reply",
        "approve",
        "update_customer",
        "resolve",
        "rate_good",
      ]),
    );
  },
);
