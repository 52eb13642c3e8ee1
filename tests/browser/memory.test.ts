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

describe.skipIf(hasNoBrowser)("memory in the console", { tags: ["long"] }, () => {
  const { openConsole } = useBrowser();

  test("a note is pinned on the account, shows beside its ticket, and is deleted", async () => {
    const world = await slackWorld({ isDemo: false });
    await world.link("UGUEST", 5);
    await world.dm("UGUEST", "how do I download an invoice?");
    await world.dm("USTAFF", "remember: Harbor Dental is self-hosted on 4.2");
    const page = await openConsole(world, { at: "#customers/5" });
    const memory = page.getByRole("region", { name: "Memory" });
    await memory.getByText("how do I download an invoice?").waitFor();
    await memory.getByLabel("New note").fill(HOSTILE);
    await button(memory, "Pin").dblclick();
    await memory.getByText(HOSTILE).waitFor();
    await picture(page, "memory-account");

    await memory.getByRole("button", { name: `Delete “${HOSTILE}”` }).click();
    await button(page.getByRole("dialog"), "Delete").click();
    await memory.getByText("The note is deleted.").waitFor();
    expect(await world.rows("select text from account_notes")).toEqual([
      { text: "Harbor Dental is self-hosted on 4.2" },
    ]);

    const [{ id }] = await world.rows("select id from tickets where customer_id = 5 limit 1");
    await page.goto(`${world.serviceUrl}/console#tickets/${id}`);
    await page.getByRole("region", { name: "Pinned notes" }).getByText("self-hosted").waitFor();
    await picture(page, "memory-ticket");

    await page.goto(`${world.serviceUrl}/console#customers/5`);
    await page.setViewportSize(PHONE.viewport);
    await page.emulateMedia({ colorScheme: "dark" });
    await memory.getByText("Earlier matters").scrollIntoViewIfNeeded();
    await expectFinished(page, "memory-phone");
  });
});
