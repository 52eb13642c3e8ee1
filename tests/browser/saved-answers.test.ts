import { describe, expect, test } from "vitest";
import { button, expectFinished, HOSTILE, hasNoBrowser, PHONE, useBrowser } from "../support/browser.ts";
import { shown } from "../support/fake-slack.ts";
import { slackWorld } from "../support/world.ts";

describe.skipIf(hasNoBrowser)("saved answers in the console", () => {
  const { openConsole } = useBrowser();

  test("a lead corrects the bot, saves a reply, answers a gap, edits and deletes", {
    tags: ["long"],
  }, async () => {
    const world = await slackWorld({ isDemo: false });
    const saved = async () =>
      (await world.rows("select answer from saved_answers order by id")).map(({ answer }) => answer);
    await world.dm("UCUSTOMER", "How long does a refund take?");
    await world.dm("UCUSTOMER", "I want to talk to a person");
    await world.dm("UMEMBER", "Do you ship to Norway?");
    const [{ id }] = await world.newTickets();
    await world.dm("ULEAD", `reply ${id}: Hi Dana, it takes 3 days.`);

    const page = await openConsole(world, { at: `#tickets/${id}` });
    const visit = (at) => page.goto(`${world.serviceUrl}/console#${at}`);
    const dialog = page.getByRole("dialog");
    const preview = dialog.getByRole("region", { name: "What will be public" });
    const answer = dialog.getByRole("textbox", { name: "Answer", exact: true });
    const publish = async (text) => {
      await preview.getByText(text).waitFor();
      await button(dialog, "Publish").dblclick();
      await dialog.waitFor({ state: "hidden" });
    };
    await button(page, "Correct this answer").first().click();
    await preview.getByText("5 to 10 business days").waitFor();
    await answer.fill("It takes **2 days** for order 884213.");
    await dialog.getByText("“884213” in the answer").waitFor();
    await expectFinished(page, "answer-dialog");
    await publish("2 days");
    expect(await world.rows("select from saved_answers where corrects <> '{}'")).toHaveLength(1);
    await button(page, "Save as the answer").click();
    await dialog.getByText("It replaces saved answer 1").waitFor();
    await publish("It takes 3 days.");
    await expectFinished(page, "answer-timeline");
    expect(await saved()).toEqual(["It takes 3 days."]);

    await visit("conversations/slack:DUCUSTOMER");
    await button(page, "Save as the answer").click();
    await preview.getByText("Source: How long does a refund take?").waitFor();
    expect(await answer.inputValue()).toBe("It takes 3 days.");
    await button(dialog, "Cancel").click();

    await visit("unanswered");
    await button(page, "Answer: Do you ship to Norway?").click();
    await answer.fill(`Hi Sam, we do. ${HOSTILE}`);
    await publish("We do.");
    await page.getByText("Nothing was missed").waitFor();
    expect(shown((await world.dm("USTAFF", "do you deliver to Norway?"))[0])).toContain("We do.");

    const staff = await openConsole(world, { name: "Bo", role: "staff", at: "#answers" });
    await staff.getByText("We do.").waitFor();
    expect(await staff.getByRole("main").getByRole("button").count()).toBe(0);
    const status = await staff.evaluate(async () => {
      const body = JSON.stringify({ key: "k", from: "a1", questions: "Is it free?", answer: "Yes." });
      const response = await fetch("/console/api/answers", {
        method: "POST",
        headers: { "content-type": "application/json" },
        body,
      });
      return [response.status, await response.text()];
    });
    expect(status).toEqual([403, expect.stringContaining("Only a lead")]);

    const phone = await openConsole(world, { at: "#answers", ...PHONE, colorScheme: "dark" });
    await button(phone, "Edit: How long does a refund take?").click();
    await phone.getByRole("textbox", { name: "Answer", exact: true }).fill("A week.");
    await phone.getByRole("region", { name: "What will be public" }).getByText("A week.").waitFor();
    await expectFinished(phone, "answer-phone-dialog");
    await button(phone, "Publish").click();
    await phone.getByRole("dialog").waitFor({ state: "hidden" });
    await expectFinished(phone, "answer-phone");
    await button(phone, "Delete: Do you ship to Norway?").click();
    await button(phone.getByRole("dialog"), "Delete").click();
    await phone.getByText("We do.").waitFor({ state: "hidden" });
    expect(await saved()).toEqual(["A week."]);

    await world.mention("ULEAD", "COPEN", "mode draft");
    await world.mention("UGUEST", "COPEN", "How long does a refund take?");
    await world.dm("ULEAD", "delete answer 1");
    await visit("inbox/decisions");
    await page.getByRole("link", { name: /How long does a refund take/ }).click();
    await button(page, "Send anyway").waitFor();
    await expectFinished(page, "answer-outdated-draft");
    await page.getByRole("textbox", { name: "The answer, which you can edit" }).fill("Ten days.");
    await button(page, "Send as edited").click();
    await button(page, "Save as the answer").click();
    await publish("Ten days.");
    expect(await saved()).toEqual(["Ten days."]);
  });
});
