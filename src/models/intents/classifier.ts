import { readFileSync } from "node:fs";
import { LRUCache } from "lru-cache";
import type { Classification, IntentClassifier } from "../../domain/intent.ts";
import { seededRandom } from "../../domain/random.ts";
import { respell } from "../../domain/spelling.ts";
import { readTextFile } from "../../infra/config/text-file.ts";
import { packagePath } from "../../infra/package-path.ts";
import { SECOND_MS } from "../../infra/time.ts";
import type { Model } from "../classifier/model.ts";
import { cached, TRAINED_BY_BUILD } from "../classifier/model-cache.ts";
import { train } from "../classifier/training.ts";
import { isNegated, toWords } from "../classifier/words.ts";
import { isCondition, splitClauses, toTails, toWindows } from "./clauses.ts";
import { buildExamples } from "./examples.ts";
import { isDenial, LABELS } from "./labels.ts";
import { withOwnPhrases } from "./own-phrases.ts";
import { type Phrases, parsePhrases } from "./phrases-file.ts";
import { familiarity, type Reading, read } from "./reading.ts";
import { selectIntents } from "./selection.ts";
import { createUrgencyCheck } from "./urgency.ts";

const SURE_CONFIDENCE = 0.5;
// Below this nothing fits, and a question is the guess that does least harm when wrong.
const FITTING_CONFIDENCE = 0.3;
const FAMILIAR_SHARE = 0.5;
// Names and jargon make a plain request unfamiliar too, so high confidence overrides unfamiliarity.
const CONFIDENT_THOUGH_UNFAMILIAR = 0.8;

// These bound the time that any text can take. Past them a message is a paste, and what the writer
// wants is said before or after it.
const CHARACTERS_READ_AT_EACH_END = 3000;
const CLAUSES_READ_AT_EACH_END = 100;

interface Learned extends Omit<Phrases, "byLabel"> {
  model: Model;
  vocabulary: Set<string>;
}

/**
 * Trains on the phrases file, or reuses the result of the build. With a file of the operator's own phrases, the
 * result is kept in its `cacheDir`.
 */
export function loadClassifier(extra?: { file: string; cacheDir: string }): IntentClassifier {
  const file = packagePath("src", "models", "examples", "intents", "phrases.yaml");
  const source = readFileSync(file, "utf8");
  const own = extra ? readTextFile(extra.file) : "";
  const { model, vocabulary, urgentCues, calmCues } = cached(
    { folder: extra?.cacheDir ?? TRAINED_BY_BUILD, name: "intents" },
    source + own,
    () => learn(withOwnPhrases(parsePhrases(source, file), own, extra?.file ?? "")),
  );
  const isUrgent = createUrgencyCheck(urgentCues, calmCues);

  function classify(fullText: string): Classification {
    const text = keepEnds(fullText, CHARACTERS_READ_AT_EACH_END).join("\n");
    const clauses = keepEnds(splitClauses(text), CLAUSES_READ_AT_EACH_END).flat();
    const corrected = clauses.map((clause) => clause.map((word) => respell(word, vocabulary)));
    const words = toWords(text).map((word) => respell(word, vocabulary));
    // What is denied has the words of a request, and would be taken for one.
    const meant = corrected.filter((clause) => !isDenied(model, clause));
    const hasDenial = meant.length > 0 && meant.length < corrected.length;
    return {
      ...(hasDenial ? findIntents(model, meant.flat(), meant) : findIntents(model, words, corrected)),
      urgent: isUrgent(clauses),
    };
  }
  // The inbox, the desk and the router each ask about the same message.
  const recent = new LRUCache<string, Classification>({ max: 64, ttl: SECOND_MS, memoMethod: classify });
  return { classify: (text) => recent.memo(text) };
}

function learn({ byLabel, ...cues }: Phrases): Learned {
  const examples = byLabel.map((phrases) => phrases.map(toWords));
  return {
    model: train(buildExamples(examples, seededRandom()), LABELS.length),
    vocabulary: new Set(examples.flat(2)),
    ...cues,
  };
}

function isDenied(model: Model, clause: string[]): boolean {
  return isNegated(clause, clause.length, clause.length) && isDenial(read(model, clause).label);
}

function findIntents(model: Model, words: string[], clauses: string[][]): Omit<Classification, "urgent"> {
  const whole = read(model, words);
  const selected = selectIntents(whole, readClauses(model, clauses, whole));
  const [{ confidence }] = selected;
  const familiar = familiarity(model, words);
  const needed = familiar < FAMILIAR_SHARE ? CONFIDENT_THOUGH_UNFAMILIAR : FITTING_CONFIDENCE;
  if (familiar === 0 || confidence < needed) {
    return { intents: [{ intent: "question", topic: "general", confidence: 0 }], sure: false };
  }
  return {
    intents: selected.map(({ intent, topic, confidence }) => ({ intent, topic, confidence })),
    sure: confidence >= SURE_CONFIDENCE,
  };
}

function readClauses(model: Model, clauses: string[][], whole: Reading): Reading[] {
  const statements = clauses.filter((clause) => !isCondition(clause));
  // The end of a plain question or a pleasantry is part of it, and not a second request.
  const isPlain = ["question", "small_talk"].includes(whole.intent) && whole.confidence >= SURE_CONFIDENCE;
  const tails = isPlain ? [] : statements.flatMap(toTails);
  // Parts of sentences mislead easily, so they count only for the one intent that must not be missed.
  const fragments = [...clauses.filter(isCondition), ...clauses.flatMap(toWindows), ...tails];
  return [
    ...statements.map((words) => read(model, words)),
    ...fragments.map((words) => read(model, words)).filter(({ intent }) => intent === "human"),
  ];
}

function keepEnds<Items extends { length: number; slice(start: number, end?: number): Items }>(
  items: Items,
  count: number,
): Items[] {
  return items.length <= 2 * count ? [items] : [items.slice(0, count), items.slice(-count)];
}
