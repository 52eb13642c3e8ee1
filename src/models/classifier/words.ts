import { stemmer } from "stemmer";

const LONGEST_WORD = 24;
const MOST_REMEMBERED_STEMS = 10_000;

const WORD = /<(?:url|email|money|phone)>|[\p{L}\p{N}]+|\?/gu;
const EMAIL = /[^@]@[^@.]+\.\p{L}/u;
const URL = /https?:\/\/|^www\./;
/** A mention of a channel that came without its name. It would pass for a ticket's number. */
const CHANNEL_ID = /^#[cg](?=[a-z]*\d)[a-z\d]{8,}/;
const PHONE = /\+?\(?\d(?:[ ().-]{0,2}\d){6,14}/g;
const DATE = /\b\d{4}-\d\d-\d\d\b/g;
const MONEY = /[$€£] ?\d[\d.,]*|\b\d[\d.,]{0,12} ?(?:[$€£]|(?:dollar|euro|pound|buck)s?\b)/g;
const DIGIT = /\d/;
const PRIORITY_CODE = /^(?:p|sev)[0-4]s?$/;

// Too short for fragments or spelling correction to tie them to the full word.
const SHORTHAND = new Map(
  Object.entries({
    n: "and",
    nd: "and",
    u: "you",
    ur: "your",
    r: "are",
    pls: "please",
    plz: "please",
    cust: "customer",
    custs: "customers",
    acc: "account",
    acct: "account",
    tix: "tickets",
    tkt: "ticket",
    tkts: "tickets",
    num: "number",
    pwd: "password",
    abt: "about",
    ppl: "people",
    wat: "what",
  }),
);

/**
 * Lower-case words, with values replaced by placeholders such as `<email>`: that a message holds
 * an address says something about its intent, while the address itself does not.
 */
export function toWords(text: string): string[] {
  return (
    text
      .normalize("NFD")
      .toLowerCase()
      .replace(/[\p{M}'’`]/gu, "")
      .replace(/\S+/g, hideAddress)
      .replace(DATE, " 0 ")
      .replace(MONEY, " <money> ")
      .replace(PHONE, " <phone> ")
      .match(WORD)
      ?.map(normalise) ?? []
  );
}

function normalise(word: string): string {
  if (PRIORITY_CODE.test(word)) return "<priority>";
  if (DIGIT.test(word)) return "<number>";
  return SHORTHAND.get(word) ?? word.slice(0, LONGEST_WORD);
}

function hideAddress(chunk: string): string {
  if (URL.test(chunk)) return "<url>";
  if (CHANNEL_ID.test(chunk)) return chunk.replace(CHANNEL_ID, "channel");
  return EMAIL.test(chunk) ? "<email>" : chunk;
}

const stems = new Map<string, string>();

/** Remembered, because training meets the same few words tens of thousands of times. */
export function stemOf(word: string): string {
  const known = stems.get(word);
  if (known !== undefined) return known;
  if (stems.size >= MOST_REMEMBERED_STEMS) stems.clear();
  const stem = stemmer(word);
  stems.set(word, stem);
  return stem;
}

export function isPlainWord(word: string): boolean {
  return word !== "?" && !word.startsWith("<");
}

const NEGATIONS = new Set(["no", "not", "dont", "doesnt", "isnt", "arent", "wasnt", "nothing", "never"]);

/** Whether one of the `reach` words before `position` is a negation. */
export function isNegated(words: string[], position: number, reach: number): boolean {
  for (let before = Math.max(0, position - reach); before < position; before++) {
    if (NEGATIONS.has(words[before] ?? "")) return true;
  }
  return false;
}
