import { BOT, buttonsOf, shown } from "../support/fake-slack.ts";
import { actionsOf, PEOPLE, shownInTeams, TRIAGE } from "../support/fake-teams.ts";
import { slackWorld } from "../support/world.ts";

// One vocabulary for both platforms, so that a story can be played with its customer on one and its desk on the other.
// People are "lead", "staff", "member" and "customer". The customer's channel holds staff and the customer.

const TEAMS_SHARED = "19:shared@thread.tacv2";
const MENTION = /@(lead|staff|member|customer)\b/g;

function slackSide(world) {
  const fake = world.slack;
  const userOf = (who) => `U${who.toUpperCase()}`;
  const marked = (text) =>
    text.replace("@bot", `<@${BOT}>`).replace(MENTION, (_, who) => `<@${userOf(who)}>`);
  const wrap = (post) => ({
    post,
    get text() {
      return shown(post);
    },
    get buttons() {
      return buttonsOf(post).map((button) => button.text.text);
    },
  });
  return {
    address: (who) => `slack:${userOf(who)}`,
    channel: "slack:CSHARED",
    /** Starts a thread in the customer's channel, and returns it. */
    async start(who, text) {
      const event = fake.event(userOf(who), marked(text), { channel: "CSHARED" });
      await world.send(event);
      return { channel: "CSHARED", thread_ts: event.event.ts };
    },
    write: (who, thread, text) => world.dm(userOf(who), marked(text), thread),
    async press(who, { post }, label, typed?) {
      await world.press(userOf(who), post, label);
      if (typed !== undefined) await world.send(fake.submit(userOf(who), typed));
    },
    read: ({ channel, thread_ts }) =>
      fake
        .postsIn(channel)
        .filter((post) => post.thread_ts === thread_ts)
        .map(wrap),
    cards: () =>
      fake
        .postsIn("CTRIAGE")
        .filter((post) => !post.thread_ts)
        .map(wrap),
    under: ({ post }) => ({ channel: "CTRIAGE", thread_ts: post.ts }),
  };
}

function teamsSide(world) {
  const fake = world.teams;
  fake.channels[TEAMS_SHARED] = [PEOPLE.staff, PEOPLE.guest];
  const userOf = (who) => PEOPLE[who === "customer" ? "guest" : who];
  const activity = (who, written, where) => {
    const entities = [];
    const text = written.replace(MENTION, (_, other) => {
      const mentioned = {
        id: `29:${userOf(other)}`,
        aadObjectId: userOf(other),
        name: fake.users[userOf(other)].name,
      };
      entities.push({ type: "mention", text: `<at>${mentioned.name}</at>`, mentioned });
      return entities.at(-1).text;
    });
    const sent = text.startsWith("@bot ")
      ? fake.mention(userOf(who), text.slice(5), where)
      : fake.message(userOf(who), text, where);
    return { ...sent, entities: [...(sent.entities ?? []), ...entities] };
  };
  const wrap = (post) => ({
    post,
    get text() {
      return shownInTeams(post);
    },
    get buttons() {
      return actionsOf(post).map(({ title }) => title);
    },
  });
  const read = (thread) => fake.posts.filter(({ conversation }) => conversation === thread).map(wrap);
  return {
    address: (who) => `teams:${userOf(who)}`,
    channel: `teams:${TEAMS_SHARED}`,
    async start(who, text) {
      const first = activity(who, text, TEAMS_SHARED);
      await world.sendTeams(first);
      return first.conversation.id;
    },
    write: (who, thread, text) => world.sendTeams(activity(who, text, thread)),
    press: (who, { post }, label, typed?) => world.sendTeams(fake.press(userOf(who), post, label, { typed })),
    read,
    cards: () => read(TRIAGE),
    under: ({ post }) => `${TRIAGE};messageid=${post.id}`,
  };
}

const SIDES = { slack: slackSide, teams: teamsSide };

export const ARRANGEMENTS = Object.keys(SIDES).flatMap((front) =>
  Object.keys(SIDES).map((back) => [front, back]),
);

/** `front` is where the customer writes, in a channel linked to customer 5. `back` holds triage. */
export async function stage(frontName = "slack", backName = frontName, { env = {}, ...options } = {}) {
  const desk = {
    DESKHAND_TRIAGE: backName === "slack" ? "slack:CTRIAGE" : `teams:${TRIAGE}`,
    DESKHAND_LEADS: `slack:ULEAD,teams:${PEOPLE.lead}`,
    DESKHAND_STAFF: `slack:USTAFF,teams:${PEOPLE.staff}`,
  };
  const world = await slackWorld({ ...options, withTeams: true, env: { ...desk, ...env } });
  const [front, back] = [frontName, backName].map((name) => SIDES[name](world));
  await world.sendTeams(
    world.teams.activity(PEOPLE.lead, { type: "installationUpdate", action: "add" }, TRIAGE),
  );
  await world.link(front.channel, 5);
  return { world, front, back, last: (side, thread) => side.read(thread).at(-1) };
}
