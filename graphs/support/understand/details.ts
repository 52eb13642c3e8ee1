import type { Act } from "../../../src/domain/acts.ts";
import { findPhones } from "../../../src/domain/phones.ts";
import { head } from "../../../src/domain/text.ts";
import { type Filters, isFiller, isIn, mendSlips, takeFilters } from "../../../src/models/vocabulary.ts";
import { bareNumbersIn, findIds, type WrittenId } from "./ids.ts";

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
  /** The number and the address to change to: not those that follow "from", "not" or "instead of". */
  phone: string | null;
  newEmail: string | null;
  newName: string | null;
  /** What follows the last "to" in a request for a change, whatever it looks like. */
  newValue: string | null;
  ticketStatus: Filters["ticket_status"] | undefined;
  mentionsTickets: boolean;
  mentionsCustomers: boolean;
  /** "Their", "that customer". */
  refersBack: boolean;
  /** Holds a "not" that no filter reflects. */
  negated: boolean;
  /** The message without its ids, addresses and phone numbers, and with slips mended. */
  wording: string;
  /** Words that are neither filler nor filters, as written. They may be a name, or a condition for a model. */
  otherWords: string[];
}

const READ_LENGTH = 4000;
const MOST_IDS = 5;

const EMAIL = /[\p{L}\p{N}._%+'-]{1,64}@[\p{L}\p{N}.@_-]{0,255}/gu;
const CLAIM = /\b(?:i'?m|i am|this is|it'?s|we'?re|we are|as|my|our) $/i;
const OLD_VALUE =
  /\b(?:from|not|instead of|rather than|stop using|old (?:one|e-?mail|address|phone|number)(?: is| was)?) ["'_*]?$/i;
const NEXT_REQUEST = String.raw`(?:[,;] .*| (?:and|also|then) (?:my|the|his|her|their|also|then|show|list|change|update|set|e-?mail|phone)\b.*| (?:please|thanks)\b.*)?$`;
const NEW_NAME = new RegExp(String.raw`\bname\b[^@]{0,40}?\b(?:to|is now) (.+?)${NEXT_REQUEST}`, "i");
const NEW_VALUE = new RegExp(
  String.raw`^.*\b(?:e-?mail|address|phone|number)\b.*?\b(?:to|is now) (.+?)${NEXT_REQUEST}`,
  "i",
);

/** Chat platforms leave their marks for bold and italics in the text. */
function withoutEndMarks(value: string): string {
  return value.replace(/^["'“‘_*]+|["'”’_*.!?,]+$/g, "").trim();
}

function newOne(text: string, found: { written: string; index: number }[]): string | null {
  const last = found.findLast(({ index }) => !OLD_VALUE.test(text.slice(Math.max(index - 30, 0), index)));
  return last ? withoutEndMarks(last.written) : null;
}

/** Words as written, less any "'s". */
export function wordsIn(text: string): string[] {
  return (text.match(/[\p{L}\p{N}]+(?:'\p{L}+)?/gu) ?? []).map((word) => word.replace(/'s$/, ""));
}

/** The tickets that one of a message's acts names, by number or by its button. Another act's are not its own. */
export function ticketsNamedBy(
  { words, ticketId, topic }: Act,
  { acts, isChosen }: { acts: Act[]; isChosen: boolean },
): number[] {
  const { ticketIds, bareNumbers } = readDetails(words);
  const ids = ticketIds.length === 0 && topic === "close" ? bareNumbers : ticketIds;
  const isSettled = ticketId !== null && (isChosen || (acts.length > 1 && ids.includes(ticketId)));
  return isSettled ? [ticketId] : ids;
}

/** Some word has a capital that its place at the start does not explain. */
export function mayNameSomeone({ otherWords, wording }: Details): boolean {
  return otherWords.some((word) => /^\p{Lu}\p{Ll}/u.test(word) && !wording.startsWith(word));
}

export function readDetails(message: string): Details {
  const text = head(message, READ_LENGTH).replaceAll("’", "'").replace(/\s+/g, " ");
  const few = (ids: number[]): number[] => [...new Set(ids)].slice(0, MOST_IDS);
  const valueAfter = (pattern: RegExp): string | null =>
    withoutEndMarks(pattern.exec(head(text, 500))?.[1] ?? "") || null;

  const emails = [...text.matchAll(EMAIL)].map(({ 0: written, index }) => ({ written, index }));
  // "Isn't resolved" is to be read like "not resolved".
  const mended = mendSlips(text.replace(EMAIL, " ")).replace(/\b[a-z]{1,6}n't\b/gi, "not");
  const named = findIds(mended);
  const idsOf = (kind: WrittenId["kind"]): number[] =>
    few(named.flatMap((one) => (one.kind === kind ? one.ids : [])));
  const claim = named.find(
    ({ kind, start, end }) =>
      kind === "customer" && (CLAIM.test(mended.slice(0, start)) || /^ here\b/i.test(mended.slice(end))),
  );
  const withoutIds = named.reduceRight(
    (rest, { start, end }) => `${rest.slice(0, start)} ${rest.slice(end).replace(/^'s\b/, "")}`,
    mended,
  );
  const phones = findPhones(withoutIds);
  const wording = phones.reduce((rest, { written }) => rest.replace(written, " "), withoutIds);
  const { values, rest } = takeFilters(wording);
  // A "no" that opens the message answers the bot, and negates nothing.
  const words = wordsIn(rest.replace(/^no\b/i, ""));

  return {
    customerIds: idsOf("customer"),
    claimedId: claim?.ids[0] ?? null,
    ticketIds: idsOf("ticket"),
    bareNumbers: few(bareNumbersIn(wording)),
    emails: emails.map(({ written }) => withoutEndMarks(written.replace(/'s$/, ""))),
    phone: newOne(withoutIds, phones),
    newEmail: newOne(text, emails),
    newName: valueAfter(NEW_NAME),
    newValue: valueAfter(NEW_VALUE),
    ticketStatus: values.ticket_status?.[0],
    mentionsTickets: words.some((word) => isIn(word, "ticket")),
    mentionsCustomers: words.some((word) => isIn(word, "customers")),
    refersBack: words.some(
      (word, at) =>
        isIn(word, "back_reference") || (isIn(word, "customer") && isIn(words[at - 1], "this_one")),
    ),
    negated: words.some((word) => isIn(word, "negation")),
    wording,
    otherWords: words.filter((word) => !isFiller(word) && !/^\d{1,10}$/.test(word)),
  };
}
