import { request } from "node:http";
import { expect, test } from "vitest";
import { forPage } from "../../../adapters/web/render.ts";
import { newGuest, siteToken, visitor, webWorld } from "../../support/web.ts";

const said = (entries) => JSON.stringify(entries.map(({ body }) => body));

test("a reply reaches a stream on another process, a copy is stored once, and nobody else sees it", async () => {
  const world = await webWorld({ isDemo: false });
  const [first, second] = [world.serviceUrl, (await world.startAnother()).url];
  const token = await siteToken({ sub: "5" });
  const stream = visitor(second, token).events();
  expect((await stream.next()).value).toEqual([]);
  await Promise.all([1, 2].map(() => visitor(first, token).send({ text: "show my account" }, "same")));
  for await (const entries of stream) if (said(entries).includes("Dana Whitfield")) break;

  await world.settled();
  const history = await visitor(first, token).entries();
  expect(history.map(({ sender, trace }) => [sender, trace])).toEqual([
    ["web:customer-5", undefined],
    [null, undefined],
  ]);
  for (const other of [newGuest(), await siteToken({ sub: "6" })])
    expect(await visitor(first, other).entries()).toEqual([]);
});

test("a forged, expired or endless token, a demo's persona, and another site's page are refused", async () => {
  const world = await webWorld({ isDemo: false });
  const unsigned = `${btoa('{"alg":"none"}')}.${btoa('{"sub":"5","exp":9999999999}')}.`;
  const wrong = [
    await siteToken({ sub: "5" }, { secret: "another secret, of a fair length too" }),
    await siteToken({ sub: "5" }, { expires: "-1m" }),
    await siteToken({ sub: "5" }, { expires: null }),
    await siteToken({ sub: "5" }, { expires: Date.now() }),
    await siteToken({}),
    ...[unsigned, "demo.staff", "demo.customer:5", "guest.short", ""],
  ];
  for (const credential of wrong) {
    const { send, open } = visitor(world.serviceUrl, credential);
    expect([(await send({ text: "hi" })).status, (await open()).status], credential).toEqual([401, 401]);
  }
  expect(
    (await visitor(world.serviceUrl, newGuest(), { origin: "https://other.example" }).send({ text: "hi" }))
      .status,
  ).toBe(403);
  expect((await visitor(world.serviceUrl, newGuest()).send({ text: " " })).status).toBe(400);
  expect(await world.rows("select from inbox")).toEqual([]);
  expect((await fetch(`${world.serviceUrl}/chat`)).headers.get("content-security-policy")).toMatch(
    /frame-ancestors https:\/\/www\.example\.com$/,
  );
});

test("in the demo, choosing who you are works only under a local name and through no proxy", async () => {
  const world = await webWorld();
  const status = (path, headers) =>
    new Promise((resolve) =>
      request(world.serviceUrl + path, { headers }, (response) =>
        resolve(response.destroy().statusCode),
      ).end(),
    );
  for (const path of ["/chat/api/events", "/console/api/queue"]) {
    const tries = [{}, { host: "tunnel.example" }, { "x-forwarded-for": "192.0.2.1" }];
    expect(
      await Promise.all(tries.map((more) => status(path, { authorization: "Bearer demo.staff", ...more }))),
    ).toEqual([200, 401, 401]);
  }
});

test("Markdown becomes a few plain tags, with no HTML, image or script link", () => {
  const text =
    "**Hi** <img src=x> ![logo](https://a.example/x.png) [a](javascript:alert(1)) [b](https://b.example)";
  expect(
    forPage({ body: [{ type: "markdown", text }] }).body[0].markup.children[0].children.filter(
      (child) => child !== " ",
    ),
  ).toEqual([
    { tag: "strong", children: ["Hi"] },
    "<img src=x>",
    "logo",
    { tag: "span", children: ["a"] },
    { tag: "a", href: "https://b.example", children: ["b"] },
  ]);
});

test("a web chat's card links to its transcript in the console", async () => {
  const world = await webWorld({ env: { PUBLIC_URL: "https://desk.example" } });
  await visitor(world.serviceUrl, await siteToken({ sub: "5" })).send({ text: "I was charged twice" });
  await world.settled();
  expect(JSON.stringify(world.slack.postsIn("CTRIAGE"))).toContain(
    "https://desk.example/console#conversations/web:customer-5",
  );
});

test("a token's fault is named, and a customer who is not known yet is a guest of their own", async () => {
  const world = await webWorld({ isDemo: false });
  const as = async (...token) => visitor(world.serviceUrl, await siteToken(...token));
  const refusal = async (options) => (await (await as({ sub: "5" }, options)).open()).text();
  expect(await refusal({ secret: "another secret, of a fair length too" })).toContain("WEB_CHAT_SECRET");
  expect(await refusal({ expires: Date.now() })).toContain("must be in seconds");

  await (await as({ sub: "999" })).send({ text: "I want to talk to a person" });
  await world.settled();
  expect(await world.newTickets()).toMatchObject([{ customer_id: null }]);
  expect(said(await (await as({ sub: "999" })).entries())).toContain("passed this to our support team");
  expect(await (await as({ external_id: "999" })).entries()).toEqual([]);
});
