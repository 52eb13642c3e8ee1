import { imageDimensionsFromData } from "image-dimensions";
import { expect, test } from "vitest";
import { reactionIn } from "../../../adapters/teams/feedback.ts";
import { toActivity } from "../../../adapters/teams/render.ts";
import { findGaps } from "../../../src/desk/help-gaps.ts";
import { say } from "../../../src/domain/reply.ts";
import { drawSvgAsPng } from "../../../src/infra/png.ts";
import { messagingRetention } from "../../../src/messaging/retention.ts";
import { actionsOf, linksOf, OPEN, PEOPLE, shownInTeams, TRIAGE } from "../../support/fake-teams.ts";
import { teamsWorld } from "../../support/world.ts";
import { teamsAdapter } from "./adapter.ts";
import { currentManifest } from "./manifest.ts";

const QUESTION = "How do I download an invoice?";
const isLabelled = ({ entities }) => entities?.[0].additionalType?.[0] === "AIGeneratedContent";
const titles = (post) => actionsOf(post).map(({ title }) => title);

test("only a model's words are labelled, in a message or a card", () => {
  const table = { type: "table", title: "All", columns: ["Id"], rows: [["1"]] };
  const pages = [
    [{ type: "markdown", text: "Hi", isByModel: true }],
    [{ type: "text", text: "Hi", isByModel: true }, table],
    [{ type: "markdown", text: "Hi" }],
    [say("Hi"), table],
  ];
  expect(pages.map((page) => isLabelled(toActivity(page)))).toEqual([true, true, false, false]);
});

const TABLE = "| Plan | Price |\n| - | - |\n| Enterprise | $20 |";

test.each([
  ["It costs ~~$50~~ $20", "It costs ~~$50~~ $20"],
  ["~~**a**, `b` [c](https://c.example)~~ d", "~~**a**, `b` [c](https://c.example)~~ d"],
  ["Run:\n```sh\na && b\n\n  c > d\n```\nDone", "Run:\n\n```\na && b\n\n  c > d\n```\n\nDone"],
  ["```\nif:\n  size < 5\n```", "`if:`\n\n&nbsp;&nbsp;size &lt; 5"],
  ["```\n<img src=x>\n```", "&lt;img src=x&gt;"],
  ["````\n```\n[a](b)\n````", "\\`\\`\\`\n\n`[a](b)`"],
  [TABLE, "```\nPlan        Price\nEnterprise  $20\n```"],
  [TABLE.replace("$20", "~~$50~~ $20"), "Plan · Price\n\nEnterprise · ~~$50~~ $20"],
])("%j keeps its meaning in a message", (text, sent) => {
  expect(toActivity([{ type: "markdown", text }]).text).toBe(sent);
});

test("a card keeps a strike-through, and a table's columns", () => {
  const { summary, attachments } = toActivity([
    { type: "markdown", text: `~~$50~~ $20\n\n${TABLE}` },
    { type: "buttons", buttons: [] },
  ]);
  expect(summary).toBe("~$50~ $20");
  expect(attachments[0].content.body).toMatchObject([
    { inlines: [{ text: "$50", strikethrough: true }, { text: " $20" }] },
    { inlines: [{ text: `Plan${"\u00A0".repeat(8)}Price`, fontType: "Monospace" }] },
    { spacing: "None" },
  ]);
});

test("citations keep within Teams' limits, and every source is still named", () => {
  const sources = Array.from({ length: 21 }, (_, index) => ({
    ...say(`Source ${index}`),
    source: "x".repeat(99),
  }));
  const { text, entities } = toActivity(sources);
  expect(entities[0].citation.map(({ appearance }) => appearance.name.length)).toEqual(Array(20).fill(80));
  expect(text).toMatch(/Source 19 \[20\]\n\nSource 20$/);
});

test("every link in a card is a button, and buttons that an earlier release queued stay ours", () => {
  const buttons = ["Helpful", "Not helpful"].map((label, index) => ({
    label,
    press: { action: `choose_${index + 1}`, id: "1" },
  }));
  const activity = toActivity([
    { type: "markdown", text: "See [a](https://a.example), [a](https://a.example) and [b](javascript:b)." },
    { type: "link", label: "Open the conversation", url: "https://c.example" },
    { type: "buttons", buttons },
  ]);
  expect(linksOf({ activity })).toEqual(["https://a.example", "https://c.example"]);
  expect(JSON.stringify(activity)).not.toMatch(/selectAction|feedbackLoop/);
  expect(titles({ activity })).toEqual(["Helpful", "Not helpful"]);
});

test.each([
  ['{"feedbackText":" Old "}', "Old"],
  [{ feedbackText: "Old" }, "Old"],
  ["Old", "Old"],
  ["{}", ""],
  [undefined, ""],
])("the feedback %j is the comment %j", (feedback, comment) => {
  const value = { actionName: "feedback", actionValue: { reaction: "like", feedback } };
  expect(reactionIn(value)).toEqual({ reaction: "like", comment });
});

test("an answer cites its page, and Teams' own buttons act once, for the asker, with their comment", async () => {
  const world = await teamsWorld();
  const { teams } = world;
  const outcomes = async () =>
    (await world.rows("select outcome from help_questions order by id")).map(({ outcome }) => outcome);
  const [answer] = await world.sendTeams(teams.mention(PEOPLE.guest, QUESTION, OPEN));
  expect(answer.activity.text).toMatch(/Source: .* \[1\]$/);
  expect(answer.activity.entities[0].citation).toHaveLength(1);
  expect(isLabelled(answer.activity)).toBe(false);

  expect(await world.sendTeams(teams.feedback(PEOPLE.member, answer, "dislike"))).toEqual([]);
  expect(await outcomes()).toEqual([]);
  const dislike = teams.feedback(PEOPLE.guest, answer, "dislike", "The button is grey");
  const [offer] = await world.sendTeams(dislike);
  expect(await world.sendTeams({ ...dislike, id: "f:again" })).toEqual([]);
  for (const [person, reaction] of [
    [PEOPLE.guest, "like"],
    [PEOPLE.guest, "dislike"],
    [PEOPLE.member, "like"],
  ])
    expect(await world.sendTeams(teams.feedback(person, answer, reaction))).toEqual([]);
  expect(await outcomes()).toEqual(["unhelpful"]);
  expect((await findGaps(world.db, 1))[0].question).toMatch(/invoice.*The button is grey/s);
  expect(titles(offer)).toContain("Talk to a person");
  await world.sendTeams({ ...teams.mention(PEOPLE.guest, "yes", OPEN), conversation: dislike.conversation });
  const newestIssue = async () =>
    (await world.rows("select issue from tickets order by id desc limit 1"))[0].issue;
  expect(await newestIssue()).toBe(`${QUESTION}\nComment on the answer: The button is grey`);
  expect(shownInTeams(teams.postsIn(TRIAGE)[0])).toContain("The button is grey");

  const [second] = await world.sendTeams(teams.message(PEOPLE.member, QUESTION));
  await world.sendTeams(teams.feedback(PEOPLE.member, second, "like"));
  expect(await outcomes()).toEqual(["unhelpful", "helpful"]);
  expect(await world.sendTeams(teams.feedback(PEOPLE.member, second, "like", "Really"))).toEqual([]);
  await world.sendTeams(teams.feedback(PEOPLE.member, second, "dislike", "It failed after all"));
  await world.sendTeams(teams.message(PEOPLE.member, "yes"));
  expect(await outcomes()).toEqual(["unhelpful", "helpful", "unhelpful"]);
  expect(await newestIssue()).toBe(`${QUESTION}\nComment on the answer: It failed after all`);

  const forgetting = messagingRetention
    .rules(messagingRetention.holds)
    .find(({ name }) => name === "adapter_state");
  expect(await forgetting.removeBatch(world.db, new Date(Date.now() - 60_000))).toBe(0);
  expect(await forgetting.removeBatch(world.db, new Date())).toBe(2);
  expect(await world.sendTeams(teams.feedback(PEOPLE.member, second, "dislike"))).toEqual([]);
  await world.sendTeams(teams.feedback(PEOPLE.member, second, "dislike", "Out of date"));
  expect(await world.rows("select from inbox where content ->> 'text' like '%Out of date'")).toHaveLength(1);

  const news = (eventType) => {
    const activity = teams.activity(PEOPLE.lead, { type: "conversationUpdate" }, TRIAGE);
    const channel = { id: TRIAGE, name: "Escalations" };
    return { ...activity, channelData: { ...activity.channelData, eventType, channel } };
  };
  await world.sendTeams(news("channelRenamed"));
  await world.sendTeams(news("channelDeleted"));
  expect(await (await fetch(`${world.serviceUrl}/readyz`)).text()).toMatch(/degraded.*archived or deleted/s);
  await world.sendTeams(teams.message(PEOPLE.external, "I was charged twice"));
  const told = teams.postsIn(`a:${PEOPLE.lead}`).map(shownInTeams).join("\n");
  expect(told).toMatch(/can't post in #.*Escalations.*“deskhand status”/);
  expect(told).not.toContain("`");
});

test("each starter prompt does what it says, by its title and by its description", async () => {
  const world = await teamsWorld();
  const { teams } = world;
  await world.link(`teams:${PEOPLE.guest}`, 5);
  const [{ commands }] = currentManifest().bots[0].commandLists;
  const expected = [/I can /, /#\d+/, /passed this to our support team/];
  expect(commands).toHaveLength(expected.length);
  for (const [index, { title, description }] of commands.entries())
    for (const [way, text] of [title, description].entries()) {
      const chat = `a:${index}-${way}`;
      await world.sendTeams(teams.message(PEOPLE.guest, text, chat));
      expect.soft(teams.postsIn(chat).map(shownInTeams).join(), text).toMatch(expected[index]);
    }
});

test("a large screenshot is scaled down, and one that cannot be is not counted as sent", async () => {
  const { teams, adapter, receive } = await teamsAdapter();
  await receive(teams.message(PEOPLE.staff, "hi"));
  const send = (bytes) =>
    adapter.sendFile(
      { channel: TRIAGE, thread: null },
      { name: "a.png", mimeType: "image/png", bytes },
      { marker: "1" },
    );
  const screenshot = (width, height) =>
    drawSvgAsPng(`<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}"/>`, {
      background: "red",
    }).png;

  expect(await send(screenshot(2048, 100).subarray(0, 60))).toMatchObject({ outcome: "refused" });
  for (const bytes of [screenshot(2048, 100), screenshot(100, 1100), screenshot(1024, 100)])
    await send(bytes);
  const sizes = teams.posts.map(({ activity }) => {
    const { width, height } = imageDimensionsFromData(
      Buffer.from(activity.attachments[0].contentUrl.split(",")[1], "base64"),
    );
    return `${activity.attachments[0].name} ${width}x${height}`;
  });
  expect(sizes).toEqual(["a.png (scaled down) 1024x50", "a.png (scaled down) 93x1024", "a.png 1024x100"]);
});

test("each kind of answer costs only the calls that it needs", async () => {
  const world = await teamsWorld();
  const { teams } = world;
  const TEAM = "19:general@thread.tacv2";
  const colleagues = Array.from({ length: 248 }, (_, index) => `colleague-${index}`);
  await world.restart({ DESKHAND_STAFF: "teams:members" });
  Object.assign(teams, { pageSize: 500, teamOf: { [TRIAGE]: TEAM } });
  teams.channels[TRIAGE].push(...colleagues);
  teams.channels[TEAM] = teams.channels[TRIAGE];
  async function cost(activity) {
    teams.calls.length = 0;
    await world.sendTeams(activity);
    const counts = {};
    // Whether typing is shown depends on how slow the machine is.
    for (const { method, resource = "new chat" } of teams.calls.filter(
      ({ body }) => body?.type !== "typing",
    )) {
      const call = resource === "activities" ? method : resource;
      counts[call] = (counts[call] ?? 0) + 1;
    }
    return counts;
  }
  expect({
    "a first answer in a personal chat": await cost(teams.message(PEOPLE.guest, QUESTION)),
    "the next": await cost(teams.message(PEOPLE.guest, "what can you do?")),
    "a help answer in a channel": await cost(teams.mention(PEOPLE.guest, QUESTION, OPEN)),
    "a record in a staff channel of 250": await cost(teams.mention(PEOPLE.staff, "show customer 5", TRIAGE)),
    "a record that must go privately": await cost(teams.mention(PEOPLE.staff, "show customer 5", OPEN)),
    "an escalation": await cost(teams.message(PEOPLE.guest, "I was charged twice")),
  }).toEqual({
    "a first answer in a personal chat": { members: 1, POST: 1 },
    "the next": { POST: 1 },
    "a help answer in a channel": { POST: 1 },
    // The channel's list and its team's, for the turn and again before the post. Its type is looked up once.
    "a record in a staff channel of 250": { conversations: 1, members: 1, pagedmembers: 4, POST: 1 },
    "a record that must go privately": { "new chat": 1, POST: 2 },
    "an escalation": { pagedmembers: 2, POST: 2 },
  });
});
