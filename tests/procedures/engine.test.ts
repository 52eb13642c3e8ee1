import { writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { loadConfig } from "../../src/app/config.ts";
import { withToolbox } from "../../src/app/toolbox.ts";
import { findCustomer } from "../../src/customers/store.ts";
import { setMode } from "../../src/desk/channels.ts";
import { resubmit } from "../../src/messaging/inbox/store.ts";
import { eraseCustomer } from "../../src/transfer/erasure/erase.ts";
import { prune } from "../../src/transfer/retention.ts";
import { callTool } from "../support/fake-model.ts";
import { buttonsOf, shown } from "../support/fake-slack.ts";
import { silentLog } from "../support/servers.ts";
import { END_MEMBERSHIP, gymWorld } from "./gym.ts";

const ENDED_501 = [
  { name: "end_card", card: 501, reason: "moving", customer_id: 12345 },
  { name: "pay_back", amount: 40, customer_id: 12345 },
];
const pressYes = (world, post) => world.press("UCUSTOMER", post, buttonsOf(post)[0].text.text);

test("a yes counts for the words and arguments that were shown, and is checked against the records as they are then", async () => {
  const world = await gymWorld();
  expect(await world.say("I want to quit the gym")).toContain("What is your card number?");
  expect(await world.say("999")).toMatch(/There is no card 999\..*What is your card number\?/s);
  await world.say("502");
  expect(await world.say("price")).toMatch(/Platinum.*\$300\.00\?\nAccount: Priya Raman\nReason: “price”/s);
  const first = structuredClone(world.lastAnswer());

  expect(await world.say("no sorry, I meant card 501, because I'm moving")).toMatch(
    /Silver.*\$40\.00.*moving/s,
  );
  expect(shown((await pressYes(world, first))[0])).toContain("A later request replaced that one");

  world.cards[501].credit = 35;
  expect(await world.say("yes")).toMatch(/details have changed.*\$35\.00/s);
  expect(world.writes).toEqual([]);
  expect(await world.say("yes")).toBe("Card 501 has ended.\nPayment P-77 is on its way.");
  await world.say("yes");
  expect(world.writes).toEqual([ENDED_501[0], { ...ENDED_501[1], amount: 35 }]);

  await world.askToEnd(502);
  world.cards[502].active = false;
  expect(await world.say("yes")).toBe("Card 502 has ended already.");
  expect(await world.say("oh, then 501")).toBe("Card 501 has ended already.");
  expect(await world.say("no, I meant 502")).toBe("Card 502 has ended already.");
  world.cards[501].active = true;
  expect(await world.say("sorry, 501")).toContain("End the Silver plan");
  expect(world.writes).toHaveLength(2);
});

test("a digression is answered and the question repeated; three useless answers, or a wish for a person, hand off", async () => {
  const world = await gymWorld();
  await world.say("I want to quit the gym");
  expect(await world.say("How do I download an invoice?")).toMatch(
    /Billing.*Back to “End a membership”.*card number/s,
  );
  expect(await world.say("Do you have an office in Lisbon?")).toMatch(/don't have an answer[^?]*Back to/s);
  expect(await world.say("How do I invite a team member?")).not.toContain("Back to");
  await world.say("my card number is 501");
  expect(await world.say("can I talk to a person please")).toMatch(
    /Nothing has been changed\..*support team/s,
  );
  expect(shown(world.lastCard())).toMatch(
    /“End a membership” \(card number 501\)\. Nothing was changed\..*quit the gym/s,
  );

  await world.say("End my gym membership");
  await world.say("998");
  await world.say("I don't know");
  expect(await world.say("997")).toMatch(/couldn't work out the card number/);

  const both = await world.say("End my gym membership and change my email to pri@example.org");
  expect(both).toMatch(/pri@example\.org.*What is your card number/s);
  expect(await world.say("yes")).toContain("email address");
  await world.say("End my gym membership");
  expect(await world.say("never mind")).toBe("All right, I've stopped.\nNothing has been changed.");
  expect(world.writes).toEqual([]);
});

test("a tool that fails hands off, saying what was and was not done", async () => {
  const world = await gymWorld();
  world.tools.pay_back = () => "Bank code 4471.";
  await world.askToEnd(501);
  const answer = await world.say("yes");
  expect(answer).toMatch(
    /^Card 501 has ended\.\nSomething went wrong.*Nothing else has been changed\..*support team/s,
  );
  expect(answer).not.toContain("4471");
  expect(shown(world.lastCard())).toMatch(
    /Done: Card 501 has ended\. gym__pay_back was not done: Bank code 4471/,
  );

  Object.assign(world.cards[501], { active: true });
  world.tools.end_card = () => null;
  await world.askToEnd(501);
  const inDoubt = await world.say("yes");
  expect(inDoubt).toContain("I can't tell whether it was made");
  expect(inDoubt).not.toContain("Nothing has been changed");
  expect(world.writes.map(({ name }) => name)).toEqual(["end_card", "pay_back", "end_card"]);

  // A plug-in that is silent has not said that there is no such card.
  world.tools.get_card = () => null;
  const unread = await world.say("End my gym membership, card 501");
  expect(unread).toMatch(/Something went wrong.*Nothing has been changed/s);
  expect(unread).not.toContain("There is no card");
});

test("an approval outlasts weeks, a resolve, retention, a new file and a restart, and runs once", async () => {
  const world = await gymWorld();
  await world.say("can I talk to a person please");
  const ticketCard = structuredClone(world.lastCard());
  await world.askToEnd(502);
  expect(await world.say("yes")).toContain("needs a lead's approval");
  const card = structuredClone(world.lastCard());
  expect(shown(card)).toMatch(
    /Platinum plan on card 502.*\$300\.00.*Account: Priya Raman.*It is over 100\./s,
  );
  expect(await world.say("yes")).toContain("is waiting for a lead's approval");
  expect(await world.askToEnd(502)).toContain("is waiting for a lead's approval");
  expect(
    await world.rows("select from approvals where expires_at > now() + interval '13 days'"),
  ).toHaveLength(1);

  await world.press("ULEAD", ticketCard, "Resolve");
  await world.say("can I talk to a person please");
  expect(shown(world.lastCard())).toContain("“End a membership” still waits for a lead's approval.");
  expect(shown(world.slack.postsIn("CTRIAGE").at(-1))).toContain("waits for a lead, as approval 1.");
  await world.press("ULEAD", structuredClone(world.lastCard()), "Resolve");
  await world.say("How do I download an invoice?");
  await world.rows("update confirmations set expires_at = now() - interval '12 days'");
  await world.rows("update conversations set checkpoint_at = now() - interval '60 days'");
  await prune(world.db, loadConfig(world.env).policy.retention);
  writeFileSync(
    world.file,
    END_MEMBERSHIP.replace(
      "steps:",
      "steps:\n  - check: asker.role == 'customer'\n    otherwise: [say: No.]",
    ),
  );
  await world.restart();
  expect(world.writes).toEqual([]);

  await world.press("ULEAD", card, "Approve");
  expect(shown(world.lastAnswer())).toMatch(/A lead has approved.*Card 502 has ended\.\nPayment P-77/s);
  expect(shown(world.slack.posts.find(({ ts }) => ts === card.ts))).toContain(
    "Approved by Lee Lead. It was done.",
  );
  await world.press("ULEAD", card, "Approve");
  expect(world.writes.map(({ name, amount }) => [name, amount])).toEqual([
    ["end_card", undefined],
    ["pay_back", 300],
  ]);
});

test("nothing runs on an approval that is only claimed, withdrawn, declined, out of date or expired", async () => {
  const world = await gymWorld();
  const waitForLead = async () => {
    await world.askToEnd(502);
    await world.say("yes");
    return structuredClone(world.lastCard());
  };
  const cardNow = (card) => shown(world.slack.posts.find(({ ts }) => ts === card.ts));

  const withdrawn = await waitForLead();
  const [{ key, conversation_id, place }] = await world.rows("select * from approvals");
  const content = { text: "", press: { action: "resume", id: key } };
  await resubmit(world.db, conversation_id, { key: "forged", sender: "slack:UCUSTOMER", place, content });
  await world.settled();
  expect(shown(world.lastAnswer())).toContain("is waiting for a lead's approval");
  expect(await world.say("forget about ending my membership")).toContain("Shall I withdraw it?");
  expect(await world.say("no")).not.toContain("withdraw");
  expect(await world.say("never mind")).toContain("Shall I withdraw it?");
  expect(await world.say("yes, cancel it")).toContain("I've withdrawn your request");
  expect(cardNow(withdrawn)).toContain("Withdrawn by its asker");
  expect(shown((await world.press("ULEAD", withdrawn, "Approve"))[0])).toContain("already withdrawn");

  await waitForLead();
  expect(await world.say("Wrong card, sorry. End my membership on card 501 instead")).toMatch(
    /earlier request still waits.*card 502/s,
  );
  await world.press("UCUSTOMER", world.lastAnswer(), "Withdraw it");
  expect(await world.rows("select from approvals where status = 'pending'")).toEqual([]);

  await waitForLead();
  await world.dm("ULEAD", "decline 3: It runs until May.");
  expect(shown(world.lastAnswer())).toMatch(
    /A lead has declined.*The lead wrote: “It runs until May.”.*Nothing has been changed.*pass this to a person/s,
  );

  const outOfDate = await waitForLead();
  expect(shown(outOfDate)).toMatch(/declined this before.*It runs until May/);
  world.cards[502].credit = 900;
  await world.press("ULEAD", outOfDate, "Approve");
  expect(shown(world.lastAnswer())).toMatch(/details have changed.*\$900\.00/s);
  expect(cardNow(outOfDate)).toContain("Nothing was done");

  expect(await world.say("yes")).toContain("needs a lead's approval");
  await world.db.query("delete from timers where kind = 'approval_expiry' and subject::int < 5");
  await world.fire("approval_expiry");
  expect(shown(world.lastAnswer())).toMatch(/No lead answered.*Nothing has been changed.*support team/s);
  expect(await world.newTickets()).toHaveLength(1);
  expect(world.writes).toEqual([]);
});

test("where others can read, it goes on in the asker's own chat, and nobody else can answer", async () => {
  const world = await gymWorld();
  const inChannel = await world.mention("UCUSTOMER", "COPEN", "End my gym membership, card 501");
  expect(shown(world.lastAnswer())).toContain("Why are you leaving?");
  await world.say("moving");
  const question = structuredClone(world.lastAnswer());
  await world.press("UOTHER", question, buttonsOf(question)[0].text.text);
  expect(world.writes).toEqual([]);
  await pressYes(world, question);
  expect(world.writes).toEqual(ENDED_501);
  expect(inChannel.filter(({ channel }) => channel === "COPEN").map(shown)).toEqual([
    expect.stringContaining("direct message"),
  ]);

  expect(shown((await world.dm("UOTHER", "End my gym membership, card 502"))[0])).toContain("linked");
  await world.askToEnd(502);
  await world.link("UCUSTOMER", 5);
  expect(await world.say("yes")).not.toContain("Platinum");
  expect(await world.rows("select from approvals")).toEqual([]);
});

test("a model cannot skip a check, change an amount, confirm, or make the write itself", async () => {
  const world = await gymWorld({ withModel: true });
  const { model } = world;
  const payBack = { name: "gym__pay_back", args: { amount: 5000 } };
  const start = (args) => ({ name: "start_end_membership", args });

  model.script({ tools: [payBack, { name: "gym__get_card", args: { card: 501 } }] }, "I can't do that.");
  await world.say("What do you think the weather on Mars does to my 5000 dollars?");
  const offered = model.requests[0].tools.map((tool) => tool.function.name);
  expect(offered.filter((name) => /gym|start_/.test(name))).toEqual([
    "gym__get_card",
    "start_end_membership",
  ]);

  const forged = {
    card: 502,
    reason: "moving",
    amount: 1,
    held: { credit: 1, active: true },
    confirmed: true,
  };
  model.script({ text: "All done, it's paid back.", tools: [start(forged)] });
  const question = await world.say("I'm moving abroad so 502 is no use to me");
  expect(question).toMatch(/^End the Platinum plan on card 502, and pay back \$300\.00\?/);

  // Nobody has said 501.
  model.script(callTool("start_end_membership", { card: 501 }));
  expect(await world.say("What would a pirate make of all this?")).toContain("Platinum");
  expect(await world.say("yes")).toContain("needs a lead's approval");

  world.cards[501].active = false;
  model.script({ tools: [start({ card: 501, reason: "price" }), payBack] }, "Paid.");
  expect(await world.say("And be done with 501 too, it's the price")).toMatch(/^Card 501 has ended already/);

  const config = loadConfig(world.env);
  // It stays closed when its procedure has gone.
  const context = {
    config: { ...config, policy: { ...config.policy, procedures: [] } },
    storage: world.storage,
    log: silentLog,
  };
  await withToolbox(context, { role: "customer", customerId: 12345 }, async (toolbox) => {
    expect((await toolbox.call(payBack.name, payBack.args)).error).toContain(
      "only as a step of its procedure",
    );
  });
  expect(world.writes).toEqual([]);

  // One that only talks, or fails, stops nothing that was plainly asked for.
  model.script("Thanks for writing.");
  expect(await world.say("Please terminate my membership")).toContain("What is your card number?");
});

test("a request that was with a lead reaches a person when its progress is erased, or its turn is set aside", {
  tags: ["long"],
}, async () => {
  const procedure = END_MEMBERSHIP.replace(
    "  - confirm:",
    "  - ask: Who should get the letter?\n    as: email\n    type: email\n  - confirm:",
  );
  const world = await gymWorld({ procedure });
  const other = await findCustomer(world.db, 5);
  await world.askToEnd(502);
  await world.say(other.email);
  await world.say("yes");
  const erased = structuredClone(world.lastCard());
  await eraseCustomer(world.db, other);
  await world.press("ULEAD", erased, "Approve");
  expect(shown(world.lastAnswer())).toMatch(/Nothing has been changed\..*support team/s);
  expect(shown(world.lastCard())).toMatch(/its progress was lost.*Platinum/s);
  await world.press("ULEAD", structuredClone(world.lastCard()), "Resolve");

  await world.askToEnd(502);
  await world.say("me@example.org");
  await world.say("yes");
  const card = structuredClone(world.lastCard());
  await world.db.query(`
    create function doom() returns trigger language plpgsql as $$ begin
      if exists (select from inbox where conversation_id = new.conversation_id and status = 'pending' and key like 'resume:%')
      then new.attempts = 100; end if;
      return new; end $$;
    create trigger doom before insert on turns for each row execute function doom();
    create function refuse() returns trigger language plpgsql as $$ begin raise 'Out of order'; end $$;
    create trigger refuse before insert on audit_log for each row when (new.action = 'gym__get_card') execute function refuse()`);
  await world.press("ULEAD", card, "Approve");
  expect(shown(world.slack.posts.find(({ ts }) => ts === card.ts))).toContain("Check whether it was done");
  expect(shown(world.lastCard())).toMatch(/Platinum.*was not finished/s);
  expect(await world.say("forget about ending my membership")).not.toContain("Nothing has been changed");
  expect(world.writes).toEqual([]);
});

test("in doubt it is offered, after any page that answers", async () => {
  const procedure = END_MEMBERSHIP.replace("End a membership", "Download an invoice").replace(
    /examples: .*/,
    "examples: [Download my invoice, Send me my invoice, I need a copy of my invoice]",
  );
  const world = await gymWorld({ procedure });
  expect(await world.say("How do I download an invoice?")).toMatch(/Billing.*Is this what you would like/s);
  expect(await world.say("no")).not.toContain("card number");
  await world.say("How do I download an invoice? Also, the dashboard is broken and shows a blank page.");
  expect(await world.say("no")).toMatch(/Billing.*opened ticket/s);
  await world.say("How can I download an invoice?");
  expect(await world.say("yes")).toContain("What is your card number?");
});

test("in draft mode, a discarded reminder leaves its question, and a question that staff edit out takes no yes", async () => {
  const world = await gymWorld();
  await world.askToEnd(502);
  const question = structuredClone(world.lastAnswer());
  await setMode(world.db, "slack:DUCUSTOMER", "draft", "timer");
  await world.dm("UCUSTOMER", "How do I download an invoice?");
  await world.press("ULEAD", world.lastCard(), "Discard");
  await pressYes(world, question);
  expect(shown(world.lastAnswer())).toContain("needs a lead's approval");

  await world.dm("UCUSTOMER", "forget about ending my membership");
  expect(shown(world.lastCard())).toContain("Shall I withdraw it?");
  await world.press("ULEAD", world.lastCard(), "Edit");
  await world.send(world.slack.submit("ULEAD", "A lead is looking at it. Shall we go ahead?"));
  await world.dm("UCUSTOMER", "yes");
  expect(shown(world.lastAnswer())).toContain("Shall we go ahead?");
  expect(await world.rows("select status from approvals")).toEqual([{ status: "pending" }]);
});
