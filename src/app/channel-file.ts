import { statSync } from "node:fs";
import { parse } from "csv-parse/sync";
import type { ListedChannel } from "../desk/channel-list.ts";
import { MODES, type Mode } from "../desk/channels.ts";
import { SetupError } from "../domain/errors.ts";
import type { Address } from "../domain/people.ts";
import type { Customer } from "../domain/records.ts";
import { cleanText, errorText } from "../domain/text.ts";
import { readTextFile } from "../infra/config/text-file.ts";
import type { Sql } from "../infra/postgres/database.ts";
import { readAddress } from "./platforms.ts";
import { records } from "./records.ts";

const MAX_FILE_BYTES = 1_000_000;
const DELIMITERS = [",", ";", "\t", "|"];
const COLUMNS = { channel: /^channel(?:id|name)?$/, customer: /^customer(?:id|email)?$/, mode: /^mode$/ };

export interface ChannelLink {
  channel: Address;
  customer: Customer;
  mode: Mode | undefined;
}

interface Row {
  line: number;
  cells: string[];
}

function columnsIn({ cells }: Row): Record<keyof typeof COLUMNS, number> {
  const find = (pattern: RegExp): number =>
    cells.findIndex((cell) => pattern.test(cell.toLowerCase().replace(/[^a-z]/g, "")));
  return { channel: find(COLUMNS.channel), customer: find(COLUMNS.customer), mode: find(COLUMNS.mode) };
}

function isHeader(row: Row): boolean {
  const { channel, customer } = columnsIn(row);
  return channel >= 0 && customer >= 0;
}

function readRows(path: string): Row[] {
  if ((statSync(path, { throwIfNoEntry: false })?.size ?? 0) > MAX_FILE_BYTES)
    throw new SetupError(`${path} is over the limit of 1 MB.`);
  const text = cleanText(readTextFile(path));
  // The header decides the delimiter. Without one, the first line does.
  const lines = text.split("\n").filter((line) => line.trim());
  const telling =
    lines.find((line) => DELIMITERS.some((mark) => isHeader({ line: 0, cells: line.split(mark) }))) ??
    lines[0] ??
    "";
  const delimiter = DELIMITERS.find((mark) => telling.includes(mark)) ?? [" ", "\t"];
  try {
    const parsed = parse(text, {
      delimiter,
      info: true,
      trim: true,
      relax_column_count: true,
      relax_quotes: true,
      skip_empty_lines: true,
    });
    const rows = (parsed as unknown as { record: string[]; info: { lines: number } }[]).map(
      ({ record, info }) => ({ line: info.lines, cells: record.map((cell) => cell.trim()) }),
    );
    return rows.filter(({ cells }) => cells.some(Boolean));
  } catch (error) {
    throw new SetupError(`${path} is not a table: ${errorText(error)}`);
  }
}

function channelNamed(written: string, known: ListedChannel[]): Address {
  if (written.includes(":")) return readAddress(written, "the channel");
  const name = written.replace(/^#/, "").toLowerCase();
  const [only, ...others] = known.filter(
    (one) => name !== "" && (one.name.toLowerCase() === name || one.channel.endsWith(`:${written}`)),
  );
  if (!only || others.length > 0)
    throw new SetupError(
      `the bot is in ${only ? "several channels" : "no channel"} called "${written}"; give it as PLATFORM:ID.`,
    );
  return only.channel;
}

async function customerNamed(sql: Sql, written: string): Promise<Customer> {
  // A spreadsheet may have turned 5 into 5.0.
  const id = /^#?(\d{1,10})(?:[.,]0{1,2})?$/.exec(written)?.[1];
  const customer = id ? await records.customer(sql, Number(id)) : await records.customerByEmail(sql, written);
  if (!customer) throw new SetupError(`"${written}" is not the id or email address of exactly one customer.`);
  return customer;
}

function modeNamed(written: string): Mode | undefined {
  const mode = MODES.find((one) => one === written.toLowerCase());
  if (written && !mode)
    throw new SetupError(`the mode must be one of ${MODES.join(", ")}, not "${written}".`);
  return mode;
}

/** Reads rows of channel, customer and mode. Rows with no customer are skipped; any other fault refuses the whole file. */
export async function readChannelFile(
  sql: Sql,
  path: string,
  known: ListedChannel[],
): Promise<{ links: ChannelLink[]; skipped: number }> {
  const rows = readRows(path);
  const header = rows.find(isHeader);
  const columns = header ? columnsIn(header) : { channel: 0, customer: 1, mode: 2 };
  const body = rows.filter((row) => row.line > (header?.line ?? 0) && !isHeader(row));
  const links: ChannelLink[] = [];
  const problems: string[] = [];
  for (const { line, cells } of body) {
    const [channel = "", customer = "", mode = ""] = [columns.channel, columns.customer, columns.mode].map(
      (column) => cells[column],
    );
    if (!customer) continue;
    try {
      const link = {
        channel: channelNamed(channel, known),
        customer: await customerNamed(sql, customer),
        mode: modeNamed(mode),
      };
      const earlier = links.find((one) => one.channel === link.channel);
      if (earlier && earlier.customer.id !== link.customer.id)
        throw new SetupError(`${link.channel} is given two customers.`);
      links.push(link);
    } catch (error) {
      if (!(error instanceof SetupError)) throw error;
      problems.push(`${path}, line ${line}: ${error.message}`);
    }
  }
  if (problems.length > 0) throw new SetupError(`${problems.join("\n")}\nNothing was linked.`);
  if (links.length === 0) throw new SetupError(`${path} has no row with a channel and a customer.`);
  return { links, skipped: body.length - links.length };
}
