import { join } from "node:path";
import { chromium } from "playwright-core";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { loadConfig } from "../../src/app/config.ts";
import { startService } from "../../src/app/service.ts";
import { findOnPath } from "../../src/infra/programs.ts";
import { signInLink } from "../../src/people/sign-ins.ts";
import { pausingAfterFirstSentence } from "../support/model-stream.ts";
import { gate, listen, silentLog } from "../support/servers.ts";
import { siteToken, webWorld } from "../support/web.ts";
import { terminalWorld } from "../support/world.ts";

const executablePath =
  process.env.CHROMIUM_PATH ?? findOnPath("chromium", "chromium-browser", "google-chrome");
if (!executablePath) console.warn("Skipping the browser tests: install Chromium, or set CHROMIUM_PATH.");
const HOSTILE = '<img src=x onerror="document.title=1"> I was charged twice';

describe.skipIf(!executablePath)("in Chromium", () => {
  let browser = null;
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath, args: ["--disable-quic"] });
  });
  afterAll(() => browser.close());

  /** A page that fails the test if it throws, breaks its content policy, or asks another host for anything. */
  async function open(url, options = {}) {
    const page = await browser.newPage({ viewport: { width: 1280, height: 760 }, ...options });
    const faults = [];
    page.on("pageerror", ({ message }) => faults.push(message));
    page.on("console", (line) => line.text().includes("Content Security Policy") && faults.push(line.text()));
    page.on(
      "request",
      (request) =>
        /^(?:data:|http:\/\/(?:127\.0\.0\.1|localhost):)/.test(request.url()) || faults.push(request.url()),
    );
    onTestFinished(async () => {
      await page.close();
      expect(faults).toEqual([]);
    });
    await page.goto(url);
    return page;
  }

  const picture = (page, name) =>
    process.env.SCREENSHOTS && page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`) });
  const fitsWidth = (page) => page.evaluate(() => document.documentElement.scrollWidth <= innerWidth);

  /** A page with the chat's tag. Under another host name, it is another site to the browser. */
  async function shopWith(attributes) {
    const { url } = await listen((_request, _body, response) =>
      response
        .setHeader("content-type", "text/html")
        .end(`<h1>A shop</h1><script src="${world.serviceUrl}/chat.js" ${attributes} async></script>`),
    );
    const site = { url: url.replace("127.0.0.1", "localhost") };
    const world = await webWorld({ isDemo: false, env: { WEB_CHAT_ORIGINS: site.url } });
    return { world, site };
  }

  test("the chat shows an answer's first sentence while the rest is written, and then the answer once", async () => {
    const world = await terminalWorld({ withModel: true });
    const hold = gate();
    const first = "Open Settings, then Billing, then Invoices.";
    world.model.script(pausingAfterFirstSentence(`${first} Choose **Download PDF** there.`, hold));
    const service = await startService(loadConfig(world.env), world.storage, silentLog);
    onTestFinished(() => service.stop());
    const page = await open(service.url);
    await page.getByRole("button", { name: "How do I download an invoice?" }).click();
    await page.getByText(first, { exact: true }).waitFor();
    await picture(page, "streaming");

    hold.open();
    await page.getByText("Download PDF", { exact: true }).waitFor();
    await expect.poll(() => page.getByText(first).count()).toBe(1);
  });

  test("the demo takes a request from a question, through escalation, to its resolution", async () => {
    const world = await terminalWorld();
    const service = await startService(loadConfig(world.env), world.storage, silentLog);
    onTestFinished(() => service.stop());
    const page = await open(service.url);
    const [chat, triage] = ["Chat", "Triage"].map((name) => page.getByRole("region", { name, exact: true }));
    await page.getByText("No model is in use").waitFor();

    await chat.getByRole("button", { name: "How do I download an invoice?" }).click();
    await chat.getByText("How this came about").click();
    await chat.getByText("search_help").waitFor();
    await chat.getByRole("button", { name: "charged twice" }).click();
    await chat.getByText("I've passed this to our support team").waitFor();
    await expect.poll(() => page.title()).toBe("(1) Deskhand");
    await triage.getByRole("button", { name: "Claim" }).press("Enter");
    await triage.locator("textarea:focus").waitFor();
    await page.keyboard.type("Sorry, Priya. I have refunded the second charge.\n");
    await chat.getByText("I have refunded the second charge").waitFor();
    await triage.getByText("I have refunded the second charge").waitFor();
    await picture(page, "demo");
    await triage.getByRole("button", { name: "Resolve" }).click();
    await chat.getByRole("button", { name: "Reopen" }).waitFor();
    expect(await world.newTickets()).toMatchObject([{ customer_id: 12345, status: "resolved" }]);

    await page.getByLabel("You are").selectOption("staff");
    await chat.getByRole("button", { name: "Disable customer" }).click();
    await chat.getByRole("button", { name: "Confirm" }).click();
    await triage.getByRole("button", { name: "Approve" }).waitFor();
    await chat.getByRole("button", { name: "Cancel", disabled: true }).waitFor();
    await picture(page, "demo-approval");
    await triage.getByRole("button", { name: "Approve" }).click();
    await chat.getByText("A lead has approved").waitFor();
    await chat.getByRole("button", { name: "Tickets per week" }).click();
    await chat.getByRole("img").waitFor();
    await page.emulateMedia({ colorScheme: "dark" });
    await picture(page, "demo-dark");
    await page.setViewportSize({ width: 375, height: 720 });
    await picture(page, "demo-phone");
    expect(await fitsWidth(page)).toBe(true);
  });

  test("a guest who comes back is shown that staff have replied, and a lead's unsent text is kept", async () => {
    const { world, site } = await shopWith('data-label="Help"');
    const shop = await open(site.url);
    const frame = shop.frameLocator("iframe");
    await shop.getByRole("button", { name: "Help" }).click();
    await frame.getByRole("textbox").fill("I want to talk to a person");
    await frame.getByRole("button", { name: "Send" }).click();
    await frame.getByText("passed this to our support team").waitFor();
    await frame.getByRole("button", { name: "Close" }).click();
    await shop.getByRole("button", { name: "Help", exact: true, expanded: false }).waitFor();
    await shop.goto("about:blank");

    const page = await open(await signInLink(world.db, world.serviceUrl, { id: "slack:ULEAD" }));
    await page.getByRole("button", { name: "Claim" }).click();
    await page.getByLabel("Reply to").fill("Lee here.");
    // The end of the escalation changes the item's id.
    page.once("dialog", (dialog) => dialog.accept());
    await page.getByRole("button", { name: "Hand back" }).click();
    await page.getByText("assigned to").waitFor();
    await page.getByLabel("Whose turn it is").selectOption("customer");
    await page.getByText("Its deadline rests").waitFor();
    expect(await page.getByLabel("Reply to").inputValue()).toBe("Lee here.");
    await picture(page, "resting");
    await page.getByRole("link", { name: "Health" }).click();
    await page.getByText("database").waitFor();
    await page.getByRole("link", { name: "Queue" }).click();
    await page.getByRole("button", { name: "Reply" }).click();
    await page.getByRole("log").getByText("Lee here.").waitFor();

    await shop.goto(site.url);
    await shop.getByRole("button", { name: "Help · new reply" }).click();
    await frame.getByText("Lee here.").waitFor();
    expect(await shop.getByRole("button").innerText()).toBe("Help");
  });

  test("a site's chat works by keyboard and survives a reload, and the console shows its text as text", async () => {
    const { world, site } = await shopWith(`data-token="${await siteToken({ sub: "5" })}"`);
    const shop = await open(site.url, { viewport: { width: 375, height: 720 } });
    const frame = shop.frameLocator("iframe");
    await shop.getByRole("button", { name: "Support" }).press("Enter");
    await frame.locator("textarea:focus").waitFor();
    await shop.keyboard.type(`${HOSTILE}\n`);
    await frame.getByText("I've opened ticket").waitFor();
    await shop.reload();
    await shop.getByRole("button", { name: "Support" }).click();
    await frame.getByText(HOSTILE).waitFor();
    await picture(shop, "widget");

    const link = await signInLink(world.db, world.serviceUrl, { id: "slack:ULEAD" });
    const page = await open(link, { colorScheme: "dark" });
    await page.getByText(HOSTILE).waitFor();
    await picture(page, "queue");
    const views = {
      Reports: "Tickets opened per week",
      Unanswered: "help pages missed",
      Failures: "Waiting",
      Channels: "ctriage",
      Health: "database",
      Search: "Dana Whitfield",
    };
    for (const [name, text] of Object.entries(views)) {
      await page.getByRole("link", { name, exact: true }).click();
      await page.getByText(text).first().waitFor();
      await picture(page, name);
    }
    await page.getByRole("link", { name: "Dana Whitfield" }).click();
    await page.getByRole("heading", { name: "Customer", exact: true }).waitFor();
    await page.getByRole("link", { name: "#319" }).click();
    await page.getByText("Opened with high priority").waitFor();
    await page.getByText("escalated", { exact: true }).waitFor();
    await picture(page, "ticket");
    await page.getByRole("link", { name: HOSTILE }).click();
    await page.getByText("router →").waitFor();
    expect([await page.title(), await page.locator("img").count()]).toEqual(["Deskhand", 0]);
    await (await open(link)).getByText("has expired or has been used").waitFor();
  });
});
