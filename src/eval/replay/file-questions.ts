import { SetupError } from "../../domain/errors.ts";
import type { Caller } from "../../domain/people.ts";
import { maskSecrets } from "../../domain/secrets.ts";
import { cleanText, truncate } from "../../domain/text.ts";
import { ALIASES, bare } from "../../transfer/import/aliases.ts";
import { isFooter, misfit } from "../../transfer/import/rows.ts";
import { openSheet, type ReadingOptions } from "../../transfer/reading/open.ts";
import { HEADER_ROWS, type Row, type Sheet } from "../../transfer/reading/sheet.ts";
import { NO_ORIGIN, PRIVATE_PLACE, type Question } from "./question.ts";

const NAMES = {
  question: `question, questions, customer question, text, query, ${ALIASES.tickets.description}`,
  subject: ALIASES.tickets.subject ?? "",
  answer: "answer, answers, staff answer, staff reply, agent reply, reply, response, resolution, solution",
};

type Field = keyof typeof NAMES;
type Positions = Partial<Record<Field, number>>;
type Mapping = Partial<Record<Field, string>>;

const FIELDS = Object.keys(NAMES) as Field[];

export interface FileOptions extends ReadingOptions {
  /** Entries such as "answer=Resolution". With no column, the field is not read. */
  map?: string[] | undefined;
}

export interface QuestionFile {
  questions: Question[];
  /** What was assumed, and which rows were left out. */
  notes: string[];
}

function readMapping(entries: string[]): Mapping {
  const mapping: Mapping = {};
  for (const entry of entries) {
    const [, name = "", column = ""] = /^([^=]*)=(.*)$/s.exec(entry) ?? [];
    const field = FIELDS.find((one) => one === bare(name));
    if (!field)
      throw new SetupError(`--map must be question=COLUMN, subject=COLUMN or answer=COLUMN, not "${entry}".`);
    mapping[field] = column;
  }
  return mapping;
}

function positionsIn(cells: string[], mapping: Mapping): Positions {
  const names = cells.map(bare);
  const mapped = Object.values(mapping).map(bare);
  const positions: Positions = {};
  for (const field of FIELDS) {
    const given = mapping[field];
    const wanted =
      given === undefined
        ? NAMES[field]
            .split(",")
            .map(bare)
            .filter((name) => !mapped.includes(name))
        : [bare(given)];
    const found = wanted.find((name) => name !== "" && names.includes(name));
    if (found) positions[field] = names.indexOf(found);
  }
  return positions;
}

/** The first row that names the most columns. What is above it is a title. */
async function findHeader(sheet: Sheet, mapping: Mapping): Promise<Row & { positions: Positions }> {
  const rows: Row[] = [];
  for await (const row of sheet.rows()) if (rows.push(row) === HEADER_ROWS) break;
  const named = ({ cells }: Row): number => Object.keys(positionsIn(cells, mapping)).length;
  const width = ({ cells }: Row): number => cells.filter((cell) => cell.trim()).length;
  const [header] = rows.filter(width).sort((a, b) => named(b) - named(a) || width(b) - width(a));
  if (!header) throw new SetupError("The file is empty.");
  const positions = positionsIn(header.cells, mapping);
  const columns = `The columns are: ${truncate(cleanText(header.cells.filter(Boolean).join(", ")), 600)}.`;
  const missing = FIELDS.find((field) => mapping[field] && positions[field] === undefined);
  if (missing)
    throw new SetupError(`--map names the column "${mapping[missing]}", which the file lacks. ${columns}`);
  if (positions.question === undefined && positions.subject === undefined)
    throw new SetupError(
      `No column holds the questions. Head it "question", or name it, as in --map "question=COLUMN". ${columns}`,
    );
  return { ...header, positions };
}

/** In a typed list with one column, a comma before a space is part of its question. */
function rejoined(row: Row, header: Row): Row {
  const isProse = header.cells.length === 1 && row.cells.slice(1).every((cell) => cell.startsWith(" "));
  return isProse ? { ...row, cells: [row.cells.join(",")] } : row;
}

function isBlank({ cells, problem }: Row): boolean {
  return !problem && cells.every((cell) => !cell.trim());
}

/** A question may begin as a footer does, with "Exported" or "Total", so only the file's last rows are taken for one. */
function withoutFooters(rows: Row[], header: Row): Row[] {
  const isBody = (row: Row, index: number): boolean => {
    const filled = row.cells.filter((cell) => cell.trim());
    const before = rows[index - 1];
    const followsGap = before !== undefined && isBlank(before);
    return row.problem !== undefined || !isFooter(row, filled, header, followsGap);
  };
  return rows.slice(0, rows.findLastIndex(isBody) + 1);
}

export async function readQuestionFile(
  path: string,
  caller: Caller,
  options: FileOptions,
): Promise<QuestionFile> {
  const mapping = readMapping(options.map ?? []);
  const sheet = await openSheet(path, (cells) => Object.keys(positionsIn(cells, mapping)).length, options);
  const header = await findHeader(sheet, mapping);
  const { positions } = header;
  const rows: Row[] = [];
  for await (const row of sheet.rows()) if (row.line > header.line) rows.push(rejoined(row, header));
  const bodyLength = withoutFooters(rows, header).length;

  const file: QuestionFile = { questions: [], notes: [...sheet.assumptions] };
  const at = new Date();
  for (const [index, row] of rows.entries()) {
    if (isBlank(row)) continue;
    const cell = (field: Field): string =>
      maskSecrets(cleanText(row.cells[positions[field] ?? -1] ?? "")).trim();
    // As an import joins them, so that the ticket which it made of this row is known by its words.
    const text = [...new Set([cell("subject"), cell("question")])].filter(Boolean).join("\n\n");
    const problem =
      row.problem ??
      (index >= bodyLength ? "it is a footer or a remark" : undefined) ??
      (row.cells.join() === header.cells.join() ? "it repeats the header" : undefined) ??
      misfit(row, header, 0) ??
      (text ? undefined : "it has no question");
    if (problem) file.notes.push(`Line ${row.line} is left out: ${problem}.`);
    else
      file.questions.push({
        origin: { ...NO_ORIGIN, line: row.line },
        askedAt: null,
        text,
        caller,
        place: PRIVATE_PLACE,
        hidden: { at, ticketIds: [], words: text },
        staffReply: cell("answer") || null,
        botThen: null,
      });
  }
  return file;
}
