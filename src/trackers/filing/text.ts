import { accountName } from "../../customers/naming.ts";
import { findCustomer } from "../../customers/store.ts";
import { cardOf } from "../../desk/cards/store.ts";
import { Refused } from "../../domain/errors.ts";
import { ownWords } from "../../domain/quotes.ts";
import { oneLine, truncate } from "../../domain/text.ts";
import type { Sql } from "../../infra/postgres/database.ts";
import { laterReports } from "../../tickets/history.ts";
import type { TicketState } from "../../tickets/ticket.ts";

const LONGEST_TITLE = 200;
const LONGEST_TEXT = 8000;
const SUGGESTED_TITLE = 80;
const REQUEST_LENGTH = 3000;
const LATER_LENGTH = 600;
const MOST_LATER = 5;

export interface IssueWords {
  title: string;
  text: string;
}

/** As a form holds them. */
export function asOneText({ title, text }: IssueWords): string {
  return `${title}\n\n${text}`;
}

/** The first line is the title. */
export function readIssueWords(written: string): IssueWords {
  const [first = "", ...rest] = written.trim().split("\n");
  const [title, text] = [first.trim(), rest.join("\n").trim()];
  if (!title) throw new Refused("An issue needs a title on its first line, so I've changed nothing.");
  if (title.length > LONGEST_TITLE || text.length > LONGEST_TEXT)
    throw new Refused(
      `The first line is the title, of up to ${LONGEST_TITLE} characters, and the rest can have ${LONGEST_TEXT}. I've changed nothing.`,
    );
  return { title, text };
}

/** It holds no note of staff's, and adds no person's name. Where the public may read it, it adds no account or link either. */
export async function suggestIssue(sql: Sql, ticket: TicketState, mayBePublic: boolean): Promise<IssueWords> {
  const { id, issue, priority, customerId } = ticket;
  const customer = mayBePublic || customerId === null ? null : await findCustomer(sql, customerId);
  const url = mayBePublic ? null : (await cardOf(sql, id))?.url;
  const later = (await laterReports(sql, id, MOST_LATER)).map((words) => truncate(words, LATER_LENGTH));
  const facts = [
    `Support ticket ${id}, ${priority} priority`,
    customer && `Account: ${accountName(customer)} (${customer.tier})`,
    url && `Conversation: ${url}`,
  ];
  const paragraphs = [
    truncate(issue, REQUEST_LENGTH),
    ...later.map((words) => `They added: ${words}`),
    facts.filter(Boolean).join("\n"),
  ];
  return { title: oneLine(ownWords(issue) || issue, SUGGESTED_TITLE), text: paragraphs.join("\n\n") };
}
