import { describe, expect, test } from "vitest";
import {
  button,
  expectFinished,
  HOSTILE,
  hasNoBrowser,
  PHONE,
  picture,
  useBrowser,
} from "../support/browser.ts";
import { slackWorld } from "../support/world.ts";

/** Axe is slow, so it runs only at the phone's width. */
async function expectFinishedAtBothWidths(page, name) {
  await page.setViewportSize({ width: 1360, height: 800 });
  expect(await page.locator(".frame-body").evaluate((body) => body.scrollWidth - body.clientWidth)).toBe(0);
  await page.setViewportSize(PHONE.viewport);
  await expectFinished(page, name);
}

const region = (page, name) => page.getByRole("region", { name, exact: true });

describe.skipIf(hasNoBrowser)("the pages of records", () => {
  const { openConsole } = useBrowser();

  test("a search leads to an account and a conversation, and Back keeps it", { tags: ["long"] }, async () => {
    const world = await slackWorld({ isDemo: false });
    await world.rows(
      "insert into customers (id, name, company, email) values (900, 'José Álvarez', 'Kestrel Freight', 'jose@kestrel.example')",
    );
    await world.rows(
      `insert into tickets (customer_id, issue, status, created_at)
       select 900, case n when 1 then $1 else 'The labels of pallet ' || n || ' are smudged' end,
              case when n < 4 then 'open' else 'resolved' end, now() - n * interval '1 day' from generate_series(1, 61) n`,
      [HOSTILE],
    );
    await world.link("UGUEST", 900);
    await world.link("CSHARED", 900);
    await world.dm("UGUEST", "how do I download an invoice?");
    await world.dm("UGUEST", "I want to talk to a person");
    const [{ id }] = await world.newTickets();
    await world.dm("ULEAD", `reply ${id}: It is under Billing.`);
    await world.dm("UGUEST", `And the old ones? ${HOSTILE}`);

    const page = await openConsole(world, { role: "staff", at: "#search", ...PHONE, colorScheme: "dark" });
    const box = page.locator("#search-box");
    await page.locator("#search-box:focus").waitFor();
    for (const [words, customerId] of [
      ["12345", 12345],
      ["Kestrel Freight", 900],
      ["Whitfield Dana", 5],
    ]) {
      await box.fill(words);
      await box.press("Enter");
      await region(page, "Customers")
        .locator(`li:first-child > a[href="#customers/${customerId}"]`)
        .waitFor();
      await region(page, "Tickets").getByRole("listitem").first().waitFor();
    }
    await box.fill("jose alvarez");
    await region(page, "Conversations").getByText("Direct message in Slack").waitFor();
    await region(page, "Customers").locator("mark", { hasText: "Álvarez" }).waitFor();
    await expectFinishedAtBothWidths(page, "search");
    await page.keyboard.press("ArrowDown");
    await page.keyboard.press("Enter");
    await page.getByRole("heading", { name: "José Álvarez" }).waitFor();
    await page.goBack();
    await expect.poll(() => box.inputValue()).toBe("jose alvarez");
    await page.getByRole("link", { name: "Show all tickets" }).click();
    await button(page, "Next page").click();
    await page.getByText("26–50 of 62").waitFor();
    await page.keyboard.press("Enter");
    await page.getByText("51–62 of 62").waitFor();
    expect(await page.locator(":focus").getAttribute("aria-label")).toBe("Next page");

    await page.goto(`${world.serviceUrl}/console#customers/900?tickets=99`);
    await region(page, "Tickets").getByText("pallet 61").waitFor();
    await button(page, "Previous page").click();
    await page.getByText("51–60 of 62").waitFor();
    await page.getByLabel("New domain").fill("gmail.com");
    await button(region(page, "Domains"), "Add").click();
    await region(page, "Domains").getByRole("alert").waitFor();
    await page.getByLabel("New domain").fill("kestrel.io");
    await button(region(page, "Domains"), "Add").click();
    await button(page, "Remove kestrel.io").waitFor();
    await page.getByLabel("New domain").fill("a-kestrel.io");
    await button(region(page, "Domains"), "Add").click();
    await button(page, "Remove a-kestrel.io").hover();
    for (let click = 0; click < 2; click++) {
      await page.mouse.down();
      await page.mouse.up();
      await button(page, "Remove a-kestrel.io").waitFor({ state: "detached" });
    }
    await page.getByLabel("Owner").selectOption({ label: "Lee Lead" });
    await button(page, "Save").click();
    await page.getByText("Lee Lead now looks after").waitFor();
    await button(page, "Add a contact").click();
    await page.keyboard.type("Inés Okafor");
    await page.getByLabel("Email address").fill("ines@");
    await button(page, "Add the contact").click();
    await page.getByRole("dialog").getByText("is not an email address").waitFor();
    await page.getByLabel("Email address").fill("ines@kestrel.io");
    await button(page, "Add the contact").click();
    await region(page, "Contacts").getByText("ines@kestrel.io").waitFor();
    await button(page, "Open a ticket").click();
    await page.keyboard.type("Their scanner is broken");
    await picture(page, "account-dialog");
    await button(page, "Open the ticket").dblclick();
    await page.getByText("51–60 of 63").waitFor();
    await button(page, "Open a ticket").click();
    expect(await page.getByLabel("What is the problem?").inputValue()).toBe("");
    await page.keyboard.type("They may be leaving us");
    await button(page, "Cancel").click();
    await page.goto(`${world.serviceUrl}/console#customers/900`);
    await button(page, "Disable").click();
    await button(page, "Ask a lead").click();
    await page.getByText("Ada has asked to disable this account.").waitFor();
    await expectFinishedAtBothWidths(page, "account");
    expect(await world.rows("select domain from customer_domains where customer_id = 900")).toEqual([
      { domain: "kestrel.io" },
    ]);
    expect(await world.rows("select from tickets where issue = 'Their scanner is broken'")).toHaveLength(1);

    await region(page, "Conversations").getByRole("link").click();
    const reply = page.getByRole("article").filter({ hasText: "It is under Billing." });
    expect(await reply.locator("header").innerText()).toMatch(/^Lee Lead\s+Staff\s+\d/);
    await page.getByText("The bot left this to the person who has the conversation.").waitFor();
    await region(page, "Tickets").getByText(`#${id}`).waitFor();
    await world.dm("UGUEST", "", { subtype: "file_share", files: [world.slack.file("scanner.log", "jam")] });
    await page.getByRole("button", { name: /Download.*scanner\.log/ }).waitFor();
    await expectFinishedAtBothWidths(page, "conversation");

    // Messages that share an instant must not be lost between two pages.
    await world.rows(
      `insert into inbox (key, conversation_id, sender, place, content, addressee, starts_thread, status, sent_at)
       select 'more' || n, conversation_id, sender, place, jsonb_build_object('text', 'Line ' || n), 'bot', false, 'answered', now()
       from (select * from inbox where sender = 'slack:UGUEST' limit 1) first, generate_series(1, 45) n;
       update conversations set key = 'teams:19:a@thread.tacv2/17;m=1' where key = 'slack:DUGUEST'`,
    );
    await page.goto(`${world.serviceUrl}/console#conversations/teams:19:a@thread.tacv2/17;m=1`);
    await page.getByText("Line 45").waitFor();
    expect(await page.getByRole("article").count()).toBe(40);
    await page.getByRole("link", { name: "Earlier messages" }).click();
    await page.getByText("how do I download an invoice?").first().waitFor();
    expect(await page.getByText(/^Line \d+$/).count()).toBe(5);

    await page.goto(`${world.serviceUrl}/console#inbox/all`);
    await button(page, "Account").click();
    await page.getByRole("combobox", { name: "Find an account" }).pressSequentially("kestrel");
    await page
      .locator("[aria-busy=false]")
      .getByRole("option", { name: /José Álvarez/ })
      .waitFor();
    await picture(page, "account-picker");
    await page.keyboard.press("Enter");
    await page.waitForURL(/account=900/);

    const stored = () => page.evaluate(() => JSON.stringify(localStorage));
    expect(await stored()).toContain("leaving us");
    await button(page, "Menu").click();
    await button(page, "Sign out").click();
    await button(page.getByRole("dialog"), "Sign out").click();
    await page.getByText("Your session has ended.").waitFor();
    await expect.poll(stored).not.toContain("leaving us");
  });
});
