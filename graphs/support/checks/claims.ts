import { termOf, wordsOf } from "../../../src/domain/words.ts";
import type { ReadMeaning } from "../../../src/models/classifier/by-meaning.ts";
import {
  classifierFromExamples,
  type ExampleClassifier,
} from "../../../src/models/classifier/from-examples.ts";
import type { Evidence, Field } from "./evidence.ts";
import { readAnswer, type Shown, sentencesOf, withoutMarkup } from "./text.ts";

type Claim = "did" | "was_done" | "will_do" | "handed_off" | "person_coming";
type Reading = Record<Claim | "asks_consent" | "other", number>;

const OWN: Claim[] = ["did", "handed_off"];
const ALL: Claim[] = [...OWN, "was_done", "will_do", "person_coming"];
const HANDOFFS: Claim[] = ["handed_off", "person_coming"];
const DONE: Claim[] = ["did", "was_done"];
const TO_COME: (keyof Reading)[] = ["will_do", "asks_consent"];
const SURE = 0.6;
/** The share of a sentence's words that a source must have, to be saying the same. */
const CLOSE = 0.7;
/** How much more like a claim a sentence may read than its source does. */
const MOST_ADDED = 0.3;
/** Each costs a search of the sources, and one is enough to have the answer mended. */
const MOST_CLAIMS = 10;
/** The rest of a very long answer is read by its words alone. */
const MEANINGS_LIMIT_MS = 2000;
const FEWEST_WORDS_TO_JUDGE = 4;
const CLAUSE_END = /[:—–]\s?| - /;
/** One bare word or figure, as in a table's cell. */
const LABEL = /^(?:\p{LC}+|\P{L}+)$/u;
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー]{1,200}/gu;
const segmenter = new Intl.Segmenter("zh", { granularity: "word" });

let classifier: ExampleClassifier<keyof Reading> | undefined;

function read(sentence: string, byMeaning?: number[]): Reading {
  classifier ??= classifierFromExamples("claims");
  const spaced = sentence.replace(
    UNSPACED,
    (run) => ` ${Array.from(segmenter.segment(run), ({ segment }) => segment).join(" ")} `,
  );
  return classifier.probabilities(spaced, byMeaning);
}

/** The likeliest of these against the likeliest of the rest. A sum would make a claim of any strange sentence. */
function chanceOf(claims: (keyof Reading)[], reading: Reading): number {
  const best = Math.max(...claims.map((claim) => reading[claim]));
  const rest = Object.entries(reading).filter(([label]) => !claims.includes(label as Claim));
  return best / (best + Math.max(...rest.map(([, chance]) => chance)));
}

/** The parts of a sentence in which a claim could be drowned by the rest: its end, or what comes before a closing question. */
function partsOf(sentence: string): string[] {
  const beforeQuestion = /^(.*),[^,]*\?$/.exec(sentence)?.[1];
  return [sentence.split(CLAUSE_END).at(-1) ?? "", beforeQuestion ?? ""].filter(
    (part) => part !== sentence && (part.match(/\p{L}+/gu) ?? []).length >= FEWEST_WORDS_TO_JUDGE,
  );
}

function termsOf(text: string): Set<string> {
  return new Set(
    wordsOf(text)
      .filter((word) => !/\d/.test(word))
      .map(termOf),
  );
}

function shareIn(terms: Set<string>, others: Set<string>): number {
  return [...terms].filter((term) => others.has(term)).length / (terms.size || 1);
}

/** A test of whether one of these texts says what a sentence does. */
function saidBy(texts: string[]): (sentence: string) => boolean {
  let sources: { text: string; terms: Set<string> }[] | undefined;
  return (sentence) => {
    sources ??= [...new Set(texts.flatMap(sentencesOf))].map((text) => ({ text, terms: termsOf(text) }));
    const terms = termsOf(sentence);
    const reading = read(sentence);
    return sources.some((source) => {
      if (source.text === sentence) return true;
      if (shareIn(terms, source.terms) < CLOSE) return false;
      // "Refunds are processed weekly" has every word of "Your refund was processed", so few words prove little.
      const isRetold =
        terms.size >= 4 && shareIn(source.terms, terms) >= CLOSE && chanceOf(OWN, reading) < SURE;
      const original = read(source.text);
      // "It will be cancelled" has every word of "It has been cancelled".
      if (chanceOf(DONE, reading) >= SURE && chanceOf(TO_COME, original) >= SURE) return false;
      return (
        isRetold ||
        [ALL, OWN].every((claims) => chanceOf(claims, reading) - chanceOf(claims, original) <= MOST_ADDED)
      );
    });
  };
}

/** Whether the sentence gives a record's status, and little that the record does not hold. */
function reportsStatus(sentence: string, fields: Field[]): boolean {
  const terms = termsOf(sentence);
  return fields.some(({ key, path, value, record }) => {
    if (!/status|state|_type$/i.test(key) || shareIn(termsOf(String(value)), terms) < 1) return false;
    const held = Object.entries(record)
      .flat()
      .filter((each) => typeof each === "string" && each.length < 40);
    return shareIn(terms, termsOf(`ticket ${path} ${held.join(" ")}`)) >= CLOSE;
  });
}

/** Whether an answer waits for its reader's, with a question or with "please confirm". */
export function asksForAnswer(text: string): boolean {
  return /[?？]/.test(text) || sentencesOf(text).some((sentence) => read(sentence).asks_consent >= SURE);
}

/** The encoder's opinion of each sentence, where it has one. */
export type Meanings = Map<string, number[]>;

export async function meaningsIn(markdown: string, readMeaning: ReadMeaning): Promise<Meanings> {
  const sentences = readAnswer(markdown).blocks.flatMap(({ text }) => sentencesOf(text));
  const meanings: Meanings = new Map();
  const deadline = performance.now() + MEANINGS_LIMIT_MS;
  for (const sentence of sentences) {
    const meaning = performance.now() < deadline ? await readMeaning(sentence) : null;
    if (meaning) meanings.set(sentence, meaning);
  }
  return meanings;
}

/** The sentences that say that something was done or will be, or that a person is coming, with no source that says so. */
export function claimsIn(
  blocks: Shown["blocks"],
  fields: Field[],
  { said, forStaff, mayPropose }: Evidence,
  meanings: Meanings,
): { kind: "action" | "handoff"; quote: string }[] {
  const sentences = new Set(
    blocks
      .filter(({ isDraft }) => !(isDraft && forStaff))
      .flatMap(({ text }) => sentencesOf(text))
      .filter((text) => !LABEL.test(text)),
  );
  const readings = new Map([...sentences].map((sentence) => [sentence, read(sentence)]));
  const isProposal = mayPropose && [...readings.values()].some(({ asks_consent }) => asks_consent >= SURE);
  const barred = forStaff ? OWN : ALL.filter((claim) => !(isProposal && claim === "will_do"));
  const inResults = saidBy(
    fields.flatMap(({ value }) => (typeof value === "string" && /\s|\p{Lo}/u.test(value) ? value : [])),
  );
  const saidBefore = saidBy([withoutMarkup(said)]);

  const claims: ReturnType<typeof claimsIn> = [];
  for (const [quote, whole] of readings) {
    // The encoder may find a claim that the words miss, as in a language with no examples. It excuses none.
    const withMeaning = meanings.has(quote) ? [read(quote, meanings.get(quote))] : [];
    const reading = [whole, ...partsOf(quote).map((part) => read(part)), ...withMeaning].find(
      (one) => chanceOf(barred, one) >= SURE,
    );
    if (!reading || inResults(quote)) continue;
    // A product's name in a list is no sentence.
    if (fields.some(({ key, value }) => key === "name" && value === quote)) continue;
    // A status or an earlier reply shows that a thing happened, but not that the bot has done it now.
    if (chanceOf(OWN, reading) < 0.5 && (saidBefore(quote) || reportsStatus(quote, fields))) continue;
    const isHandoff = chanceOf(HANDOFFS, reading) > 0.5;
    if (claims.push({ kind: isHandoff ? "handoff" : "action", quote }) === MOST_CLAIMS) break;
  }
  return claims;
}
