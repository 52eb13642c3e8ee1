import { describe, expect, test } from "vitest";
import { TEMPLATES } from "../../src/domain/wording.ts";
import { runCommand } from "../support/command.ts";
import { callTool } from "../support/fake-model.ts";
import { shown } from "../support/fake-slack.ts";
import { OPEN, PEOPLE, shownInTeams } from "../support/fake-teams.ts";
import { pausingAfterFirstSentence } from "../support/model-stream.ts";
import { gate, until } from "../support/servers.ts";
import { tablesHolding } from "../support/tables-holding.ts";
import { newGuest, visitor, webWorld } from "../support/web.ts";
import { slackWorld } from "../support/world.ts";

const QUESTION = "Where can I get a copy of last month's invoice?";
const FIRST = "Open Settings, then Billing, then Invoices.";
const SECOND = "Choose Download PDF beside the month you need.";
const ANSWER = `${FIRST} ${SECOND}`;

function wordsIn(part) {
  if (typeof part === "string") return part;
  const inner = part.markup
    ? [part.markup]
    : (part.children ?? part.buttons?.map(({ label }) => `[${label}]`));
  return inner ? inner.map(wordsIn).join("") : (part.text ?? part.label);
}

/** A visitor who has asked, and what their page has shown so far. */
async function asking(world, text) {
  const guest = visitor(world.serviceUrl, newGuest());
  const page = { written: [], replies: [], isWriting: false };
  const follow = async () => {
    for await (const event of guest.events("?have=")) {
      if (event.entry?.sender === null) page.replies.push(event.entry.body.map(wordsIn).join("\n"));
      if (event.writing) page.written.push(wordsIn(event.writing));
      if (event.ids) page.isWriting = Boolean(event.writing);
    }
  };
  follow().catch(() => {});
  await guest.send({ text });
  const reply = async () => {
    await until(() => page.replies.length > 0 && !page.isWriting);
    return page.replies[0];
  };
  return { guest, page, reply };
}

describe("in the web chat", () => {
  test("checked sentences show as they come, and the reply takes their place", async () => {
    const world = await webWorld({ withModel: true });
    /** Lets the model go on once the page shows its first sentence. */
    async function streamed(text, step?) {
      const hold = gate();
      world.model.script(pausingAfterFirstSentence(text, hold, step));
      const asked = await asking(world, QUESTION);
      await until(() => asked.page.written.length > 0);
      // A program that reads whole lists gets only whole answers.
      expect(await asked.guest.entries()).toHaveLength(1);
      hold.open();
      return { reply: await asked.reply(), written: asked.page.written };
    }

    const sound = await streamed(ANSWER);
    expect(sound.written[0]).toBe(FIRST);
    expect(sound.reply).toContain(`${ANSWER}\nSource: Download your invoices`);

    const madeUp = await streamed(`${ANSWER} Each copy costs $17. Admins can see them all.`);
    expect(madeUp.reply).toMatch(new RegExp(`^${ANSWER}\nSource.*\n${TEMPLATES.unverified}\n.*person`, "s"));
    expect([madeUp.reply, ...madeUp.written].join()).not.toMatch(/17|Admins/);

    // An act that comes after all is carried out, and then only code speaks.
    const handedOff = await streamed(ANSWER, callTool("hand_off_to_person"));
    expect(handedOff.reply).not.toContain(FIRST);
    expect(world.slack.postsIn("CTRIAGE")).toHaveLength(1);

    expect(world.model.requests).toHaveLength(3);
    expect(
      await world.rows(
        "select from turns where stream is not null union all select from outbox where stream is not null",
      ),
    ).toEqual([]);
  });
});

/** A private chat of each kind: how to ask there, and what stands there. */
function chatsOf({ slack, teams, ...world }) {
  const inSlack = (user, fields) => ({
    ask: () => world.deliver(slack.event(user, QUESTION, fields)),
    texts: () => slack.postsIn(`D${user}`).map(shown),
  });
  return {
    direct: inSlack("UGUEST"),
    thread: inSlack("UMEMBER", { thread_ts: slack.nextTs() }),
    teams: {
      ask: () => teams.deliver(world.serviceUrl, teams.message(PEOPLE.guest, QUESTION)),
      texts: () => teams.postsIn(`a:${PEOPLE.guest}`).map(shownInTeams),
    },
  };
}

/** Asks in each chat, and returns once each shows the first sentence. The model goes on when the gate is opened. */
async function halfAnswered(world, chats) {
  const hold = gate();
  world.model.script(...chats.map(() => pausingAfterFirstSentence(ANSWER, hold)));
  await Promise.all(chats.map(({ ask }) => ask()));
  await until(() => chats.every(({ texts }) => texts().at(-1) === FIRST));
  return hold;
}

describe("in Slack and Teams", () => {
  const wholeAnswer = [expect.stringContaining(ANSWER)];

  test("the message that grew becomes the answer, and a direct message gets no thread", async () => {
    const world = await slackWorld({ withModel: true, withTeams: true });
    const chats = Object.values(chatsOf(world));
    (await halfAnswered(world, chats)).open();
    await world.settled();
    expect(chats.map(({ texts }) => texts())).toEqual(chats.map(() => wholeAnswer));
    expect(world.slack.postsIn("DUGUEST")[0].thread_ts).toBeUndefined();
    expect([world.slack.deleted, world.teams.removed]).toEqual([[], []]);
  });

  test("at a rate limit the answer comes as a plain post", async () => {
    const world = await slackWorld({ withModel: true });
    const { direct, thread } = chatsOf(world);
    const hold = await halfAnswered(world, [direct]);
    world.slack.fault("chat.startStream", { status: 429, retryAfter: 60, before: hold.open });
    world.slack.fault("chat.update", { status: 429, retryAfter: 60 });
    world.model.script(pausingAfterFirstSentence(ANSWER, hold));
    await thread.ask();
    await world.settled();
    expect([direct.texts(), thread.texts()]).toEqual([wholeAnswer, wholeAnswer]);
    expect(world.slack.deleted.map(shown)).toEqual([FIRST]);
  });

  test("half an answer does not stay when staff take over, or the asker's rights change", async () => {
    const world = await slackWorld({ withModel: true, withTeams: true });
    const { direct, teams } = chatsOf(world);
    await world.dm("UGUEST", "I want to talk to a person");
    const hold = await halfAnswered(world, [direct, teams]);
    await world.link(`teams:${PEOPLE.guest}`, 5);
    const underCard = { channel: "CTRIAGE", thread_ts: world.slack.postsIn("CTRIAGE")[0].ts };
    await world.deliver(world.slack.event("ULEAD", "reply: Let me find that for you", underCard));
    await until(() => direct.texts().at(-1).includes("Let me find that"));
    hold.open();
    await world.settled();
    expect([direct.texts()[1], teams.texts()]).toEqual([TEMPLATES.answer_stopped, [TEMPLATES.withheld]]);
  });

  test("an erasure takes the words of a stream, and those of a formatted message", async () => {
    const world = await slackWorld({ withModel: true });
    const { email } = (await world.rows("select email from customers where id = 5"))[0];
    await world.dm("UMEMBER", `*urgent* my colleague ${email} cannot log in`);
    await world.link("UGUEST", 5);
    await halfAnswered(world, [chatsOf(world).direct]);
    expect(await runCommand(["erase", "5"], world.env)).toMatchObject({ code: 0 });
    for (const words of [FIRST, email.split("@")[0]])
      expect(await tablesHolding(world, new RegExp(words))).toEqual([]);
  });

  test("a channel gets no words before the whole, and in Teams a sign of progress that becomes the answer", async () => {
    const world = await slackWorld({ withModel: true, withTeams: true });
    const { slack, teams, model } = world;
    const hold = gate();
    model.script(pausingAfterFirstSentence(ANSWER, hold), pausingAfterFirstSentence(ANSWER, hold));
    await world.deliver(slack.event("UGUEST", `<@UBOT> ${QUESTION}`, { channel: "COPEN" }));
    await teams.deliver(world.serviceUrl, teams.mention(PEOPLE.guest, QUESTION, `${OPEN};messageid=1`));
    await until(() => teams.posts.length > 0);
    expect([slack.posts, teams.posts.map(shownInTeams)]).toEqual([[], [TEMPLATES.working]]);
    hold.open();
    await world.settled();
    expect([slack.posts.map(shown), teams.posts.map(shownInTeams)]).toEqual([wholeAnswer, wholeAnswer]);
  });

  test("no stream is asked of the model when it is turned off, or an act may yet come", async () => {
    const world = await slackWorld({ withModel: true });
    await world.dm("UGUEST", QUESTION);
    await world.dm("UMEMBER", "The export button does nothing when I click it");
    await world.restart({ OPENAI_STREAMING: "off" });
    await world.dm("UOTHER", QUESTION);
    expect(world.model.requests.map(({ stream }) => stream)).toEqual([true, false, false]);
  });
});
