import { SetupError } from "../../domain/errors.ts";
import { cleanText, truncate } from "../../domain/text.ts";
import { LATER_COLUMNS, OWN_COLUMNS, type RecordKind } from "../own-columns.ts";
import { HEADER_ROWS, MAX_NAME_LENGTH, type Row, type Sheet } from "../reading/sheet.ts";
import { ALIASES, bare, COMPANY_ALIASES, type Field, OWN_ALIASES } from "./aliases.ts";
import type { Mapping } from "./mapping.ts";

export interface Columns {
  positions: Map<Field, number>;
  /** The file is Deskhand's own export: its ids are ours, and its text is taken as it stands. */
  isOwn: boolean;
}

export type Header = Row & Columns;

/** One of these sets of fields makes a file usable: to add records, or to change them by id. */
const ENOUGH: Record<RecordKind, Field[][]> = {
  customers: [
    ["name"],
    ["first_name"],
    ["last_name"],
    ["email"],
    ["external_id", "tier"],
    ["external_id", "domains"],
    ["external_id", "owner"],
  ],
  contacts: [["name"], ["first_name"], ["last_name"], ["email"], ["external_id", "phone"]],
  tickets: [["subject"], ["description"], ["external_id", "status"]],
};

const OF_A_PERSON: Field[] = ["first_name", "last_name", "email"];

/** Without the prefixes that data warehouses add, or a note such as "(UTC)". */
function columnName(cell: string): string {
  if (cell.length > MAX_NAME_LENGTH) return "";
  return bare(cell.replace(/^\W*(?:propert(?:y|ies)[_. ])?(?:hs[_ ])?|\(UTC\)/gi, ""));
}

/** Other systems have `id` and `external_id` too, but beside columns that we lack and without all of ours. */
function isOwnExport(kind: RecordKind, names: string[]): boolean {
  const own = OWN_COLUMNS[kind].map(bare);
  return (
    OWN_COLUMNS[kind].every((name) => LATER_COLUMNS.includes(name) || names.includes(bare(name))) ||
    (names.includes("id") &&
      names.includes("externalid") &&
      names.every((name) => !name || own.includes(name)))
  );
}

export function matchColumns(kind: RecordKind, cells: string[], mapping: Mapping): Columns {
  const positions = new Map<Field, number>();
  const names = cells.map(columnName);
  const take = (field: Field, position: number): void => {
    if (position === -1) return;
    positions.set(field, position);
    names[position] = "";
  };
  for (const { field, column } of mapping.columns)
    if (column) take(field, cells.map(bare).indexOf(bare(column)));
  const isOwn = names.includes("id") && isOwnExport(kind, cells.map(columnName));
  // In Stripe's export, which this column gives away, Status is the subscription's and not the customer's.
  const isBilling = kind === "customers" && cells.some((cell) => bare(cell) === "createdutc");
  const aliases = { ...ALIASES[kind], ...(isOwn && OWN_ALIASES[kind]), ...(isBilling && { status: "" }) };
  const takeByName = (field: Field, list: string): void => {
    if (!list || positions.has(field) || mapping.columns.some((mapped) => mapped.field === field)) return;
    const found = list.split(",").map((alias) => names.indexOf(bare(alias)));
    take(field, found.find((position) => position !== -1) ?? -1);
  };
  for (const [field, list] of Object.entries(aliases) as [Field, string][]) takeByName(field, list);
  if (kind === "customers" && !OF_A_PERSON.some((field) => positions.has(field))) {
    takeByName("domains", COMPANY_ALIASES.domains);
    if (!positions.has("name")) takeByName("external_id", COMPANY_ALIASES.external_id);
  }
  return { positions, isOwn };
}

/** In a file of companies, the company's name is the customer's. One that sets tiers by id renames nobody. */
function nameByCompany({ positions }: Columns): void {
  const company = positions.get("company");
  const hasName = positions.has("name") || OF_A_PERSON.some((field) => positions.has(field));
  const setsTiers = positions.has("external_id") && positions.has("tier");
  if (company !== undefined && !hasName && !setsTiers) positions.set("name", company);
}

function width(header: Header | undefined): number {
  return header?.cells.filter((cell) => cell.trim()).length ?? 0;
}

function isBetter(row: Header, best: Header | undefined): boolean {
  const [named, toBeat] = [row.positions.size, best?.positions.size ?? 0];
  if (named > 1 || toBeat > 0) return named > toBeat;
  // Under a header that we cannot read, a value such as "Email" must not make its row the header.
  return width(row) > width(best) || (named === 1 && width(best) === 1);
}

/** The header is the first row that names the most columns. What is above it is a title. */
export async function findHeader(kind: RecordKind, sheet: Sheet, mapping: Mapping): Promise<Header> {
  let best: Header | undefined;
  let seen = 0;
  for await (const row of sheet.rows()) {
    const header = { ...row, ...matchColumns(kind, row.cells, mapping) };
    if (isBetter(header, best)) best = header;
    if (++seen === HEADER_ROWS) break;
  }
  if (!best) throw new SetupError("The file is empty.");
  const { positions, cells } = best;
  const names = truncate(cleanText(cells.filter(Boolean).join(", ")), 600);
  const listed = [`The columns are: ${names}.`, ...sheet.assumptions].join(" ");
  const missing = mapping.columns.find(({ field, column }) => column && !positions.has(field));
  if (missing)
    throw new SetupError(`--map names the column "${missing.column}", which the file lacks. ${listed}`);
  if (kind === "customers") nameByCompany(best);
  if (ENOUGH[kind].some((fields) => fields.every((field) => positions.has(field)))) return best;
  const [needed, field] =
    kind === "tickets" ? ["a subject or a description", "subject"] : ["a name or an email address", "name"];
  throw new SetupError(`No column holds ${needed}. Name one, as in --map "${field}=COLUMN". ${listed}`);
}
