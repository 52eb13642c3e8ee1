import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "vite";
import { describe, expect, test } from "vitest";
import { packagePath } from "../../src/infra/package-path.ts";
import { hasNoBrowser, useBrowser } from "../support/browser.ts";
import { colleague, sessionFor, streamServer } from "../support/live.ts";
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
     listenToServer();`,
  );
  const lib = { entry, formats: ["iife"], name: "page" };
  const [{ output }] = await build({ configFile: false, logLevel: "error", build: { lib, write: false } });
  return `<body><script>${output[0].code}</script>`;
}

describe.skipIf(hasNoBrowser)("the console's stream in a browser", () => {
  const { open } = useBrowser();
  const heardBy = (tab) => tab.evaluate(() => globalThis.heard);
  const lastHeardBy = (tabs) => Promise.all(tabs.map(async (tab) => (await heardBy(tab)).at(-1)));
  const allHear = (tabs, type) => expect.poll(() => lastHeardBy(tabs)).toEqual(tabs.map(() => type));

  async function setUp() {
    const server = await streamServer();
    const html = await listeningPage();
    server.app.get("/", (_request, response) => response.send(html));
    const context = (await open("data:text/html,")).context();
    return {
      server,
      context,
      async signIn() {
        const value = await sessionFor(server.db, colleague("Ada"));
        await context.addCookies([{ name: "deskhand_session", value, url: server.url }]);
      },
      async newTab() {
        const tab = await context.newPage();
        await tab.goto(server.url);
        return tab;
      },
      change: () => server.rows("update tickets set priority = 'low' where id = 1"),
      cut() {
        for (const response of server.responses) response.destroy();
      },
    };
  }

  test("seven tabs share one stream, which outlasts its tab, a blink, an outage and a sign-out", async () => {
    const { server, context, signIn, newTab, change, cut } = await setUp();
    await context.clock.install();
    await signIn();
    const tabs = [];
    while (tabs.length < 7) tabs.push(await newTab());
    await allHear(tabs, "ready");
    await until(() => server.responses.size === 1);
    await change();
    await allHear(tabs, "changed");

    for (const tab of tabs.splice(2)) await tab.close();
    await allHear(tabs, "ready");
    await change();
    await allHear(tabs, "changed");
    cut();
    await allHear(tabs, "ready");
    await context.clock.runFor(5000);
    expect(await heardBy(tabs[0])).not.toContain("offline");

    const inTime = (type) =>
      until(async () => {
        await context.clock.runFor(1000);
        return (await lastHeardBy(tabs)).every((last) => last === type);
      });
    server.isDown = true;
    cut();
    await inTime("offline");
    server.isDown = false;
    await inTime("ready");

    await server.rows("delete from sign_ins");
    await allHear(tabs, "signed_out");
    await signIn();
    const signedInAgain = await newTab();
    await allHear([...tabs, signedInAgain], "ready");
    expect(await heardBy(signedInAgain)).not.toContain("signed_out");
  });

  test("without Web Locks, only a tab in view holds a stream", async () => {
    const { server, context, signIn, newTab, change } = await setUp();
    await context.addInitScript(() => delete Navigator.prototype.locks);
    await signIn();
    const tab = await newTab();
    const become = (value) =>
      tab.evaluate((value) => {
        Object.defineProperty(document, "visibilityState", { value, configurable: true });
        document.dispatchEvent(new Event("visibilitychange"));
      }, value);
    await allHear([tab], "ready");
    await change();
    await allHear([tab], "changed");
    await become("hidden");
    await until(() => server.responses.size === 0);
    await become("visible");
    await allHear([tab], "ready");
  });
});
