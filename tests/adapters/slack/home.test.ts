import { expect, test } from "vitest";
import { formValue, formView } from "../../../adapters/slack/forms.ts";
import { decodeInteraction } from "../../../adapters/slack/interactions.ts";
import { DISPUTE, saying, TRACKING, ticketWorld } from "../../desk/tickets.ts";
import { shown } from "../../support/fake-slack.ts";
import { blockProblem } from "../../support/slack/blocks.ts";
import { fakeViews } from "../../support/slack/views.ts";

async function homeWorld() {
  const world = await ticketWorld();
  const { slack } = world;
  const buttonOf = (user, title, label) =>
    slack.homeButtons(user, title).find(({ text }) => text.text === label);
  return Object.assign(world, {
    buttonOf,
    labels: (user, title) => slack.homeButtons(user, title).map(({ text }) => text.text),
    async visit(user) {
      await world.send(slack.openHome(user));
      return slack.homeText(user);
    },
    pressOnHome: (user, title, label) => world.send(slack.pressOnHome(user, buttonOf(user, title, label))),
    homeShows: (user, words) => expect.poll(() => slack.homeText(user)).toContain(words),
  });
}

test("staff work tickets from the Home tab, which is renewed after each press and shows a refusal", async () => {
  const world = await homeWorld();
  const { slack } = world;
  const { id } = await world.raise("UCUSTOMER", `${TRACKING} &lt;b&gt;`);
  const title = `Ticket #${id}`;
  await world.send(slack.openHome("USTAFF", "messages"));
  expect(slack.homes).toEqual({});

  await world.visit("ULEAD");
  expect(await world.visit("USTAFF")).toMatch(
    /My tickets \(0\).*The queue \(1\)\nTicket #\d+ · .*Priya.*answered in private\nour tracking.*<b>/s,
  );
  const claim = slack.pressOnHome("USTAFF", world.buttonOf("USTAFF", title, "Claim"));
  await world.send(claim);
  await world.send(claim);
  await world.homeShows("USTAFF", `${title} is yours.\nMy tickets (1)`);
  expect(world.toldTo("USTAFF")).toEqual([]);
  expect(world.labels("USTAFF", title)).toEqual(["Reply", "Resolve", "Hand back", "Assign", "Snooze"]);

  await world.pressOnHome("ULEAD", title, "Claim");
  await world.homeShows("ULEAD", "Sam Staff has already claimed this.");
  expect(world.toldTo("ULEAD")).toEqual(["Sam Staff has already claimed this."]);

  // As from a page that was made while they were still staff.
  const resolve = world.buttonOf("USTAFF", title, "Resolve");
  await world.send(slack.pressOnHome("UMEMBER", resolve, { type: "home", private_metadata: "DUMEMBER" }));
  await world.homeShows("UMEMBER", "Only staff can do that.");
  expect(slack.homeText("UMEMBER")).not.toContain("tracking");
  expect(await world.ticket(id)).toMatchObject({ status: "in_progress", assignee: "slack:USTAFF" });

  await world.pressOnHome("USTAFF", title, "Reply");
  await world.send(slack.submit("USTAFF", "It is mended."));
  expect(world.toldTo("UCUSTOMER").at(-1)).toContain("It is mended.");
  await world.homeShows("USTAFF", "Your reply is on its way to Priya Raman.");

  expect(resolve.confirm.text.text).toContain(`#${id}`);
  await world.pressOnHome("USTAFF", title, "Resolve");
  await world.homeShows("USTAFF", "My tickets (0)");
  await world.pressOnHome("ULEAD", undefined, "Refresh");
  expect(slack.homeText("ULEAD")).toContain("The queue (0)");

  await world.rows(
    `insert into tickets (issue, priority, clocks_started_at, assignee)
     select repeat('long ', 2000), 'low', now(), case when n % 2 = 0 then 'slack:USTAFF' end from generate_series(1, 120) n`,
  );
  expect(await world.visit("USTAFF")).toMatch(
    /My tickets \(60\).*And 40 more.*The queue \(60\).*And 40 more/s,
  );
});

test("a customer's or a guest's Home tab has only what they may see, and a failure leaves none of it", async () => {
  const world = await homeWorld();
  const { slack } = world;
  await world.rows("update links set sees_all = false");
  const { id, card } = await world.raise("UCUSTOMER", TRACKING);
  await world.raise("UOTHER", DISPUTE);
  await world.raise("UGUEST", "the export button crashes the app");
  await world.rows(
    "insert into tickets (customer_id, issue, issue_is_internal, priority) values (6, 'a bad payer', true, 'low')",
  );
  await world.writeUnder(card, "USTAFF", "note: they are rude");
  await world.press("USTAFF", card, "Claim");

  const own = await world.visit("UCUSTOMER");
  expect(own).toContain(`#${id} · in progress\n${TRACKING}`);
  expect(own).toContain("Opened for you by our team");
  expect(JSON.stringify(slack.homes.UCUSTOMER)).not.toMatch(/charged|crashes|payer|rude|Sam|CTRIAGE|claim/i);
  expect(await world.visit("UGUEST")).toMatch(
    /Messages tab.*Your open tickets\n#\d+ · open\nthe export button crashes the app$/s,
  );
  expect(await world.visit("UMEMBER")).toMatch(/Messages tab.*You have no open tickets\.$/s);

  await world.press("USTAFF", card, "Resolve");
  await world.visit("UCUSTOMER");
  await world.pressOnHome("UCUSTOMER", `#${id}`, "Reopen");
  await world.homeShows("UCUSTOMER", `I've reopened ticket #${id}.`);
  expect((await world.ticket(id)).status).not.toBe("resolved");

  slack.users.UNEW = {};
  slack.fault("users.info", { status: 500 });
  expect(await world.visit("UNEW")).toBe("I can't show your tickets just now. Please try again in a moment.");
  slack.fault("views.publish", { error: "not_enabled" });
  expect((await world.deliver(slack.openHome("UGUEST"))).status).toBe(200);
});

test("Edit opens the whole of a long draft, from a button that holds only its start", async () => {
  const world = await ticketWorld();
  const { slack } = world;
  await world.rows("insert into channel_modes (address, mode) values ('slack:COPEN', 'draft')");
  await world.mention("UGUEST", "COPEN", "Do you ship to Iceland?");
  const [card] = world.cards();
  const answer = Array.from({ length: 70 }, (_, step) => `Step ${step}: ${"go on ".repeat(9)}.`).join("\n\n");
  await world.rows("update drafts set answer = $1", [answer]);
  const edit = slack.press("USTAFF", card, "Edit");
  const { id, title, label } = JSON.parse(edit.actions[0].value);
  edit.actions[0].value = formValue(id, title, { label, initial: answer });
  const opened = () => slack.views.at(-1).blocks.map(({ element }) => element.initial_value);

  await world.send({ ...edit, user: { id: "UGUEST" } });
  expect(opened().join()).not.toContain("Step 69");
  await world.send(edit);
  expect(opened()).toHaveLength(2);
  await world.send(slack.submit("USTAFF", undefined, `${opened()[1]} Good luck!`));
  expect(await world.rows("select sent_instead from drafts")).toEqual([
    { sent_instead: `${answer} Good luck!` },
  ]);
  expect(slack.postsIn("COPEN").map(shown).join()).toEqual(saying("Good luck!"));
});

test.each([
  ["nothing", "", 1],
  ["all that one field holds", "a".repeat(3000), 1],
  ["lines", "a line of text\n".repeat(300).trim(), 2],
  ["words", "word ".repeat(7999).trim(), 17],
  ["emoji with no gap", `x${"🎫".repeat(2000)}`, 2],
])("a form that opens with %s gives the same back", (_, initial, fields) => {
  const origin = {
    press: { action: "edit_draft", id: "1" },
    place: { platform: "slack", channel: "C1", kind: "channel", thread: "1.1" },
  };
  const view = formView(
    { id: "1", title: "Reply to Maximiliana von Hohenzollern", label: "Text", initial },
    origin,
  );
  const slack = fakeViews({ methods: {} });
  slack.views.push(view);
  expect(blockProblem(view.blocks, "modal")).toBeNull();
  expect(view.title.text.length).toBeLessThanOrEqual(24);
  expect(view.blocks).toHaveLength(fields);
  expect(view.blocks.every(({ element }) => (element.initial_value ?? "").isWellFormed())).toBe(true);
  expect(decodeInteraction(slack.submit("U1")).message.content.text).toBe(initial);
});
