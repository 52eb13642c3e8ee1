import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { strToU8, zipSync } from "fflate";
import { expect } from "vitest";
import { loadConfig } from "../../src/app/config.ts";
import { createDesk } from "../../src/app/desk.ts";
import { reportAsJson } from "../../src/cli/common/import-report.ts";
import { exportRecords } from "../../src/transfer/export.ts";
import { importFile } from "../../src/transfer/import/run.ts";
import { scratchFolder, silentLog, testDatabase } from "../support/servers.ts";

export function saved(content) {
  const path = join(scratchFolder(), "file");
  writeFileSync(path, content);
  return path;
}

/** Imports and exports on a database. Every import's counts must add up. */
export function transfers(database) {
  async function loadFile(kind, path, options = {}) {
    const { tickets } = await createDesk({ config: loadConfig({}), db: database.db, log: silentLog });
    const report = JSON.parse(
      await importFile({ url: database.url, tickets }, kind, path, options, (summary, refusals) =>
        text(reportAsJson(summary, refusals)),
      ),
    );
    expect(report.added + report.changed + report.unchanged + report.skipped + report.refused).toBe(
      report.rows,
    );
    expect(report.refusals).toHaveLength(report.refused);
    return report;
  }
  return {
    ...database,
    loadFile,
    load: (kind, content, options = {}) => loadFile(kind, saved(content), options),
    dump: (kind, format = "csv") => exportRecords(database.url, kind, format, text),
    table: async (query) => (await database.db.query({ text: query, rowMode: "array" })).rows,
  };
}

export async function emptyDatabase() {
  const database = transfers(await testDatabase());
  await database.db.query("truncate customers, tickets, help_sources restart identity cascade");
  return database;
}

export function textCell(text, at) {
  return `<c r="${at}" t="inlineStr"><is><t>${text.replaceAll("&", "&amp;").replaceAll("<", "&lt;")}</t></is></c>`;
}

/** An xlsx file. A cell is text, a number, or `{ days }` for a date. */
export function workbook(sheets) {
  const cell = (value, at) => {
    if (typeof value === "string") return textCell(value, at);
    return value.days ? `<c r="${at}" s="1"><v>${value.days}</v></c>` : `<c r="${at}"><v>${value}</v></c>`;
  };
  const row = (cells, index) =>
    `<row r="${index + 1}">${cells.map((value, column) => cell(value, `${"ABCDEFG"[column]}${index + 1}`)).join("")}</row>`;
  return workbookOfXml(
    Object.fromEntries(Object.entries(sheets).map(([name, rows]) => [name, rows.map(row).join("")])),
  );
}

/** An xlsx file from the XML of each sheet's rows, with any other parts added or replaced. */
export function workbookOfXml(sheets, otherParts = {}) {
  const names = Object.keys(sheets);
  const relations = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
  const link = (id, type, target) =>
    `<Relationship Id="${id}" Type="${relations}/${type}" Target="${target}"/>`;
  const parts = {
    "xl/workbook.xml": `<workbook xmlns:r="${relations}"><sheets>${names.map((name, n) => `<sheet name="${name}" sheetId="${n + 1}" r:id="r${n}"/>`).join("")}</sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": `<Relationships>${names.map((_, n) => link(`r${n}`, "worksheet", `worksheets/sheet${n}.xml`)).join("")}${link("s", "styles", "styles.xml")}</Relationships>`,
    "xl/styles.xml": '<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="22"/></cellXfs></styleSheet>',
    ...Object.fromEntries(
      names.map((name, n) => [
        `xl/worksheets/sheet${n}.xml`,
        `<worksheet><sheetData>${sheets[name]}</sheetData></worksheet>`,
      ]),
    ),
    ...otherParts,
  };
  return zipSync(Object.fromEntries(Object.entries(parts).map(([path, xml]) => [path, strToU8(xml)])));
}
