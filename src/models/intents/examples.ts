import { randomFor } from "../../domain/random.ts";
import type { Example } from "../classifier/training.ts";
import { toWords } from "../classifier/words.ts";
import { isRequest, LABELS } from "./labels.ts";

const PADDING_HEADINGS = ["greeting", "lead_in", "thanks", "introduction", "background"];

const PADDED_ONE_IN = 3;

const ACKNOWLEDGE = LABELS.findIndex(({ heading }) => heading === "acknowledge");
const REQUEST_OPENERS = new Set(toWords("please can you I I'd want need like to"));
const REFUSABLE_VERBS = new Set(
  toWords(
    "change update cancel close delete upgrade downgrade switch refund disable deactivate suspend escalate",
  ),
);
const REFUSALS = ["don't", "please do not", "I don't want to", "I do not want to", "no need to"].map(toWords);
const DIFFICULTIES = [
  "I don't know how to",
  "I am not able to",
  "not sure how to",
  "I don't see where to",
].map(toWords);

/** Each phrase as written, and some requests once more amid the padding that real messages have. */
export function buildExamples(phrasesByLabel: string[][][], transitions: string[][]): Example[] {
  const written = phrasesByLabel.flatMap((phrases, label) => phrases.map((words) => ({ words, label })));
  const under = (headings: string[]): string[][] =>
    LABELS.flatMap(({ heading }, at) => (headings.includes(heading) ? (phrasesByLabel[at] ?? []) : []));
  const padding = under(PADDING_HEADINGS);
  const openings = [padding, padding, transitions, under(["greeting", "thanks"])];
  const requests = written.filter(({ label }) => LABELS[label] && isRequest(LABELS[label]));
  const padded = requests.flatMap(({ words, label }) => {
    const random = randomFor(words);
    const someOf = (phrases: string[][] = []): string[] =>
      random(4) === 0 ? [] : (phrases[random(phrases.length)] ?? []);
    if (random(PADDED_ONE_IN) !== 0) return [];
    return { words: [...someOf(openings[random(openings.length)]), ...words, ...someOf(padding)], label };
  });
  return [...written, ...padded, ...requests.flatMap(toNegatives)];
}

/**
 * "Close my account" also teaches that "I don't want to close my account" asks for nothing, while
 * "I don't know how to close my account" still asks for it.
 */
function toNegatives({ words, label }: Example): Example[] {
  const order = words.slice(words.findIndex((word) => !REQUEST_OPENERS.has(word)));
  // After "and" or "but" a second request may follow, which a refusal would not cover.
  if (!REFUSABLE_VERBS.has(order[0] ?? "") || order.includes("and") || order.includes("but")) return [];
  const random = randomFor(words);
  const after = (openings: string[][]): string[] => [...(openings[random(openings.length)] ?? []), ...order];
  return [
    { words: after(REFUSALS), label: ACKNOWLEDGE },
    { words: after(DIFFICULTIES), label },
  ];
}
