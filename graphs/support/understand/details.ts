import type { CustomerStatus, Priority, TicketStatus } from "../../../src/domain/records.ts";
import { head } from "../../../src/domain/text.ts";
import { findIds, isAmount, type WrittenId } from "./ids.ts";
import * as vocabulary from "./vocabulary.ts";

export const CONTACT_FIELDS = ["email", "phone", "name"] as const;
export type ContactField = (typeof CONTACT_FIELDS)[number];

/** The particulars of a request, as written. Nothing here is trusted: the gateway checks every id. */
export interface Details {
  customerIds: number[];
  /** "I'm customer 5". */
  claimedId: number | null;
  ticketIds: number[];
  /** Numbers with no word to say what they are. Sums, counts and times are not among them. */
  bareNumbers: number[];
  /** In the order written, valid or not. */
  emails: string[];
  phone: string | null;
  /** The address to change to: not one that follows "from", "not" or "instead of". */
  newEmail: string | null;
  newName: string | null;
  /** What follows the last "to" in a request for a change, whatever it looks like. */
  newValue: string | null;
  priorities: Priority[];
  ticketStatus: TicketStatus | "unresolved" | undefined;
  customerStatus: CustomerStatus | undefined;
  tier: string | undefined;
  mentionsTickets: boolean;
  mentionsCustomers: boolean;
  /** "Their", "that customer". */
  refersBack: boolean;
  /** "Only the open ones": about the customer just discussed, if there is one. */
  continues: boolean;
  /** Holds a "not" that the filters above do not reflect. */
  negated: boolean;
  refersToSelf: boolean;
  /** Words that none of the above explains, as written. They may be a name, or a condition for a model. */
  otherWords: string[];
}

const READ_LENGTH = 4000;
const MOST_IDS = 5;

const EMAIL = /[\p{L}\p{N}._%+'-]{1,64}@[\p{L}\p{N}.@_-]{0,255}/gu;
const PHONE = /(?<![\w#])\+?\(?\d(?:[ ().-]{0,2}\d){6,14}(?!\w)/;
const NUMBER = /\b\d{1,10}\b/g;
const LABEL = String.raw`(?: (?:with|id|ids|number|no\.?|nr\.?|is)){0,4}[ :#=-]{0,3}`;
const CLAIM = new RegExp(
  String.raw`\b(?:(?:i'?m|i am|this is|it'?s|we'?re|we are|as|my|our) (?:customer|client|account|user|id)${LABEL}(\d{1,10})|(?:customer|client)${LABEL}(\d{1,10}) here)\b`,
  "i",
);

const OLD_EMAIL =
  /\b(?:from|not|instead of|rather than|stop using|old (?:one|e-?mail|address)(?: is| was)?) ["'_*]?$/i;
const NEXT_REQUEST = String.raw`(?:[,;] .*| (?:and|also|then) (?:my|the|his|her|their|also|then|show|list|change|update|set|e-?mail|phone)\b.*| (?:please|thanks)\b.*)?$`;
const NEW_NAME = new RegExp(String.raw`\bname\b[^@]{0,40}?\b(?:to|is now) (.+?)${NEXT_REQUEST}`, "i");
const NEW_VALUE = new RegExp(
  String.raw`^.*\b(?:e-?mail|address|phone|number)\b.*?\b(?:to|is now) (.+?)${NEXT_REQUEST}`,
  "i",
);

/** Negations that have a plain opposite, so that they can be filters. */
const OPPOSITES: [RegExp, string][] = [
  [/\b(?:not|non|n't)(?: yet| been)*[ -](?:resolved|closed|solved)\b/gi, "unresolved"],
  [/\b(?:not|non|n't)[ -]active\b/gi, "disabled"],
  [/\b(?:not|non|n't)[ -]disabled\b/gi, "active"],
];

/** Chat platforms leave their marks for bold and italics in the text. */
function withoutEndMarks(value: string): string {
  return value.replace(/^["'“‘_*]+|["'”’_*.!?,]+$/g, "").trim();
}

function newEmailIn(text: string): string | null {
  const wanted = [...text.matchAll(EMAIL)].filter(
    ({ index }) => !OLD_EMAIL.test(text.slice(Math.max(index - 30, 0), index)),
  );
  const last = wanted.at(-1)?.[0];
  return last ? withoutEndMarks(last) : null;
}

/** Whoever writes "a ticket 3 long weeks ago" does not have its number to hand. */
const AFTER_ANY_ONE = /\b(?:an?|another) \p{L}+ $/iu;

function numbersIn(text: string): number[] {
  return [...text.matchAll(NUMBER)]
    .filter(({ 0: digits, index }) => !isAmount(text, index, index + digits.length))
    .filter(({ index }) => !AFTER_ANY_ONE.test(text.slice(Math.max(index - 30, 0), index)))
    .map(([digits]) => Number(digits));
}

export function readDetails(message: string): Details {
  const text = head(message, READ_LENGTH).replaceAll("’", "'").replace(/\s+/g, " ");
  const respelt = text.replace(/(?<!\S)[a-z]+(?=[\s,?!]|\.?$)/g, vocabulary.respell);
  let rest = OPPOSITES.reduce(
    (positive, [negative, opposite]) => positive.replace(negative, ` ${opposite}`),
    respelt,
  );
  const take = (pattern: RegExp): string[] => {
    const found = rest.match(pattern) ?? [];
    rest = rest.replace(pattern, " ");
    return [...found];
  };
  const few = (ids: number[]): number[] => [...new Set(ids)].slice(0, MOST_IDS);
  const valueAfter = (pattern: RegExp): string | null =>
    withoutEndMarks(pattern.exec(head(text, 500))?.[1] ?? "") || null;

  const emails = take(EMAIL).map((email) => withoutEndMarks(email.replace(/'s$/, "")));
  const named = findIds(rest);
  for (const { start, end } of named.toReversed()) rest = `${rest.slice(0, start)} ${rest.slice(end)}`;
  const idsOf = (kind: WrittenId["kind"]): number[] =>
    few(named.flatMap((one) => (one.kind === kind ? one.ids : [])));
  const customerIds = idsOf("customer");
  const [phone = null] = take(PHONE);
  const bareNumbers = few(numbersIn(rest));
  take(NUMBER);

  // A "no" that opens the message answers the bot, and negates nothing.
  const written = (rest.replace(/^no\b/i, "").match(/[\p{L}\p{N}]+(?:'\p{L}+)?/gu) ?? []).filter(
    (word) => word !== "s",
  );
  const said = written.map((word) => word.toLowerCase());
  const all = <Value>(meanings: Map<string, Value>): Value[] => [
    ...new Set(said.flatMap((word) => meanings.get(word) ?? [])),
  ];
  const any = (list: Set<string>): boolean => said.some((word) => list.has(word));
  const claim = CLAIM.exec(respelt);
  const claimed = Number(claim?.[1] ?? claim?.[2]);
  const tier = all(vocabulary.TIER_WORDS)[0];
  const mentionsCustomers = any(vocabulary.CUSTOMER_PLURALS);

  return {
    customerIds,
    claimedId: customerIds.includes(claimed) ? claimed : null,
    ticketIds: idsOf("ticket"),
    bareNumbers,
    emails,
    phone,
    newEmail: newEmailIn(text),
    newName: valueAfter(NEW_NAME),
    newValue: valueAfter(NEW_VALUE),
    priorities: all(vocabulary.PRIORITY_WORDS),
    ticketStatus: all(vocabulary.TICKET_STATUS_WORDS)[0],
    customerStatus: all(vocabulary.CUSTOMER_STATUS_WORDS)[0],
    tier,
    mentionsTickets: any(vocabulary.TICKET_NOUNS),
    mentionsCustomers,
    refersBack:
      any(vocabulary.BACK_REFERENCES) || /\b(?:th(?:at|is)|same) (?:customer|client|account)\b/i.test(rest),
    continues:
      !tier &&
      !mentionsCustomers &&
      !said.includes("all") &&
      /^(?:and|any|only|just|(?:what|how) about)\b|\bones\b/i.test(rest),
    negated: any(vocabulary.NEGATIONS) || said.some((word) => word.endsWith("n't")),
    refersToSelf: any(vocabulary.SELF_REFERENCES),
    otherWords: written
      .filter((word) => !vocabulary.isAccountedFor(word.toLowerCase()))
      .map((word) => word.replace(/'s$/, ""))
      .filter((word) => !vocabulary.isAccountedFor(word.toLowerCase())),
  };
}
