import { expect, test } from "vitest";
import { requireKnownCustomer } from "../../src/customers/known.ts";
import { fromFirstMatch, matchesIn } from "../../src/domain/search-marks.ts";
import { eraseCustomer } from "../../src/transfer/erasure/erase.ts";
import { consoleAs } from "../support/records.ts";
import { tablesHolding } from "../support/tables-holding.ts";
import { slackWorld } from "../support/world.ts";

const SPELLINGS = [
  ["José Álvarez", "jose alvarez", "ALVAREZ JOSÉ", "álv"],
  ["Renee Dubois", "Renée", "dubois renée"],
  ["Søren Łukasz Weiß", "soren lukasz weiss", "SØREN", "weiß"],
  ["Bjorn Strasse", "bjørn straße"],
  ["Þóra Ægisdóttir", "thora aegis"],
  ["İpek Işık", "ipek isik"],
  ["Nguyễn Đức", "duc nguyen"],
  ["Пётр Ильин", "петр", "ИЛЬ"],
  ["Νίκος Παππάς", "ΝΙΚΟΣ", "παππας"],
  ["株式会社東京商事", "東京", "商事 株式", "事"],
  ["김민수", "민수"],
  ["บริษัทสยามการค้า", "สยาม"],
  ["Siobhán O’Brien-Ｍay", "o'brien may", "siobhan"],
];

test.each([
  ["Søren Weiß and Jose", "weiss josé soren", ["Søren", "Weiß", "Jose"]],
  ["An invoice, not a voice", "inv voice", ["inv", "voice"]],
  ["株式会社東京商事", "東京", ["東京"]],
  ["a.b (c)", ".* (", []],
])("in “%s”, the search “%s” marks %j", (text, search, marked) => {
  expect([...matchesIn(text, search)].map((span) => text.slice(...span))).toEqual(marked);
});

test("an excerpt begins near what was found", () => {
  expect(fromFirstMatch(`${"filler ".repeat(99)}the\nrefund`, "refund")).toMatch(
    /^…(filler ){1,4}the refund$/,
  );
});

test("one search finds records by id, address and words, however they are spelt", async () => {
  const world = await slackWorld({ isDemo: false });
  const [lead, staff] = [await consoleAs(world, "lead"), await consoleAs(world, "staff")];
  await world.rows(
    "insert into customers (id, name) select 70000 + n, name from unnest($1::text[]) with ordinality named (name, n)",
    [SPELLINGS.map(([name]) => name)],
  );
  await world.rows(`
    insert into customers (id, name, email, phone, company, external_id) values
      (80001, 'Quilla Zanderson', 'help80002@other.example', null, null, null),
      (80002, 'Quilla Zander', 'qz@kestrel.example', '+44 20 7946 0958', 'Kestrel Freight', 'CRM-778');
    insert into customer_domains values ('birdmail.example', 80002);
    insert into contacts (customer_id, name, email, phone) values (80002, 'Inés Okafor', 'ines@birdmail.example', '(555) 010-7788');
    insert into tickets (id, customer_id, issue, external_id, created_at) values
      (9001, 80002, 'The pallet labels are smudged', 'ZD-5521', now() - interval '1 day'),
      (9002, 80001, 'See 9001 about the pallet', null, now());
    insert into ticket_events (ticket_id, kind, author, text) values
      (9001, 'comment', 'terminal:lead-Ada%20L', 'The ribbon was worn'), (9002, 'changed', null, 'Set ribbon to high')`);
  await world.link("UGUEST", 80002);
  await world.dm("UGUEST", "hello zeppelin");
  // A command, for which the graph does not run.
  await world.dm("ULEAD", "tag 9002 zeppelin");
  const search = (q, who = lead, more = "") => who.read(`records/search?q=${encodeURIComponent(q)}${more}`);
  const ids = async (q, group) => (await search(q, lead, `&in=${group}`))[group].rows.map(({ id }) => id);

  for (const [index, [, ...searches]] of SPELLINGS.entries())
    for (const q of searches) expect(await ids(q, "customers"), q).toContain(70001 + index);
  expect(await ids("京東", "customers")).toEqual([]);
  expect([await ids("qz@kestrel.ex", "customers"), await ids("q@kestrel.example", "customers")]).toEqual([
    [80002],
    [],
  ]);
  expect(await ids("quilla zander", "customers")).toEqual([80002, 80001]);

  const ofAccount = ["80002", "crm-778", "QZ@kestrel.example", "freight kes", "@birdmail.example"];
  for (const q of [
    ...ofAccount,
    "020 7946 0958",
    "+442079460958",
    "slack:UGUEST",
    "uguest",
    "ines@birdmail.example",
  ]) {
    const { customers, tickets, conversations } = await search(q);
    expect([customers.rows[0]?.id, tickets.rows[0]?.id, conversations.total], q).toEqual([80002, 9001, 1]);
  }
  for (const q of ["okafor ines", "5550107788", "ines kestrel"])
    expect((await search(q)).contacts.rows, q).toMatchObject([
      { name: "Inés Okafor", account: { id: 80002 } },
    ]);

  expect(await ids("#9001", "tickets")).toEqual([9001, 9002]);
  for (const q of [
    "zd-5521",
    "smudged pallet",
    "pallet kestrel",
    "ribbon labels",
    "why is the ribbon on it worn",
  ])
    expect(await ids(q, "tickets"), q).toEqual([9001]);
  expect((await search("ribbon")).tickets.rows).toMatchObject([
    { said: { author: "Ada L", text: "The ribbon was worn" } },
  ]);

  const chats = async (q, who) => (await search(q, who)).conversations.total;
  for (const [q, counts] of Object.entries({
    zeppelin: [2, 1],
    "slack:ULEAD": [1, 0],
    "slack:DULEAD": [1, 0],
    "": [2, 1],
  }))
    expect([await chats(q, lead), await chats(q, staff)], q).toEqual(counts);
  expect((await staff.get("records/conversations?name=slack:DULEAD")).status).toBe(403);

  for (const q of ["'", "\\ & | ! :* (", "%_", "\u0000😀", "99999999999"])
    expect(
      Object.values(await search(q)).map(({ total }) => total),
      q,
    ).toEqual([0, 0, 0, 0]);
  for (const [path, words] of [
    [`records/search?q=${"x".repeat(201)}`, "A search can have 200 characters at most."],
    ["records/search?in=tickets&page=x", "There is no such page."],
    ["records/accounts/five", "That is not the number of a record."],
  ])
    expect(await (await lead.get(path)).text()).toBe(words);

  // The longest text that can be stored, in the script that makes the most words of it.
  await world.rows(
    `insert into tickets (issue) select string_agg(chr(131072 + (random() * 40000)::int), '') from generate_series(1, 200000)`,
  );
  for (const path of ["search", "accounts/5", "accounts/5/tickets", "conversations?name=slack:DUGUEST"])
    expect((await fetch(`${world.serviceUrl}/console/api/records/${path}`)).status).toBe(401);
});

test("an account is changed by the rules of a chat, and once for each key", async () => {
  const world = await slackWorld({ isDemo: false });
  const [lead, staff] = [await consoleAs(world, "lead"), await consoleAs(world, "staff")];
  async function twice(who, body, id = 5) {
    const key = crypto.randomUUID();
    const answers = await Promise.all(
      [1, 2].map(async () => (await who.post(`records/accounts/${id}`, { key, ...body })).text()),
    );
    expect(answers[0]).toBe(answers[1]);
    return answers[0];
  }
  await twice(staff, { action: "owner", owner: "slack:ULEAD" });
  await twice(staff, { action: "add_domain", domain: "WWW.Kestrel.io" });
  expect(await twice(staff, { action: "add_domain", domain: "kestrel.io" }, 2)).toMatch(
    /belongs to customer 5/,
  );
  expect(await twice(staff, { action: "details", email: "nope" })).toBe("That is not an email address.");
  await twice(staff, { action: "details", phone: "+1 555 010 9999" });
  expect(await twice(staff, { action: "status", status: "disabled" })).toMatch(/A lead must approve/);
  const account = await staff.read("records/accounts/5");
  expect(account).toMatchObject({
    owner: { name: "Lee Lead" },
    phone: "+1 555 010 9999",
    isDisabled: false,
    approvals: [{ text: "Ada has asked to disable this account." }],
  });
  expect(account.domains).toContain("kestrel.io");
  expect(await twice(staff, { action: "remove_domain", domain: "kestrel.io" })).toMatch(/removed kestrel.io/);
  await lead.post("queue", { key: "k", action: "approve", id: account.approvals[0].id });
  expect(await lead.read("records/accounts/5")).toMatchObject({ isDisabled: true, approvals: [] });
  await twice(lead, { action: "status", status: "active" });

  await twice(staff, { action: "open_ticket", issue: "They may be leaving us", priority: "high" });
  const [ticket, ...others] = await world.newTickets();
  expect([ticket.customer_id, ticket.priority, ticket.resolve_by !== null, others]).toEqual([
    5,
    "high",
    true,
    [],
  ]);
  await world.link("UGUEST", 5);
  await world.dm("UGUEST", `show ticket ${ticket.id}`);
  const answer = JSON.stringify(world.slack.postsIn("DUGUEST"));
  expect([answer.includes(`#${ticket.id}`), answer.includes("leaving")]).toEqual([true, false]);

  await twice(staff, { action: "add_contact", name: "Inés Okafor" });
  await eraseCustomer(world.db, await requireKnownCustomer(world.storage, 5));
  expect(await tablesHolding(world, /Inés|leaving us|(added|removed) kestrel/)).toEqual([]);
  expect((await staff.read("records/search?q=ines+okafor")).contacts.total).toBe(0);
});
