import { isRequest, LABELS } from "./labels.ts";
import type { Random } from "./random.ts";
import { toWords } from "./words.ts";

export interface Example {
  words: string[];
  /** An index into `LABELS`. */
  label: number;
}

const PADDING_HEADINGS = ["greeting", "lead_in", "thanks", "introduction", "background"];

/** Each phrase as written, and each request once more amid the padding that real messages have. */
export function buildExamples(phrasesByLabel: string[][], random: Random): Example[] {
  const written = phrasesByLabel.flatMap((phrases, label) =>
    phrases.map((phrase) => ({ words: toWords(phrase), label })),
  );
  const padding = written.filter(({ label }) => PADDING_HEADINGS.includes(LABELS[label]?.heading ?? ""));
  const requests = written.filter(({ label }) => LABELS[label] && isRequest(LABELS[label]));
  const padded = requests.map(({ words, label }) => {
    const extra = padding[random(padding.length)]?.words ?? [];
    return { words: random(3) === 0 ? [...words, ...extra] : [...extra, ...words], label };
  });
  return [...written, ...padded];
}
