import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { LRUCache } from "lru-cache";
import type { Antecedent, Classification, IntentClassifier } from "../../domain/intent.ts";
import { seededRandom } from "../../domain/random.ts";
import { respell } from "../../domain/spelling.ts";
import { readTextFile } from "../../infra/config/text-file.ts";
import { packagePath } from "../../infra/package-path.ts";
import { SECOND_MS } from "../../infra/time.ts";
import type { Model } from "../classifier/model.ts";
import { cached, TRAINED_BY_BUILD } from "../classifier/model-cache.ts";
import { train } from "../classifier/training.ts";
import { isNegated, toWords } from "../classifier/words.ts";
import { type Clause, isCondition, splitClauses, toTails, toWindows } from "./clauses.ts";
import { cueFinder } from "./cues.ts";
import { buildExamples } from "./examples.ts";
import { isDenial, LABELS } from "./labels.ts";
import { withOwnPhrases } from "./own-phrases.ts";
import { type Phrases, parsePhrases } from "./phrases-file.ts";
import { familiarity, type Reading, read } from "./reading.ts";
import { type ClauseReading, selectIntents } from "./selection.ts";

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

type Read = (words: string[]) => Reading;

/** Our phrases, as one text. Each file has sections of its own. */
export function shippedPhrases(): string {
  const folder = packagePath("src", "models", "examples", "intents");
  return readdirSync(folder)
    .filter((file) => file.endsWith(".yaml"))
    .sort()
    .map((file) => readFileSync(join(folder, file), "utf8"))
    .join("\n");
}

/**
 * Trains on the example phrases, or reuses the result of the build. With a file of the operator's own phrases, the
 * result is kept in its `cacheDir`.
 */
export function loadClassifier(extra?: { file: string; cacheDir: string }): IntentClassifier {
  const source = shippedPhrases();
  const own = extra ? readTextFile(extra.file) : "";
  const { model, vocabulary, urgentCues, calmCues, transitionCues } = cached(
    { folder: extra?.cacheDir ?? TRAINED_BY_BUILD, name: "intents" },
    source + own,
    () => learn(withOwnPhrases(parsePhrases(source, "src/models/examples/intents"), own, extra?.file ?? "")),
  );
  const soundsUrgent = cueFinder(urgentCues);
  const soundsCalm = cueFinder(calmCues);
  const changesSubject = cueFinder(transitionCues);
  const respelt = (words: string[]): string[] => words.map((word) => respell(word, vocabulary));

  function classify(fullText: string, follows: Antecedent[]): Classification {
    const text = keepEnds(fullText, CHARACTERS_READ_AT_EACH_END).join("\n");
    const readWords: Read = (words) => read(model, words, follows);
    const clauses = keepEnds(splitClauses(text), CLAUSES_READ_AT_EACH_END)
      .flat()
      .map((clause) => ({ ...clause, words: respelt(clause.words) }));
    const allWords = respelt(toWords(text));
    // What is denied has the words of a request, and would be taken for one.
    const meant = clauses.filter(({ words }) => !isDenied(readWords, words));
    const hasDenial = meant.length > 0 && meant.length < clauses.length;
    const words = hasDenial ? meant.flatMap((clause) => clause.words) : allWords;

    const whole = readWords(words);
    const [best, ...others] = selectIntents(
      text,
      whole,
      readClauses(readWords, hasDenial ? meant : clauses, whole),
    );
    const familiar = familiarity(model, words);
    const needed = familiar < FAMILIAR_SHARE ? CONFIDENT_THOUGH_UNFAMILIAR : FITTING_CONFIDENCE;
    const fits = best !== undefined && familiar > 0 && best.confidence >= needed;
    return {
      intents: fits
        ? [best, ...others]
        : [{ intent: "question", topic: "general", confidence: 0, words: text }],
      sure: fits && best.confidence >= SURE_CONFIDENCE,
      urgent:
        clauses.some(({ words }) => soundsUrgent(words)) && !clauses.some(({ words }) => soundsCalm(words)),
      changesSubject: changesSubject(allWords),
    };
  }

  // The inbox, the desk and the router each ask about the same message.
  const recent = new LRUCache<string, Classification>({ max: 256, ttl: SECOND_MS });
  return {
    classify(text, follows = []) {
      const key = `${follows.join()}\n${text}`;
      const classification = recent.get(key) ?? classify(text, follows);
      recent.set(key, classification);
      return classification;
    },
  };
}

function learn({ byLabel, ...cues }: Phrases): Learned {
  const phrases = byLabel.map((texts) => texts.map(toWords));
  const examples = buildExamples(phrases, cues.transitionCues.map(toWords), seededRandom());
  return { model: train(examples, LABELS.length), vocabulary: new Set(phrases.flat(2)), ...cues };
}

function isDenied(readWords: Read, words: string[]): boolean {
  return isNegated(words, words.length, words.length) && isDenial(readWords(words).label);
}

function readClauses(readWords: Read, clauses: Clause[], whole: Reading): ClauseReading[] {
  // The end of a plain question or a pleasantry is part of it, and not a second request.
  const isPlain =
    ["question", "small_talk"].includes(whole.label.intent) && whole.confidence >= SURE_CONFIDENCE;
  return clauses.flatMap((clause) => {
    const { words } = clause;
    const isStatement = !isCondition(words);
    // Parts of sentences mislead easily, so they count only for the one intent that must not be missed.
    const fragments = [
      ...(isStatement ? [] : [words]),
      ...toWindows(words),
      ...(isStatement && !isPlain ? toTails(words) : []),
    ];
    const readings = fragments.map(readWords).filter(({ label }) => label.intent === "human");
    return [...(isStatement ? [readWords(words)] : []), ...readings].map((reading) => ({
      ...reading,
      clause,
    }));
  });
}

function keepEnds<Items extends { length: number; slice(start: number, end?: number): Items }>(
  items: Items,
  count: number,
): Items[] {
  return items.length <= 2 * count ? [items] : [items.slice(0, count), items.slice(-count)];
}
