import { describe, expect, test } from "vitest";
import { button, expectFinished, HOSTILE, hasNoBrowser, PHONE, useBrowser } from "../support/browser.ts";
import { slackWorld } from "../support/world.ts";

describe.skipIf(hasNoBrowser)("in a browser", { tags: ["long"] }, () => {
  const { openConsole } = useBrowser();

  test("a lead agrees to a proposal and takes it back, while staff only watch", async () => {
    const world = await slackWorld({ policy: { autonomy: { drafts: 1 } } });
    const staff = await openConsole(world, { role: "staff", at: "#autonomy", colorScheme: "dark", ...PHONE });
    await staff.getByText("No topics yet").waitFor();
    await world.mention("ULEAD", "COPEN", "mode draft");
    await world.mention("UGUEST", "COPEN", "How do I reset my password?");
    const [card] = await world.mention("UGUEST", "COPEN", "How do I download an invoice?");
    await world.press("USTAFF", card, "Send");
    await world.db.query("update answer_topics set name = $1 where id = 1", [HOSTILE]);
    await staff.getByText(HOSTILE).waitFor();
    await expectFinished(staff, "autonomy-phone");
    expect(await staff.getByRole("button", { name: /answer by itself/ }).count()).toBe(0);

    const lead = await openConsole(world, { at: "#autonomy" });
    await lead.getByRole("link", { name: "Proposed: waits for a lead" }).click();
    await button(lead, "Keep drafts").waitFor();
    await expectFinished(lead, "autonomy-proposal");
    await button(lead, "Let it answer by itself").dblclick();
    await staff.getByText("Answers by itself", { exact: true }).waitFor();

    await lead.getByRole("link", { name: "See all topics" }).click();
    await lead.getByRole("button", { name: /^Back to drafts/ }).waitFor();
    await expectFinished(lead, "autonomy");
    await lead.getByRole("button", { name: /^Back to drafts/ }).click();
    await button(lead.getByRole("dialog"), "Back to drafts").click();
    await staff.getByText("Answers by itself", { exact: true }).waitFor({ state: "detached" });
    expect(
      await world.rows(
        "select action from audit_log where role = 'lead' and action like '%topic' order by id",
      ),
    ).toEqual([{ action: "grant_topic" }, { action: "withdraw_topic" }]);
  });
});
