import { pipeline } from "node:stream";
import { CsvError, type Options, parse } from "csv-parse";
import { SetupError } from "../../domain/errors.ts";
import { unguardFormula } from "../../domain/formulas.ts";
import {
  HEADER_ROWS,
  type HeaderScore,
  MAX_COLUMNS,
  MAX_ROW_LENGTH,
  ROW_TOO_LONG,
  type Row,
  type Sheet,
} from "./sheet.ts";
import type { TextFile } from "./text.ts";

const SEPARATORS = [",", ";", "\t", "|"];
/** The parser's own limit counts no separators or quotes. With its quotes doubled, a row is at most twice as long. */
const MAX_WRITTEN_ROW_LENGTH = 2.5 * MAX_ROW_LENGTH;
const LINE_END = /\r\n?|\n/g;

/** The header alone decides, so that a comma in a name does not. */
function separatorOf(start: string, score: HeaderScore): string {
  const lines = start.split(LINE_END, HEADER_ROWS);
  const merit = (separator: string): number =>
    Math.max(
      ...lines.map((line) => line.split(separator)).map((cells) => score(cells) + 1 - 1 / cells.length),
    );
  return SEPARATORS.reduce((best, separator) => (merit(separator) > merit(best) ? separator : best));
}

/** The parser forgives a stray quote, as in 5" disk. It must not forgive one that runs on into later rows. */
function swallowsRows(cell: string, raw: string): boolean {
  return cell.startsWith('"') && /[\r\n]/.test(cell) && !raw.includes(cell.replaceAll('"', '""'));
}

function unclosedQuote(line: number): SetupError {
  return new SetupError(`The row at line ${line} opens a quote and does not close it. Mend that row.`);
}

function tooLong(line: number): SetupError {
  return new SetupError(`The row at line ${line} ${ROW_TOO_LONG}, or opens a quote and does not close it.`);
}

export function delimitedSheet(file: TextFile, score: HeaderScore): Sheet {
  const delimiter = separatorOf(file.start, score);
  return {
    assumptions: file.assumptions,
    isEncodingAssumed: file.isEncodingAssumed,
    async *rows(onProgress) {
      let line = 1;
      let sinceRow = 0;
      async function* chunks(): AsyncGenerator<string> {
        for await (const chunk of file.chunks(onProgress)) {
          sinceRow += chunk.length;
          if (sinceRow > MAX_WRITTEN_ROW_LENGTH) throw tooLong(line);
          yield chunk;
        }
      }
      // Lines are counted here, since the parser runs ahead of its reader and counts a quoted CRLF twice.
      function toRow({ record, raw }: { record: string[]; raw: string }): Row {
        sinceRow = 0;
        if (record.length > MAX_COLUMNS)
          throw new SetupError(`The row at line ${line} has more than the limit of ${MAX_COLUMNS} columns.`);
        const row = { line, cells: record.map(unguardFormula) };
        if (record.some((cell) => swallowsRows(cell, raw))) throw unclosedQuote(line);
        line += 1 + (record.join().match(LINE_END)?.length ?? 0);
        return row;
      }
      const parser = parse({
        delimiter,
        record_delimiter: ["\r\n", "\n", "\r"],
        relax_column_count: true,
        relax_quotes: true,
        ltrim: file.start.includes(`${delimiter} "`) && !file.start.includes(`${delimiter}"`),
        max_record_size: MAX_ROW_LENGTH,
        raw: true,
        // The library's types leave out what `raw` does to a record.
        on_record: toRow as unknown as Options["on_record"],
      });
      try {
        yield* pipeline(chunks(), parser, () => {});
      } catch (error) {
        if (!(error instanceof CsvError)) throw error;
        throw error.code === "CSV_MAX_RECORD_SIZE" ? tooLong(line) : unclosedQuote(line);
      }
    },
  };
}
