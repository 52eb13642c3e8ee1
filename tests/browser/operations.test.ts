import { readFileSync } from "node:fs";
import { describe, expect, inject, test } from "vitest";
import { withClient } from "../../src/infra/postgres/database.ts";
import { button, expectFinished, HOSTILE, hasNoBrowser, PHONE, useBrowser } from "../support/browser.ts";
import { shown } from "../support/fake-slack.ts";
import { addMarchTickets, MARCH } from "../support/missed-deadlines.ts";
import { slackWorld } from "../support/world.ts";

/** Reports take a period and a grouping from the address, and one failure blanks nothing else. */
async function readReports(world, page) {
  await addMarchTickets(world, HOSTILE);
  await page.goto(`${world.serviceUrl}/console#reports?period=never`);
  await page.getByText("There is no such period").waitFor();
  await page.getByLabel("Period").first().selectOption("Last month");
  await page.getByText("in the desk's time zone (Europe/Berlin)").waitFor();
  expect(page.url()).toMatch(/#reports\?period=last-month$/);

  await page.route("**/reports/ratings?*", (route) =>
    route.fulfill({ status: 409, body: "Too many queries are running." }),
  );
  await page.goto(`${world.serviceUrl}/console#reports?${MARCH}`);
  await page.getByText(/^Mar 1\s–\s31, 2020/).waitFor();
  const deadlines = page.getByRole("region", { name: "Deadlines missed", exact: true });
  await deadlines.getByRole("figure").waitFor();
  expect(await deadlines.locator("figcaption span").allInnerTexts()).toEqual([
    "First responses missed",
    "Resolutions missed",
  ]);
  const drawn = await deadlines
    .locator(".bars > i")
    .evaluateAll((bars) => bars.filter((bar) => bar.offsetHeight > 0).length);
  expect(drawn).toBe(4 + 7);
  await page.getByRole("region", { name: "Ratings" }).getByText("Too many queries").waitFor();

  await page.getByLabel("Step").selectOption("Whole period");
  await page.waitForURL(/per=period/);
  await page.getByLabel("Group by").selectOption("Account");
  await deadlines.getByText("By account").waitFor();
  await deadlines.getByText("Figures").click();
  expect(await deadlines.getByRole("row", { name: HOSTILE }).locator("td").allInnerTexts()).toEqual([
    "1",
    "1",
    "3",
  ]);
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    deadlines.getByRole("button").click(),
  ]);
  expect(download.suggestedFilename()).toBe("Deadlines missed 2020-03-01 to 2020-03-31.csv");
  expect(readFileSync(await download.path(), "utf8")).toContain(
    "Account,First responses missed,Resolutions missed",
  );
  await expectFinished(page, "reports");
  await page.goBack();
  await deadlines.getByText("By priority").waitFor();
}

/** Health claims nothing while the database is lost, and recovers by itself. */
async function loseDatabase(world, page) {
  await page.goto(`${world.serviceUrl}/console#health`);
  await page.getByText("Something needs attention").waitFor();
  const database = new URL(world.url).pathname.slice(1);
  const onServer = (statement) => withClient(inject("postgresUrl"), (client) => client.query(statement));
  await onServer(`alter database ${database} allow_connections false`);
  await onServer(`select pg_terminate_backend(pid) from pg_stat_activity where datname = '${database}'`);
  await page.getByRole("heading", { name: "Deskhand has lost its database" }).waitFor();
  await page.getByRole("alert").getByText("lost its database").waitFor();
  expect(await page.getByText("Working", { exact: true }).count()).toBe(0);
  await onServer(`alter database ${database} allow_connections true`);
  await page.getByText("Something needs attention").waitFor();
}

describe.skipIf(hasNoBrowser)("the pages about the desk", () => {
  const { openConsole } = useBrowser();

  test("a lead pauses the bot and sets up the desk, which staff cannot, and reports and Health tell the truth", {
    tags: ["long"],
  }, async () => {
    const world = await slackWorld({
      isDemo: false,
      policy: {
        hours: { zone: "Europe/Berlin" },
        on_call: {
          rota: ["slack:USTAFF", "slack:ULEAD"],
          starts: new Date(Date.now() - 3 * 86_400_000).toISOString().slice(0, 10),
        },
      },
    });
    const page = await openConsole(world, { at: "#health" });
    const visit = (at) => page.goto(`${world.serviceUrl}/console#${at}`);
    const dialog = page.getByRole("dialog");
    const row = (text) => page.getByRole("listitem").filter({ hasText: text });

    await page.getByText("Everything is working").waitFor();
    await button(page, "Pause the bot").click();
    await button(dialog, "Pause").click();
    await page.getByText("Paused by Ada, since").waitFor();
    expect(await world.rows("select paused_by from pause")).toEqual([{ paused_by: "Ada" }]);

    const staff = await openConsole(world, {
      name: "Bo",
      role: "staff",
      at: "#health",
      ...PHONE,
      timezoneId: "America/Los_Angeles",
    });
    await staff.getByText("A lead can resume the bot.").waitFor();
    const refusals = await staff.evaluate(
      async (requests) => {
        const headers = { "content-type": "application/json" };
        const post = ([path, body]) =>
          fetch(`/console/api/${path}`, { method: "POST", headers, body: JSON.stringify(body) }).then(
            (answer) => answer.text(),
          );
        return Promise.all(Object.entries(requests).map(post));
      },
      {
        "desk/pause": { paused: false },
        team: { id: "slack:USTAFF", isAway: true },
        channels: { id: "slack:COPEN", mode: "off" },
        "channels/link": { id: "slack:CSHARED", accountId: 5 },
      },
    );
    expect(refusals).toEqual(Array(4).fill(expect.stringContaining("Only a lead")));
    await staff.getByText("The bot is paused.").waitFor();
    expect(await button(staff, "Resume").count()).toBe(0);

    await visit("team");
    await button(page, "Resume").click();
    await page.getByText("The bot is answering again.").waitFor();
    expect(await world.rows("select from pause")).toEqual([]);
    await row("Sam Staff").getByText("On call").waitFor();
    await row("Sam Staff").getByRole("link", { name: "0 open tickets" }).click();
    await page.getByText("No ticket matches these filters").waitFor();
    await page.goBack();
    await button(page, "Mark away: Sam Staff").click();
    await button(dialog, "Mark away").click();
    await row("Sam Staff").getByText("Away until").waitFor();
    await row("Lee Lead").getByText("On call").waitFor();
    await expectFinished(page, "team");

    await visit("channels");
    await row("shared").getByRole("button", { name: "Link account" }).click();
    await dialog.getByRole("combobox").fill("Harbor Dental");
    await dialog.getByRole("option", { name: "Harbor Dental" }).click();
    await button(dialog, "Link").click();
    await row("shared").getByText("Automatic").waitFor();
    await row("shared").getByRole("button", { name: "Change mode" }).click();
    await dialog.getByLabel("Drafts first").check();
    await button(dialog, "Save").click();
    await row("shared").getByText("Harbor Dental").waitFor();
    await expect
      .poll(() => world.rows("select address, mode from channel_modes"))
      .toEqual([{ address: "slack:CSHARED", mode: "draft" }]);

    for (const user of ["UGUEST", "UOTHER"]) {
      world.slack.fault("chat.postMessage", {
        error: "is_archived",
        when: ({ channel }) => channel === `D${user}`,
      });
      await world.dm(user, "How do I export my zeppelin to the moon?");
    }
    await visit("failures");
    const places = () =>
      button(page, "Retry").evaluateAll((all) => all.map((one) => one.getBoundingClientRect().top));
    await row("Gil Guest").getByText("The channel is archived").waitFor();
    const before = await places();
    await button(row("Olga Other"), "Retry").dblclick();
    await row("Olga Other").getByText("Delivered").waitFor();
    await expect.poll(() => world.slack.postsIn("DUOTHER").map(shown)).toHaveLength(1);
    expect([await places(), world.slack.postsIn("DUGUEST")]).toEqual([before, []]);
    expect(await world.rows("select from audit_log where action = 'retry'")).toHaveLength(1);

    await row("Gil Guest").getByRole("link", { name: "Conversation" }).click();
    await page.getByRole("article").getByText("export my zeppelin").first().waitFor();
    await world.rows(`update outbox set delivery_ref = '{"ticketId": 1}' where status = 'failed'`);
    await page.goBack();
    await row("Gil Guest").getByRole("link", { name: "Ticket #1" }).click();
    await button(page, "Note").waitFor();

    await staff.goto(`${world.serviceUrl}/console#failures`);
    await button(staff, "Retry").waitFor();
    await expectFinished(staff, "failures");

    await visit("unanswered");
    await row("zeppelin").getByText("2 with no answer").waitFor();
    await page.getByLabel("Period").selectOption("Last month");
    await page.getByText("Nothing was missed in this period").waitFor();

    await world.db.query("insert into channels (address, is_closed) values ('slack:CTRIAGE', true)");
    await staff.reload();
    await staff.getByRole("link", { name: "See Health" }).click();
    await staff.getByText("Restore the channel and invite the bot").waitFor();
    await expectFinished(staff, "health");

    await readReports(world, staff);
    await loseDatabase(world, page);
  });
});
