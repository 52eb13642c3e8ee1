import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { BOT, buttonsOf, shown } from "../support/fake-slack.ts";
import { actionsOf, PEOPLE, TRIAGE } from "../support/fake-teams.ts";
import { testDatabase } from "../support/servers.ts";
import { surroundings } from "../support/world.ts";
import { openCheckout } from "./checkout.ts";
import { refundingModel, toolsWith } from "./writers.ts";

// A morning at a small desk, played only through commands and chat, so that any checkout can play it.

export const POLICY = {
  templates: { thanks: "Any time, says {bot}." },
  routing: [{ when: { tier: "enterprise" }, channel: `teams:${TRIAGE}`, leads: [`teams:${PEOPLE.lead}`] }],
  digest: { at: "off" },
};

/** The arguments of a call over MCP that is made once for its key. */
export const KEYED_CALL = ["create_ticket", { customer_id: 2, issue: "The map is blank" }, "map-1"];

export const BUYER = { UBUYER: { real_name: "Bea Buyer", team_id: "TBUYER" } };

const FILES = {
  "customers.csv": `name,email,phone,company,tier
Priya Raman,priya@example.com,+1 555 0100 200,Raman & Daughters,premium
Olga Other,olga@example.org,,"Ølga's ""Ünïcode"" \\ 商店",standard
Gil Guest,gil@example.net,,Guest Works,enterprise
Noor Leaving,noor@example.com,,,standard
Bea Buyer,bea@example.com,,,standard
`,
  "tickets.csv": `customer_email,issue,status,priority
olga@example.org,"The calendar shows Monday twice,
but only in week view",open,low
priya@example.com,A typo on the sign-in page,resolved,low
`,
  "help/invoices.md":
    "# Download an invoice\n\nTo download an invoice, open Billing and choose the paperclip beside its month.\n",
  "help/passwords.md":
    "# Reset a password\n\nTo reset a password, choose Forgotten on the sign-in page. The link works for an hour.\n",
};

/** The checkout at `root` on an empty database, between fake platforms. */
export async function emptyDesk(root, { env = {}, policy = {} } = {}) {
  const database = await testDatabase({ template: "template0" });
  const world = await surroundings({ withTeams: true, database, env, policy: { ...POLICY, ...policy } });
  Object.assign(world.slack.users, BUYER);
  return { root, world, checkout: await openCheckout(root, world.env) };
}

async function setUp(checkout) {
  mkdirSync(join(checkout.folder, "help"));
  for (const [name, text] of Object.entries(FILES)) writeFileSync(join(checkout.folder, name), text);
  await checkout.run("import", "customers", "customers.csv");
  await checkout.run("import", "tickets", "tickets.csv");
  await checkout.run("docs", "sync", "help", "--base-url", "https://help.example.com");
  const links = {
    "slack:UCUSTOMER": 1,
    "slack:CSHARED": 1,
    "slack:UOTHER": 2,
    [`teams:${PEOPLE.guest}`]: 3,
    "slack:UBUYER": 5,
  };
  for (const [who, customer] of Object.entries(links)) await checkout.run("link", who, `${customer}`);
  await checkout.run("channels", "mode", "slack:CSHARED", "draft");
  return (await checkout.run("token", "create", "--as", "lead", "--name", "Reports")).trim();
}

function withButton(posts, label) {
  const post = posts.find((one) => buttonsOf(one).some(({ text }) => text.text === label));
  expect(post, `a post with ${label} among ${JSON.stringify(posts.map(shown))}`).toBeDefined();
  return post;
}

/** Leaves the service running. Gives the token, and each post whose buttons wait for a press. */
export async function fillDesk({ world, checkout }) {
  const { slack, teams } = world;
  const token = await setUp(checkout);
  world.serviceUrl = await checkout.start();

  const open = withButton(await world.dm("UOTHER", "I was charged twice this month"), "Claim");

  const claimed = withButton(await world.dm("UGUEST", "I want to talk to a person"), "Claim");
  await world.press("ULEAD", claimed, "Claim");
  const files = [slack.file("error.txt", "line one\n\tline two")];
  await world.dm("UGUEST", "Here is the error", { subtype: "file_share", files });

  const closed = withButton(await world.dm("UMEMBER", "I need a human please"), "Claim");
  const resolved = withButton(await world.press("ULEAD", closed, "Resolve"), "Reopen");

  await world.sendTeams(teams.activity(PEOPLE.lead, { type: "installationUpdate", action: "add" }, TRIAGE));
  const inTeams = await world.sendTeams(teams.message(PEOPLE.guest, "You billed my card twice"));
  const teamsCard = inTeams.find((post) => actionsOf(post).some(({ title }) => title === "Claim"));
  expect(teamsCard).toBeDefined();

  await world.dm("USTAFF", "disable customer 4");
  const approval = withButton(await world.dm("USTAFF", "yes"), "Approve");
  const draft = withButton(await world.dm("UCUSTOMER", "what plan am I on?", { channel: "CSHARED" }), "Send");
  const toPress = withButton(
    await world.dm("USTAFF", "change the email of customer 2 to olga@example.net"),
    "Confirm",
  );
  const toType = withButton(await world.dm("UCUSTOMER", "change my email to priya@example.org"), "Confirm");
  expect((await world.dm("ULEAD", "show customer 2")).map(shown).join()).toContain("Olga");
  const { id: keyedTicket } = await toolsWith(world, token)(...KEYED_CALL);

  return {
    token,
    keyedTicket,
    cards: { open, claimed, resolved, teamsCard, approval, draft, toPress, toType },
  };
}

/** A turn opens a ticket and makes a refund, and then loses its lease to a process that never finishes it. */
async function leaveTurnHalfDone({ root, world }) {
  const { model, shop, env } = await refundingModel(POLICY, "The parcel came crushed");
  const checkout = await openCheckout(root, { ...world.env, ...env });
  const halfDone = world.slack.event("UBUYER", "Summarise and sort out my parcel");
  const leaseLost = new Promise((resolve) =>
    model.script(async () => {
      await world.rows(
        `update conversations set fence = fence + 1, busy_until = now() + interval '30 s'
         where id in (select conversation_id from inbox where status = 'pending')`,
      );
      resolve(null);
      return "Nobody reads this.";
    }),
  );
  world.serviceUrl = await checkout.start();
  await world.deliver(halfDone);
  await leaseLost;
  await checkout.stop();
  expect(shop.calls).toHaveLength(1);
  return halfDone;
}

/** Stops the service with an answer that Slack would not take yet, a half-done turn, and a message that no worker has seen. */
export async function leaveWorkWaiting(desk) {
  const { world, checkout } = desk;
  const { slack } = world;

  const unsent = slack.event("USTAFF", `<@${BOT}> how do I download an invoice?`, { channel: "COPEN" });
  const refusals = () => slack.calls.filter(({ args }) => args.thread_ts === unsent.event.ts).length;
  slack.fault("chat.postMessage", { status: 429, times: Number.POSITIVE_INFINITY });
  await world.deliver(unsent);
  await expect.poll(refusals).toBeGreaterThan(0);
  await checkout.stop();

  const halfDone = await leaveTurnHalfDone(desk);

  const unread = slack.event("USTAFF", `<@${BOT}> show customer 3`, { channel: "CTRIAGE" });
  world.serviceUrl = await checkout.start("--role", "web");
  expect((await world.deliver(unread)).status).toBe(200);
  await checkout.stop();
  return { unsent, halfDone, unread };
}
