import type { ToolResult } from "../../src/domain/tools.ts";
import { type Claim, claimIn } from "./claims.ts";
import type { RecordIds } from "./memory.ts";

/** What a model's prose may name. */
export interface Evidence extends RecordIds {
  /** Everything that tools returned, as text. A link must stand in it. */
  returned: string;
  /** What was said here, and what the operator told the bot. "#1042" may be the asker's own order number. */
  written: string;
  forStaff: boolean;
  /** The asker disputes a charge. Nothing at all is then said of money coming back: that is for a person. */
  inDispute: boolean;
  /** The answer is from help pages, which rightly say things like "you will be refunded within 14 days". */
  fromPages: boolean;
}

export interface CheckedProse {
  text: string;
  /** Why each dropped sentence was dropped. */
  dropped: ("id" | "link" | Claim)[];
}

const LABEL = String.raw`(?:[\s*_\x60:(#-]|\b(?:number|no|id|reference|is|was)\b\.?){0,8}`;
const ID_LIST = String.raw`([A-Z]{0,5}-?\d+(?:[*_\x60]*(?:, ?(?:and )?| and | or )[*_\x60#]*\d+)*)(?![\d.,]*\s*(?:%|(?:minute|hour|day|week|month|year)s?\b))`;
const TICKET = new RegExp(String.raw`\b(?:ticket|case|reference)s?${LABEL}${ID_LIST}`, "gi");
const CUSTOMER = new RegExp(String.raw`\bcustomers?${LABEL}${ID_LIST}`, "gi");
/** Any number that could be an id or a sum, in any language. */
const LONG_NUMBER = /(?<![&\w])#(\d+)\b|(?<![\w.,])(\d{3,})\b/g;
const MONEY_BACK = /refund|reimburs|money|credit(?:ed)?\b(?! card)|revers|compensat/i;
/** An email address, or a host with no scheme. Chat clients make links of both. */
const BARE_LINK =
  /[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+|\b(?:[a-z\d-]{1,63}\.){1,6}(?:com|org|net|io|co|app|dev|ai|help|info|[a-z]{2,12}(?=\/))\b[^\s)*`]*/gi;
const LINK = /\b(?:[a-z][a-z0-9+.-]{1,20}:\/\/|www\.)[^\s<>"`\]*]+|(?<=\]\()[^\s)]+/gi;
const PUNCTUATION_AT_END = /[).,;:!?]{1,10}$/;

const LABELLED_LINK = /(?<!!)\[([^\]\n]{1,300})\]\(((?:[^\s()]|\([^\s()]*\)){1,2000})\)/g;

/** Each costs a search of all that tools returned. Any more in one answer count as made up. */
const MOST_LINKS = 300;

/** The evidence, read once for all the sentences of an answer. */
interface Known extends Evidence {
  wasReturned(link: string): boolean;
  wasSeen(lowerCaseLink: string): boolean;
  numbers: Set<string>;
}

function linkFinder(text: string): (link: string) => boolean {
  const found = new Map<string, boolean>();
  return (link) => {
    if (!found.has(link) && found.size < MOST_LINKS) found.set(link, text.includes(link));
    return found.get(link) === true;
  };
}

function readEvidence(evidence: Evidence): Known {
  const { written, returned, tickets, customers } = evidence;
  const seen = `${written} ${returned} ${new Date().getFullYear()}`.toLowerCase();
  return {
    ...evidence,
    wasReturned: linkFinder(returned),
    wasSeen: linkFinder(seen),
    numbers: new Set([...tickets, ...customers].map(String).concat(seen.match(/\b\d+\b/g) ?? [])),
  };
}

/** The ids of every customer and ticket in these results. */
export function idsIn(results: ToolResult[]): RecordIds {
  const ids: RecordIds = { tickets: [], customers: [] };
  const visit = (value: unknown): void => {
    if (typeof value !== "object" || value === null) return;
    const record = value as Record<string, unknown>;
    if (typeof record.id === "number") ids["name" in record ? "customers" : "tickets"].push(record.id);
    if (typeof record.customer_id === "number") ids.customers.push(record.customer_id);
    Object.values(record).forEach(visit);
  };
  visit(results);
  return ids;
}

function numbersAfter(pattern: RegExp, sentence: string): number[] {
  return [...sentence.matchAll(pattern)]
    .flatMap(([, list, other]) => (list ?? other)?.match(/\d+/g) ?? [])
    .map(Number);
}

function faultIn(sentence: string, evidence: Known): CheckedProse["dropped"][number] | null {
  const { tickets, customers, wasReturned, wasSeen, numbers, forStaff } = evidence;
  const links = (sentence.match(LINK) ?? []).map((link) => link.replace(PUNCTUATION_AT_END, ""));
  if (!links.every((link) => wasReturned(link.replace(/^mailto:/, "")))) return "link";

  const words = sentence.replace(LINK, "");
  if (words.match(BARE_LINK)?.some((link) => !wasSeen(link.toLowerCase().replace(PUNCTUATION_AT_END, ""))))
    return "link";
  if (evidence.inDispute && !forStaff && MONEY_BACK.test(words)) return "action";
  const invented =
    numbersAfter(TICKET, words).some((id) => !tickets.includes(id)) ||
    numbersAfter(CUSTOMER, words).some((id) => !customers.includes(id)) ||
    numbersAfter(LONG_NUMBER, words).some((id) => !numbers.has(String(id)));
  return invented ? "id" : claimIn(words, forStaff ? "staff" : evidence.fromPages ? "reader" : "asker");
}

/**
 * Drops each sentence that names an id or a link that no tool returned, or that claims an action.
 * True claims go too: code reports every action itself, from the tool's result.
 */
export function checkProse(prose: string, evidence: Evidence): CheckedProse {
  if (!prose) return { text: "", dropped: [] };
  const known = readEvidence(evidence);
  const dropped: CheckedProse["dropped"] = [];
  // A labelled link can go without its sentence.
  const unlinked = prose.replace(LABELLED_LINK, (whole, label: string, url: string) =>
    known.wasReturned(url) ? whole : label,
  );
  const lines = unlinked.split("\n").flatMap((line) => {
    const sentences = line.split(/(?<=[.!?] )(?<!\b(?:no|\d)\. )/i);
    const kept = sentences.filter((sentence) => {
      const fault = faultIn(sentence, known);
      if (fault) dropped.push(fault);
      return !fault;
    });
    return kept.length > 0 ? [kept.join("").trimEnd()] : [];
  });
  return {
    text: lines
      .join("\n")
      .replace(/\n{3,}/g, "\n\n")
      .trim(),
    dropped,
  };
}
