import { describe, expect, test } from "vitest";
import { shown } from "../support/fake-slack.ts";
import { PEOPLE } from "../support/fake-teams.ts";
import { until } from "../support/servers.ts";
import { slackWorld } from "../support/world.ts";
import { stage } from "./stage.ts";
import { saying, TRACKING } from "./tickets.ts";

const textOf = async (posts) => (await posts).map(shown).join("\n");

test("what a contact raises in private is shown to its participants and to earlier links, and to nobody else of the account", async () => {
  const world = await slackWorld();
  for (const who of ["UCUSTOMER", "UOTHER", "CSHARED"]) await world.link(who, 5);
  await world.rows("insert into links values ('slack:UGUEST', 5)");
  await world.dm("UCUSTOMER", TRACKING);
  await world.dm("UCUSTOMER", "the CSV export gives an empty file", { channel: "CSHARED" });
  const [own, shared] = await world.newTickets();
  const seenBy = async (user, fields?) =>
    `${await textOf(world.dm(user, "show my tickets", fields))}${await textOf(world.dm(user, `show ticket ${own.id}`, fields))}`;

  for (const user of ["UCUSTOMER", "UGUEST"])
    expect(await seenBy(user), user).toMatch(/CSV export.*tracking/s);
  expect(await seenBy("UOTHER")).toMatch(/^(?!.*tracking).*CSV export.*can't find ticket/s);
  expect(await seenBy("UCUSTOMER", { channel: "CSHARED" })).toMatch(
    /^(?!.*tracking).*CSV export.*Raised in a private chat/s,
  );

  // What she adds in private to the account's ticket stays hers.
  await world.dm("UCUSTOMER", "the CSV export gives an empty file for our salaries");
  expect(await textOf(world.dm("UOTHER", `show ticket ${shared.id}`))).toMatch(
    /^(?!.*salaries).*CSV export/s,
  );

  // The same words from a colleague are a ticket of their own, and neither can be merged into the other's sight.
  await world.dm("UOTHER", TRACKING);
  const twin = (await world.newTickets())[2];
  expect(await textOf(world.dm("USTAFF", `merge ${twin.id} into ${own.id}`))).toContain("raised in private");
  await world.dm("USTAFF", `merge ${twin.id} into ${shared.id}`);
  expect(
    await textOf(world.dm("UCUSTOMER", `show ticket ${shared.id}`, { channel: "CSHARED" })),
  ).not.toContain("tracking");
});

test("staff give an account its people in chat, and a domain links only those whose address the platform vouches for", async () => {
  const world = await slackWorld();
  const tell = (text) => textOf(world.dm("USTAFF", text));
  expect(await tell("add domain gmail.com to Dana Whitfield")).toContain("public mail");
  expect(await tell("add domain Acme-Dental.com to customer 5")).toContain("added acme-dental.com");
  expect(await tell("add contact <@UGUEST> to 5")).toContain("Gil Guest is a contact");
  expect(await tell("add contact <@UMEMBER> to 5")).toContain("not known to be from outside");
  expect(await tell("add contact Bo Lind <mailto:bo@lind.example|bo@lind.example> to 5")).toContain(
    "Bo Lind is a contact",
  );

  Object.assign(world.slack.users.UCUSTOMER, {
    profile: { email: "priya@acme-dental.com" },
    is_email_confirmed: true,
  });
  Object.assign(world.slack.users.UOTHER, { profile: { email: "olga@acme-dental.com" } });
  expect(await textOf(world.dm("UCUSTOMER", "what plan am I on?"))).toContain("premium");
  expect(await textOf(world.dm("UOTHER", "what plan am I on? I'm olga@acme-dental.com"))).not.toContain(
    "premium",
  );
  expect((await world.rows("select name from contacts order by id")).map(({ name }) => name)).toEqual([
    "Gil Guest",
    "Bo Lind",
    "Priya Raman",
  ]);

  // The account's own address is not a contact's to change.
  const [question] = await world.dm("UCUSTOMER", "change my email to priya@new.example");
  expect(await textOf(world.press("UCUSTOMER", question, "Confirm"))).toContain("needs a lead's approval");
});

describe.each(["slack", "teams"])("on %s", (platform) => {
  test("the leads are asked once whose a new shared channel is, with a proposal", async () => {
    const { world, back } = await stage(platform);
    const { slack, teams } = world;
    await world.rows("update customers set company = 'Northwind Traders' where id = 7");
    slack.channels.CNEW = {
      name: "ext-northwind",
      members: ["UBOT", "USTAFF", "UCUSTOMER"],
      is_ext_shared: true,
    };
    teams.channels["19:new@thread.tacv2"] = [PEOPLE.staff, PEOPLE.external];
    const join = {
      slack: (channel = "CNEW") =>
        world.send(slack.event("UBOT", undefined, { type: "member_joined_channel", channel })),
      teams(channel = "19:new@thread.tacv2") {
        const added = teams.activity(PEOPLE.staff, { type: "installationUpdate", action: "add" }, channel);
        return world.sendTeams({
          ...added,
          channelData: { ...added.channelData, channel: { name: "Northwind" } },
        });
      },
    }[platform];
    await join(platform === "slack" ? "COPEN" : "19:open@thread.tacv2");
    await join();
    await join();
    await until(
      async () => (await world.rows("select from channel_questions where post_id is null")).length === 0,
    );
    await world.settled();

    const [card, ...others] = back.cards();
    expect([card.text, others]).toEqual([
      expect.stringMatching(/Whose is it.*Northwind Traders \(customer 7\)/s),
      [],
    ]);
    if (platform === "slack") await world.mention("UCUSTOMER", "CNEW", TRACKING);
    await back.press("staff", card, "Link to Northwind Traders");
    expect(await world.rows("select from links where customer_id = 7")).toEqual([]);
    await back.press("lead", card, "Link to Northwind Traders");
    expect([card.text, card.buttons]).toEqual([saying("was linked to Northwind Traders"), []]);
    expect((await world.newTickets()).map(({ customer_id }) => customer_id)).toEqual(
      platform === "slack" ? [7] : [],
    );
    expect(await world.rows("select address from links where customer_id = 7")).toEqual([
      { address: expect.stringMatching(/new/i) },
    ]);
  });
});
