import { zipSync } from "fflate";
import iconv from "iconv-lite";
import { expect, test } from "vitest";
import { emptyDatabase, workbook } from "./support.ts";

test("a file reads the same however it was saved", async () => {
  const { load, table } = await emptyDatabase();
  const plain = 'email,name\nzoe@example.com,"O’Neil, Zoë"\n';
  await load("customers", plain);
  expect(await table("select email, name from customers")).toEqual([["zoe@example.com", "O’Neil, Zoë"]]);
  for (const content of [
    `\uFEFF${plain}`,
    iconv.encode(plain, "windows-1252"),
    iconv.encode("EMAIL\tName\r\nzoe@example.com\tO’Neil, Zoë\r\n", "utf-16le", { addBOM: true }),
    "sep=;\rE-mail ;Full_Name\rzoe@example.com; O’Neil, Zoë",
    'email, name\nzoe@example.com, "O’Neil, Zoë"',
    "All contacts\nName|Monday\n\nemail|name\n|\nzoe@example.com|O’Neil,\0 Zoë\n".normalize("NFD"),
    '# Contacts\n{"email":"zoe@example.com","properties":{"name":"O’Neil, Zoë"}},\r\n',
    '# Contacts\r{"email":"zoe@example.com","name":"O’Neil, Zoë"}\r',
    workbook({
      Notes: [["Read me"]],
      People: [["Contacts"], [], ["Email", "Name"], ["zoe@example.com", "O’Neil, Zoë"]],
    }),
  ]) {
    expect(await load("customers", content)).toMatchObject({
      rows: 1,
      unchanged: 1,
      columns: { name: expect.any(String) },
    });
  }
  const cyrillic = iconv.encode("name\nНаталья\n", "windows-1251");
  await expect(load("customers", cyrillic)).rejects.toThrow("--encoding");
  await load("customers", cyrillic, { encoding: "windows-1251" });
  expect(await table("select name from customers where id = 2")).toEqual([["Наталья"]]);
});

test("a broken file, or one past the limits, names the cause and imports nothing", async () => {
  const { load, loadFile, table } = await emptyDatabase();
  const good = `id,subject\r\n1,"Two\r\nlines"\r\n`;
  for (const [content, message, options] of [
    [`${good}2,"Never closed\r\n3,Next\r\n`, "row at line 4 opens a quote"],
    [`${good}2,"Never closed\r\n3,"Next"\r\n`, "row at line 4 opens a quote"],
    [`${good}2,${"x".repeat(1_100_000)}`, "line 4 is longer than the limit"],
    [`{"subject":"${"x".repeat(1_100_000)}`, "Line 1 is longer than the limit"],
    [`${good}2${",".repeat(20_000)}\n`, "line 4 has more than the limit of 16384 columns"],
    [`${good}2,a${",".repeat(2_600_000)}`, "line 4 is longer than the limit"],
    [iconv.encode("Тема;Статус\nВход;Новый", "windows-1251"), "--encoding"],
    ["", "empty"],
    ["{'subject': 'a'}\n", "No line of the file is a JSON object"],
    ["Titel\nNummer;Betreff\n1;Problem", /--map "subject=COLUMN".*Nummer, Betreff/],
    ['[{"subject":"a"}]', "one object on each line"],
    [workbook({ A: [["Subject"]], B: [["Subject"]] }), '--sheet: "A", "B"'],
    [workbook({ A: [["Subject"]] }).subarray(0, 200), "xlsx"],
    [Buffer.concat([zipSync({ a: new Uint8Array(1) }), Buffer.alloc(20_000_000)]), "limit of 20 MB"],
    [good, 'column "Topic"', { map: ["subject=Topic"] }],
    [good, "must be FIELD=COLUMN", { map: ["colour=red"] }],
    [good, "--timezone", { timezone: "UTC+2" }],
  ]) {
    await expect(load("tickets", content, options)).rejects.toThrow(message);
  }
  await expect(loadFile("tickets", "absent.csv")).rejects.toThrow(
    /Cannot read absent.csv.*\nNothing was imported/,
  );
  expect(await table("select from tickets")).toEqual([]);
});

test("each row that is left out has its line and reason, and a dry run reports the same", async () => {
  const { load, table } = await emptyDatabase();
  const file = [
    "Case Number,Subject,Requester ID,Status",
    '001,"Two\nlines",,New',
    '002,A 5" disk,77,Parked',
    "003,One, too many,,New",
    "001,Again,,New",
    "004,,,New",
    "1.23457E+11,Rounded,,New",
    "005,Gone,,Deleted",
    "006,Cut sh",
    "",
    "My report",
    '"Copyright (c) 2026 Example, Inc."',
    "Grand Totals (8 records),,,",
  ].join("\n");
  const dryRun = await load("tickets", file, { dryRun: true });
  expect(await table("select from tickets union all select from audit_log")).toEqual([]);
  const report = await load("tickets", file);
  expect(report).toEqual({ ...dryRun, dryRun: false });
  expect(report).toMatchObject({
    rows: 11,
    added: 2,
    skips: [{ lines: [9] }, { lines: [12, 13, 14] }],
    warnings: [
      { lines: [4], values: ["77"], reason: expect.stringContaining("customer is unknown") },
      { lines: [4], values: ["Parked"] },
    ],
  });
  expect(report.refusals.map(({ line, reason }) => `${line}: ${reason}`)).toEqual([
    "5: it has 5 cells, and the header has 4",
    "6: it is the same record as line 2",
    "7: it has no subject or description",
    "8: a spreadsheet has rounded its external_id; export that column as text",
    "10: it has 2 cells, and the header has 4",
  ]);
  expect(await table("select id, external_id, issue from tickets order by id")).toEqual([
    [1, "001", "Two\nlines"],
    [2, "002", 'A 5" disk'],
  ]);
});

test("JSON Lines and workbooks keep long ids, dates and line numbers", async () => {
  const { load, table } = await emptyDatabase();
  const lines =
    '{"id":9007199254740993,"subject":"a"}\n\n{"id":\n{"id":2,"subject":"b","requester":{"email":"b@example.com"}}';
  expect(await load("tickets", lines)).toMatchObject({
    added: 2,
    customersAdded: 1,
    refusals: [{ line: 3 }],
  });
  const sheet = [["Id", "Subject", "Created"], [], [403957746773, "c", { days: 46085.385416666 }], [4]];
  expect(await load("tickets", workbook({ A: sheet }))).toMatchObject({ added: 1, refusals: [{ line: 4 }] });
  expect(await table("select external_id from tickets order by id")).toEqual([
    ["9007199254740993"],
    ["2"],
    ["403957746773"],
  ]);
  expect(await table("select created_at from tickets where id = 3")).toEqual([
    [new Date("2026-03-04T09:15Z")],
  ]);
});

test("dates are read in any usual spelling, and never guessed", async () => {
  const { load, table } = await emptyDatabase();
  async function read(dates, options = {}) {
    await table("delete from tickets");
    const report = await load(
      "tickets",
      `id;subject;created\n${dates.map((date, id) => `${id};a;${date}`).join("\n")}`,
      options,
    );
    const rows = await table("select created_at from tickets order by id");
    return { ...report, times: rows.map(([at]) => at.toISOString().slice(0, 16)) };
  }
  const spellings = [
    ..."2026-03-04 15:30|2026-03-04T17:30:00.000+02:00|2026/3/4 3:30 PM|04.03.2026 15:30|4-Mar-26 15:30".split(
      "|",
    ),
    ..."March 4th, 2026 at 3:30pm|Wed, 04 Mar 2026 10:30:00 -0500|4 März 2026 15:30|2026-03-04 07:30 PST".split(
      "|",
    ),
    ..."1772638200|1772638200000|46085.6458333|2026-03-04 15:30:00 UTC".split("|"),
  ];
  expect((await read(spellings)).times).toEqual(spellings.map(() => "2026-03-04T15:30"));
  await expect(read(["04/04/2026", "03/04/2026"])).rejects.toThrow(/03\/04\/2026 on line 3.*--dates dmy/);
  await expect(read(["13/04/2026", "04/13/2026"])).rejects.toThrow(/line 3.*--dates/);
  expect((await read(["03/04/2026"], { dates: "dmy" })).times).toEqual(["2026-04-03T00:00"]);
  expect((await read(["3/4/2026 0:47", "3/14/2026"])).times).toEqual([
    "2026-03-04T00:47",
    "2026-03-14T00:00",
  ]);
  expect(
    (await read(["2026-01-01 12:00", "2026-07-01 12:00", "2026-07-01 12:00Z"], { timezone: "Europe/Oslo" }))
      .times,
  ).toEqual(["2026-01-01T11:00", "2026-07-01T10:00", "2026-07-01T12:00"]);
  expect(await read(["2026-02-30", "soon", "2026-01-01 25:00"])).toMatchObject({
    added: 3,
    warnings: [{ count: 3 }],
  });
});
