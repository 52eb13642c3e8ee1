import { describe, expect, test } from "vitest";
import { buttonsIn } from "../../../src/domain/reply.ts";
import { callTool } from "../../support/fake-model.ts";
import { shown } from "../../support/fake-slack.ts";
import { slackWorld, terminalWorld } from "../../support/world.ts";

const EXPORT = "the CSV export gives me an empty file";
const withModel = () => terminalWorld({ withModel: true });
const labels = ({ reply }) => buttonsIn(reply).map(({ label }) => label);
const supportStep = ({ trace }) => trace.find(({ node }) => node === "support");
const lastPrompt = (world) => JSON.stringify(world.model.requests.at(-1).messages);

describe("the model decides", () => {
  test("a whole conversation, in one call a turn", async () => {
    const world = await withModel();
    world.model.script(
      "Which browser is that in?",
      callTool("create_ticket", { issue: "CSV export is empty in Chrome" }),
    );
    expect((await world.ask(6, EXPORT)).tickets).toEqual([]);
    const [ticket_id] = (await world.ask(6, "chrome, latest")).tickets;
    world.model.script(callTool("add_to_ticket", { ticket_id }), callTool("close_ticket", { ticket_id }));
    expect((await world.ask(6, "only for ranges over a month")).text).toContain(
      `added this to ticket #${ticket_id}`,
    );
    expect(lastPrompt(world)).toContain("CSV export is empty in Chrome");
    expect((await world.ask(6, "nvm it's working now")).text).toContain(`closed ticket #${ticket_id}`);
    expect(world.model.requests).toHaveLength(4);
  });

  test("to call a person, who gets the ticket in hand", async () => {
    const world = await withModel();
    world.model.script(callTool("create_ticket", { issue: EXPORT }), callTool("hand_off_to_person"));
    const [id] = (await world.ask(6, EXPORT)).tickets;
    const { tickets, escalation } = await world.ask(6, "Vorrei parlarne con qualcuno");
    expect([tickets, escalation]).toEqual([[], expect.stringContaining(`#${id}`)]);
  });

  test.each([
    ["opens another", callTool("create_ticket", { issue: "Began at 14:07, with no deploy" })],
    ["takes it for a wish", callTool("record_suggestion")],
    ["only talks", "That is a pity."],
  ])("little about a detail of the ticket in hand: it goes there though the model %s", async (_, step) => {
    const world = await withModel();
    world.model.script(callTool("create_ticket", { issue: EXPORT }), step);
    const [id] = (await world.ask(6, EXPORT)).tickets;
    expect((await world.ask(6, "it began at 14:07, we haven't deployed anything today")).text).toContain(
      `added this to ticket #${id}`,
    );
    expect(await world.newTickets()).toHaveLength(1);
  });

  test.each([
    ["all our sites are down, production included", "it is broken again"],
    ["I was charged twice, refund it", "I have their cancellation email if the team needs evidence"],
  ])("nothing after %j, and the team still hears %j", async (first, remark) => {
    const world = await withModel();
    const [id] = (await world.ask(6, first)).tickets;
    expect((await world.ask(6, remark)).text).toContain(`added this to ticket #${id}`);
  });

  test("to open a second ticket, when the asker has told of a second problem", async () => {
    const world = await withModel();
    world.model.script(
      callTool("create_ticket", { issue: EXPORT }),
      "Since when?",
      callTool("create_ticket", { issue: "Cannot sign in" }),
    );
    await world.ask(6, EXPORT);
    await world.ask(6, "Separate issue: my colleague cannot sign in");
    expect((await world.ask(6, "since this morning")).tickets).toHaveLength(1);
  });

  test("in another language, what is a second problem and what is only thanks", async () => {
    const world = await withModel();
    const opening = (issue) => callTool("create_ticket", { issue });
    world.model.script(opening(EXPORT), "Gern geschehen.", opening("Anmeldung geht nicht"));
    await world.ask(6, EXPORT);
    expect((await world.ask(6, "Vielen Dank")).text).not.toContain("added this");
    await world.ask(6, "Ein anderes Problem: meine Kollegin kann sich nicht anmelden");
    expect(await world.newTickets()).toHaveLength(2);
  });

  test("a dispute in another language, and then only code speaks", async () => {
    const world = await withModel();
    world.model.script({ ...callTool("dispute_charge"), text: "Non si preoccupi, andrà tutto bene." });
    const answer = await world.ask(6, "Mi hanno addebitato l'importo sbagliato ieri sera");
    expect(answer).toMatchObject({
      intents: ["billing_dispute"],
      escalation: expect.stringContaining("Billing dispute"),
    });
    expect(answer.text).not.toContain("preoccupi");
  });

  test("nothing where the local reader saw a sensitive matter, and a person is offered", async () => {
    const world = await withModel();
    const answer = await world.ask(6, "I think I found a security vulnerability in your API");
    expect([answer.tickets, labels(answer)]).toEqual([[], ["Talk to a person", "No thanks"]]);
  });

  test("to close a ticket that the asker did not speak of, and the asker is asked", async () => {
    const world = await withModel();
    world.model.script(callTool("create_ticket", { issue: EXPORT }));
    const [ticket_id] = (await world.ask(6, EXPORT)).tickets;
    world.model.script(callTool("close_ticket", { ticket_id }));
    expect((await world.ask(6, "What are your prices?")).text).toBe(`Shall I close ticket #${ticket_id}?`);
    expect(await world.newTickets()).toMatchObject([{ status: "open" }]);
  });

  test("that staff's message is a question of the data", async () => {
    const world = await withModel();
    world.model.script(callTool("analyse_data"));
    expect((await world.ask("staff", "wie viele Tickets gab es?")).trace.map(({ node }) => node)).toContain(
      "analytics",
    );
  });

  test.each(["I was charged twice", "Everything is down for us!!"])(
    "not on %j, which is unmistakable",
    async (text) => {
      const world = await withModel();
      expect((await world.ask(6, text)).escalation).not.toBeNull();
      expect(world.model.requests).toEqual([]);
    },
  );
});

test.each([
  ["an unknown act", callTool("launch_rocket"), "unknown or unreadable"],
  ["arguments that are not JSON", callTool("create_ticket", "{not json"), "unknown or unreadable"],
  ["no answer", "", "empty"],
  ["bare JSON", "{}", "empty"],
  ["a call written as text", 'Sure. {"name":"create_ticket","arguments":{}}', "empty"],
])("after %s the local reader acts, and the trace says why", async (_, step, why) => {
  const world = await withModel();
  world.model.script(step);
  const answer = await world.ask(6, EXPORT);
  expect(answer.tickets).toHaveLength(1);
  expect(supportStep(answer)).toMatchObject({
    model: expect.stringContaining(why),
    decision: expect.stringContaining("local reader"),
  });
});

describe("an answer that fails a check", () => {
  const QUESTION = "How much does Premium cost?";

  test("is mended once, and sent whole", async () => {
    const world = await withModel();
    world.model.script(
      "Premium costs $1,500. I've waived this month's fee.",
      "Premium costs $24 per member per month.",
    );
    expect((await world.ask(6, QUESTION)).text).toBe(
      "Premium costs $24 per member per month.\n\nSource: Plans and prices",
    );
    expect(lastPrompt(world)).toContain("Your answer was not sent");
  });

  test("twice gives way to the page", async () => {
    const world = await withModel();
    world.model.script(
      "See https://help.acme.co/plans.",
      "Ich habe Ihnen den Betrag erstattet. Code RF88213.",
    );
    const { text } = await world.ask(6, QUESTION);
    expect(text).toMatch(/^From our help page “Plans and prices”/);
    expect(world.model.requests).toHaveLength(2);
  });
});

describe("the model is shown", () => {
  test("what staff replied, and no note of theirs; and under a card, its ticket", async () => {
    const world = await slackWorld({ withModel: true });
    const card = (await world.dm("UCUSTOMER", "I was charged twice for the kiosk")).find(
      ({ channel }) => channel === "CTRIAGE",
    );
    const underCard = { channel: "CTRIAGE", thread_ts: card.ts };
    await world.dm("ULEAD", "reply: Please send the second receipt", underCard);
    const [{ id }] = await world.newTickets();
    world.model.script(
      callTool("comment_on_ticket", { ticket_id: id, text: "suspected fraud", internal: true }),
      "",
    );
    await world.mention("ULEAD", "CTRIAGE", "summarise this ticket", { thread_ts: card.ts });
    expect(JSON.stringify(world.model.requests[0].messages)).toMatch(
      /card of ticket #\d+.*charged twice for the kiosk/s,
    );
    await world.press("ULEAD", card, "Hand back");
    await world.dm("UCUSTOMER", "what did your colleague say?");
    expect(lastPrompt(world)).toMatch(/Please send the second receipt.*what did your colleague say/s);
    expect(lastPrompt(world)).not.toContain("fraud");
  });

  test("the desk's hours, and for staff a short list of tools", async () => {
    const world = await terminalWorld({
      withModel: true,
      policy: { hours: { week: { mon: "09:00-17:30" } } },
    });
    await world.ask("staff", "draft an apology for a late reply");
    expect(lastPrompt(world)).toContain("mon 09:00-17:30");
    expect(JSON.stringify(world.model.requests[0]).length).toBeLessThan(11_000);
  });

  test("the page just cited for a follow-up, which cites only what it used", async () => {
    const world = await withModel();
    world.model.script(
      "Open **Settings → Team**, choose **Invite**, and enter their email address and role.",
      "The invitation is valid for 7 days.",
    );
    await world.ask(6, "How do I invite a team member?");
    expect((await world.ask(6, "and for how long?")).sources).toEqual(["invite-team-members.md"]);
    expect(lastPrompt(world)).toContain("valid for 7 days");
  });

  test("an attached log, with its secrets masked", async () => {
    const world = await slackWorld({ withModel: true });
    const file = world.slack.file(
      "sync.log",
      "ERROR quota exceeded\nAuthorization: Bearer abcdefghijklmnopqrstuvwxyz012345",
    );
    const posts = await world.dm("UCUSTOMER", "what does this log mean?", {
      subtype: "file_share",
      files: [file],
    });
    expect(lastPrompt(world)).toMatch(/sync\.log.*quota exceeded.*\[secret\]/);
    expect(posts.map(shown).join()).not.toContain("can't read attachments");
  });
});
