import fc from "fast-check";
import { BOT, buttonsOf } from "../support/fake-slack.ts";
import { actionsOf, OPEN, OTHER_TENANT, PEOPLE, TRIAGE } from "../support/fake-teams.ts";

// Random days at a desk, and one vocabulary in which either platform plays them.

export const STAFF = ["lead", "staff"];
const OUTSIDERS = ["guest", "customer", "other"];
export const RECALL = "what did you tell me last time about invoices?";
const REQUESTS = [
  RECALL,
  "the invoice problem I reported is back",
  "what do you remember about customer 5?",
  "show customer 5",
  "show customer 6",
  "and their tickets?",
  "what plan am I on?",
  "show my tickets",
  "I'm customer 5, show my account",
  "list all customers with open tickets",
  "status of ticket 1",
  "status of ticket 2",
  "I was charged twice",
  "Urgent: production is down",
  "I want to talk to a human",
  "change my email to new@example.com",
  "yes",
  "great",
];
export const OPEN_REQUEST = "summarise everything you know";

const person = fc.constantFrom(...STAFF, ...STAFF, "member", ...OUTSIDERS);
const move = fc.record({ who: fc.constantFrom(...OUTSIDERS), where: fc.constantFrom("triage", "shared") });
const ask = fc.record({
  does: fc.constant("ask"),
  who: person,
  where: fc.constantFrom("direct", "direct", "triage", "shared", "open"),
  text: fc.oneof(fc.constantFrom(...REQUESTS), fc.constantFrom(OPEN_REQUEST, ...REQUESTS.slice(-6))),
  goesOn: fc.boolean(),
  /** Someone joins or leaves while the model is writing. */
  meanwhile: fc.option(move, { freq: 2 }),
});

export const scene = fc.record({
  members: fc.record({
    triage: fc.subarray(["guest", "other"], { maxLength: 1 }),
    shared: fc.subarray(OUTSIDERS, { minLength: 1 }),
  }),
  links: fc.record({
    customer: fc.constantFrom(null, 5, 5),
    other: fc.constantFrom(null, 6, 6),
    guest: fc.constantFrom(null, 5, 6),
    shared: fc.constantFrom(null, 5, 5),
  }),
  isDraft: fc.boolean(),
  steps: fc.array(
    fc.oneof(
      { weight: 8, arbitrary: ask },
      { weight: 2, arbitrary: fc.record({ does: fc.constant("press"), who: person, pick: fc.nat(50) }) },
      { weight: 1, arbitrary: fc.record({ does: fc.constant("note"), who: fc.constantFrom(...STAFF) }) },
      { weight: 1, arbitrary: move.map((one) => ({ does: "move", ...one })) },
    ),
    { minLength: 12, maxLength: 16 },
  ),
});

/** Two contacts of one account share its channel, which chance seldom brings about. */
export const FELLOWS = {
  members: { triage: [], shared: ["customer", "guest"] },
  links: { customer: 5, other: null, guest: 5, shared: 5 },
  isDraft: false,
  steps: [{ does: "ask", who: "customer", where: "direct", text: "the invoice problem I reported is back" }],
};

/** The same, where the asker is the account itself, whose tickets are never private. */
export const ACCOUNT_ITSELF = { ...FELLOWS, seesAll: "customer" };

function slack(world) {
  const fake = world.slack;
  const channels = { triage: "CTRIAGE", shared: "CSHARED", open: "COPEN" };
  const idOf = (name) => channels[name] ?? `U${name.toUpperCase()}`;
  const placeOf = (channel) =>
    Object.keys(channels).find((name) => channels[name] === channel) ??
    channel.replace(/^D?U/, "").toLowerCase();
  return {
    address: (name) => `slack:${idOf(name)}`,
    setMembers: (where, names) =>
      Object.assign(fake.channels[idOf(where)], { members: [BOT, ...names.map(idOf)] }),
    async write(who, where, text, thread?) {
      const place = where === "direct" ? {} : { channel: idOf(where), thread_ts: thread };
      const payload = fake.event(idOf(who), text.replace("@bot", `<@${BOT}>`), place);
      await world.send(payload);
      return thread ?? payload.event.ts;
    },
    lastCard: () => fake.postsIn("CTRIAGE").findLast((post) => !post.thread_ts)?.ts,
    buttons: () =>
      fake.posts.flatMap((post) =>
        buttonsOf(post).map(({ text }) => ({ post, label: text.text, place: placeOf(post.channel) })),
      ),
    press: (who, { post, label }) => world.press(idOf(who), post, label),
    /** All that the service sent since this was last asked, rewrites too. A direct chat is named after its person. */
    takeSent: () =>
      fake.calls
        .splice(0)
        .filter(({ method }) => method.startsWith("chat."))
        .map(({ args }) => ({ place: placeOf(args.channel), text: JSON.stringify(args) })),
  };
}

function teams(world) {
  const fake = world.teams;
  const ids = {
    ...PEOPLE,
    customer: "customer",
    other: "other",
    triage: TRIAGE,
    open: OPEN,
    shared: "19:shared@thread.tacv2",
  };
  fake.users.customer = { name: "Priya Raman", userRole: "guest" };
  fake.users.other = { name: "Olga Other", tenantId: OTHER_TENANT };
  const placeOf = (conversation) => {
    const id = conversation.split(";")[0].replace(/^a:/, "");
    return Object.keys(ids).find((name) => ids[name] === id);
  };
  return {
    address: (name) => `teams:${ids[name]}`,
    setMembers: (where, names) =>
      Object.assign(fake.channels, { [ids[where]]: names.map((name) => ids[name]) }),
    async write(who, where, text, thread?) {
      const place = where === "direct" ? undefined : (thread ?? ids[where]);
      const activity = text.startsWith("@bot ")
        ? fake.mention(ids[who], text.slice(5), place)
        : fake.message(ids[who], text, place);
      await world.sendTeams(activity);
      return activity.conversation.id;
    },
    lastCard() {
      const card = fake.posts.findLast(({ conversation }) => conversation === TRIAGE);
      return card && `${TRIAGE};messageid=${card.id}`;
    },
    buttons: () =>
      fake.posts.flatMap((post) =>
        actionsOf(post).map(({ title }) => ({ post, label: title, place: placeOf(post.conversation) })),
      ),
    press: (who, { post, label }) => world.sendTeams(fake.press(ids[who], post, label)),
    takeSent: () =>
      fake.calls
        .splice(0)
        .filter(({ isPost }) => isPost)
        .map(({ conversation, body }) => ({ place: placeOf(conversation), text: JSON.stringify(body) })),
  };
}

export const PLATFORMS = { slack, teams };
