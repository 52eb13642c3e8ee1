import { expect, test } from "vitest";
import { usableIn } from "../../../graphs/support/memory.ts";
import { fakeMail } from "../../support/fake-mail.ts";
import { shown } from "../../support/fake-slack.ts";
import { gate, until } from "../../support/servers.ts";
import { slackWorld } from "../../support/world.ts";

const RETURNS = "What is your policy on returns?";
const ICELAND = "Do you ship to Iceland?";

/** What the model was last shown before the message that it had to answer. */
function lastHistory({ model }) {
  return model.requests
    .at(-1)
    .messages.slice(1, -1)
    .filter(({ content }) => !content.startsWith("[Tool results"))
    .map(({ role, content }) => `${role}> ${content}`);
}

const lastCard = ({ slack }) => slack.postsIn("CTRIAGE").findLast((post) => !post.thread_ts);

test("after a hand back the model knows what staff said, and not its dropped answer or their commands", async () => {
  const world = await slackWorld({ withModel: true });
  const slow = gate();
  world.model.script(() => slow.wait().then(() => "An answer that nobody reads."));
  const first = world.slack.event("UGUEST", `<@UBOT> ${RETURNS}`, { channel: "COPEN" });
  const thread = { channel: "COPEN", thread_ts: first.event.ts };
  await world.deliver(first);
  await until(() => slow.reached);
  await world.deliver(world.slack.event("USTAFF", "You have 30 days", thread));
  slow.open();
  await world.settled();
  await world.dm("UGUEST", "Even for a kettle?", thread);
  await world.dm("USTAFF", "resolve 41", thread);
  await world.mention("USTAFF", "COPEN", "hand back", thread);

  await world.mention("UGUEST", "COPEN", ICELAND, thread);
  expect(lastHistory(world)).toEqual([
    `user> Gil Guest: ${RETURNS}`,
    "user> Sam Staff (support team): You have 30 days",
    "user> Gil Guest: Even for a kettle?",
  ]);
});

test("staff's reply from a card is in the history until a resolve, and a verification code never is", async () => {
  const { mails, env } = await fakeMail();
  const world = await slackWorld({ withModel: true, env });
  await world.dm("UGUEST", "verify dana.whitfield@example.com");
  const [, code] = /code is (\d{6})/.exec(mails[0].text);
  await world.dm("UGUEST", code === "000000" ? "111111" : "000000");
  await world.dm("UGUEST", "I want to talk to a person");
  await world.press("ULEAD", lastCard(world), "Reply");
  await world.send(world.slack.submit("ULEAD", "Try the blue cable"));
  await world.dm("UGUEST", `the code is ${code}`);
  await world.press("ULEAD", lastCard(world), "Hand back");

  await world.dm("UGUEST", RETURNS);
  expect(lastHistory(world)).toEqual([
    "user> I want to talk to a person",
    expect.stringMatching(/^assistant> I've opened ticket/),
    expect.stringMatching(/^user> \[From the support team\]\nLee Lead.*Try the blue cable$/s),
    "user> the code is (six digits)",
    expect.stringMatching(/^user> \[From the support team\]\nLee Lead/),
  ]);

  await world.dm("UGUEST", "I want to talk to a person");
  await world.press("ULEAD", lastCard(world), "Resolve");
  await world.dm("UGUEST", ICELAND);
  expect(lastHistory(world)).toEqual([]);
});

test("a draft is in the history as it was sent, and an answer that went privately is not", async () => {
  const world = await slackWorld({ withModel: true });
  await world.rows("insert into channel_modes values ('slack:COPEN', 'draft')");
  world.model.script("A first draft.", "A second draft.");
  const first = world.slack.event("UGUEST", RETURNS, { channel: "COPEN" });
  const thread = { channel: "COPEN", thread_ts: first.event.ts };
  await world.send(first);
  await world.press("USTAFF", lastCard(world), "Edit");
  await world.send(world.slack.submit("USTAFF", "You have 30 days."));
  await world.mention("UGUEST", "COPEN", ICELAND, thread);
  await world.press("USTAFF", lastCard(world), "Discard");

  await world.rows("delete from channel_modes");
  await world.link("UGUEST", 5);
  const [privately, inPlace] = (await world.mention("UGUEST", "COPEN", "what plan am I on?", thread)).map(
    shown,
  );
  expect(privately).toContain("premium");
  await world.mention("UGUEST", "COPEN", "Do you sell kettles?", thread);
  expect(lastHistory(world)).toEqual([
    `user> Gil Guest: ${RETURNS}`,
    "assistant> You have 30 days.",
    `user> Gil Guest: ${ICELAND}`,
    "user> Gil Guest: what plan am I on?",
    `assistant> ${inPlace}`,
  ]);
});

test("an answer that waits in the outbox holds its place, and has its words once it is sent", async () => {
  const world = await slackWorld({ withModel: true });
  let isLimited = true;
  world.slack.fault("chat.postMessage", { status: 429, times: 99, when: () => isLimited });
  world.model.script("Within a month.", "We do.");
  for (const text of [RETURNS, ICELAND]) await world.deliver(world.slack.event("UGUEST", text));
  await until(async () => (await world.rows("select from outbox")).length === 2);
  expect(lastHistory(world)).toEqual([
    `user> ${RETURNS}`,
    expect.stringMatching(/^assistant> .*not reached them/),
  ]);

  isLimited = false;
  await world.settled();
  await world.dm("UGUEST", "Do you sell kettles?");
  expect(lastHistory(world)).toEqual([
    `user> ${RETURNS}`,
    expect.stringMatching(/^assistant> Within a month\./),
    `user> ${ICELAND}`,
    "assistant> We do.",
  ]);
});

const [STAFF, LEAD] = ["staff@private", "lead@private"];
const NOTHING = { shown: { tickets: [], customers: [] }, people: {} };
const stored = (readers, more = {}) => ({ ...NOTHING, readers, historyEpoch: 0, historyStart: 1, ...more });
const legacy = (turns, more = {}) => ({
  ...NOTHING,
  readers: STAFF,
  chapter: 0,
  history: Array(2 * turns).fill({ by: null, text: "" }),
  ...more,
});

// The transcript is three messages, with these audiences. Those at the positions in the last column are used.
test.each([
  ["the same readers", stored(STAFF), "staff", [STAFF, STAFF, STAFF], [1, 2, 3]],
  ["a later start", stored(STAFF, { historyStart: 3 }), "staff", [STAFF, STAFF, STAFF], [3]],
  ["another epoch", stored(STAFF, { historyEpoch: 1 }), "staff", [STAFF, STAFF, STAFF], []],
  ["a promotion", stored(STAFF), "lead", [STAFF, STAFF, STAFF], [1, 2, 3]],
  ["a demotion", stored(LEAD), "staff", [STAFF, STAFF, LEAD], []],
  ["other readers in between", stored(STAFF), "staff", [STAFF, LEAD, STAFF], [3]],
  ["a checkpoint that retention removed", undefined, "staff", [STAFF, STAFF, STAFF], []],
  ["an old checkpoint of two turns", legacy(2), "staff", [null, null, null], [2, 3]],
  ["an old checkpoint of a demoted lead", legacy(2, { isForLead: true }), "staff", [null, null, null], []],
  ["an old checkpoint of another epoch", legacy(2, { chapter: 1 }), "staff", [null, null, null], []],
  ["no graph turn yet", undefined, "staff", [null, STAFF, STAFF], [2, 3], false],
])("the history after %s", (_case, checkpointed, role, audiences, used, wasGraphTurn = true) => {
  const entries = audiences.map((audience, index) => ({
    kind: "message",
    position: index + 1,
    audience,
    wasGraphTurn,
  }));
  const caller = { person: { role }, audience: { kind: "private" } };
  const { memory, history } = usableIn(
    checkpointed,
    { entries, turnPosition: 4 },
    { caller, historyEpoch: 0 },
  );
  expect(history.map(({ position }) => position)).toEqual(used);
  expect(Object.keys(memory).sort()).toEqual(["historyEpoch", "historyStart", "people", "readers", "shown"]);
});
