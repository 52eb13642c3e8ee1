import { describe, expect, test } from "vitest";
import { buttonsIn } from "../../../src/domain/reply.ts";
import { shown } from "../../support/fake-slack.ts";
import { slackWorld, terminalWorld } from "../../support/world.ts";

const EXPORT = "the CSV export gives me an empty file";
const labels = ({ reply }) => buttonsIn(reply).map(({ label }) => label);

async function withTicket(issue = EXPORT) {
  const world = await terminalWorld();
  const [id] = (await world.ask(6, issue)).tickets;
  const ticket = async () => (await world.rows("select * from tickets where id = $1", [id]))[0];
  return { world, id, ticket };
}

describe("the ticket in hand", () => {
  test.each([
    [
      EXPORT,
      ["It only happens with a range over a month, in Chrome", "chrome, latest", "sorry, I meant Edge"],
    ],
    ["I was charged twice", ["The amount was $48 on December 3rd", "both on the Visa ending 4242"]],
  ])("gets each detail of %j, and no second card", async (issue, details) => {
    const { world, id } = await withTicket(issue);
    for (const detail of details)
      expect(await world.ask(6, detail), detail).toMatchObject({
        text: expect.stringContaining(`added this to ticket #${id}`),
        escalation: null,
      });
    expect(await world.newTickets()).toHaveLength(1);
    const events = await world.rows(
      "select text from ticket_events where ticket_id = $1 and type = 'asker_wrote' order by id",
      [id],
    );
    expect(events.map(({ text }) => text)).toEqual(details);
  });

  test("is told of in a sentence, and a question changes nothing", async () => {
    const { world, id, ticket } = await withTicket();
    for (const text of [
      "What's the status of that ticket?",
      "any update on this?",
      "that's a long time, could you nudge somebody",
      "Do you know when someone will look at it?",
    ])
      expect((await world.ask(6, text)).text, text).toMatch(
        new RegExp(
          `^[^\\n]*icket #${id}[^\\n]* by \\w{3} \\d+ \\w+, \\d\\d:\\d\\d[^\\n]*\\n\\n[^\\n]*waiting\\.$`,
        ),
      );
    expect(await world.ask(6, "Is it high priority?")).toMatchObject({
      text: `Ticket #${id} has medium priority.`,
      escalation: null,
    });
    expect(await ticket()).toMatchObject({ priority: "medium", escalation_id: null });
  });

  test("is resolved by its asker, and reopened when the problem comes back", async () => {
    const { world, id, ticket } = await withTicket();
    expect((await world.ask(6, "nvm it's working now, you can close it")).text).toContain(
      `closed ticket #${id}`,
    );
    expect((await ticket()).status).toBe("resolved");
    expect((await world.ask(6, "you can leave it closed")).text).toContain("stays closed");
    expect((await world.ask(6, "ugh, it's broken again")).text).toContain(`reopened ticket #${id}`);
    expect(await world.newTickets()).toMatchObject([{ status: "open" }]);
  });

  test.each([
    "it works in Firefox but not in Chrome",
    "it was working fine until Tuesday",
    "don't close it yet",
    "is it fixed?",
    "it downloads now but the dates are all wrong",
    "It works now but the totals are wrong, thanks",
    "works now. Really slow though",
    "close 313",
    "Ticket 12. It works now, please close it.",
    "Still broken. Please close the ticket when it is fixed",
    "It was broken this morning, but it works now, except the totals are wrong",
    "the mobile app login is fixed, close that ticket",
    "close the calendar ticket, not the export one",
  ])("stays open after %j", async (text) => {
    const { world, ticket } = await withTicket();
    await world.ask(6, text);
    expect((await ticket()).status).toBe("open");
  });

  test("is not closed by word that a page's fix worked", async () => {
    const { world, ticket } = await withTicket();
    await world.ask(6, "separate issue: my calendar sync stopped working");
    expect((await world.ask(6, "that worked, thanks")).text).toBe("Glad that's sorted.");
    expect((await ticket()).status).toBe("open");
  });

  test("gives way to a second problem; and of two, the bot closes the one named and asks about any other", async () => {
    const { world, id } = await withTicket();
    const [second] = (await world.ask(6, "Also, uploading our logo fails with an error")).tickets;
    expect((await world.ask(6, "it works now")).text).toBe(`Shall I close ticket #${second}?`);
    expect((await world.ask(6, "no")).text).toContain("stays open");
    await world.ask(6, "the export works now");
    expect(await world.newTickets()).toMatchObject([
      { id, status: "resolved" },
      { id: second, status: "open" },
    ]);
  });

  test("is closed by a story that ends in asking for it", async () => {
    const { world, ticket } = await withTicket();
    await world.ask(6, "Turned out a filter was left on from last week. Please close the ticket.");
    expect((await ticket()).status).toBe("resolved");
  });

  test("is the one closed, though the message also asks after another by its number", async () => {
    const { world, id } = await withTicket();
    const [second] = (await world.ask(6, "Also, uploading our logo fails with an error")).tickets;
    for (const text of [
      `The export works now, thanks. Any update on ticket ${second}?`,
      "the export works now",
    ]) {
      await world.ask(6, text);
      expect(await world.newTickets(), text).toMatchObject([{ id, status: "resolved" }, { status: "open" }]);
    }
  });

  test("does not take a new dispute that only mentions it", async () => {
    const { world, id } = await withTicket();
    await world.ask(6, `I was charged twice this month. This has nothing to do with ticket ${id}.`);
    expect(await world.newTickets()).toMatchObject([{ priority: "medium" }, { priority: "high" }]);
  });

  test("takes the description that follows a vague report", async () => {
    const { world } = await withTicket("the app is acting up");
    await world.ask(6, "when I save a booking the page goes white");
    expect(await world.newTickets()).toHaveLength(1);
    await world.ask(7, "The export is empty", "other");
    expect((await world.ask(7, "Uploading our logo fails with an error", "other")).tickets).toHaveLength(1);
  });

  test("takes what is said of it after a no", async () => {
    const { world, id } = await withTicket();
    await world.ask(6, "Change my email to new@example.com");
    expect((await world.ask(6, "No. The export is still broken, only in Chrome")).text).toContain(`#${id}`);
    await world.ask(6, "Change my email to new@example.com");
    expect((await world.ask(6, "No, I will talk to my manager first")).escalation).toBeNull();
  });

  test("takes the address that a guest leaves", async () => {
    const world = await terminalWorld();
    const [id] = (await world.ask("guest", "can I speak to an actual human")).tickets;
    expect((await world.ask("guest", "my email is jo@example.org")).text).toContain(`to ticket #${id}`);
  });

  test("takes whatever else fails in an outage", async () => {
    const { world, id } = await withTicket("Everything is down for us!!");
    expect((await world.ask(6, "the reports page throws a 502 as well")).text).toContain(`ticket #${id}`);
    expect(await world.newTickets()).toHaveLength(1);
  });

  test("takes what is to be added to it, though that is put as a question", async () => {
    const { world, id } = await withTicket();
    expect(await world.ask(6, "could you add that we need the invoices out by Friday?")).toMatchObject({
      text: expect.stringContaining(`#${id}`),
      sources: [],
    });
  });

  test("does not take a dispute for more of a fault that once worked", async () => {
    const { world } = await withTicket("The CSV export is empty, it worked fine last week");
    await world.ask(6, "On another matter, my last invoice has a $15 charge that I never ordered.");
    expect(await world.newTickets()).toMatchObject([{ priority: "medium" }, { priority: "high" }]);
  });

  test("two announced problems are each dealt with", async () => {
    const world = await terminalWorld();
    const answer = await world.ask(
      6,
      "Two problems: notifications arrive twice, and the logo upload crashes",
    );
    expect(answer.sources).toEqual(["duplicate-notifications.md"]);
    expect(await world.newTickets()).toMatchObject([{ issue: "the logo upload crashes" }]);
  });

  test("a fault and a dispute in one message get a ticket each", async () => {
    const world = await terminalWorld();
    const { escalation } = await world.ask(
      6,
      "The booking page shows a blank screen. Also, you charged us twice this month.",
    );
    const tickets = await world.newTickets();
    expect(tickets.map(({ priority }) => priority).sort()).toEqual(["high", "medium"]);
    expect(escalation).toContain(`Ticket #${tickets.find(({ issue }) => issue.includes("charged")).id}`);
  });

  test("a chase nudges its owner, once an hour, and a typed verdict is a rating", async () => {
    const world = await slackWorld();
    const card = (await world.dm("UCUSTOMER", EXPORT)).find(({ channel }) => channel === "CTRIAGE");
    await world.press("USTAFF", card, "Claim");
    const nudges = async (text) =>
      (await world.dm("UCUSTOMER", text)).filter((post) => JSON.stringify(post).includes("<@USTAFF>"));
    expect((await nudges("any update on this?")).map(shown)).toEqual([
      expect.stringContaining("is waiting for news"),
    ]);
    expect(await nudges("any news?")).toEqual([]);
    await world.press("USTAFF", card, "Resolve");
    expect((await world.dm("UCUSTOMER", "Bad")).map(shown).join()).toContain("Thank you for telling us.");
    expect(await world.newTickets()).toMatchObject([{ status: "resolved", rating: "bad" }]);
  });

  test("from another conversation, once chased, takes what is said next", async () => {
    const { world, id, ticket } = await withTicket();
    await world.ask(6, "any update on my export problem?", "later");
    expect((await world.ask(6, "please make it high priority", "later")).text).toContain(`#${id}`);
    expect((await ticket()).priority).toBe("high");
    expect(await world.newTickets()).toHaveLength(1);
  });

  test("from another conversation is found by its words, and nobody else's can be closed", async () => {
    const { world, id, ticket } = await withTicket();
    expect((await world.ask(6, "any update on my export problem?", "later")).text).toContain(
      `Ticket #${id} (“${EXPORT}”)`,
    );
    expect((await world.ask(7, `please close ticket ${id}`, "other")).text).toContain("can't find");
    expect((await ticket()).status).toBe("open");
  });
});

describe("the page just cited", () => {
  test("answers follow-ups by the sentence", async () => {
    const world = await terminalWorld();
    await world.ask(6, "How do I invite a team member?");
    expect((await world.ask(6, "How long is the invitation good for?")).text).toBe(
      "The invitation is valid for 7 days.\n\nSource: Invite team members",
    );
    expect((await world.ask(6, "And can anyone do that, or just admins?")).text).toMatch(
      /^Only admins can invite people\./,
    );
    expect((await world.ask(7, "ok and how do I add a teammate?", "other")).sources).toEqual([
      "invite-team-members.md",
    ]);
  });

  test("still answers once its fix has failed and a ticket is open", async () => {
    const world = await terminalWorld();
    await world.ask(6, "the password reset email never arrives");
    expect((await world.ask(6, "tried all that, still nothing")).tickets).toHaveLength(1);
    expect((await world.ask(6, "how long does the link work for?")).text).toContain("for one hour");
  });

  test("is not quoted whole a second time, nor declined for a mere remark", async () => {
    const world = await terminalWorld();
    const first = await world.ask(6, "my calendar sync stopped working");
    const again = await world.ask(6, "will I lose appointments if I disconnect the calendar?");
    expect(again.text).toContain("No appointments are lost");
    expect(again.text.length).toBeLessThan(first.text.length / 2);
    expect(labels(await world.ask(6, "we use the Outlook one at our Leeds branch"))).not.toContain(
      "Talk to a person",
    );
  });

  test("gets its chance when the asker only confirms the cause that it names", async () => {
    const world = await terminalWorld();
    await world.ask(6, "my calendar sync stopped working");
    expect((await world.ask(6, "my calendar password was changed on Sunday")).tickets).toEqual([]);
    expect((await world.ask(6, "been half an hour, still nothing")).tickets).toHaveLength(1);
  });

  test("answers a question that comes with thanks", async () => {
    const world = await terminalWorld();
    await world.ask(6, "Where are our invoices?");
    const { text } = await world.ask(6, "Got them, thanks. Can the VAT number on an old one be corrected?");
    expect(text).toContain("Reissue");
  });

  test("does not answer a wish for what it lacks", async () => {
    const world = await terminalWorld();
    await world.ask(6, "How do I schedule a report?");
    await world.ask(
      6,
      "it would be great if reports could go out hourly, can you pass that on as a suggestion?",
    );
    expect(await world.newTickets()).toMatchObject([{ topic: "question.suggestion" }]);
  });

  test("on refunds leaves what was asked of it on the dispute that follows", async () => {
    const world = await terminalWorld();
    await world.ask(6, "We paid for a year three weeks ago, what is your refund policy?");
    await world.ask(6, "ok then I want my money back");
    expect(await world.newTickets()).toMatchObject([{ issue: expect.stringContaining("three weeks ago") }]);
  });

  test("does not become the ticket: the report does", async () => {
    const world = await terminalWorld();
    await world.ask(6, "my calendar sync stopped working");
    await world.ask(6, "can I talk to someone about this");
    expect(await world.newTickets()).toMatchObject([
      {
        issue: "my calendar sync stopped working\ncan I talk to someone about this",
        topic: "report_problem.fault",
      },
    ]);
  });
});

describe("a first message", () => {
  test.each([
    ["feature request: would love a dark mode", "question.suggestion", null],
    ["I think I found a security vulnerability in your API", "report_problem.security", "Security report"],
    [
      "we're thinking about cancelling, honestly pretty unhappy",
      "change_plan.leaving",
      "thinking of leaving",
    ],
    ["please delete all my data under GDPR", "account_info.privacy", "Privacy request"],
    ["Everything is down for us!!", "report_problem.outage", "Urgent problem"],
    ["are you having an outage?", "report_problem.outage", "Urgent problem"],
  ])("%j is recorded as %s", async (text, topic, reason) => {
    const world = await terminalWorld();
    expect(await world.ask(6, text)).toMatchObject({
      sources: [],
      escalation: reason && expect.stringContaining(reason),
    });
    expect(await world.newTickets()).toMatchObject([{ topic }]);
  });

  test.each([false, true])(
    "that asks about a refund gets the policy and an offer (model: %s)",
    async (withModel) => {
      const world = await terminalWorld({ withModel });
      world.model?.script("You can get a full refund within 30 days of your first payment.");
      const answer = await world.ask(6, "Can I get a refund?");
      expect(answer).toMatchObject({
        intents: ["billing_dispute"],
        sources: ["refund-policy.md"],
        tickets: [],
        escalation: null,
      });
      expect(labels(answer)).toContain("Pass it on");
      expect((await world.ask(6, "yes please")).escalation).toContain("Can I get a refund?");
    },
  );

  test.each([
    "\n\nPat Example\nOffice Manager\nPhone: +1 202 555 0147",
    "\nPat Example / Office Manager / Phone: 020 7946 0958",
    "\n\nKind regards,\nPat\n\nThis email is confidential. If you received it in error, contact the sender immediately and delete it.",
    "\n\nOn Tue, 3 Mar 2026 at 10:02, Sam <sam@example.com> wrote:\n> We were charged twice, get me a manager. Urgent!",
  ])("is not its signature or the mail that it quotes: %j", async (rest) => {
    const world = await terminalWorld();
    expect(await world.ask(6, `How do I download my invoices?${rest}`)).toMatchObject({
      acts: ["ask"],
      sources: ["download-invoices.md"],
      escalation: null,
    });
  });

  test.each([
    "We have run our studio on you for years and never had to write in. Since Tuesday, moving one lesson shifts the whole series by a day, and it has done the same every time since.",
    "GET /v2/bookings returns 500 about one call in twenty, request id req_55b0e",
  ])("that tells of a fault at length gets a ticket: %j", async (text) => {
    const world = await terminalWorld();
    expect(await world.ask(6, text)).toMatchObject({ tickets: [expect.any(Number)], escalation: null });
  });

  test("that only points at a quoted mail is that mail", async () => {
    const world = await terminalWorld();
    expect((await world.ask(6, "see below\n\n> You have charged our card twice this month.")).acts).toEqual([
      "dispute",
    ]);
  });

  test("of good wishes gets a reaction in a channel", async () => {
    const world = await slackWorld();
    await world.mention("ULEAD", "COPEN", "mode auto");
    const posts = await world.send(
      world.slack.event("UCUSTOMER", "Happy holidays everyone, thanks for all the help this year", {
        channel: "COPEN",
      }),
    );
    expect(posts).toEqual([]);
    await expect.poll(() => world.slack.calls.map(({ method }) => method)).toContain("reactions.add");
  });
});

test.each([
  ["Change my email to new@example.com", "No, I want to talk to a human"],
  ["Change my email to new@example.com", "Yes, and get me a human"],
  ["Do you sell bicycles?", "No. Get me a real person please"],
  ["hello", "How do I invite someone?\n--\nJo Smith\n--\nI was charged twice this month"],
  ["hello", "The CSV export is empty.\n--\nPlease get me a human"],
])("after %j, a person is called by %j", async (first, second) => {
  const world = await terminalWorld();
  await world.ask(6, first);
  expect((await world.ask(6, second)).escalation).toEqual(expect.any(String));
});

test.each(["yep that did it", "ok now the upload page crashes as soon as I press submit"])(
  "%j does not accept the offer of a person",
  async (text) => {
    const world = await terminalWorld();
    await world.ask(6, "Do you sell bicycles?");
    expect((await world.ask(6, text)).escalation).toBeNull();
  },
);

test("a yes that goes on to ask for a person does both", async () => {
  const world = await terminalWorld();
  await world.ask(6, "change my phone to 030 555222");
  expect(await world.ask(6, "yes, and can I talk to someone please")).toMatchObject({
    text: expect.stringContaining("I've changed the phone number"),
    escalation: expect.any(String),
  });
});

test("the same refusal is never given twice in a row", async () => {
  const world = await terminalWorld();
  let last = "";
  for (const text of [
    "Do you ship to Iceland?",
    "Do you sell bicycles?",
    "Can I pay in gold?",
    "show my account",
    "what plan am I on?",
  ]) {
    const reply = (await world.ask("guest", text)).text.split("\n")[0];
    expect(reply).not.toBe(last);
    last = reply;
  }
});
