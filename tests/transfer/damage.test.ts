import iconv from "iconv-lite";
import { expect, test } from "vitest";
import { findAddress, isGarbled, lossIn, lossInPhone } from "../../src/transfer/damage.ts";
import { emptyDatabase, workbook } from "./support.ts";

const misread = (text, encoding = "windows-1252") => iconv.decode(Buffer.from(text), encoding);
const quoted = (cell) => `"${String(cell).replaceAll('"', '""')}"`;
const FORMATS = {
  CSV: (rows) => rows.map((row) => row.map(quoted).join(";")).join("\r\n"),
  xlsx: (rows) => workbook({ Sheet: rows }),
  "JSON Lines": ([header, ...rows]) =>
    rows.map((row) => JSON.stringify(Object.fromEntries(header.map((key, at) => [key, row[at]])))).join("\n"),
};

/** The reasons of a report's warnings and refusals, for each row of data. */
function reasonsByRow({ warnings, refusals }, firstLine) {
  const reasons = [];
  const all = [...warnings, ...refusals.map(({ line, reason }) => ({ lines: [line], reason }))];
  for (const { lines, reason } of all) for (const line of lines) reasons[line - firstLine] = reason;
  return reasons;
}

test("damage is told from values that only resemble it", () => {
  const lost = "#REF! #NAME? #DIV/0! #¡VALOR! #ЗНАЧ! #N/A #NV ##### Err:502 4.47701E+11 4,48e+11 1E+15";
  expect(lost.split(" ").filter((text) => !lossIn(text))).toEqual([]);
  expect("#1 #4711! #billing 5E3 1e10a C# Acme".split(" ").filter(lossIn)).toEqual([]);

  expect(
    ["-1212", "2026-03-04T00:00:00", "03-Apr", "447701000000"].filter((text) => !lossInPhone(text)),
  ).toEqual([]);
  expect(["+442079000000", "18005550000", "030/1234567", "0171-23-45"].filter(lossInPhone)).toEqual([]);

  const names = [
    "Zoë Müller",
    "O’Neil",
    "Łukasz",
    "Álvaro",
    "Наталья",
    "Γιώργος",
    "山田太郎",
    "Nguyễn",
    "محمد",
  ];
  for (const encoding of ["windows-1252", "latin1"])
    expect(names.filter((name) => !isGarbled(misread(name, encoding)))).toEqual([]);
  expect(isGarbled(misread("Müller", "macintosh"))).toBe(true);
  expect([...names, "SÃO JOÃO", "Åsa", "ÚŽASNÝ", "«\u00a0été\u00a0»", "√2"].filter(isGarbled)).toEqual([]);
});

test.each([
  ['"Berg, Ada" <ada@example.com>', "ada@example.com", true],
  ["mailto:ada@example.com?subject=v1.2", "ada@example.com", true],
  ["<mailto:ada@example.com|ada@example.com>", "ada@example.com", true],
  ["[ada@example.com](mailto:ada@example.com)", "ada@example.com", true],
  ["'ada.o'neil@example.com'.", "ada.o'neil@example.com", true],
  ["ada berg@example.com", "berg@example.com", false],
  ["ada@example.co m", "ada@example.co", false],
])("the address in %s is %s (certain: %s)", (text, email, isCertain) => {
  expect(findAddress(text)).toMatchObject({ email, isCertain });
});

test.each(Object.keys(FORMATS))("damaged cells in %s are named, and change no record", async (format) => {
  const { load, table } = await emptyDatabase();

  /** Each case is a good row with one cell replaced, and what the report must say of it. */
  async function expectNoHarm(kind, goodRow, cases) {
    const rows = cases.map(([field, good], n) => ({ ...goodRow(n), [field]: good }));
    const file = (records) => FORMATS[format]([Object.keys(rows[0]), ...records.map(Object.values)]);
    const records = () =>
      table("select to_jsonb(c) from customers c union all select to_jsonb(t) from tickets t order by 1");
    expect(await load(kind, file(rows))).toMatchObject({ added: rows.length, warnings: [] });
    const before = await records();
    const report = await load(kind, file(cases.map(([field, , bad], n) => ({ ...rows[n], [field]: bad }))));
    expect(reasonsByRow(report, format === "JSON Lines" ? 1 : 2)).toEqual(
      cases.map(([, , , cause]) => expect.stringContaining(cause)),
    );
    expect(await records()).toEqual(before);
  }

  await expectNoHarm(
    "customers",
    (n) => ({
      id: `c${n}`,
      "first name": "Ada",
      "last name": `Berg ${n}`,
      email: `c${n}@example.com`,
      phone: "",
      company: "",
    }),
    [
      ["phone", "+44 7700 900123", "4.47701E+11", "phone is a number that a spreadsheet has rounded"],
      ["phone", "+44 7700 900123", "4,47701E+11", "rounded"],
      ["phone", "+44 7700 900123", 447701000000, "rounded"],
      ["phone", "+44 7700 900123", 447700900123, "lost its plus or its leading zero"],
      ["phone", "07700 900123", "7700900123.0", "lost its plus or its leading zero"],
      ["phone", "+1-555-0100", -654, "a sum"],
      ["phone", "+47 555 01", "\u202a+47 555 01\u202c", "invisible"],
      ["company", "Fjord", "#N/A", "company is a spreadsheet's error"],
      ["company", "Fjord", "#######", "error"],
      ["company", "007", 7, "made a number or a date"],
      ["company", "+1.50", 1.5, "made a number or a date"],
      ["company", "MARCH1", "01-Mar", "made a number or a date"],
      ["company", "3-4", "04-Mar", "made a number or a date"],
      ["company", "Łódź Tools", "?ód? Tools", "question marks"],
      ["last name", "Lind", "#REF!", "last_name is a spreadsheet's error"],
      ["last name", "Müller", misread("Müller"), "garbled"],
      ["last name", "Sørli", "S\uFFFDrli", "garbled"],
      ["last name", "Holm", "Ho\u200blm", "invisible"],
      ["email", "a@example.com", "Ada <a@example.com>", "more than an address"],
      ["email", "b@example.com", "mailto:b@example.com", "more than an address"],
      ["email", "c@example.com", "c@exam\u00adple.com", "invisible"],
      ["email", "ada.berg@example.com", "ada. berg@example.com", "broken in two"],
      ["id", "x1", "#REF!", "external_id is a spreadsheet's error"],
      ["id", "403957746773", "4,03958E+11", "rounded its external_id"],
      ["id", "503957746773", 503958000000, "rounded its external_id"],
      ["id", "1234567890123456", "1234567890123450", "rounded its external_id"],
      ["id", "00417", 417, "dropped the leading zeros"],
      ["id", "00418", '="00418"', "stray characters"],
    ],
  );
  await expectNoHarm(
    "tickets",
    (n) => ({
      id: `t${n}`,
      subject: `Subject ${n}`,
      description: "Text",
      "customer id": "",
      name: `Bo ${n}`,
      email: "",
      agent: "",
    }),
    [
      ["subject", "- no sound", "#NAME?", "subject is a spreadsheet's error"],
      ["description", "It won’t start", misread("It won’t start"), "description is garbled"],
      ["agent", "361234567890", "3.61235E+11", "assignee is a number"],
      ["name", "Zoë", misread("Zoë"), "name is garbled"],
      ["email", "bo@example.com", "#REF!", "email is a spreadsheet's error"],
      ["customer id", "77", "#N/A", "customer_id is a spreadsheet's error"],
      ["customer id", "0078", 78, "leading zeros of its customer_id"],
      ["id", "t-100", "#VALUE!", "no usable id: external_id is a spreadsheet's error"],
      ["id", "9007199254740993123", "9007199254740990000", "rounded its external_id"],
    ],
  );
});

test("a row with no id is not added again because a cell of it is damaged", async () => {
  const { load } = await emptyDatabase();
  await load("customers", "name,email,phone\nAda,ada@example.com,\nBo,,+47 55501234\nZoë,,");
  expect(
    await load("customers", `name,email,phone\nAda,#REF!,\nBo,,4755501234\n${misread("Zoë")},,\nCy,#N/A,`),
  ).toMatchObject({ added: 1, unchanged: 1, refusals: [{ line: 2 }, { line: 4 }] });
  const tickets = (subject, date) => `subject,created\n${subject},2026-01-02\nSlow,${date}`;
  await load("tickets", tickets("Café", "2026-01-03"));
  expect(await load("tickets", tickets(misread("Café"), "########"))).toMatchObject({ refused: 2 });
});

test("records that were stored with stray marks are known again without them", async () => {
  const { load, table } = await emptyDatabase();
  const customers = "id,name,email\nA1\u200b,Ada,\n,Tom,'t.hart@example.com\n,\u202aBo Berg\u202c,";
  const tickets = "subject,name,created\nSlow,\u202aBo Berg\u202c,2026-01-02";
  await load("customers", customers);
  await load("tickets", tickets);
  // As the first release stored them.
  await table("update customers set external_id = external_id || chr(8203), email = chr(39) || email");
  await table("update customers set name = chr(8234) || name || chr(8236) where name = 'Bo Berg'");
  await table("update tickets set external_id = 'row:of the uncleaned name'");
  expect(await load("tickets", tickets)).toMatchObject({ added: 0, customersAdded: 0, refused: 0 });
  expect(await load("customers", customers)).toMatchObject({ added: 0, changed: 3 });
});

test("text that only resembles damage comes in", async () => {
  const { load, table } = await emptyDatabase();
  const subjects = ["”LISÄÄ”", "“IRMÃ”", "Err:502"];
  await load("tickets", iconv.encode(["subject", ...subjects].join("\n"), "windows-1252"));
  expect((await table("select issue from tickets order by id")).flat()).toEqual(subjects);
});

test("real changes, and new records with a flaw, still come in", async () => {
  const { load, table } = await emptyDatabase();
  const header = "id,name,phone\n";
  await load("customers", `${header}1,Ada,+47 55501234\n2,Bo,55501235\n1234567890123451,Cy,`);
  expect(
    await load(
      "customers",
      `${header}1,Ada?,55509999\n2,Bo,+47 55501235\n1234567890123450,Di,\n3,S\uFFFDren,`,
    ),
  ).toMatchObject({ changed: 2, added: 2, warnings: [{ lines: [5] }] });
  expect(await table("select name from customers where external_id = '3'")).toEqual([["S\uFFFDren"]]);
});

test("ids that all end in zeros are refused on a first import too", async () => {
  const { load } = await emptyDatabase();
  const file = (...ids) => ids.map((id) => `{"id":${id},"subject":"a"}`).join("\n");
  expect(await load("tickets", file("1234567890123450000", "1234567890128880000"))).toMatchObject({
    refused: 2,
  });
  expect(await load("tickets", file("4.03958E+11", "403957746773"))).toMatchObject({
    refusals: [{ line: 1 }],
  });
  expect(await load("tickets", file("1234567890123450000", "1234567890128881234"))).toMatchObject({
    added: 2,
  });
});

test("Deskhand's own export is guarded too, once a spreadsheet has saved it", async () => {
  const { load, dump, table } = await emptyDatabase();
  await load("customers", "name,email,phone\nZoë,zoe@example.com,00447700900123");
  const saved = misread(await dump("customers")).replace("00447700900123", "4.47701E+11");
  expect(await load("customers", saved)).toMatchObject({
    unchanged: 1,
    warnings: [{ count: 1 }, { count: 1 }],
  });
  expect(await table("select name, phone from customers")).toEqual([["Zoë", "00447700900123"]]);
});
