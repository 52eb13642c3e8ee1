import { describe, expect, test } from "vitest";
import { loadConfig } from "../../src/app/config.ts";
import { openDemoDay } from "../../src/app/demo-day.ts";
import {
  accessibilityFaults,
  button,
  expectFinished,
  hasNoBrowser,
  PHONE,
  picture,
  useBrowser,
} from "../support/browser.ts";
import { rowsOf, timelineOf } from "../support/inbox-page.ts";
import { pausingAfterFirstSentence } from "../support/model-stream.ts";
import { gate, silentLog } from "../support/servers.ts";
import { serveHere, terminalWorld } from "../support/world.ts";

describe.skipIf(hasNoBrowser)("the demo in Chromium", () => {
  const { open } = useBrowser();

  test("the chat shows an answer's first sentence while the rest is written, and then the answer once", async () => {
    const world = await terminalWorld({ withModel: true });
    const hold = gate();
    const first = "Open Settings, then Billing, then Invoices.";
    world.model.script(pausingAfterFirstSentence(`${first} Choose **Download PDF** there.`, hold));
    const page = await open((await serveHere(world)).url);
    await page.getByRole("button", { name: "How do I download an invoice?" }).click();
    await page.getByText(first, { exact: true }).waitFor();

    hold.open();
    await page.getByText("Download PDF", { exact: true }).waitFor();
    await expect.poll(() => page.getByText(first).count()).toBe(1);
  });

  test("it opens on a day at the desk, takes a request to its resolution, and is readable on a phone and in the dark", {
    tags: ["long"],
  }, async () => {
    const world = await terminalWorld();
    await openDemoDay(loadConfig(world.env), world.storage, silentLog);
    await serveHere(world);
    const page = await open(world.serviceUrl, { viewport: { width: 1440, height: 860 } });
    const [chat, desk] = ["Chat", "Desk"].map((name) => page.getByRole("region", { name, exact: true }));
    await rowsOf(page).nth(4).waitFor();
    expect(await page.title()).toMatch(/^\(\d+\) Deskhand$/);

    await chat.getByRole("button", { name: "How do I download an invoice?" }).click();
    await chat.getByText("How this came about").waitFor();
    expect(await chat.getByText("search_help").isVisible()).toBe(false);
    await chat.getByRole("button", { name: "charged twice" }).click();
    await rowsOf(page).filter({ hasText: "Priya" }).filter({ hasText: "charged twice" }).click();
    await desk.getByLabel("Your reply").fill("Sorry, Priya. I have refunded the second charge.");
    await button(desk, "Send reply").click();
    await chat.getByText("I have refunded the second charge").waitFor();
    await timelineOf(page).getByText("Delivered to Priya").waitFor();
    await picture(page, "demo");
    await button(desk, "Resolve").click();
    await button(chat, "Reopen").waitFor();

    await page.getByLabel("You are").selectOption("staff");
    await chat.getByRole("button", { name: "Tickets per week" }).click();
    await page.reload();
    await chat.getByRole("img", { name: "chart" }).waitFor();
    expect(await page.getByLabel("You are").inputValue()).toBe("staff");
    expect(await accessibilityFaults(page)).toEqual([]);

    for (const [name, options] of Object.entries({ phone: PHONE, dark: { colorScheme: "dark" } })) {
      const page = await open(`${world.serviceUrl}/console`, options);
      const look = (view) => expectFinished(page, `${name}-${view}`);
      await rowsOf(page).first().waitFor();
      await look("list");
      await rowsOf(page).first().click();
      const said = timelineOf(page).getByRole("article").first();
      await said.locator("time").waitFor();
      expect((await said.boundingBox()).width).toBeGreaterThan(300);
      await button(page, "Note").click();
      await look("ticket");
      await page.goto(`${world.serviceUrl}/console#inbox/decisions`);
      await page.getByText("for a lead to approve").click();
      await button(page, "Approve").waitFor();
      await look("approval");
    }
  });
});
