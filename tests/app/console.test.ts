import { expect, test } from "vitest";
import { shown } from "../support/fake-slack.ts";
import { slackWorld } from "../support/world.ts";

const PAGES = [
  "me",
  "queue",
  "search?q=dana",
  "reports",
  "gaps",
  "failures",
  "channels",
  "health",
  `conversations/${crypto.randomUUID()}`,
];

function call(world, path, { body = undefined, ...headers } = {}) {
  const sending = body && { method: "POST", body: JSON.stringify(body) };
  return fetch(`${world.serviceUrl}/console/api/${path}`, {
    ...sending,
    headers: { "content-type": "application/json", ...headers },
  });
}

async function linkFor(world, user) {
  await world.mention(user, "COPEN", "console");
  return /sign-in=([\w-]+)/.exec(world.slack.postsIn(`D${user}`).map(shown).at(-1))?.[1];
}

async function signedIn(world, user) {
  const response = await call(world, "sign-in", { body: { secret: await linkFor(world, user) } });
  return response.headers.get("set-cookie");
}

test("only staff get a link, in private, and it works once", async () => {
  const world = await slackWorld({ isDemo: false, env: { PUBLIC_URL: "https://desk.example" } });
  expect(await linkFor(world, "UGUEST")).toBeUndefined();
  const [secret, stale] = [await linkFor(world, "USTAFF"), await linkFor(world, "USTAFF")];
  expect(JSON.stringify(world.slack.postsIn("COPEN"))).not.toContain("sign-in");
  expect((await call(world, "me", { cookie: `deskhand_session=${secret}` })).status).toBe(401);

  const first = await call(world, "sign-in", { body: { secret } });
  expect(first.headers.get("set-cookie")).toMatch(/HttpOnly; Secure; SameSite=Strict/);
  await world.rows("update sign_ins set expires_at = now() where kind = 'link'");
  for (const refused of [secret, stale, "forged"])
    expect((await call(world, "sign-in", { body: { secret: refused } })).status).toBe(401);
});

test("no route answers without a sign-in, to another site, or to someone who is staff no more", async () => {
  const world = await slackWorld({ isDemo: false });
  const cookie = await signedIn(world, "USTAFF");
  const statuses = async (headers) =>
    new Set(await Promise.all(PAGES.map(async (path) => (await call(world, path, headers)).status)));
  expect(await statuses({ cookie })).toEqual(new Set([200]));
  expect(await statuses({})).toEqual(new Set([401]));
  expect(await statuses({ cookie, origin: "https://other.example" })).toEqual(new Set([403]));
  for (const path of ["queue", "failures", "channels"])
    expect((await call(world, path, { body: {} })).status).toBe(401);
  expect((await call(world, "channels", { cookie, body: { id: "slack:COPEN", mode: "off" } })).status).toBe(
    403,
  );
  await world.restart({ DESKHAND_STAFF: "slack:UMEMBER" });
  expect(await statuses({ cookie })).toEqual(new Set([401]));
});

test("a reply from the console reaches Slack once, and a failed post can be retried", async () => {
  const world = await slackWorld({ isDemo: false });
  const cookie = await signedIn(world, "ULEAD");
  const [card] = await world.dm("UGUEST", "I was charged twice");
  const [{ id, conversationId }] = await (await call(world, "queue", { cookie })).json();
  world.slack.fault("chat.postMessage", {
    error: "is_archived",
    when: ({ channel }) => channel === "DUGUEST",
  });
  await Promise.all(
    [1, 2].map(() =>
      call(world, "queue", { cookie, body: { id, action: "reply", text: "Refunded", key: "same" } }),
    ),
  );
  await world.settled();
  const [failed] = await (await call(world, "failures", { cookie })).json();
  await call(world, "failures", { cookie, body: { id: failed.rows[0].id } });
  await world.settled();

  expect(world.slack.postsIn("DUGUEST").map(shown).slice(1)).toEqual([
    "Lee Lead from our support team:\nRefunded",
  ]);
  expect(shown(card)).toContain("Lee Lead");
  const entries = await (await call(world, `conversations/${conversationId}`, { cookie })).json();
  expect(entries.map(({ trace }) => trace?.[0].node)).toEqual([undefined, "router", undefined]);
});
