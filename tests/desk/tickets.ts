import { expect } from "vitest";
import { createToken } from "../../src/people/tokens.ts";
import { buttonsOf, shown } from "../support/fake-slack.ts";
import { callOverMcp } from "../support/mcp.ts";
import { listen, respond } from "../support/servers.ts";
import { slackWorld } from "../support/world.ts";

export const TRACKING = "our tracking stopped working after yesterday's deploy";
export const DISPUTE = "I was charged twice";
/** The last row of buttons on every open card. */
export const EDITS = ["Assign", "Priority", "Snooze", "Tag", "Note"];
export const saying = (words) => expect.stringContaining(words);
export const labelsOf = (post) => buttonsOf(post).map(({ text }) => text.text);

/** A desk on Slack with a webhook and a staff token. UCUSTOMER and UOTHER are two people of customer 6. */
export async function ticketWorld({ policy = {}, ...options } = {}) {
  const webhookEvents = [];
  const { url } = await listen((_request, body, response) =>
    respond(response, 200, webhookEvents.push(JSON.parse(body))),
  );
  const webhooks = { all: { url, secret: "a secret of some length" } };
  const world = await slackWorld({ ...options, policy: { webhooks, ...policy } });
  const { slack } = world;
  await world.rows("insert into links values ('slack:UCUSTOMER', 6), ('slack:UOTHER', 6)");
  const { secret } = await createToken(world.db, {
    name: "Sync",
    role: "staff",
    customerId: null,
    requestsAMinute: 999,
  });

  const cards = (channel = "CTRIAGE") => slack.postsIn(channel).filter((post) => !post.thread_ts);
  return Object.assign(world, {
    cards,
    eventTypes: () => webhookEvents.map(({ type }) => type),
    webhookEvents,
    /** What someone has been sent in their direct chat. */
    toldTo: (user) => slack.postsIn(`D${user}`).map(shown),
    notesUnder: (card) => slack.posts.filter(({ thread_ts }) => thread_ts === card.ts).map(shown),
    writeUnder: (card, user, text) => world.dm(user, text, { channel: card.channel, thread_ts: card.ts }),
    /** Says something in private that leads to a new card. Returns that, and its ticket's number. */
    async raise(user, text) {
      await world.dm(user, text);
      const card = cards().at(-1);
      return { card, id: Number(/#(\d+)/.exec(shown(card))[1]) };
    },
    /** The same in a channel. It also returns the thread, to write under. */
    async raiseInThread(user, channel, text) {
      await world.mention(user, channel, text);
      const card = cards().at(-1);
      const thread = { channel, ts: slack.postsIn(channel).at(-1).thread_ts };
      return { card, thread, id: Number(/#(\d+)/.exec(shown(card))[1]) };
    },
    async fillIn(user, post, label, text) {
      await world.press(user, post, label);
      return world.send(slack.submit(user, text));
    },
    /** A call over MCP, as a script makes it. */
    async tool(name, args) {
      const result = await callOverMcp(world, secret, name, args);
      await world.settled();
      return result;
    },
    ticket: async (id) => (await world.rows("select * from tickets where id = $1", [id]))[0],
    timersOf: async (id) =>
      (
        await world.rows("select kind from timers where subject = $1 and kind <> 'brief' order by kind", [
          `t${id}`,
        ])
      ).map(({ kind }) => kind),
  });
}
