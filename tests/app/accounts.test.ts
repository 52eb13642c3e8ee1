import { expect, test } from "vitest";
import { saying, ticketWorld } from "../desk/tickets.ts";
import { runCommand } from "../support/command.ts";
import { fakeMail } from "../support/fake-mail.ts";
import { shown } from "../support/fake-slack.ts";
import { tablesHolding } from "../support/tables-holding.ts";
import { transfers } from "../transfer/support.ts";

/** Acme has the channel CSHARED and two contacts. UCUSTOMER and UOTHER are not linked to anyone. */
async function acmeWorld(options = {}) {
  const world = await ticketWorld(options);
  const { load } = transfers(world);
  await world.rows("delete from links");
  await load("customers", "name,domains,owner,slack_id\nAcme,acme.com,Sam Staff,CSHARED");
  await load(
    "tickets",
    `Id,Subject,Status,Requester,Requester email,Organization
901,The kiosk is dark,Open,Zebedee Quill,zeb@acme.com,Acme
902,Badges print twice,Pending,Olga Other,olga@acme.com,Acme
903,The till is slow,Open,Gus Globex,gus@globex.com,Globex`,
  );
  const [{ id }] = await world.rows("select id from customers where name = 'Acme'");
  return Object.assign(world, { acme: id, run: (...args) => runCommand(args, world.env) });
}

test("an imported account's channel is shown its tickets, and only staff its people", async () => {
  const mail = await fakeMail();
  const world = await acmeWorld({ env: mail.env });
  const { acme: customer_id } = world;
  const [answer] = await world.mention("UCUSTOMER", "CSHARED", "status of our open tickets?");
  expect(answer.channel).toBe("CSHARED");
  expect(shown(answer)).toMatch(/Badges print twice.*The kiosk is dark/s);
  expect(shown(answer)).not.toContain("till");

  expect(
    await world.tool("update_customer", { customer_id, owner: "", add_domains: ["gmail.com"] }),
  ).toMatchObject({
    success: false,
    error: saying("public mail provider"),
  });
  const change = { customer_id, owner: "Lee Lead", add_domains: ["@Acme.io"], remove_domains: ["acme.com"] };
  expect(await world.tool("update_customer", change)).toMatchObject({ changed: ["owner", "domains"] });
  await world.tool("add_contact", { customer_id, name: "Gil", email: "gil@home.example" });
  expect(shown((await world.dm("USTAFF", `show customer ${customer_id}`))[0])).toMatch(
    /Lee Lead.*acme\.io.*Zebedee Quill \(zeb@acme\.com\), Olga Other \(olga@acme\.com\), Gil/s,
  );
  const asCustomer = (...args) => world.run("tools", "call", ...args, "--as", `customer:${customer_id}`);
  const { stdout } = await asCustomer("get_customer");
  expect(stdout).toContain("Acme");
  expect(stdout).not.toMatch(/Lee|acme\.|contact/);
  expect((await asCustomer("update_customer", "owner=Me")).stdout).toContain("Only staff can set owner");

  await world.dm("UGUEST", "verify stranger@acme.io");
  await world.dm("UGUEST", "verify gil@home.example");
  expect(mail.mails.map(({ to }) => to)).toEqual(["gil@home.example"]);
  await world.dm("UGUEST", /\b\d{6}\b/.exec(mail.mails[0].text.split("\r\n\r\n")[1])[0]);
  expect(
    await world.rows("select address, links.customer_id, name from links join contacts on id = contact_id"),
  ).toEqual([{ address: "slack:UGUEST", customer_id, name: "Gil" }]);
});

test("one person is erased without their account, and the rest of its people go with it", async () => {
  const world = await acmeWorld();
  const { slack, rows, run } = world;
  slack.users.UCUSTOMER.real_name = "Zeb Nickname";
  slack.users.UOTHER.team_id = "TCUSTOMER";
  slack.channels.CSHARED.members.push("UOTHER");
  await run("link", "slack:UCUSTOMER", "ZEB@acme.com");
  await run("link", "slack:UOTHER", "olga@acme.com");

  const own = await world.raise("UCUSTOMER", "I was charged twice for the walrus");
  await rows("update tickets set is_private = true where id = $1", [own.id]);
  await world.writeUnder(own.card, "USTAFF", "reply: Which walrus?");
  await world.dm("UCUSTOMER", "the large walrus", { files: [slack.file("walrus.txt", "walrus")] });
  const shared = await world.raiseInThread(
    "UCUSTOMER",
    "CSHARED",
    "our tracking stopped working after the deploy",
  );
  await world.writeUnder(shared.card, "USTAFF", "reply: Is it the llama feed, Zeb Nickname?");
  await world.writeUnder(shared.thread, "UCUSTOMER", "no, it is the walrus feed");
  await world.dm("UOTHER", "Urgent: the alpaca export of zeb@acme.com crashes");
  await world.writeUnder(shared.thread, "UCUSTOMER", "I want to talk to a person about the walrus");
  await world.dm("USTAFF", `show customer ${world.acme}`);
  expect(shown((await world.dm("USTAFF", "and their tickets?"))[0])).toContain("walrus");

  for (const [who, reason] of [
    ["slack:CSHARED", "is a channel"],
    ["slack:USTAFF", "as staff"],
    ["slack:UNOBODY", "is not linked"],
    ["gus@globex.com", "not a contact's"],
  ])
    expect(await run("erase", "--person", who)).toMatchObject({ code: 1, stderr: saying(reason) });
  const others = await tablesHolding(world, /alpaca|Olga/);
  expect((await run("erase", "--person", "zeb@acme.com", "--dry-run")).stdout).toMatch(
    /^This would erase one person \(contact \d+ of customer \d+, slack:UCUSTOMER\), 1 ticket/,
  );
  expect((await run("erase", "--person", "slack:UCUSTOMER")).stdout).toContain("1 contact, 1 ticket");

  expect(await tablesHolding(world, /walrus|Zebedee|Nickname|zeb@/i)).toEqual([]);
  expect(await tablesHolding(world, /alpaca|Olga/)).toEqual(others);
  expect(await rows("select address from links order by 1")).toEqual([
    { address: "slack:CSHARED" },
    { address: "slack:UOTHER" },
  ]);
  expect(
    await rows("select issue, requester from tickets where customer_id = $1 order by id", [world.acme]),
  ).toEqual([
    { issue: "The kiosk is dark", requester: null },
    { issue: "Badges print twice", requester: null },
    { issue: saying("our tracking stopped"), requester: null },
    { issue: saying("alpaca export of (erased)"), requester: "slack:UOTHER" },
  ]);
  expect(await rows("select text from ticket_events where type = 'replied'")).toEqual([
    { text: "Is it the llama feed, (erased)?" },
  ]);
  await world.press("USTAFF", shared.card, "Resolve");
  expect(await world.ticket(shared.id)).toMatchObject({ status: "resolved" });

  await world.dm("USTAFF", "open a ticket for customer 6: Olga Other (olga@acme.com) cannot share files");
  await run("erase", String(world.acme));
  expect(await tablesHolding(world, /alpaca|Olga Other|acme\.com/i)).toEqual([]);
});
