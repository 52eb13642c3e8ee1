import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { LRUCache } from "lru-cache";
import type { Antecedent, Classification, IntentClassifier } from "../../domain/intent.ts";
import { respell } from "../../domain/spelling.ts";
import { readTextFile } from "../../infra/config/text-file.ts";
import { packagePath } from "../../infra/package-path.ts";
import { SECOND_MS } from "../../infra/time.ts";
import type { Model } from "../classifier/model.ts";
import { cached, TRAINED_BY_BUILD } from "../classifier/model-cache.ts";
import { train } from "../classifier/training.ts";
import { isNegated, isPlainWord, toWords } from "../classifier/words.ts";
import { splitClauses } from "./clauses.ts";
import { cueFinder } from "./cues.ts";
import { buildExamples } from "./examples.ts";
import { isDenial, LABELS } from "./labels.ts";
import { withOwnPhrases } from "./own-phrases.ts";
import { type Phrases, parsePhrases } from "./phrases-file.ts";
import { featuresOf, read } from "./reading.ts";
import { type Reader, selectParts } from "./selection.ts";

const SURE_CONFIDENCE = 0.5;
// Below this nothing fits, and a question is the guess that does least harm when wrong.
const FITTING_CONFIDENCE = 0.3;
const FAMILIAR_SHARE = 0.5;
// Names and jargon make a plain request unfamiliar too, so high confidence overrides unfamiliarity.
const CONFIDENT_THOUGH_UNFAMILIAR = 0.8;
const LONGEST_ANNOUNCEMENT = 5;

// These bound the time that any text can take. Past them a message is a paste, and what the writer
// wants is said before or after it.
const CHARACTERS_READ_AT_EACH_END = 3000;
const CLAUSES_READ_AT_EACH_END = 100;

// With so many phrases, a feature that few have is noise, and takes memory. Dropping some at each step keeps the model
// from resting on one word.
const TRAINING = { fewestUses: 3, droppedShare: 0.3 };

interface Learned extends Omit<Phrases, "byLabel"> {
  model: Model;
  vocabulary: Set<string>;
}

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
  const { model, vocabulary, urgentCues, calmCues, transitionCues, severalCues } = cached(
    { folder: extra?.cacheDir ?? TRAINED_BY_BUILD, name: "intents" },
    source + own,
    () => learn(withOwnPhrases(parsePhrases(source, "src/models/examples/intents"), own, extra?.file ?? "")),
  );
  const soundsUrgent = cueFinder(urgentCues);
  const soundsCalm = cueFinder(calmCues);
  const changesSubject = cueFinder(transitionCues);
  const reader: Reader = {
    read: (words, follows) => read(model, words, follows),
    changesSubject,
    announcesSeveral: cueFinder(severalCues),
  };

  function classify(fullText: string, follows: Antecedent[]): Classification {
    const text = keepEnds(fullText, CHARACTERS_READ_AT_EACH_END).join("\n");
    const clauses = keepEnds(splitClauses(text), CLAUSES_READ_AT_EACH_END)
      .flat()
      .map((clause) => ({ ...clause, words: clause.words.map((word) => respell(word, vocabulary)) }));
    // What is denied has the words of a request, and would be taken for one.
    const meant = clauses.filter(
      ({ words }) =>
        !isNegated(words, words.length, words.length) || !isDenial(reader.read(words, follows).label),
    );
    const [best, ...others] = selectParts(meant.length > 0 ? meant : clauses, follows, reader).map(
      ({ label: { intent, topic }, confidence, clauses: own }, _, parts) => {
        // "Two problems:" is part of neither.
        const first = own.find(
          ({ words }) => words.length > LONGEST_ANNOUNCEMENT || !reader.announcesSeveral(words),
        );
        const words =
          parts.length > 1 ? text.slice((first ?? own[0])?.start, own.at(-1)?.end).trim() : fullText;
        return { intent, topic, confidence, words };
      },
    );
    const allWords = clauses.flatMap(({ joint, words }) => [...joint, ...words]);
    const familiar = familiarity(vocabulary, allWords);
    const needed = familiar < FAMILIAR_SHARE ? CONFIDENT_THOUGH_UNFAMILIAR : FITTING_CONFIDENCE;
    const fits = best !== undefined && familiar > 0 && best.confidence >= needed;
    return {
      intents: fits
        ? [best, ...others]
        : [{ intent: "question", topic: "general", confidence: 0, words: fullText }],
      sure: fits && best.confidence >= SURE_CONFIDENCE,
      isFamiliar: familiar >= FAMILIAR_SHARE,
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
  const examples = buildExamples(phrases, cues.transitionCues.map(toWords));
  return {
    model: train(examples, LABELS.length, { ...TRAINING, featuresOf }),
    vocabulary: usedTwice(phrases.flat(2)),
    ...cues,
  };
}

/** A word that only one phrase has may be a slip itself. */
function usedTwice(words: string[]): Set<string> {
  const sorted = words.toSorted();
  return new Set(sorted.filter((word, at) => word === sorted[at + 1]));
}

/** The share of words that occur in the phrases: low for gibberish and for other languages. */
function familiarity(vocabulary: Set<string>, words: string[]): number {
  const plain = words.filter(isPlainWord);
  return plain.filter((word) => vocabulary.has(word)).length / (plain.length || 1);
}

function keepEnds<Items extends { length: number; slice(start: number, end?: number): Items }>(
  items: Items,
  count: number,
): Items[] {
  return items.length <= 2 * count ? [items] : [items.slice(0, count), items.slice(-count)];
}
