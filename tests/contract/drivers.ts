import { buttonsIn } from "../../adapters/terminal/render.ts";
import { buttonsOf, shown } from "../support/fake-slack.ts";
import { slackWorld, terminalWorld } from "../support/world.ts";

// A driver gives the contract one private chat for each of "staff", "guest" and any customer id.
// `say` and `press` return what the person sees: { text, buttons, posts, press(label) }.
// `cards()` returns the text of each new escalation card, and whether it calls on the leads.

async function slack(withModel) {
  const world = await slackWorld({ withModel });
  async function userFor(who) {
    if (typeof who !== "number") return `U${who.toUpperCase()}`;
    world.slack.users[`UC${who}`] = { real_name: `Customer ${who}`, team_id: `TC${who}` };
    await world.link(`UC${who}`, who);
    return `UC${who}`;
  }
  function seenBy(user, caused) {
    const posts = caused.filter((post) => post.channel === `D${user}`);
    return {
      posts: posts.length,
      text: posts.map(shown).join("\n"),
      buttons: posts.flatMap(buttonsOf).map((button) => button.text.text),
      press: async (label) => seenBy(user, await world.press(user, posts.at(-1), label)),
    };
  }
  return {
    ...world,
    async say(who, text) {
      const user = await userFor(who);
      // Slack turns an address into a link before we see it.
      return seenBy(user, await world.dm(user, text.replace(/[\w.]+@\w+\.\w+/g, "<mailto:$&|$&>")));
    },
    cards: () =>
      world.slack
        .postsIn("CTRIAGE")
        .filter((post) => !post.thread_ts)
        .map((post) => ({ text: shown(post), callsLeads: post.text.includes("<@ULEAD>") })),
  };
}

async function terminal(withModel) {
  const world = await terminalWorld({ withModel, env: { DESKHAND_LEADS: "slack:ULEAD" } });
  const cards = new Map();
  async function exchange(who, content) {
    const { reply, text, escalation } = await world.ask(who, content);
    if (escalation)
      cards.set(/#\d+/.exec(escalation)?.[0], {
        text: escalation,
        callsLeads: escalation.includes("@slack:ULEAD"),
      });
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

export const DRIVERS = { slack, terminal };
