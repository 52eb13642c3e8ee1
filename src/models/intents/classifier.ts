import { readFileSync } from "node:fs";
import type { Classification, IntentClassifier, ScoredIntent } from "../../domain/intent.ts";
import { packagePath } from "../../infra/package-path.ts";
import { splitClauses, toWindows } from "./clauses.ts";
import type { Model } from "./model.ts";
import { cached } from "./model-cache.ts";
import { parsePhrases } from "./phrases-file.ts";
import { familiarity, read } from "./reading.ts";
import { selectIntents } from "./selection.ts";
import { train } from "./training.ts";
import { createUrgencyCheck } from "./urgency.ts";
import { toWords } from "./words.ts";

const SURE_CONFIDENCE = 0.5;
const FAMILIAR_SHARE = 0.5;
// Past this length a message is a paste, and what the writer wants is said before or after it.
const CHARACTERS_READ_AT_EACH_END = 3000;

interface Learned {
  model: Model;
  urgentCues: string[];
  calmCues: string[];
}

/** Trains on the phrases file, or reuses the result of an earlier run kept in `cacheDir`. */
export function loadClassifier(cacheDir?: string): IntentClassifier {
  const file = packagePath("src", "models", "intents", "phrases.yaml");
  const source = readFileSync(file, "utf8");
  const learn = (): Learned => {
    const { byLabel, ...cues } = parsePhrases(source, file);
    return { model: train(byLabel), ...cues };
  };
  const { model, urgentCues, calmCues } = cacheDir ? cached(cacheDir, source, learn) : learn();
  const isUrgent = createUrgencyCheck(urgentCues, calmCues);

  return {
    classify(fullText: string): Classification {
      const text = withoutMiddle(fullText);
      const clauses = splitClauses(text);
      return { ...findIntents(model, toWords(text), clauses), urgent: isUrgent(clauses) };
    },
  };
}

function findIntents(model: Model, words: string[], clauses: string[][]): Omit<Classification, "urgent"> {
  const readings = [
    ...clauses.map((clause) => read(model, clause)),
    // A window cuts sentences anywhere, so it is trusted only for the one intent that must not be missed.
    ...clauses
      .flatMap(toWindows)
      .map((window) => read(model, window))
      .filter(({ intent }) => intent === "human"),
  ];
  const selected = selectIntents(read(model, words), readings);
  const [best] = selected;
  const familiar = familiarity(model, words);
  if (familiar === 0 || (familiar < FAMILIAR_SHARE && best.confidence < 0.8)) {
    return { intents: [{ intent: "question", topic: "general", confidence: 0 }], sure: false };
  }
  return {
    intents: selected.map(({ intent, topic, confidence }): ScoredIntent => ({ intent, topic, confidence })),
    sure: best.confidence >= SURE_CONFIDENCE && best.label.heading !== "background",
  };
}

function withoutMiddle(text: string): string {
  if (text.length <= 2 * CHARACTERS_READ_AT_EACH_END) return text;
  return `${text.slice(0, CHARACTERS_READ_AT_EACH_END)}\n${text.slice(-CHARACTERS_READ_AT_EACH_END)}`;
}
