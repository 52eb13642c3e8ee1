import { expect, test } from "vitest";
import { addContact } from "../../src/customers/contacts.ts";
import { addDomain, customerOfDomain, domainsOf, removeDomain } from "../../src/customers/domains.ts";
import { listCustomers } from "../../src/customers/store.ts";
import { transaction } from "../../src/infra/postgres/database.ts";
import { emptyDatabase } from "./support.ts";

const ACCOUNTS = "id,name,domains,owner\n1,Acme,acme.com acme.io,Sam Staff\n2,Müller GmbH,mueller.de,";
const ZENDESK = "Id,Subject,Requester,Requester id,Requester email,Organization";
const OWNERS =
  "select t.external_id, c.name from tickets t left join customers c on c.id = customer_id order by t.id";
const CONTACTS = "select customer_id, name, email from contacts order by id";

async function withAccounts() {
  const database = await emptyDatabase();
  await database.load("customers", ACCOUNTS);
  return {
    ...database,
    change: (command, ...args) => transaction(database.db, (tx) => command(tx, ...args)),
  };
}

const reasons = (remarks) => remarks.map(({ reason }) => reason);
const saying = (...words) => words.map((part) => expect.stringContaining(part));

test("a domain or a contact is taken as people type it, or refused with the reason", async () => {
  const { db, change, table } = await withAccounts();
  for (const written of ["@Acme.NO", "https://www.acme.no/about", "dana@acme.no"])
    expect(await change(addDomain, 1, written)).toBe("acme.no");
  for (const [written, reason] of [
    ...["gmail.com", "@Outlook.com", "gmx.de", "vip.qq.com"].map((one) => [one, "public mail provider"]),
    ["co.uk", "many organisations share"],
    ["Acme Inc", "not a domain"],
    ["10.0.0.1", "not a domain"],
    ["mueller.de", "belongs to customer 2"],
  ])
    await expect(change(addDomain, 1, written)).rejects.toThrow(reason);
  await expect(change(removeDomain, 1, "mueller.de")).rejects.toThrow("has no domain");
  await change(removeDomain, 1, "@ACME.io");
  expect(await domainsOf(db, 1)).toEqual(["acme.com", "acme.no"]);
  const addresses = ["Dana@ACME.com", "acme.no", "x@eu.acme.com", "x@notacme.com", "acme.com/@evil.com"];
  expect(await Promise.all(addresses.map((one) => customerOfDomain(db, one)))).toEqual([
    1,
    1,
    null,
    null,
    null,
  ]);

  await change(addContact, 1, { email: "dana@home.example" });
  await change(addContact, 1, { name: "Dana Berg", email: "DANA@home.example" });
  await db.query("update customers set email = 'post@mueller.de' where id = 2");
  for (const [id, details, reason] of [
    [2, { email: "dana@home.example" }, "belongs to customer 1"],
    [1, { email: "post@mueller.de" }, "belongs to customer 2"],
    [1, { email: "dana" }, "not an email address"],
    [1, { name: " " }, "needs a name"],
    [9, { name: "Bo" }, "no customer 9"],
  ])
    await expect(change(addContact, id, details)).rejects.toThrow(reason);
  expect(await table(CONTACTS)).toEqual([[1, "Dana Berg", "dana@home.example"]]);
  for (const query of ["dana berg", "Berg", "dana@home.example", "@acme.no"])
    expect((await listCustomers(db, { query })).data).toMatchObject([{ id: 1, owner: "Sam Staff" }]);
});

test("files of companies bring domains and owners, but no public or taken domain", async () => {
  const { load, table } = await withAccounts();
  for (const file of [
    "Record ID,Company name,Company Domain Name,Company owner\n30,Fjord,fjord.no,Kim",
    "Account ID,Account Name,Website,Account Owner\n001x,Globex,https://www.globex.com/,Lee",
    'Company Name,Domains for this company\nInitech,"initech.com, initech.de"',
    '{"id": 50, "name": "Hooli", "domain_names": ["hooli.com", "hooli.xyz"]}',
    "Name,Email,Website\nBo Lind,bo@umbrella.com,umbrella.com",
  ]) {
    expect(await load("customers", file)).toMatchObject({ added: 1, warnings: [] });
    expect(await load("customers", file)).toMatchObject({ unchanged: 1, warnings: [] });
  }
  const { warnings } = await load(
    "customers",
    "name,domains\nVik,gmail.com;vik.com;acme.com\nVik AS,vik.com",
  );
  expect(warnings).toMatchObject([
    { reason: saying("another customer's")[0], count: 2, values: ["acme.com", "vik.com"] },
    { reason: saying("public mail provider")[0], count: 1, values: ["gmail.com"] },
  ]);
  expect(
    await table(
      `select name, owner, string_agg(domain, ' ' order by domain) from customers c
       left join customer_domains on customer_id = id where id > 2 group by id order by id`,
    ),
  ).toEqual([
    ["Fjord", "Kim", "fjord.no"],
    ["Globex", "Lee", "globex.com"],
    ["Initech", null, "initech.com initech.de"],
    ["Hooli", null, "hooli.com hooli.xyz"],
    ["Bo Lind", null, null],
    ["Vik", null, "vik.com"],
    ["Vik AS", null, null],
  ]);
});

test("a new requester joins the one account that their organisation names, and nothing that exists moves", async () => {
  const { load, table } = await emptyDatabase();
  const old = `${ZENDESK}\nA,Old,Olga,70,olga@fjord.no,Fjord\nB,Older,Per,71,per@fjord.no,Fjord\nC,Oldest,Al,72,al@acme.com,`;
  await load("tickets", old);
  await load("customers", `${ACCOUNTS}\n3,Fjord,,`);
  expect(await load("tickets", old)).toMatchObject({ unchanged: 3, contactsAdded: 0 });

  const file = [
    ZENDESK,
    "D,Joins,Dana,80,dana@acme.com,ACME",
    "E,The same person,Dana,,Dana@acme.com,Acme",
    "F,Has the number of another account,Uwe,1,uwe@mueller.de,MÜLLER GMBH",
    "G,Is a customer,Al,72,al@acme.com,Acme",
    "H,Has only the domain,Eve,81,eve@acme.com,",
    "I,Names three,Ida,82,ida@fjord.no,Fjord",
  ].join("\n");
  const foreseen = await load("tickets", file, { dryRun: true });
  expect(await load("tickets", file)).toEqual({ ...foreseen, dryRun: false });
  expect(foreseen).toMatchObject({
    added: 6,
    customersAdded: 2,
    contactsAdded: 2,
    warnings: [{ lines: [7] }],
  });
  expect(await load("tickets", file)).toMatchObject({ unchanged: 6, contactsAdded: 0, warnings: [] });
  await load(
    "tickets",
    `${ZENDESK}\nJ,By her id,,80,,\nK,By her address,,,dana@acme.com,\nA,Old,Dana,80,,Acme`,
  );
  expect((await table(OWNERS)).map((row) => row.join(" "))).toEqual([
    ...["A Olga", "B Per", "C Al", "D Acme", "E Acme", "F Müller GmbH"],
    ...["G Al", "H Eve", "I Ida", "J Acme", "K Acme"],
  ]);
  expect(await table(CONTACTS)).toEqual([
    [4, "Dana", "dana@acme.com"],
    [5, "Uwe", "uwe@mueller.de"],
  ]);
});

test("a file of contacts names each one's account, and moves no contact and no link", async () => {
  const { load, table } = await withAccounts();
  await load("customers", "name,company,email,slack_id\nTwin,,twin@twin.example,U9\nOther,Twin,,");
  const file = [
    "Contact ID,Name,Email,Account ID,Company,Slack ID",
    "c1,Dana,dana@acme.com,1,,U1",
    "c2,Uwe,uwe@mueller.de,,müller gmbh,U9",
    ",Bo,,,Acme,",
    ",Bo,,2,,",
    "c3,Ann,ann@x.example,,Nowhere,",
    "c4,Ann,ann@y.example,,Twin,",
    "c5,Ann,ann@z.example,77,,",
    "c6,Ann,twin@twin.example,1,,",
    "c7,Ann,DANA@acme.com,2,,",
    "c8,Ann,ann@w.example,2,Acme,",
  ].join("\n");
  expect(await load("contacts", file, { dryRun: true })).toMatchObject({ added: 4, refused: 6 });
  const report = await load("contacts", file);
  expect(report).toMatchObject({ added: 4, warnings: [{ values: ["slack:U9"] }] });
  expect(reasons(report.refusals)).toEqual(
    saying(
      'no customer is called "Nowhere"',
      "several customers",
      "external id 77",
      "belongs to customer 3",
      "address of line 2",
      'not of "Acme"',
    ),
  );
  expect(await load("contacts", file)).toMatchObject({ unchanged: 4, refused: 6 });
  const later = await load(
    "contacts",
    "name,email,company\nDana Berg,dana@acme.com,\nUwe,uwe@mueller.de,Acme",
  );
  expect([later.changed, reasons(later.refusals)]).toEqual([1, saying("does not move")]);
  expect(await table(CONTACTS)).toEqual([
    [1, "Dana Berg", "dana@acme.com"],
    [2, "Uwe", "uwe@mueller.de"],
    [1, "Bo", null],
    [2, "Bo", null],
  ]);
  expect(await table("select address, customer_id, contact_id from links order by 1")).toEqual([
    ["slack:U1", 1, 1],
    ["slack:U9", 3, null],
  ]);
});

test("exports carry contacts, domains, owners, tags, merges and privacy into an empty database", async () => {
  const [here, empty] = await Promise.all([withAccounts(), emptyDatabase()]);
  await here.load("contacts", "name,email,company,slack_id\nDana,dana@acme.com,Acme,U1");
  const tagged = await here.load(
    "tickets",
    'id,subject,status,email,tags\n1,a,solved,dana@acme.com,VIP #export\n2,b,open,dana@acme.com,"Late delivery, ???"',
  );
  expect(tagged.warnings).toMatchObject([{ values: ["???"] }]);
  await here.db.query("update tickets set is_private = id = 2, merged_into = case id when 1 then 2 end");
  for (const kind of ["customers", "contacts", "tickets"]) {
    const file = await here.dump(kind);
    const again = await here.load(kind, file);
    expect(again).toMatchObject({ unchanged: again.rows, warnings: [] });
    expect(await empty.load(kind, file)).toMatchObject({ added: again.rows, warnings: [] });
    expect(await empty.dump(kind)).toBe(file);
  }
  expect(await empty.table("select tags, merged_into, is_private from tickets order by id")).toEqual([
    [["vip", "export"], 2, false],
    [["late-delivery"], null, true],
  ]);
  const translated = (await here.dump("tickets")).replace(/true$/m, "WAHR");
  expect(reasons((await empty.load("tickets", translated)).refusals)).toEqual(saying("is_private"));
});
