import type { CustomerStatus, Priority, TicketStatus } from "../../src/domain/records.ts";
import { head } from "../../src/domain/text.ts";
import * as vocabulary from "./vocabulary.ts";

export type ContactField = "email" | "phone" | "name";

/** The particulars of a request, as written. Nothing here is trusted: the gateway checks every id. */
export interface Details {
  customerIds: number[];
  /** "I'm customer 5". */
  claimedId: number | null;
  ticketIds: number[];
  /** Numbers with no word to say what they are. */
  bareNumbers: number[];
  /** In the order written, valid or not. */
  emails: string[];
  phone: string | null;
  /** What follows the last "to": the new value, in a request for a change. */
  newValue: string | null;
  priority: Priority | undefined;
  ticketStatus: TicketStatus | "unresolved" | undefined;
  customerStatus: CustomerStatus | undefined;
  tier: string | undefined;
  mentionsTickets: boolean;
  mentionsCustomers: boolean;
  refersBack: boolean;
  refersToSelf: boolean;
  /** Words that none of the above explains, as written. They may be a name, or a condition for a model. */
  otherWords: string[];
}

const READ_LENGTH = 4000;
const MOST_IDS = 5;

const EMAIL = /[\p{L}\p{N}._%+'-]{1,64}@[\p{L}\p{N}.@_-]{0,255}/gu;
const PHONE = /(?<![\w#])\+?\(?\d(?:[ ().-]{0,2}\d){6,14}(?!\w)/;
const LABEL = String.raw`(?: (?:with|id|ids|number|no\.?|nr\.?|is))*[ :#=-]{0,3}`;
const NUMBERS = String.raw`(\d{1,10}(?:(?:, ?| and | & )#?\d{1,10})*)\b`;
const TICKET_ID = new RegExp(String.raw`\b(?:ticket|case|issue|request)s?${LABEL}${NUMBERS}`, "gi");
const CUSTOMER_ID = new RegExp(
  String.raw`\b(?:customer|client|account|user|cust|id)s?${LABEL}${NUMBERS}`,
  "gi",
);
const CLAIM = new RegExp(
  String.raw`\b(?:(?:i'?m|i am|this is|it'?s|we'?re|we are|as|my|our) (?:customer|client|account|user|id)${LABEL}(\d{1,10})|(?:customer|client)${LABEL}(\d{1,10}) here)\b`,
  "i",
);

function withoutEndMarks(value: string): string {
  return value.replace(/^["'“‘]+|["'”’.!?,]+$/g, "").trim();
}

export function readDetails(message: string): Details {
  const text = head(message, READ_LENGTH).replaceAll("’", "'").replace(/\s+/g, " ");
  let rest = text;
  const take = (pattern: RegExp): string[] => {
    const found: string[] = [];
    rest = rest.replace(pattern, (whole, group) => {
      found.push(typeof group === "string" ? group : whole);
      return " ";
    });
    return found;
  };
  const ids = (lists: string[]): number[] =>
    [...new Set(lists.flatMap((list) => list.match(/\d+/g) ?? []).map(Number))].slice(0, MOST_IDS);

  const emails = take(EMAIL).map((email) => withoutEndMarks(email.replace(/'s$/, "")));
  const ticketIds = ids(take(TICKET_ID));
  const customerIds = ids(take(CUSTOMER_ID));
  const [phone = null] = take(PHONE);
  const bareNumbers = ids(take(/\b\d{1,10}\b/g));

  const written = (rest.match(/[\p{L}\p{N}]+(?:'\p{L}+)?/gu) ?? []).filter((word) => word !== "s");
  const said = written.map((word) => word.toLowerCase());
  const first = <Value>(meanings: Map<string, Value>): Value | undefined =>
    said.map((word) => meanings.get(word)).find((value) => value !== undefined);
  const any = (list: Set<string>): boolean => said.some((word) => list.has(word));
  const claim = CLAIM.exec(text);
  const newValue =
    /^.*\b(?:name|e-?mail|address|phone|number)\b.*?\b(?:to|is now) (.+?)(?:,? (?:and|please|thanks)\b.*)?$/i.exec(
      head(text, 500),
    )?.[1];

  return {
    customerIds,
    claimedId: claim ? Number(claim[1] ?? claim[2]) : null,
    ticketIds,
    bareNumbers,
    emails,
    phone,
    newValue: newValue ? withoutEndMarks(newValue) : null,
    priority: first(vocabulary.PRIORITY_WORDS),
    ticketStatus: first(vocabulary.TICKET_STATUS_WORDS),
    customerStatus: first(vocabulary.CUSTOMER_STATUS_WORDS),
    tier: first(vocabulary.TIER_WORDS),
    mentionsTickets: any(vocabulary.TICKET_NOUNS),
    mentionsCustomers: any(vocabulary.CUSTOMER_PLURALS),
    refersBack:
      any(vocabulary.BACK_REFERENCES) || /\b(?:th(?:at|is)|same) (?:customer|client|account)\b/i.test(rest),
    refersToSelf: any(vocabulary.SELF_REFERENCES),
    otherWords: written
      .filter((word) => !vocabulary.isAccountedFor(word.toLowerCase()))
      .map((word) => word.replace(/'s$/, ""))
      .filter((word) => !vocabulary.isAccountedFor(word.toLowerCase())),
  };
}
