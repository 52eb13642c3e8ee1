import type { Random } from "../../domain/random.ts";
import { isRequest, LABELS } from "./labels.ts";

export interface Example {
  words: string[];
  /** An index into `LABELS`. */
  label: number;
}

const PADDING_HEADINGS = ["greeting", "lead_in", "thanks", "introduction", "background"];

/** Each phrase as written, and each request once more amid the padding that real messages have. */
export function buildExamples(phrasesByLabel: string[][][], random: Random): Example[] {
  const written = phrasesByLabel.flatMap((phrases, label) => phrases.map((words) => ({ words, label })));
  const padding = written.filter(({ label }) => PADDING_HEADINGS.includes(LABELS[label]?.heading ?? ""));
  const requests = written.filter(({ label }) => LABELS[label] && isRequest(LABELS[label]));
  const somePadding = (): string[] => (random(4) === 0 ? [] : (padding[random(padding.length)]?.words ?? []));
  const padded = requests.map(({ words, label }) => ({
    words: [...somePadding(), ...words, ...somePadding()],
    label,
  }));
  return [...written, ...padded];
}
