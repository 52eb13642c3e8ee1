import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "vite";
import { describe, expect, test } from "vitest";
import { packagePath } from "../../src/infra/package-path.ts";
import { findSession } from "../../src/people/sign-ins.ts";
import { hasNoBrowser, useBrowser } from "../support/browser.ts";
import { colleague, openStream, sessionFor, streamServer } from "../support/live.ts";
import { scratchFolder, until } from "../support/servers.ts";

/** A page that only listens, and notes the type of each event in `heard`. */
async function listeningPage() {
  const entry = join(scratchFolder(), "page.js");
  const from = (...path) => JSON.stringify(packagePath(...path));
  writeFileSync(
    entry,
    `import { h, render } from ${from("node_modules/preact/dist/preact.mjs")};
     import { useEvents } from ${from("adapters/web/browser/console/events.ts")};
     import { listenToServer } from ${from("adapters/web/browser/console/stream.ts")};
     globalThis.heard = [];
     render(h(() => useEvents(({ type }) => heard.push(type))), document.body);
     listenToServer("Ada");`,
  );
  const lib = { entry, formats: ["iife"], name: "page" };
  const [{ output }] = await build({ configFile: false, logLevel: "error", build: { lib, write: false } });
  return `<body><script>${output[0].code}</script>`;
}

describe.skipIf(hasNoBrowser)("the console's stream in a browser", () => {
  const { open } = useBrowser();
  const heardBy = (tab) => tab.evaluate(() => globalThis.heard);
  const lastHeardBy = (tabs) => Promise.all(tabs.map(async (tab) => (await heardBy(tab)).at(-1)));
  const allHear = (tabs, type) =>
    expect.poll(() => lastHeardBy(tabs), { interval: 10 }).toEqual(tabs.map(() => type));
  const become = (tab, state) =>
    tab.evaluate((value) => {
      Object.defineProperty(document, "visibilityState", { value, configurable: true });
      document.dispatchEvent(new Event("visibilitychange"));
    }, state);

  async function setUp() {
    const server = await streamServer();
    const html = await listeningPage();
    server.app.get("/", (_request, response) => response.send(html));
    server.app.get("/console/api/me", async ({ headers }, response) => {
      const session = await findSession(server.db, headers.cookie.split("=")[1]);
      response.status(session ? 200 : 401).json({});
    });
    const context = (await open("data:text/html,")).context();
    return {
      server,
      context,
      async signIn() {
        const value = await sessionFor(server.db, colleague("Ada"));
        await context.addCookies([{ name: "deskhand_session", value, url: server.url }]);
      },
      async newTab(prepare = () => {}) {
        const tab = await context.newPage();
        await tab.addInitScript(prepare);
        await tab.goto(server.url);
        return tab;
      },
      change: () => server.rows("update tickets set priority = 'low' where id = 1"),
      cut() {
        for (const response of server.responses) response.destroy();
      },
    };
  }

  test("tabs share one stream, which outlasts its tab, a blink, an outage and an older sign-in", async () => {
    const { server, context, signIn, newTab, change, cut } = await setUp();
    await context.clock.install();
    await signIn();
    const first = await newTab();
    await allHear([first], "ready");
    const [stream] = server.responses;
    const bo = await openStream(server.url, await sessionFor(server.db, colleague("Bo")));
    await bo.post("answering", { ticketId: 1, isAnswering: true });
    await allHear([first], "answering");

    // Opening a tab, or going from one to another, has no other tab load anything again.
    const tabs = [await newTab(), await newTab()];
    await allHear(tabs, "answering");
    for (const tab of [first, ...tabs]) await become(tab, "visible");
    await change();
    await allHear([first, ...tabs], "changed");
    for (const tab of [first, ...tabs]) expect(await heardBy(tab)).toEqual(["ready", "answering", "changed"]);
    await bo.post("answering", { ticketId: 1, isAnswering: false });
    bo.leave();
    await allHear(tabs, "answering");
    await until(() => server.responses.size === 1);
    expect(server.responses.has(stream)).toBe(true);

    const inTime = (type) =>
      until(async () => {
        await context.clock.runFor(1000);
        return (await lastHeardBy(tabs)).every((last) => last === type);
      });
    // As a frozen tab does, it keeps the lock and says nothing.
    await first.evaluate(() => {
      BroadcastChannel.prototype.postMessage = () => {};
    });
    await inTime("ready");
    await until(() => !server.responses.has(stream));
    await first.close();
    await change();
    await allHear(tabs, "changed");
    cut();
    await allHear(tabs, "ready");
    await context.clock.runFor(3000);
    expect(await heardBy(tabs[0])).not.toContain("offline");

    server.isDown = true;
    cut();
    await inTime("offline");
    tabs.push(await newTab());
    await allHear(tabs, "offline");
    server.isDown = false;
    await inTime("ready");

    await signIn();
    await change();
    await allHear(tabs, "changed");
    await server.rows("delete from sign_ins where expires_at < (select max(expires_at) from sign_ins)");
    await allHear(tabs, "ready");
    expect((await Promise.all(tabs.map(heardBy))).flat()).not.toContain("signed_out");

    const last = tabs.pop();
    for (const tab of tabs) await tab.close();
    await until(() => last.evaluate(async () => (await navigator.locks.query()).pending.length === 0));
    await until(() => server.responses.size === 1);
    await server.rows("delete from sign_ins");
    await allHear([last], "signed_out");
    await last.close();

    // Without Web Locks, only a tab in view holds a stream.
    await signIn();
    const alone = await newTab(() => delete Navigator.prototype.locks);
    await allHear([alone], "ready");
    await change();
    await allHear([alone], "changed");
    await become(alone, "hidden");
    await until(() => server.responses.size === 0);
    await become(alone, "visible");
    await allHear([alone], "ready");
  });
});
