import { type ReplyPart, say } from "../../domain/reply.ts";
import { sha256 } from "../hashing.ts";
import { ERASED, type Mentions } from "./mentions.ts";

/** So much of a ticket's text is in any cell that shows it. */
export const ISSUE_START_LENGTH = 19;

const LISTED_TICKET = /^([-•]) \[?(?:Ticket )?#(\d+)\b.*$/gm;

export interface TheirTicket {
  id: string;
  issueStart: string;
  /** SHA-256, in hex. */
  issueHash: string;
}

/** Takes a customer's records out of an answer that shows other records too, and their mentions out of the rest. */
export class ShownRecords {
  private readonly customerId: string | null;
  private readonly ticketIds: Set<string>;
  private readonly issueStarts: Set<string>;
  private readonly issueHashes: Set<string>;
  private readonly mentions: Mentions;

  /** With no `customerId`, only the tickets are theirs. */
  constructor(customerId: number | null, tickets: TheirTicket[], mentions: Mentions) {
    this.customerId = customerId === null ? null : String(customerId);
    this.ticketIds = new Set(tickets.map(({ id }) => id));
    this.issueStarts = new Set(tickets.map(({ issueStart }) => issueStart));
    this.issueHashes = new Set(tickets.map(({ issueHash }) => issueHash));
    this.mentions = mentions;
  }

  outOfPart(part: ReplyPart): ReplyPart {
    if (part.type === "fields" && this.isTheirTitle(part.title)) return say(ERASED);
    if (part.type === "markdown" || part.type === "text")
      return this.mentions.strip({ ...part, text: this.outOfList(part.text) });
    const rows = part.type === "table" && { rows: part.rows.map((row) => this.outOfRow(row)) };
    return { ...this.mentions.strip(part), ...rows };
  }

  outOfRow(cells: string[]): string[] {
    const isMentioned = cells.some((cell) => this.mentions.fill(cell) || this.mentions.areIn(cell));
    if (this.isTheirRow(cells, isMentioned)) return cells.map((cell, index) => (index === 0 ? cell : ERASED));
    return cells.map((cell) =>
      this.mentions.fill(cell) || (isMentioned && this.startsAsTheirIssue(cell))
        ? ERASED
        : this.mentions.strip(cell),
    );
  }

  /** A result file cuts nothing short, so it shows a ticket's text to be theirs without naming them. */
  outOfFileRow(cells: string[]): string[] {
    const isTheirIssue = (cell: string): boolean =>
      this.startsAsTheirIssue(cell) && this.issueHashes.has(sha256(cell).toString("hex"));
    return this.outOfRow(cells).map((left, index) => (isTheirIssue(cells[index] ?? "") ? ERASED : left));
  }

  /** For a reply as `replyAsText` gives it: a blank line between parts, and two spaces or more between cells. */
  outOfText(text: string): string {
    const outOfLine = (line: string): string => {
      const cells = line.split(/ {2,}/);
      if (cells.length === 1) return line;
      const left = this.outOfRow(cells);
      return left.some((cell, index) => cell !== cells[index]) ? left.join("  ") : line;
    };
    const parts = text.split("\n\n").map((part) => {
      const lines = part.split("\n");
      return this.isTheirTitle(lines[0] ?? "") ? ERASED : lines.map(outOfLine).join("\n");
    });
    return this.mentions.strip(parts.join("\n\n"));
  }

  /** An item of a list of tickets, as in the queue or the digest, quotes its ticket. */
  private outOfList(text: string): string {
    return text.replace(LISTED_TICKET, (line, bullet, id) =>
      this.ticketIds.has(id) ? `${bullet} ${ERASED}` : line,
    );
  }

  private startsAsTheirIssue(cell: string): boolean {
    const characters = [...cell.slice(0, 2 * ISSUE_START_LENGTH)];
    return this.issueStarts.has(characters.slice(0, ISSUE_START_LENGTH).join(""));
  }

  private isTheirTitle(title: string): boolean {
    const ticket = /^Ticket #(\d+)$/.exec(title)?.[1];
    if (ticket) return this.ticketIds.has(ticket);
    return this.customerId !== null && title.startsWith(`Customer ${this.customerId}: `);
  }

  /** A bare number could count anything, so it takes a mention or the ticket's words beside it. */
  private isTheirRow([firstCell = "", ...others]: string[], isMentioned: boolean): boolean {
    if (firstCell.startsWith("#")) return this.ticketIds.has(firstCell.slice(1));
    if (isMentioned) return firstCell === this.customerId || this.ticketIds.has(firstCell);
    return this.ticketIds.has(firstCell) && others.some((cell) => this.startsAsTheirIssue(cell));
  }
}
