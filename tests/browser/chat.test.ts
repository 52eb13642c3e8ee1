import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import {
  accessibilityFaults,
  fitsWidth,
  HOSTILE,
  hasNoBrowser,
  PHONE,
  picture,
  useBrowser,
} from "../support/browser.ts";
import { listen } from "../support/servers.ts";
import { newGuest, siteToken, visitor, webWorld } from "../support/web.ts";

const ROUGH_STYLES = `body { transform: translateZ(0); height: 3000px }
  button { width: 100% } iframe, deskhand-chat { display: none !important }
  * { font-size: 30px !important; color: red !important; letter-spacing: 4px !important; opacity: 1 !important }`;

describe.skipIf(hasNoBrowser)("the web chat", () => {
  const { open } = useBrowser();

  /** A site with rough styles and a strict content policy. Its `attributes` are those of the tag on its next page. */
  async function shopWith(attributes, policy = {}) {
    const { url } = await listen(({ url: path }, _body, response) => {
      if (path === "/site.css") return response.setHeader("content-type", "text/css").end(ROUGH_STYLES);
      const ours = world.serviceUrl;
      response
        .setHeader("content-type", "text/html")
        .setHeader(
          "content-security-policy",
          `default-src 'none'; style-src 'self'; script-src ${ours}; frame-src ${ours}; require-trusted-types-for 'script'`,
        )
        .end(`<!doctype html><meta name="viewport" content="width=device-width"><link rel="stylesheet" href="/site.css">
          <h1>A shop</h1><script src="${ours}/chat.js" ${site.attributes} async></script>`);
    });
    const site = { url: url.replace("127.0.0.1", "localhost"), attributes };
    const world = await webWorld({ isDemo: false, env: { WEB_CHAT_ORIGINS: site.url }, policy });
    return { world, site };
  }

  function partsOf(shop) {
    const chat = shop.frameLocator("iframe");
    const box = chat.getByRole("textbox");
    return {
      chat,
      box,
      log: chat.getByRole("log"),
      launcher: shop.locator(".launcher"),
      say: (text) => box.fill(text).then(() => box.press("Enter")),
      setToken: (token) =>
        shop.locator("script").evaluate((tag, value) => {
          if (value) tag.dataset.token = value;
          else delete tag.dataset.token;
        }, token),
    };
  }

  const written = async (world) =>
    (
      await world.rows(
        "select sender, content ->> 'text' as text from inbox where sender like 'web:%' order by id",
      )
    ).map(({ sender, text }) => `${sender.replace(/guest-.*/, "guest")} ${text}`);

  test("a draft and unsent messages outlast a cut and the page, go once and in order, and stay their writer's", async () => {
    const { world, site } = await shopWith(`data-token="${await siteToken({ sub: "5" })}"`);
    const shop = await open(site.url);
    const { chat, box, log, launcher, say, setToken } = partsOf(shop);
    await launcher.press("Enter");
    await chat.locator("textarea:focus").waitFor();
    await log.getByText("Ask me a question").waitFor();

    // The first arrives, but its answer is lost.
    await shop.route("**/chat/api/messages", async (route) => {
      if (route.request().postDataJSON().text === "hello") await route.fetch();
      await route.abort();
    });
    await shop.route("**/chat/api/events*", (route) => route.abort());
    // As in the oldest browsers that the chat supports.
    await shop.addInitScript(() => {
      delete AbortSignal.any;
      delete ReadableStream.prototype[Symbol.asyncIterator];
      for (const name of ["role", "ariaLabel", "ariaExpanded"]) delete Element.prototype[name];
    });
    await shop.reload();
    await box.waitFor();
    expect(await shop.evaluate(() => document.activeElement.tagName)).toBe("BODY");
    for (const text of ["hello", HOSTILE, "a mistake"]) await say(text);
    await expect.poll(() => log.getByText("Not sent yet").count()).toBe(3);
    expect(await chat.getByText("Support cannot be reached").count()).toBe(1);
    await log.getByRole("button", { name: "Take back" }).last().click();
    expect(await box.inputValue()).toBe("a mistake");
    await picture(shop, "chat-failed");
    expect(await accessibilityFaults(shop.frames()[1])).toEqual([]);
    await shop.goto("about:blank");
    await shop.unrouteAll();

    site.attributes = `data-token="${await siteToken({ sub: "6" })}"`;
    await shop.goto(site.url);
    await log.getByText("Ask me a question").waitFor();
    expect([await box.inputValue(), await log.getByRole("article").count()]).toEqual(["", 1]);
    expect(await written(world)).toEqual(["web:customer-5 hello"]);

    await launcher.click();

    // Their token is a new one, and they do not open the chat.
    site.attributes = `data-token="${await siteToken({ sub: "5" }, { expires: "2h" })}"`;
    await shop.reload();
    await expect.poll(() => written(world)).toEqual(["web:customer-5 hello", `web:customer-5 ${HOSTILE}`]);
    await shop.getByRole("button", { name: "Support · new reply" }).waitFor();
    await setToken(null);
    await shop.getByRole("button", { name: "Support", exact: true }).click();
    await log.getByText("Ask me a question").waitFor();
    expect([await box.inputValue(), await log.getByRole("article").count()]).toEqual(["", 1]);
    await setToken(await siteToken({ sub: "5" }));
    await log.getByText(HOSTILE).waitFor();
    await log.getByText("Sent", { exact: true }).waitFor();
    expect(await box.inputValue()).toBe("a mistake");

    const otherTab = await shop.context().newPage();
    await otherTab.goto(`${site.url}#support-chat`);
    await partsOf(otherTab).log.getByText(HOSTILE).waitFor();
    await shop.context().setOffline(true);
    await partsOf(otherTab).say("from the other tab");
    await log.getByText("from the other tab").waitFor();
    await box.press("Enter");
    await otherTab.close();
    await chat.getByText("You are offline. We will keep trying").waitFor();
    await shop.context().setOffline(false);
    await expect
      .poll(async () => (await written(world)).slice(2))
      .toEqual(["web:customer-5 from the other tab", "web:customer-5 a mistake"]);

    await setToken(await siteToken({ sub: "5" }, { expires: "-1h" }));
    await chat.getByText("Your sign-in has expired").waitFor();
    await say("too late");
    await chat.getByText("Reload the page. Your unsent messages are kept.").waitFor();
    expect(await chat.getByText("keep trying").count()).toBe(0);
  });

  test("it says who answers, carries files both ways, leaves a reader in place, and follows a linked guest who signs in", async () => {
    const { world, site } = await shopWith(
      'data-label="Acme help" data-greeting="Welcome to Acme." data-color="#0a7d55"',
    );
    const shop = await open(site.url);
    const { chat, log, launcher, say, setToken } = partsOf(shop);
    await launcher.click();
    await log.getByText("Welcome to Acme.").waitFor();
    await chat.getByText("Deskhand, our bot, is answering").waitFor();
    expect(await chat.getByRole("button", { name: "Attach files" }).count()).toBe(0);
    await log.evaluate((element) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File(["a"], "a.png"));
      element.dispatchEvent(new DragEvent("drop", { bubbles: true, dataTransfer }));
    });
    await chat.getByText("Sign in on this site to attach files.").waitFor();
    await say("I want to talk to a person");
    await chat.getByText("Waiting for our team").waitFor();
    const [{ id, requester }] = await world.newTickets();
    await world.link(requester, 5);
    await world.dm("ULEAD", `reply ${id}: Hello, how can I help?`);
    const name = (await chat.getByText("has your conversation").innerText()).split(" has ")[0];
    await log
      .getByRole("article")
      .filter({ hasText: "how can I help" })
      .getByText(name, { exact: true })
      .waitFor();
    await picture(shop, "chat");

    await setToken(await siteToken({ sub: "5" }));
    const png = {
      name: "screen.png",
      mimeType: "image/png",
      buffer: readFileSync("adapters/teams/icons/color.png"),
    };
    await chat.locator("input[type=file]").setInputFiles(png);
    await log.getByText("Hello, how can I help?").waitFor();
    await chat
      .getByRole("list", { name: "Attached files" })
      .getByText(/bytes|KB/)
      .waitFor();
    await say("It looks like this");
    await log.getByRole("button", { name: "View screen.png" }).locator("img").waitFor();
    await world.settled();
    expect(await world.newTickets()).toHaveLength(1);

    await log.evaluate((element) => element.scrollTo({ top: 0 }));
    await chat.getByRole("button", { name: "Latest" }).waitFor();
    const files = [world.slack.file("steps.txt", "Turn it off and on.")];
    await world.dm("ULEAD", `reply ${id}: Try these steps.`, { subtype: "file_share", files });
    const saving = log.getByRole("button", { name: "Download steps.txt" });
    await saving.waitFor();
    expect(await log.evaluate((element) => element.scrollTop)).toBe(0);
    await launcher.click();
    await expect.poll(() => launcher.locator(".count").innerText()).toBe("1");
    await launcher.click();
    await chat.getByRole("button", { name: "New reply" }).click();
    const [download] = await Promise.all([shop.waitForEvent("download"), saving.click()]);
    expect(readFileSync(await download.path(), "utf8")).toBe("Turn it off and on.");
    await expect
      .poll(async () => (await visitor(world.serviceUrl, await siteToken({ sub: "5" })).state()).unseen)
      .toEqual([]);
    await log.evaluate((element) => element.scrollTo({ top: 0 }));
    await say("Thanks, I will");
    await expect
      .poll(() => log.evaluate((one) => one.scrollHeight - one.scrollTop - one.clientHeight))
      .toBeLessThan(2);
    await shop.emulateMedia({ colorScheme: "dark" });
    await picture(shop, "chat-dark");
    expect(await accessibilityFaults(shop.frames()[1])).toEqual([]);
    expect(await log.innerText()).toMatch(/Today.*\d:\d\d/s);
    expect(await log.innerText()).not.toMatch(/slack:|web:|\d{4}-\d\d-\d\dT/);

    const upload = await fetch(`${world.serviceUrl}/chat/api/files?name=a.txt`, {
      method: "POST",
      headers: { authorization: `Bearer ${newGuest()}` },
      body: "a",
    });
    expect([upload.status, await upload.text()]).toEqual([403, "Sign in on this site to attach files."]);

    await setToken(null);
    await log.getByText("Welcome to Acme.").waitFor();
    await chat.getByText("Deskhand, our bot, is answering").waitFor();
    expect(await log.getByRole("article").count()).toBe(1);
  });

  test("a guest outlasts a stranger's sign-in, but not their own customer's, and can end the chat", async () => {
    const { world, site } = await shopWith("");
    const shop = await open(`${site.url}#support-chat`);
    const { chat, box, log, launcher, say } = partsOf(shop);
    await say("I want to talk to a person");
    await chat.getByText("Waiting for our team").waitFor();
    await box.fill("a draft");
    const [{ id, requester }] = await world.newTickets();

    /** Both happen between pages, and the chat does not load while they are signed in. */
    async function signInAndOut(sub, meanwhile) {
      await launcher.click();
      site.attributes = `data-token="${await siteToken({ sub })}"`;
      await shop.reload();
      await launcher.waitFor();
      await meanwhile();
      site.attributes = "";
      await shop.reload();
      await launcher.click();
    }
    await signInAndOut("6", () => world.link(requester, 6).then(() => world.unlink(requester)));
    await log.getByText("talk to a person").waitFor();
    // A link that comes after the sign-out ends nothing.
    await world.link(requester, 6);
    await signInAndOut("5", () => {});
    await log.getByText("talk to a person").waitFor();
    expect(await box.inputValue()).toBe("a draft");

    await world.unlink(requester);
    await shop.route("**/signed-out", (route) => route.abort());
    await signInAndOut("6", () => world.link(requester, 6));
    await chat.getByText("Support cannot be reached").waitFor();
    expect([await log.count(), await box.count()]).toEqual([0, 0]);
    await shop.unrouteAll();
    await shop.frames()[1].evaluate(() => dispatchEvent(new Event("online")));
    await log.getByText("Ask me a question").waitFor();
    expect([await box.inputValue(), await log.getByRole("article").count()]).toEqual(["", 1]);
    await world.dm("ULEAD", `reply ${id}: Still here.`);
    const customer = visitor(world.serviceUrl, await siteToken({ sub: "6" }));
    expect(JSON.stringify(await customer.entries())).toMatch(/talk to a person.*Still here/);
    expect(await world.rows("select from ticket_events where type = 'replies_moved'")).toHaveLength(1);

    await say("a private matter: I want to talk to a person");
    await chat.getByText("Waiting for our team").waitFor();
    await chat.getByRole("button", { name: "End chat on this device" }).click();
    await picture(shop, "chat-end");
    await chat.getByRole("button", { name: "Cancel" }).click();
    await box.fill("a private draft");
    await chat.getByRole("button", { name: "End chat on this device" }).click();
    await chat.getByRole("button", { name: "End chat", exact: true }).click();
    await log.getByText("a private matter").waitFor({ state: "detached" });
    await log.getByText("Ask me a question").waitFor();
    expect(await log.getByRole("article").count()).toBe(1);
    expect(await shop.evaluate(() => JSON.stringify(localStorage))).not.toContain("private");
    const toldOn = () =>
      world.rows(
        "select ticket_id as id from ticket_events where internal and text like '%forgotten this chat%'",
      );
    await expect.poll(toldOn).toEqual([{ id: (await world.newTickets()).at(-1).id }]);
  });

  test("it keeps its look on a rough site, recovers from an outage, and fills a phone", {
    tags: ["long"],
  }, async () => {
    const policy = { web_chat: { guest_uploads: true } };
    const { site } = await shopWith('data-color="gold" data-position="left"', policy);
    const shop = await open(site.url, PHONE);
    const { chat, log, launcher, say } = partsOf(shop);
    const look = () =>
      launcher.evaluate((button) => {
        const { color, backgroundColor, fontSize, letterSpacing } = getComputedStyle(button);
        return {
          color,
          backgroundColor,
          fontSize,
          letterSpacing,
          ...button.getBoundingClientRect().toJSON(),
        };
      });
    expect(await look()).toMatchObject({
      color: "rgb(0, 0, 0)",
      backgroundColor: "rgb(255, 215, 0)",
      fontSize: "15px",
      letterSpacing: "normal",
      left: 20,
      bottom: PHONE.viewport.height - 20,
    });
    expect((await look()).width).toBeLessThan(160);
    await picture(shop, "chat-launcher");

    await shop.clock.install();
    await shop.route("**/chat", (route) => route.abort());
    await launcher.tap();
    const later = (locator) => async () => shop.clock.fastForward(2000).then(() => locator.isVisible());
    await expect.poll(later(shop.getByText("We can't reach support just now"))).toBe(true);
    expect(await shop.locator("iframe").isVisible()).toBe(false);
    await picture(shop, "chat-down");
    await shop.unrouteAll();
    await shop.clock.fastForward(2000);
    await chat.getByRole("button", { name: "Attach files" }).waitFor();
    await say("How do I download an invoice?");
    await log.getByRole("article").nth(2).locator("time").waitFor();
    expect(await shop.locator("iframe").boundingBox()).toEqual({ x: 0, y: 0, ...PHONE.viewport });
    expect(await fitsWidth(shop.frames()[1])).toBe(true);
    await picture(shop, "chat-phone");
    expect(await accessibilityFaults(shop.frames()[1])).toEqual([]);
    await chat.getByRole("button", { name: "Close" }).tap();
    await launcher.tap();
    await shop.reload();
    await launcher.waitFor();
    expect(await launcher.getAttribute("aria-expanded")).toBe("false");

    const warnings = [];
    shop.on("console", (line) => line.type() === "warning" && warnings.push(line.text()));
    site.attributes = 'data-color="red; width: 100%" data-position="top" data-greeting=""';
    await shop.goto(`${site.url}/orders#support-chat`);
    await log.getByText("Ask me a question").waitFor();
    expect(await shop.evaluate(() => scrollY)).toBe(0);
    expect(await look()).toMatchObject({ backgroundColor: "rgb(52, 81, 209)" });
    expect(warnings.flatMap((text) => /data-(\w+)=.* is ignored/.exec(text)?.[1] ?? [])).toEqual([
      "color",
      "greeting",
      "position",
    ]);

    // A second tag takes the first one's place, also for a mail's link.
    await shop.locator("script").evaluate(async ({ src }) => {
      const policy = trustedTypes.createPolicy("tags", { createScriptURL: (url) => url });
      const tag = Object.assign(document.createElement("script"), { src: policy.createScriptURL(src) });
      await new Promise((loaded) => document.body.appendChild(tag).addEventListener("load", loaded));
      location.hash = "support-chat";
    });
    await log.getByText("Ask me a question").waitFor();
    expect(await launcher.getAttribute("aria-expanded")).toBe("true");
  });
});
