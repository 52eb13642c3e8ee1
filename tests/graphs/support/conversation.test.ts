import { describe, expect, test } from "vitest";
import { shown } from "../../support/fake-slack.ts";
import { slackWorld, terminalWorld } from "../../support/world.ts";

const contact = async (world) => (await world.rows("select email, phone from customers where id = 5"))[0];
const BEFORE = { email: "dana.whitfield@example.com", phone: "+1-202-555-0105" };

describe("confirmations", () => {
  test("a correction replaces the proposal, so yes means the later one", async () => {
    const world = await terminalWorld();
    await world.ask(5, "change my email to first@example.com");
    await world.ask(5, "sorry, change my email to second@example.com");
    await world.ask(5, "yes");
    expect((await contact(world)).email).toBe("second@example.com");
  });

  test("yes does nothing when two things wait, or when the one waits in another conversation", async () => {
    const world = await terminalWorld();
    await world.ask(5, "change my email to first@example.com");
    expect((await world.ask(5, "yes", "elsewhere")).text).toContain("Nothing is waiting");
    await world.ask(5, "change my phone number to +44 20 7946 0958");
    expect((await world.ask(5, "yes")).text).toMatch(/haven't done anything yet.*first@example\.com.*7946/s);
    expect(await contact(world)).toEqual(BEFORE);
  });

  test("a yes with more to say is not a go-ahead", async () => {
    const world = await terminalWorld();
    await world.ask(5, "change my email to first@example.com");
    await world.ask(5, "yes but wait, is that the right one");
    expect(await contact(world)).toEqual(BEFORE);
  });

  test("belong to their asker, expire, and check permission again when they run", async () => {
    const world = await slackWorld();
    await world.link("CSHARED", 5);
    const ask = async () =>
      (await world.mention("UCUSTOMER", "CSHARED", "change my email to first@example.com"))[0];
    const answer = async (user, post) => (await world.press(user, post, "Confirm")).map(shown).join();

    const first = await ask();
    expect(await answer("USTAFF", first)).toContain("Only the person who asked");
    await world.rows("update confirmations set expires_at = now()");
    expect(await answer("UCUSTOMER", first)).toContain("expired");
    const second = await ask();
    await world.unlink("slack:CSHARED");
    expect(await answer("UCUSTOMER", second)).toContain("couldn't make that change");
    expect(await contact(world)).toEqual(BEFORE);
  });

  test("staff can change a customer's details, giving the value when asked", async () => {
    const world = await terminalWorld();
    await world.ask("staff", "update the phone number for customer 5");
    await world.ask("staff", "+44 20 7946 0958");
    await world.ask("staff", "yes");
    expect(await contact(world)).toEqual({ ...BEFORE, phone: "+44 20 7946 0958" });
  });
});

test("with no model, a condition that code cannot apply is named, not silently dropped", async () => {
  const world = await terminalWorld();
  expect((await world.ask("staff", "show open tickets from grumpy people")).text).toContain(
    "couldn't filter by “grumpy people”",
  );
  expect((await world.ask("staff", "list all tickets")).text).toMatch(/Showing 50 of 3\d\d\./);
  expect((await world.ask("staff", "and their tickets?")).text).toContain("Which customer");
  expect((await world.ask("staff", "show tickets for Nobody Atall")).text).toContain("can't find a customer");
});

test("a long thread shows the model a bounded history, and keeps one checkpoint with no words and no records", async () => {
  const world = await terminalWorld({ withModel: true });
  for (let turn = 0; turn < 25; turn++) await world.ask(5, `What does error code E${turn} mean?`);
  const count = async (table) => (await world.rows(`select from langgraph.${table}`)).length;
  expect([await count("checkpoints"), await count("checkpoint_writes")]).toEqual([1, 0]);
  expect(await world.rows("select channel from langgraph.checkpoint_blobs")).toEqual([{ channel: "memory" }]);
  const stored = (await world.rows("select blob from langgraph.checkpoint_blobs"))
    .map(({ blob }) => blob)
    .join();
  expect(stored).toContain("historyStart");
  expect(stored).not.toMatch(/error code|Thanks for writing|Whitfield/);
  const prompt = JSON.stringify(world.model.requests.at(-1));
  expect(prompt).toMatch(/E14 .*E23 .*Whitfield/);
  expect(prompt).not.toContain("E13 ");
});

describe("answers in words", () => {
  const proposed = async (world, who = 5) =>
    world.ask(who, `change ${who === 5 ? "my" : "customer 5's"} email to first@example.com`);

  test("a yes confirms, also with another request after it", async () => {
    const world = await terminalWorld();
    const answers = [
      "yes thats right",
      "yes :thumbsup:",
      ":+1:",
      "looks good",
      "ok",
      "yes, and show my tickets",
    ];
    for (const [index, answer] of answers.entries()) {
      await world.ask(5, `change my email to dana${index}@example.com`);
      await world.ask(5, answer);
      expect((await contact(world)).email, answer).toBe(`dana${index}@example.com`);
    }
  });

  test.each([
    [5, ["thanks", "what are my tickets", "ok"]],
    ["staff", ["no, customer 6", "yes"]],
  ])("from %s, %j changes nothing", async (who, answers) => {
    const world = await terminalWorld();
    await proposed(world, who);
    for (const answer of answers) await world.ask(who, answer);
    expect(await contact(world)).toEqual(BEFORE);
  });

  test("an offer that went to someone's direct messages can be accepted there", async () => {
    const world = await slackWorld();
    await world.link("UCUSTOMER", 5);
    await world.mention("UCUSTOMER", "CSHARED", "I want to upgrade my plan");
    await world.dm("UCUSTOMER", "sure, that would be great");
    expect(await world.newTickets()).toHaveLength(1);
  });
});

test("the value proposed is the one meant", async () => {
  const world = await terminalWorld();
  const cases = [
    ["change my email: use b@new.com instead of a@old.com", "your email address to “b@new.com”?"],
    ["sorry I meant _c@new.com_", "your email address to “c@new.com”?"],
    ["change my name to Smith and Sons", "your name to “Smith and Sons”?"],
    [
      "update my name to Dee Field and my phone to 020 7946 0958",
      "your name to “Dee Field” and your phone number to “020 7946 0958”",
    ],
    ["I want to change my name", "What should the new name be?"],
    ["actually forget it", "changed nothing"],
  ];
  for (const [text, expected] of cases) expect((await world.ask(5, text)).text).toContain(expected);
});

test("lists follow negations, several priorities, slips and the customer just discussed", async () => {
  const world = await terminalWorld();
  const cases = [
    ["show tickets that are not resolved", /^Unresolved tickets \(10\)/],
    ["show active customers with no open tickets", /^I can list by what something is/],
    [
      "open high and medium priority tickets for premium customers",
      /high-priority tickets of premium.*medium-priority tickets of premium/s,
    ],
    [
      "status of open hihg priority tickets for premuim customers",
      /^Unresolved high-priority tickets of premium customers \(4\)(?!.*couldn't filter)/s,
    ],
    ["Get customer information for ID 9999999999", /^There is no customer 9999999999/],
    ["custmer 5 detials pls", /^Customer 5/],
    ["any open tickets?", /^Unresolved tickets of Dana Whitfield \(1\)/],
  ];
  for (const [text, expected] of cases) expect((await world.ask("staff", text)).text).toMatch(expected);
});

test("staff's next question narrows the list, or the customer, that they were just shown", async () => {
  const world = await terminalWorld();
  const heading = async (text) => (await world.ask("staff", text)).text.split("\n")[0];
  await heading("show open tickets");
  expect(await heading("which of those are unassigned?")).toMatch(/^Unresolved unassigned tickets/);
  expect(await heading("what's the oldest?")).toMatch(/^Unresolved unassigned tickets, oldest first/);
  expect(await heading("who's the customer on that?")).toMatch(/^Customer \d+: /);
  expect(await heading("I'm on a call with Tidewell in 10, what do I need to know")).toContain("Priya Raman");
  expect(await heading("what was her last ticket about")).toMatch(/^Tickets of Priya Raman/);
  await heading("ticket 142");
  expect(await heading("who's it assigned to")).toBe("Ticket #142");
  expect(await world.newTickets()).toEqual([]);
});

test.each([
  "I shall be dealing with 318 myself",
  "ticket 318 deserves a lower priority",
  "tell the customer on ticket 318 to try again",
])("staff are told that %j has changed nothing", async (text) => {
  const world = await terminalWorld();
  expect((await world.ask("staff", text)).text).toContain("changed nothing. To act on it, write “claim 318”");
});

test("a value is asked for, and can still be corrected after a no", async () => {
  const world = await terminalWorld();
  expect((await world.ask(6, "I need to update my email address")).text).toContain("new email address");
  await world.ask(6, "first@example.com");
  await world.ask(6, "wait, no");
  expect((await world.ask(6, "second@example.com")).text).toContain("“second@example.com”?");
});

describe("tickets", () => {
  test("what staff type about a customer goes on that customer's ticket, and is not shown to them", async () => {
    const world = await terminalWorld();
    await world.ask("staff", "Dana Whitfield was charged twice. Between us, she is a fraud suspect");
    await world.ask("staff", "Hana Sato was charged twice");
    const tickets = await world.newTickets();
    expect(tickets.map(({ customer_id }) => customer_id)).toEqual([5, 8]);
    expect((await world.ask(5, `show ticket ${tickets[0].id}`)).text).toContain("Opened for you by our team");
    expect((await world.ask(5, "show my tickets")).text).not.toContain("Between");
  });

  test("a named ticket is the one escalated", async () => {
    const world = await terminalWorld();
    const [{ id }] = await world.rows("select id from tickets where customer_id = 5 and status = 'open'");
    expect((await world.ask(5, `I want a human to look at ticket ${id}`)).escalation).toContain(
      `Ticket #${id}`,
    );
    expect(await world.newTickets()).toEqual([]);
  });

  test("more detail is added to the ticket, and urgency that follows escalates it", async () => {
    const world = await terminalWorld();
    const {
      tickets: [id],
    } = await world.ask(6, "The report page shows an error");
    expect((await world.ask(6, "Firefox 140 on Ubuntu")).text).toContain(`added this to ticket #${id}`);
    expect((await world.ask(6, "this is urgent!")).escalation).toContain(`Ticket #${id}`);
    expect(await world.newTickets()).toMatchObject([{ priority: "high" }]);
  });

  test("a guest's ticket stays theirs, and single, once they are linked", async () => {
    const world = await slackWorld();
    await world.dm("UCUSTOMER", "I was charged twice");
    await world.link("UCUSTOMER", 13);
    await world.dm("UCUSTOMER", "I was charged twice");
    expect(await world.newTickets()).toMatchObject([{ customer_id: 13 }]);
  });
});
