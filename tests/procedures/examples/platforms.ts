import { expect, inject } from "vitest";
import { buttonsIn, replyAsText } from "../../../src/domain/reply.ts";
import { buttonsOf, shown } from "../../support/fake-slack.ts";
import { actionsOf, PEOPLE, shownInTeams, TRIAGE } from "../../support/fake-teams.ts";
import { siteToken, visitor } from "../../support/web.ts";
import { surroundings } from "../../support/world.ts";
import { httpShop } from "./shop.ts";

// A chat is one person's view of one place. Nothing here waits for the service, which may be about to die.
//   posts()     what the bot has posted there, each as { text, labels, press(label) }
//   send(text)  gives the service's response, as `press` does

const SECRET = "a secret that the shop's site signs with";

function slackChat(world, user, channel) {
  const { slack } = world;
  return {
    send: (text) => world.deliver(slack.event(user, text)),
    posts: async () =>
      structuredClone(slack.postsIn(channel)).map((post) => ({
        text: shown(post),
        labels: buttonsOf(post).map((button) => button.text.text),
        press: (label) => world.deliver(slack.press(user, post, label)),
      })),
  };
}

function teamsChat(world, user, isHere) {
  const { teams } = world;
  const deliver = (activity) => teams.deliver(world.serviceUrl, activity);
  return {
    send: (text) => deliver(teams.message(user, `<p>${text}</p>`)),
    posts: async () =>
      structuredClone(teams.posts.filter(({ conversation }) => isHere(conversation))).map((post) => ({
        text: shownInTeams(post),
        labels: actionsOf(post).map(({ title }) => title),
        press: (label) => deliver(teams.press(user, post, label)),
      })),
  };
}

function webChat(world, token) {
  const page = () => visitor(world.serviceUrl, token);
  return {
    send: (text) => page().send({ text }),
    posts: async () =>
      (await page().entries())
        .filter(({ sender }) => sender === null)
        .map(({ body }) => ({
          text: replyAsText(body),
          labels: buttonsIn(body).map(({ label }) => label),
          press: (label) => page().send({ press: buttonsIn(body).find((one) => one.label === label).press }),
        })),
  };
}

const PLATFORMS = {
  Slack: {
    async chats(world) {
      await world.link("UCUSTOMER", 12345);
      return {
        priya: slackChat(world, "UCUSTOMER", "DUCUSTOMER"),
        triage: slackChat(world, "ULEAD", "CTRIAGE"),
      };
    },
  },
  Teams: {
    withTeams: true,
    env: { DESKHAND_TRIAGE: `teams:${TRIAGE}`, DESKHAND_LEADS: `teams:${PEOPLE.lead}` },
    async chats(world) {
      world.teams.users.priya = { name: "Priya", userRole: "guest" };
      await world.link("teams:priya", 12345);
      return {
        priya: teamsChat(world, "priya", (id) => id.endsWith("priya")),
        triage: teamsChat(world, PEOPLE.lead, (id) => id === TRIAGE),
      };
    },
  },
  "the web": {
    env: { WEB_CHAT_ORIGINS: "https://www.example.com", WEB_CHAT_SECRET: SECRET },
    chats: async (world) => ({
      priya: webChat(world, await siteToken({ sub: "12345" }, { secret: SECRET })),
      triage: slackChat(world, "ULEAD", "CTRIAGE"),
    }),
  },
};

export const SETUPS = Object.keys(PLATFORMS).flatMap((platform) =>
  [false, true].map((withModel) => ({
    platform,
    withModel,
    name: `${platform}, with ${withModel ? "a" : "no"} model`,
  })),
);

/** The example shop, Priya and a lead on one platform, with no service yet. */
export async function shopWorld({ platform, withModel }) {
  const { chats, withTeams, env } = PLATFORMS[platform];
  const shop = await httpShop();
  const world = await surroundings({
    withModel,
    withTeams,
    env: { ...env, REDIS_URL: inject("redisUrl") },
    policy: { ...shop.policy, flood: { messages_a_minute: 600 } },
  });
  const { priya, triage } = await chats(world);

  async function buttonIn(chat, label) {
    const post = (await chat.posts()).findLast(({ labels }) => labels.includes(label));
    expect(post, `a post with “${label}”`).toBeDefined();
    return () => post.press(label);
  }

  return Object.assign(world, {
    shop,
    triage,
    /** `modelStep` is what a model answers, however often it is asked. */
    says(text, modelStep = "Thanks for writing.") {
      if (world.model) world.model.unscripted = modelStep;
      return priya.send(text);
    },
    /** These find the latest such button, and give what presses it. */
    priyasButton: (label) => buttonIn(priya, label),
    leadsButton: (label) => buttonIn(triage, label),
    /** Returns the texts that Priya gets because of `act`. */
    async answersTo(act) {
      const before = (await priya.posts()).length;
      await act();
      await world.settled();
      return (await priya.posts()).slice(before).map(({ text }) => text);
    },
  });
}
