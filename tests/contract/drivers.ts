import { buttonsIn, replyAsText, say } from "../../src/domain/reply.ts";
import { BOT, buttonsOf, shown } from "../support/fake-slack.ts";
import { actionsOf, OPEN, PEOPLE, shownInTeams, TRIAGE } from "../support/fake-teams.ts";
import { newGuest, siteToken, visitor, webWorld } from "../support/web.ts";
import { slackWorld, teamsWorld, terminalWorld } from "../support/world.ts";

// Every driver gives:
//   say(who, text)  writes in private as "staff", "guest" or a customer's id, and returns what that person sees:
//                   { posts, text, buttons, press(label) }
//   cards()         each card: { text, callsLeads }
// A chat platform's driver also gives:
//   say(who, text, { inOpen, copies })  mentions the bot where others can read, or delivers the message repeatedly;
//                                       `openText` is what the others see
//   rateLimit()                         turns the next post away

/** All that a chat platform's driver needs to supply. */
function chatDriver(world, { userFor, message, press, send, placeOf, text, buttons, ...rest }) {
  async function exchange(user, payload, copies = 1) {
    const caused = [];
    for (let copy = 0; copy < copies; copy++) {
      if (copy === 2) await world.restart();
      caused.push(...(await send(payload)));
    }
    const posts = caused.filter((post) => placeOf(post) === user);
    return {
      posts: posts.length,
      text: posts.map(text).join("\n"),
      openText: caused
        .filter((post) => placeOf(post) === "open")
        .map(text)
        .join("\n"),
      buttons: posts.flatMap(buttons),
      press: (label) => exchange(user, press(user, posts.at(-1), label)),
    };
  }
  return {
    ...world,
    ...rest,
    async say(who, words, { inOpen = false, copies = 1 } = {}) {
      const user = await userFor(who);
      return exchange(user, message(user, words, inOpen), copies);
    },
  };
}

function cardsIn(slack) {
  const cards = slack.postsIn("CTRIAGE").filter((post) => !post.thread_ts);
  return cards.map((post) => ({ text: shown(post), callsLeads: post.text.includes("<@ULEAD>") }));
}

async function slack(withModel) {
  const world = await slackWorld({ withModel });
  const fake = world.slack;
  return chatDriver(world, {
    async userFor(who) {
      if (typeof who !== "number") return `U${who.toUpperCase()}`;
      fake.users[`UC${who}`] = { real_name: `Customer ${who}`, team_id: `TC${who}` };
      await world.link(`UC${who}`, who);
      return `UC${who}`;
    },
    message(user, words, inOpen) {
      // Slack turns an address into a link before we see it.
      const text = words.replace(/[\w.]+@\w+\.\w+/g, "<mailto:$&|$&>");
      return inOpen ? fake.event(user, `<@${BOT}> ${text}`, { channel: "COPEN" }) : fake.event(user, text);
    },
    press: fake.press,
    send: world.send,
    placeOf: ({ channel }) => (channel === "COPEN" ? "open" : channel.slice(1)),
    text: shown,
    buttons: (post) => buttonsOf(post).map((button) => button.text.text),
    rateLimit: () => fake.fault("chat.postMessage", { status: 429 }),
    cards: () => cardsIn(fake),
  });
}

async function teams(withModel) {
  const world = await teamsWorld({ withModel });
  const fake = world.teams;
  return chatDriver(world, {
    async userFor(who) {
      if (typeof who !== "number") return PEOPLE[who];
      fake.users[`customer-${who}`] = { name: `Customer ${who}`, userRole: "guest" };
      await world.link(`teams:customer-${who}`, who);
      return `customer-${who}`;
    },
    message: (user, words, inOpen) =>
      inOpen ? fake.mention(user, words, OPEN) : fake.message(user, `<p>${words}</p>`),
    press: fake.press,
    send: world.sendTeams,
    placeOf: ({ conversation }) => (conversation.startsWith(OPEN) ? "open" : conversation.slice(2)),
    text: shownInTeams,
    buttons: (post) => actionsOf(post).map(({ title }) => title),
    rateLimit: () => fake.fault({ status: 429 }),
    cards: () =>
      fake.posts
        .filter(({ conversation }) => conversation === TRIAGE)
        .map((post) => ({
          text: shownInTeams(post),
          callsLeads: JSON.stringify(post).includes(`"mentioned":{"id":"${PEOPLE.lead}"`),
        })),
  });
}

async function terminal(withModel) {
  const world = await terminalWorld({ withModel, env: { DESKHAND_LEADS: "slack:ULEAD" } });
  const cards = new Map();
  async function exchange(who, content) {
    const { reply, text, escalation } = await world.ask(who, content);
    const ticket = /#\d+/.exec(escalation)?.[0];
    if (ticket && !cards.has(ticket))
      cards.set(ticket, { text: escalation, callsLeads: escalation.includes("@slack:ULEAD") });
    const buttons = buttonsIn(reply);
    return {
      posts: 1,
      text,
      buttons: buttons.map(({ label }) => label),
      press: (label) =>
        exchange(who, { text: "", press: buttons.find((button) => button.label === label).press }),
    };
  }
  return { ...world, say: exchange, cards: () => [...cards.values()] };
}

/** Customers by the site's token, and staff as the demo has them. Triage is in Slack. */
async function web(withModel) {
  const world = await webWorld({ withModel });
  const guest = newGuest();
  const textOf = (markup) => (typeof markup === "string" ? markup : markup.children.map(textOf).join(""));
  async function exchange(who, content) {
    const credential =
      typeof who === "number" ? await siteToken({ sub: `${who}` }) : who === "guest" ? guest : "demo.staff";
    const page = visitor(world.serviceUrl, credential);
    const before = (await page.entries()).length;
    await page.send(content);
    await world.settled();
    const posts = (await page.entries()).slice(before).filter(({ sender }) => sender === null);
    const reply = posts
      .flatMap(({ body }) => body)
      .map((part) => (part.markup ? say(textOf(part.markup)) : part));
    const buttons = buttonsIn(reply);
    return {
      posts: posts.length,
      text: replyAsText(reply),
      buttons: buttons.map(({ label }) => label),
      press: (label) => exchange(who, { press: buttons.find((button) => button.label === label).press }),
    };
  }
  return { ...world, say: (who, text) => exchange(who, { text }), cards: () => cardsIn(world.slack) };
}

export const CHAT_DRIVERS = { slack, teams };
export const DRIVERS = { ...CHAT_DRIVERS, terminal, web };
export const ONE_DRIVER = { slack };

/** Each of these drivers with no model and with one, or only as `withModels` says. */
export function setups(drivers, withModels = [false, true]) {
  return Object.entries(drivers).flatMap(([name, driver]) =>
    withModels.map((withModel) => ({
      name: `${name}, with ${withModel ? "a" : "no"} model`,
      open: () => driver(withModel),
    })),
  );
}
