import { generateKeyPair } from "jose";
import { describe, expect, test } from "vitest";
import { loadConfig } from "../../../src/app/config.ts";
import {
  APP_ID,
  OPEN,
  OTHER_TENANT,
  PEOPLE,
  shownInTeams,
  TENANT,
  TRIAGE,
} from "../../support/fake-teams.ts";
import { outsidePayloads } from "../../support/outside-data.ts";
import { serve } from "../../support/program.ts";
import { gate, until } from "../../support/servers.ts";
import { surroundings, teamsWorld } from "../../support/world.ts";
import { TEAMS_PAYLOADS } from "./payloads.ts";

const stored = (world) => world.rows("select key from inbox union all select key from adapter_state");

describe("authentication", () => {
  test("a bad token, a foreign tenant or host, and a malformed activity are refused, and nothing is stored", async () => {
    const world = await teamsWorld();
    const { teams } = world;
    const hello = teams.message(PEOPLE.member, "hello");
    const status = async (activity, token?) =>
      (await teams.deliver(world.serviceUrl, activity, token)).status;
    const elsewhere = "https://connector.invalid/";
    const stranger = (await generateKeyPair("RS256")).privateKey;

    expect({
      missing: await status(hello, null),
      garbage: await status(hello, "garbage"),
      expired: await status(hello, teams.sign({ exp: Math.floor(Date.now() / 1000) - 3600 })),
      wrongKey: await status(hello, teams.sign({ key: stranger })),
      otherApp: await status(hello, teams.sign({ aud: OTHER_TENANT })),
      emulators: await status(
        hello,
        teams.sign({
          iss: "https://sts.windows.net/d6d49420-f39b-4df7-a1dc-d59a935871db/",
          ver: "1.0",
          appid: APP_ID,
        }),
      ),
      otherAddress: await status({ ...hello, serviceUrl: `${teams.url}/emea/` }),
      foreignHost: await status({ ...hello, serviceUrl: elsewhere }, teams.sign({ serviceurl: elsewhere })),
      foreignTenant: await status({
        ...hello,
        conversation: { ...hello.conversation, tenantId: OTHER_TENANT },
      }),
      noTenant: await status({ ...hello, conversation: { id: "a:1" }, channelData: {} }),
      otherChannel: await status({ ...hello, channelId: "webchat" }),
      notJson: await status("{oops"),
      noConversation: await status({ ...hello, conversation: undefined }),
      noSender: await status({ ...hello, from: undefined }),
      unknownType: await status({ ...hello, type: "somethingNew" }),
    }).toEqual({
      ...{
        missing: 401,
        garbage: 401,
        expired: 401,
        wrongKey: 401,
        otherApp: 401,
        emulators: 401,
        otherAddress: 401,
      },
      ...{ foreignHost: 403, foreignTenant: 403, noTenant: 403, otherChannel: 403 },
      ...{ notJson: 400, noConversation: 400, noSender: 400, unknownType: 200 },
    });
    expect(await stored(world)).toEqual([]);
  });

  test.each([
    [{ TEAMS_TENANT_ID: TENANT, TEAMS_APP_SECRET: "x" }, "TEAMS_APP_ID must be"],
    [{ TEAMS_APP_ID: APP_ID, TEAMS_APP_SECRET: "x" }, "TEAMS_TENANT_ID must be"],
    [{ TEAMS_APP_ID: APP_ID, TEAMS_TENANT_ID: TENANT }, "TEAMS_APP_SECRET is needed"],
    [{ TEAMS_AUTH: "off", HOST: "0.0.0.0" }, "only when HOST is a loopback"],
    [{ TEAMS_AUTH: "false" }, "TEAMS_AUTH must be one of"],
    [{ DESKHAND_LEADS: "teams:lee@example.com" }, "Entra object id"],
  ])("is never switched off by %j", (environment, message) => {
    expect(() => loadConfig(environment)).toThrow(message);
  });

  test("start-up names a secret that Entra refuses", async () => {
    const world = await teamsWorld();
    await expect(world.startAnother({ TEAMS_APP_SECRET: "wrong" })).rejects.toThrow(
      /TEAMS_APP_SECRET \(AADSTS7000215\)/,
    );
  });

  test("when off, takes no token, sends none, and replies only to loopback", async () => {
    const world = await teamsWorld({
      env: {
        TEAMS_AUTH: "off",
        TEAMS_APP_ID: undefined,
        TEAMS_APP_SECRET: undefined,
        TEAMS_TENANT_ID: undefined,
      },
    });
    const { teams } = world;
    teams.needsToken = false;
    const hello = teams.message(PEOPLE.member, "hello");
    expect(
      (
        await teams.deliver(
          world.serviceUrl,
          { ...hello, serviceUrl: "https://smba.trafficmanager.net/amer/" },
          null,
        )
      ).status,
    ).toBe(403);
    expect((await teams.deliver(world.serviceUrl, hello, null)).status).toBe(200);
    await expect.poll(() => teams.posts.length).toBe(1);
  });

  test("a managed identity gets its token from the host", { tags: ["long"] }, async () => {
    const world = await surroundings({
      withTeams: true,
      env: { TEAMS_AUTH: "managed-identity", TEAMS_APP_SECRET: undefined },
    });
    await serve(world, { IDENTITY_ENDPOINT: `${world.teams.url}/identity`, IDENTITY_HEADER: "test" });
    expect(await world.sendTeams(world.teams.message(PEOPLE.member, "hello"))).toHaveLength(1);
  });
});

test("a channel thread is followed without mentions, a group chat after one, and other talk is left alone", async () => {
  const world = await teamsWorld({ policy: { tickets: { cards: "console" } } });
  const { teams } = world;
  const [{ conversation: thread }] = await world.sendTeams(teams.mention(PEOPLE.guest, "hello there", OPEN));
  expect(await world.sendTeams(teams.message(PEOPLE.guest, "The export crashes", thread))).toMatchObject([
    { conversation: thread },
  ]);
  expect(await world.sendTeams(teams.message(PEOPLE.member, "The export crashes", OPEN))).toEqual([]);

  const group = "19:group@thread.v2";
  await world.sendTeams(teams.mention(PEOPLE.member, "what can you do?", group));
  expect(await world.sendTeams(teams.message(PEOPLE.member, "The export crashes", group))).toMatchObject([
    { conversation: group },
  ]);
  expect(await world.sendTeams(teams.message(PEOPLE.guest, "The export crashes", group))).toEqual([]);
});

test("waiting messages can be edited and deleted, and the bot is seen typing meanwhile", async () => {
  const world = await teamsWorld({ withModel: true });
  const { teams } = world;
  const slow = gate();
  world.model.script(() => slow.wait().then(() => "Thirty days."));
  const send = (activity) => teams.deliver(world.serviceUrl, activity);
  await send(teams.message(PEOPLE.staff, "How long do tulips last?"));
  await until(() => slow.reached && teams.typing.length > 0);
  const [edited, deleted] = ["show customer 4", "show customer 6"].map((text) =>
    teams.message(PEOPLE.staff, text),
  );
  for (const activity of [
    edited,
    deleted,
    { ...edited, type: "messageUpdate", text: "show customer 5" },
    { ...deleted, type: "messageDelete" },
  ])
    await send(activity);
  slow.open();
  await world.settled();
  expect(teams.posts.map(shownInTeams)).toEqual(["Thirty days.", expect.stringContaining("Dana")]);
});

test("an installation gets one welcome, in a personal chat only; after a removal nothing is posted there", async () => {
  const world = await teamsWorld();
  const { teams } = world;
  for (const where of [undefined, OPEN, TRIAGE]) {
    await world.sendTeams(
      teams.activity(PEOPLE.member, { type: "installationUpdate", action: "add" }, where),
    );
    await world.sendTeams(
      teams.activity(
        PEOPLE.member,
        { type: "conversationUpdate", membersAdded: [{ id: `28:${APP_ID}` }] },
        where,
      ),
    );
  }
  expect(teams.posts).toMatchObject([
    { conversation: `a:${PEOPLE.member}`, activity: { text: expect.stringContaining("Hello") } },
  ]);

  await world.sendTeams(
    teams.activity(PEOPLE.lead, { type: "installationUpdate", action: "remove" }, TRIAGE),
  );
  await world.sendTeams(teams.message(PEOPLE.member, "I was charged twice"));
  expect(teams.postsIn(TRIAGE)).toEqual([]);
  expect(shownInTeams(teams.postsIn(`a:${PEOPLE.member}`).at(-1))).toContain("nobody has seen it yet");
});

test.each(["execute", "submit"])(
  "a card's %s action works once, also when redelivered under a new id",
  async (how) => {
    const world = await teamsWorld();
    const { teams } = world;
    const [offer] = await world.sendTeams(teams.message(PEOPLE.guest, "Do you ship to Iceland?"));
    const press = teams.press(PEOPLE.guest, offer, "Talk to a person", { how });
    const response = await teams.deliver(world.serviceUrl, press);
    expect(await response.text()).toEqual(
      how === "execute" ? expect.stringContaining('"statusCode":200') : "",
    );
    await world.sendTeams(press);
    await world.sendTeams({ ...press, id: "f:another" });
    expect(await world.newTickets()).toHaveLength(1);
    expect(teams.postsIn(TRIAGE)).toHaveLength(1);
  },
);

test.each([
  ["member", true],
  ["guest", false],
  ["external", false],
])("with teams:members, a %s is staff: %s", async (who, isStaff) => {
  const world = await teamsWorld({ env: { DESKHAND_STAFF: "teams:members" } });
  const posts = await world.sendTeams(world.teams.message(PEOPLE[who], "show customer 5"));
  expect(JSON.stringify(posts).includes("Dana")).toBe(isStaff);
});

/** Recordings come with no expectations, so each gets the one that its fields call for. */
function withExpectations(activities) {
  const threads = new Set();
  return activities
    .toSorted((a, b) => a.id.localeCompare(b.id))
    .map((payload) => {
      const { type, text, conversation } = payload;
      const isAnswered =
        type === "message" &&
        text &&
        (text.startsWith("<at>") || !conversation.isGroup || threads.has(conversation.id));
      if (isAnswered) threads.add(conversation.id);
      return { kind: `${type} ${text}`, payload, isAnswered };
    });
}

const recorded = outsidePayloads("teams");
const SOURCES = [
  { source: "our own", cases: TEAMS_PAYLOADS, conversations: 3 },
  ...(recorded ? [{ source: "recorded", cases: withExpectations(recorded), conversations: 6 }] : []),
];

test.each(SOURCES)(
  "$source payloads: messages for the bot are answered once in place, and the rest acknowledged",
  async ({ cases, conversations }) => {
    const world = await teamsWorld({
      env: { TEAMS_ALLOWED_TENANTS: cases[0].payload.conversation.tenantId },
    });
    await world.sendTeams(
      world.teams.activity(PEOPLE.lead, { type: "installationUpdate", action: "add" }, TRIAGE),
    );
    const answeredIn = new Set();
    for (const { kind, payload, isAnswered, readAs } of cases) {
      const local = { ...payload, serviceUrl: world.teams.serviceUrl };
      const places = [...(await world.sendTeams(local)), ...(await world.sendTeams(local))]
        .map((post) => post.conversation)
        .filter((conversation) => conversation !== TRIAGE);
      expect(places, kind).toEqual(isAnswered ? [payload.conversation.id] : []);
      for (const place of places) answeredIn.add(place);
      if (readAs)
        expect(await world.rows("select content ->> 'text' as text from inbox"), kind).toContainEqual({
          text: readAs,
        });
    }
    expect(answeredIn.size).toBe(conversations);
  },
);
