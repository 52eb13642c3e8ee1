import { posix } from "node:path";
import { isDateFormat } from "numfmt";
import type { Archive } from "./archive.ts";

const MAX_SHEETS = 10_000;
/** A spreadsheet's cell holds no more characters than this. */
const MAX_RUNS = 32_767;
const MAX_FORMATS = 5000;
const MAX_FORMAT_LENGTH = 255;
/** The numbers of the date and time formats that are built in, from first to last. */
const BUILT_IN_DATES = [
  [14, 22],
  [27, 36],
  [45, 47],
  [50, 58],
  [71, 81],
] as const;

/** What a workbook's sheets share. */
export interface Book {
  archive: Archive;
  sheets: { name: string; part: string }[];
  strings: string[];
  /** For each style, whether it shows a number as a date. */
  dateStyles: boolean[];
  countsFrom1904: boolean;
}

/** A character that XML cannot hold is written as `_x000D_`. */
export function unescaped(text: string): string {
  return text.replace(/_x([\da-f]{4})_/gi, (_, code: string) =>
    String.fromCharCode(Number.parseInt(code, 16)),
  );
}

/** Text may come in several runs. A guide to its pronunciation is no part of it. */
export function isTextRun(name: string, parent: string | undefined): boolean {
  return name === "t" && parent !== "rPh";
}

export function addRun(runs: string[], text: string): void {
  if (runs.push(text) > MAX_RUNS)
    throw new Error(`a cell has more than the limit of ${MAX_RUNS} runs of text`);
}

async function readDateStyles(archive: Archive, part: string): Promise<boolean[]> {
  const codes = new Map<number, string>();
  const formats: number[] = [];
  await archive.read(part, {
    open(name, { numFmtId, formatCode = "" }, parent) {
      if (name === "xf" && parent === "cellXfs") formats.push(Number(numFmtId ?? 0));
      if (name !== "numFmt" || parent !== "numFmts") return;
      if (codes.set(Number(numFmtId), formatCode).size > MAX_FORMATS)
        throw new Error(`it has more than the limit of ${MAX_FORMATS} number formats`);
    },
  });
  const isDate = new Map(
    [...codes].map(([id, code]) => [id, isDateFormat(code.slice(0, MAX_FORMAT_LENGTH))]),
  );
  return formats.map((id) => isDate.get(id) ?? BUILT_IN_DATES.some(([from, to]) => id >= from && id <= to));
}

async function readStrings(archive: Archive, part: string): Promise<string[]> {
  const strings: string[] = [];
  const runs: string[] = [];
  await archive.read(part, {
    close(name, text, parent) {
      if (isTextRun(name, parent)) addRun(runs, text);
      if (name === "si") strings.push(unescaped(runs.splice(0).join("")));
    },
  });
  return strings;
}

async function readContents(
  archive: Archive,
): Promise<{ names: Map<string, string>; countsFrom1904: boolean }> {
  const names = new Map<string, string>();
  let countsFrom1904 = false;
  await archive.read("xl/workbook.xml", {
    open(name, attributes) {
      if (name === "workbookPr") countsFrom1904 ||= ["1", "true"].includes(attributes.date1904 ?? "");
      if (name !== "sheet") return;
      const relationship = Object.entries(attributes).find(([key]) => /(?:^|:)id$/.test(key))?.[1] ?? "";
      names.set(relationship, unescaped(attributes.name ?? ""));
      if (names.size > MAX_SHEETS) throw new Error(`it has more than the limit of ${MAX_SHEETS} sheets`);
    },
  });
  return { names, countsFrom1904 };
}

export async function readBook(archive: Archive): Promise<Book> {
  const { names, countsFrom1904 } = await readContents(archive);
  const sheetParts = new Map<string, string>();
  const shared = { sharedStrings: "xl/sharedStrings.xml", styles: "xl/styles.xml" };
  await archive.read("xl/_rels/workbook.xml.rels", {
    open(_, { Id = "", Type = "", Target = "" }) {
      const part = posix.resolve("/xl", Target).slice(1);
      const kind = posix.basename(Type);
      if (kind === "worksheet" && names.has(Id)) sheetParts.set(Id, part);
      if (kind === "sharedStrings" || kind === "styles") shared[kind] = part;
    },
  });
  // Otherwise one large part could be read ten thousand times.
  if (new Set(sheetParts.values()).size < sheetParts.size)
    throw new Error("two of its sheets are the same part");
  return {
    archive,
    countsFrom1904,
    sheets: [...names].flatMap(([id, name]) => {
      const part = sheetParts.get(id);
      return part ? [{ name, part }] : [];
    }),
    strings: archive.has(shared.sharedStrings) ? await readStrings(archive, shared.sharedStrings) : [],
    dateStyles: archive.has(shared.styles) ? await readDateStyles(archive, shared.styles) : [],
  };
}
