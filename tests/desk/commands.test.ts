import { expect, test } from "vitest";
import { guessCommand } from "../../src/desk/commands/loose.ts";
import { readCommand } from "../../src/desk/commands/read.ts";
import { shown } from "../support/fake-slack.ts";
import { saying, TRACKING, ticketWorld } from "./tickets.ts";

test.each([
  ["reply: Hi", { name: "reply", ticketId: null, to: null, text: "Hi" }],
  ["Reply to #41: see: this", { name: "reply", ticketId: 41, to: null, text: "see: this" }],
  [
    "reply 41 to Dana Whitfield: Hi",
    { name: "reply", ticketId: 41, to: { name: "Dana Whitfield" }, text: "Hi" },
  ],
  ["reply to Dana: Hi", { name: "reply", ticketId: null, to: { name: "Dana" }, text: "Hi" }],
  ["**reply:** it is *done*", { name: "reply", ticketId: null, to: null, text: "it is *done*" }],
  ["_reply 41_: Hi", { name: "reply", ticketId: 41, to: null, text: "Hi" }],
  ["tag is wrong", null],
  ["tag 41 billing and resolve it", null],
  ["Sam is back", { name: "back", who: "Sam" }],
  ["off till Monday", { name: "away", who: "me", until: "Monday" }],
  ["I'm off tomorrow", { name: "away", who: "me", until: "tomorrow", beginsLater: true }],
  ["pls reopen", { name: "reopen", ticketId: null }],
  ["Reply to this: I think he is lying", null],
  ["snooze 41 2d", { name: "snooze", ticketId: 41, forMs: 2 * 86_400_000 }],
  ["snooze 90 min", { name: "snooze", ticketId: null, forMs: 90 * 60_000 }],
  ["Snooze ticket 41 for 3 hours", { name: "snooze", ticketId: 41, forMs: 3 * 3_600_000 }],
  ["waiting 41 on the customer", { name: "waiting", ticketId: 41, waitingOn: "customer" }],
  ["waiting on a third party", { name: "waiting", ticketId: null, waitingOn: "third_party" }],
  ["waiting", { name: "waiting", ticketId: null, waitingOn: "customer" }],
  ["41 is waiting on engineering", { name: "waiting_for", ticketId: 41, who: "engineering" }],
  ["Could you assign #41 to Eli Ross please?", { name: "assign_to", ticketId: 41, who: "Eli Ross" }],
  ["give this to @Eli", { name: "assign_to", ticketId: null, who: "@Eli" }],
  ["assign 41 to nobody", { name: "unassign", ticketId: 41 }],
  ["I’ll take 41", { name: "claim", ticketId: 41 }],
  ["`priority 41 low`", { name: "priority", ticketId: 41, priority: "low" }],
  ["move 41 to urgent", { name: "priority", ticketId: 41, priority: "urgent" }],
  ["note on 41: two\nlines, thanks", { name: "note", ticketId: 41, text: "two\nlines, thanks" }],
  ["41 tags api, webhooks", { name: "tag", ticketId: 41, tags: "api, webhooks" }],
  ["remove the billing tag from 41", { name: "untag", ticketId: 41, tags: "billing" }],
  ["snooze 3 days", { name: "snooze", ticketId: null, forMs: 3 * 86_400_000 }],
  ["snooze 41 till next monday", { name: "snooze_until", ticketId: 41, until: "next monday" }],
  ["19 is a dupe of 18", { name: "merge", ticketId: 19, intoId: 18 }],
  ["what's in the queue?", { name: "queue", only: undefined }],
  ["out for the rest of the day", { name: "away", who: "me", until: "the rest of the day" }],
  ["mode draft everywhere", { name: "mode", mode: "draft", isEverywhere: true }],
  ["snooze 19 2d", { name: "snooze", ticketId: 19, forMs: 2 * 86_400_000 }],
  ["snooze 12 tomorrow", { name: "snooze_until", ticketId: 12, until: "tomorrow" }],
  ["snooze 3 March", { name: "snooze_until", ticketId: null, until: "3 March" }],
  ["away until blursday", { name: "away", who: "me", until: "blursday" }],
  ["41 is resolved?", null],
  ["merge into 18?", null],
  ["top 10", null],
  ["out of memory on the export job", null],
  ["show high priority tickets", null],
  ["close the loop with Dana", null],
  ["waiting on the customer to call back, I think", null],
])("“%s” as a command", (text, command) => {
  expect(readCommand(text)).toEqual(command);
});

test.each([
  ["resolve 319 👍", "resolve 319"],
  ["resolve 319👍🏽 ❤️ thanks :tada:", "resolve 319"],
  ["assign 319 to Eli 🙏", "assign 319 to Eli"],
  ["priority 319 ~high~ low", "priority 319 low"],
  ["priority 319 low ~high~ ✅", "priority 319 low"],
  ["~note:~ reply: Done", "reply: Done"],
  ["~reply:~ note: slow payer", "note: slow payer"],
  ["reply ~318~ 319: Done", "reply 319: Done"],
])("“%s” is the command “%s”", (text, plain) => {
  expect(readCommand(plain)).not.toBeNull();
  expect(readCommand(text)).toEqual(readCommand(plain));
});

test("an aside that casts doubt stops a command, and a reply or a note keeps its own", () => {
  for (const text of ["resolve 319 👎🏽", "resolve 319 ❓", "resolve 319? :smile:", "~resolve 319~"])
    expect(readCommand(text), text).toBeNull();
  for (const opening of ["reply:", "note 319:"])
    expect(readCommand(`${opening} ~$50~ $20 👍`).text).toBe("~$50~ $20 👍");
});

test("a command that is mistyped, misplaced or not from staff changes nothing, and says why", async () => {
  const world = await ticketWorld();
  const { card, id } = await world.raise("UCUSTOMER", TRACKING);
  const other = await world.raise("UGUEST", TRACKING);
  const before = await world.newTickets();
  const answerTo = async (user, text) => (await world.writeUnder(card, user, text)).map(shown);

  expect(await answerTo("USTAFF", `reply ${id} we are on it`)).toEqual([saying("with the colon")]);
  expect(await answerTo("USTAFF", `reply ${other.id}: Hello Priya`)).toEqual([
    saying(`card of ticket #${id}`),
  ]);
  expect(await answerTo("USTAFF", "reply to Bob: Hello")).toEqual([saying("nobody called “Bob”")]);
  expect(await answerTo("USTAFF", "<@UBOT> waiting, I suppose")).toEqual([saying("“on someone else”")]);
  expect(await answerTo("USTAFF", "<@UBOT> snooze till they answer")).toEqual([saying(`“snooze ${id} 2d”`)]);
  expect(await answerTo("USTAFF", "Reply - which browser?")).toEqual([saying("with the colon")]);
  expect(await answerTo("USTAFF", `<@UBOT> resolve ${other.id}`)).toEqual([saying(`card of ticket #${id}`)]);
  expect(await answerTo("USTAFF", "please resolve")).toEqual([]);
  expect(await answerTo("USTAFF", "Replay the webhook and see")).toEqual([]);
  expect(await answerTo("UMEMBER", "reply soon, they are a big account")).toEqual([
    "Only staff can do that.",
  ]);
  expect((await world.dm("USTAFF", `resolve ${id} and ${other.id}`)).map(shown)).toEqual([
    saying("one ticket at a time"),
  ]);
  expect(await answerTo("UMEMBER", "reply: Hello from sales")).toEqual(["Only staff can do that."]);
  expect((await world.dm("UMEMBER", `claim ${id}`)).map(shown)).toEqual(["Only staff can do that."]);

  expect(await world.newTickets()).toEqual(before);
  expect([world.toldTo("UCUSTOMER").length, world.toldTo("UGUEST").length]).toEqual([1, 1]);
});

test("with a model, a command in other words that names its ticket goes to the model", async () => {
  const world = await ticketWorld({ withModel: true });
  world.model.script("Which Monday do you mean?");
  expect(
    (await world.dm("USTAFF", "snooze ticket 41 until the Monday after my holiday")).map(shown).join(),
  ).toContain("Which Monday");
});

test("with a model too, another ticket's number under a card is refused", async () => {
  const world = await ticketWorld({ withModel: true });
  const { card, id } = await world.raise("UCUSTOMER", "I was charged twice");
  await world.writeUnder(card, "USTAFF", "reply 14 we refunded you");
  expect(world.notesUnder(card)).toEqual([saying(`card of ticket #${id}`)]);
});

test("a customer's “reply to ticket …” is their message, and reaches the card", async () => {
  const world = await ticketWorld();
  const { card, id } = await world.raise("UCUSTOMER", TRACKING);
  await world.dm("UCUSTOMER", `Reply to ticket ${id}: it still fails`);
  expect(world.notesUnder(card)).toEqual([saying("it still fails")]);
});

test.each([
  ["leave 52 with me please", "claim 52"],
  ["kick 52 over to @Eli Ross", "assign 52 to @Eli Ross"],
  ["this one is Priya's", "assign to Priya"],
  ["take 52 from high to normal", "priority 52 medium"],
  ["52 is not that urgent, drop it down", "priority 52 low"],
  ["ping me on 52 in 3 days", "snooze 52 3 days"],
  ["revisit 52 next Tuesday", "snooze 52 next Tuesday"],
  ["get rid of the churn-risk label on 52", "untag 52 churn-risk"],
  ["write down on 52 that they don't want a call: email only", "note 52: they don't want a call: email only"],
  ["lump 52 in with 7", "merge 52 into 7"],
  ["on holiday till the 9th", "away until the 9th"],
  ["what have I got on?", "my queue"],
  ["drop 52 to low from high", "priority 52 low"],
  ["take Eli off 52", undefined],
  ["don't add a note: they are leaving", undefined],
  ["do not give 52 to Eli", undefined],
  ["is 52 with the customer?", undefined],
  ["hand 52 and 53 over to Eli", undefined],
  ["come back to 52 later", undefined],
  ["@Eli is heading home", undefined],
  ["my laptop will not start", undefined],
])("in staff's own words, “%s” is “%s”", (text, words) => {
  expect(guessCommand(text)?.words).toBe(words);
});

test.each([
  "52 is not low priority",
  "I'm not off today",
  "I'll take this, 404 again",
  "give 52 to Sam and make it low",
  "keep 18 and merge 19 into it",
])("“%s” is not carried out on a guess", (text) => {
  expect(guessCommand(text)?.isSure).not.toBe(true);
});
