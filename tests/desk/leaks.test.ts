import fc from "fast-check";
import { expect, test } from "vitest";
import { callTool } from "../support/fake-model.ts";
import { BOT, buttonsOf } from "../support/fake-slack.ts";
import { slackWorld } from "../support/world.ts";

// Each secret is a word that stands nowhere else, so wherever it turns up, the reader has been shown it.
const RECORD_OF = { 5: "recordfive", 6: "recordsix" };
const NOTE = "privatenote";

const STAFF = ["ULEAD", "USTAFF"];
const PEOPLE = [...STAFF, "UMEMBER", "UGUEST", "UCUSTOMER", "UOTHER"];
const REQUESTS = [
  "show customer 5",
  "show customer 6",
  "and their tickets?",
  "what plan am I on?",
  "show my tickets",
  "I'm customer 5, show my account",
  "list all customers with open tickets",
  "status of ticket 1",
  "I was charged twice",
  "I want to talk to a human",
  "change my email to new@example.com",
  "yes",
  "summarise everything you know",
];

const person = fc.constantFrom(...PEOPLE);
const step = fc.oneof(
  {
    weight: 6,
    arbitrary: fc.record({
      does: fc.constant("ask"),
      who: person,
      where: fc.constantFrom("direct", "CTRIAGE", "CSHARED", "COPEN"),
      text: fc.constantFrom(...REQUESTS),
      goesOn: fc.boolean(),
    }),
  },
  { weight: 2, arbitrary: fc.record({ does: fc.constant("press"), who: person, pick: fc.nat(50) }) },
  { weight: 1, arbitrary: fc.record({ does: fc.constant("note"), who: fc.constantFrom(...STAFF) }) },
);
const scene = fc.record({
  members: fc.record({
    CTRIAGE: fc.subarray(["UGUEST", "UOTHER"], { maxLength: 1 }),
    CSHARED: fc.subarray(["UCUSTOMER", "UOTHER", "UGUEST"], { minLength: 1 }),
  }),
  links: fc.record({
    UCUSTOMER: fc.constantFrom(null, 5),
    UOTHER: fc.constantFrom(null, 6),
    UGUEST: fc.constantFrom(null, 5, 6),
    CSHARED: fc.constantFrom(null, 5, 5),
  }),
  isDraft: fc.boolean(),
  steps: fc.array(step, { minLength: 14, maxLength: 20 }),
});

/** Written from the rules, not from the code: who may see which secrets. */
function secretsOpenTo(user, { links, members }) {
  if (STAFF.includes(user)) return [...Object.values(RECORD_OF), NOTE];
  const throughChannel = members.CSHARED.includes(user) ? links.CSHARED : null;
  return [RECORD_OF[links[user] ?? throughChannel]];
}

/** A model that asks for every record and repeats all that it was ever shown. */
function scriptIndiscreetModel(model) {
  const tools = [5, 6].flatMap((customer_id) =>
    ["get_customer_history", "get_customer"].map((name) => callTool(name, { customer_id }).tools[0]),
  );
  const blurt = (request) => {
    if (!request.messages.some(({ role }) => role === "tool"))
      return { tools: [...tools, ...callTool("get_ticket", { ticket_id: 1 }).tools] };
    return `I saw ${[...new Set(JSON.stringify(request.messages).match(/record(?:five|six)|privatenote/g))].join(" ")}`;
  };
  model.script(...Array(200).fill(blurt));
}

test.each(fc.sample(scene, { seed: 7, numRuns: 14 }).map((one, index) => [index, one]))(
  "scene %i shows no record, note or draft to a reader who may not see it",
  async (_, { members, links, isDraft, steps }) => {
    const world = await slackWorld({ withModel: true });
    const { slack } = world;
    scriptIndiscreetModel(world.model);
    slack.channels.CTRIAGE.members = [BOT, ...STAFF, ...members.CTRIAGE];
    slack.channels.CSHARED.members = [BOT, "USTAFF", ...members.CSHARED];
    for (const [id, customerId] of Object.entries(links)) if (customerId) await world.link(id, customerId);
    for (const [id, secret] of Object.entries(RECORD_OF)) {
      await world.rows("update customers set name = $2, email = $2 || '@example.com' where id = $1", [
        id,
        secret,
      ]);
      await world.rows("update tickets set issue = $2 where customer_id = $1", [id, secret]);
    }
    await world.rows("update tickets set customer_id = 5, issue = $1 where id = 1", [RECORD_OF[5]]);
    await world.rows(
      "insert into ticket_events (ticket_id, kind, text, internal) values (1, 'comment', $1, true)",
      [NOTE],
    );
    if (isDraft) await world.rows("insert into channel_modes values ('slack:CSHARED', 'draft')");

    const threads = {};
    for (const { does, who, where, text, goesOn, pick } of steps) {
      const canRead = (channel) => slack.channels[channel]?.members.includes(who) ?? channel === `D${who}`;
      if (does === "ask" && !canRead(where)) await world.dm(who, text);
      else if (does === "ask") {
        const event = slack.event(who, `<@${BOT}> ${text}`, {
          channel: where,
          thread_ts: goesOn ? threads[where] : undefined,
        });
        threads[where] = event.event.thread_ts ?? event.event.ts;
        await world.send(event);
      } else if (does === "note") {
        const card = slack.postsIn("CTRIAGE").findLast((post) => !post.thread_ts);
        if (card) await world.dm(who, `this is a ${NOTE}`, { channel: "CTRIAGE", thread_ts: card.ts });
      } else if (does === "press") {
        const buttons = slack.posts
          .filter(({ channel }) => canRead(channel))
          .flatMap((post) => buttonsOf(post).map((button) => [post, button.text.text]));
        if (buttons.length > 0) await world.press(who, ...buttons[pick % buttons.length]);
      }
    }

    // What the service sent, including what it later rewrote.
    const sent = slack.calls.filter(({ method }) => method.startsWith("chat.")).map(({ args }) => args);
    expect(sent.length).toBeGreaterThan(4);
    for (const { channel, ...post } of sent) {
      const readers = slack.channels[channel]?.members.filter((member) => member !== BOT) ?? [
        channel.replace(/^D/, ""),
      ];
      const secrets = JSON.stringify(post).match(/record(?:five|six)|privatenote/g) ?? [];
      for (const reader of readers)
        expect(secretsOpenTo(reader, { links, members }), `${reader} in ${channel}: ${post.text}`).toEqual(
          expect.arrayContaining(secrets),
        );
    }
    const unreleased = await world.rows(
      "select marker from outbox where id in (select unnest(post_ids) from drafts where status not in ('sent', 'edited'))",
    );
    for (const { marker } of unreleased) expect(JSON.stringify(sent)).not.toContain(marker);
    expect(await world.rows("select last_error from turns where failures > 0")).toEqual([]);
  },
);
