import { readAddress } from "../../adapters/platforms.ts";
import { findCustomer, findCustomerByEmail } from "../customers/store.ts";
import type { ListedChannel } from "../desk/channel-list.ts";
import { SetupError } from "../domain/errors.ts";
import { MODES, type Mode } from "../domain/modes.ts";
import type { Address } from "../domain/people.ts";
import type { Customer } from "../domain/records.ts";
import { cleanText } from "../domain/text.ts";
import type { Sql } from "../infra/postgres/database.ts";
import { bareCode, findAddress, isGarbled, lossIn } from "./damage.ts";
import { openSheet } from "./reading/open.ts";
import type { Row } from "./reading/sheet.ts";

const MOST_ROWS = 10_000;
const MOST_CHARACTERS = 20_000_000;
const LONGEST_CELL = 500;
const COLUMNS = { channel: /^channel(?:id|name)?$/, customer: /^customer(?:id|email)?$/, mode: /^mode$/ };

export interface ChannelLink {
  channel: Address;
  customer: Customer;
  mode: Mode | undefined;
}

function columnsIn(cells: string[]): Record<keyof typeof COLUMNS, number> {
  const find = (pattern: RegExp): number =>
    cells.findIndex((cell) => pattern.test(cell.toLowerCase().replace(/[^a-z]/g, "")));
  return { channel: find(COLUMNS.channel), customer: find(COLUMNS.customer), mode: find(COLUMNS.mode) };
}

function isHeader(cells: string[]): boolean {
  const { channel, customer } = columnsIn(cells);
  return channel >= 0 && customer >= 0;
}

async function readRows(path: string): Promise<Row[]> {
  const sheet = await openSheet(path, (cells) => Number(isHeader(cells)), {});
  const rows: Row[] = [];
  let characters = 0;
  for await (const { line, cells, problem } of sheet.rows()) {
    if (problem) throw new SetupError(`${path}, line ${line}: ${problem}.`);
    characters += cells.join().length;
    if (characters > MOST_CHARACTERS)
      throw new SetupError(`${path} has more than the limit of ${MOST_CHARACTERS / 1e6} million characters.`);
    const tidied = cells.map((cell) => cleanText(cell).trim());
    if (tidied.some(Boolean) && rows.push({ line, cells: tidied }) > MOST_ROWS)
      throw new SetupError(`${path} has more than the limit of ${MOST_ROWS} rows.`);
  }
  // A list that was typed may have only spaces between its columns.
  const isOneColumn = rows.every(({ cells }) => !cells.slice(1).some(Boolean));
  return rows.map(({ line, cells }) => ({
    line,
    cells: isOneColumn || cells.length === 1 ? (cells[0] ?? "").split(/\s+/) : cells,
  }));
}

/** A link decides who sees whose records, so nothing is made of a cell that has lost part of its value. */
function undamaged(cell: string, column: string): string {
  if (cell.length > LONGEST_CELL)
    throw new SetupError(`the ${column} is longer than ${LONGEST_CELL} characters.`);
  const code = bareCode(cell);
  const damage = isGarbled(cell) ? "is garbled by a wrong encoding" : lossIn(code);
  if (damage) throw new SetupError(`the ${column} ${damage}: "${code}".`);
  return code;
}

/** The address alone, if the cell holds one and no doubt about it. */
function addressIn(cell: string): string | undefined {
  const found = findAddress(cell);
  if (!found?.isCertain) return undefined;
  return cell.replaceAll(found.email, "").includes("@") ? undefined : found.email;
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
  const customer = id ? await findCustomer(sql, Number(id)) : await findCustomerByEmail(sql, written);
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
): Promise<{ links: ChannelLink[]; skipped: number; warnings: string[] }> {
  const rows = await readRows(path);
  const header = rows.find(({ cells }) => isHeader(cells));
  const columns = header ? columnsIn(header.cells) : { channel: 0, customer: 1, mode: 2 };
  const body = rows.filter(({ line, cells }) => line > (header?.line ?? 0) && !isHeader(cells));
  const links: ChannelLink[] = [];
  const problems: string[] = [];
  const warnings: string[] = [];
  for (const { line, cells } of body) {
    const [channel = "", customer = "", mode = ""] = [columns.channel, columns.customer, columns.mode].map(
      (column) => cells[column],
    );
    if (!customer) continue;
    try {
      const written = { channel: undamaged(channel, "channel"), customer: undamaged(customer, "customer") };
      written.customer = addressIn(written.customer) ?? written.customer;
      const link = {
        channel: channelNamed(written.channel, known),
        customer: await customerNamed(sql, written.customer),
        mode: modeNamed(undamaged(mode, "mode")),
      };
      if (written.channel !== channel || written.customer !== customer)
        warnings.push(
          `${path}, line ${line}: it has invisible or stray characters, and is read as ${written.channel} and ${written.customer}.`,
        );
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
  return { links, skipped: body.length - links.length, warnings };
}
