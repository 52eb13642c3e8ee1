import { expect, test } from "vitest";
import { openSheet } from "../../src/transfer/reading/open.ts";
import { emptyDatabase, saved, textCell, workbookOfXml } from "./support.ts";

async function rowsOf(bytes) {
  const rows = [];
  for await (const { line, cells } of (await openSheet(saved(bytes), () => 0, {})).rows())
    rows.push([line, ...cells]);
  return rows;
}

test("a stray cell in a far column or row costs nothing, and refuses no row", async () => {
  const { load } = await emptyDatabase();
  const row = (line, ...cells) => `<row r="${line}">${cells.join("")}</row>`;
  const people = Array.from({ length: 300 }, (_, n) =>
    row(n + 3, textCell(`P${n}`, `A${n + 3}`), n % 100 === 0 ? textCell("x", `XFD${n + 3}`) : ""),
  );
  const file = workbookOfXml({
    A: [
      row(1, textCell("name", "A1"), textCell("email", "B1")),
      row(2, textCell("x", "XFD2")),
      ...people,
      row(1_048_576, textCell("x", "XFD1048576")),
    ].join(""),
  });
  expect(await load("customers", file)).toMatchObject({ added: 300, refused: 0, skipped: 2 });
});

test("each kind of cell gives what the spreadsheet shows", async () => {
  const cells = [
    ['<c t="s"><v>0</v></c>', "Zoë & Co\r"],
    ['<c t="s"><v>1</v></c>', "山田 太郎"],
    ['<x:c t="inlineStr"><x:is><x:t>a</x:t></x:is></x:c>', "a"],
    ['<c t="str"><f>A1</f><v>007</v></c>', "007"],
    ['<c t="e"><f>1/0</f><v>#DIV/0!</v></c>', "#DIV/0!"],
    ['<c t="b"><v>0</v></c>', "false"],
    ["<c><v>4.47700900123E11</v></c>", "447700900123"],
    ["<c><v>1234567890123450000</v></c>", "1.23456789012345e+18"],
    ['<c s="1"><v>46085.5</v></c>', "2026-03-04T12:00:00"],
    ['<c s="2"><v>46085.5</v></c>', "46085.5"],
    ['<c s="1"><v>447700900123</v></c>', "########"],
  ];
  const parts = {
    "xl/sharedStrings.xml":
      "<sst><si><t>Zoë &amp; Co_x000D_</t></si><si><r><t>山田 </t></r><r><t>太郎</t></r><rPh><t>ヤマダ</t></rPh></si></sst>",
    "xl/styles.xml": `<styleSheet><numFmts><numFmt numFmtId="164" formatCode="[$-409]d\\ mmm\\ yyyy;@"/>
      <numFmt numFmtId="165" formatCode="[Red]0.0 &quot;days&quot;"/></numFmts><cellStyleXfs><xf/></cellStyleXfs>
      <cellXfs><xf/><xf numFmtId="164"/><xf numFmtId="165"/></cellXfs></styleSheet>`,
  };
  const file = workbookOfXml({ A: `<row>${cells.map(([xml]) => xml).join("")}</row>` }, parts);
  expect(await rowsOf(file)).toEqual([[1, ...cells.map(([, text]) => text)]]);

  const from1904 = workbookOfXml(
    { A: '<row r="2"><c r="B2" s="1"><v>44623.5</v></c></row>' },
    { "xl/workbook.xml": '<workbook><workbookPr date1904="1"/><sheet name="A" r:id="r0"/></workbook>' },
  );
  expect(await rowsOf(from1904)).toEqual([[1], [2, "", "2026-03-04T12:00:00", ""]]);
});

test("a small workbook that stands for far more is refused, with the limit", async () => {
  const declaring = (size) => {
    const bytes = Buffer.from(workbookOfXml({ A: " ".repeat(100_000) }));
    const entry = bytes.lastIndexOf("xl/worksheets/sheet0.xml") - 46;
    bytes.writeUInt32LE(size, entry + 24);
    return bytes;
  };
  const formats = Array.from({ length: 5001 }, (_, n) => `<numFmt numFmtId="${n}" formatCode="0"/>`);
  const repeating = workbookOfXml(
    { A: '<row><c t="s"><v>0</v></c></row>'.repeat(600) },
    { "xl/sharedStrings.xml": `<sst><si><t>${"a".repeat(900_000)}</t></si></sst>` },
  );
  for (const [file, message] of [
    [declaring(2e9), "100 MB unpacked"],
    [declaring(1000), "too many bytes"],
    [
      workbookOfXml({ A: "" }, { "xl/styles.xml": `<numFmts>${formats.join("")}</numFmts>` }),
      "number formats",
    ],
    [
      workbookOfXml({ A: "" }, { "xl/sharedStrings.xml": `<si>${"<t/>".repeat(40_000)}</si>` }),
      "runs of text",
    ],
    [workbookOfXml({ A: `<row><c>${"<v/>".repeat(40_000)}</c></row>` }), "runs of text"],
    [repeating, "500 million characters"],
    [workbookOfXml({ A: "<a>".repeat(1000) }), "nested deeper than the limit"],
    [workbookOfXml({ A: `<row>${"<c/>".repeat(20_000)}</row>` }), "more than 16384 columns"],
    [workbookOfXml({ A: "" }, { "xl/worksheets/sheet0.xml": "<worksheet><sheetData><row>" }), "cut short"],
  ])
    await expect(rowsOf(file)).rejects.toThrow(message);
});
