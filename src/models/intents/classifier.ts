import { LRUCache } from "lru-cache";
import type { Antecedent, Classification, IntentClassifier } from "../../domain/intent.ts";
import { respell } from "../../domain/spelling.ts";
import { head } from "../../domain/text.ts";
import { SECOND_MS } from "../../infra/time.ts";
import type { ReadMeaning } from "../classifier/by-meaning.ts";
import { isNegated, isPlainWord, toWords } from "../classifier/words.ts";
import { splitClauses, wordsIn } from "./clauses.ts";
import { cueFinder } from "./cues.ts";
import { isDenial } from "./labels.ts";
import { learnIntents, type OwnPhrases } from "./learning.ts";
import { betterOf, isNonsense, readByMeaning, withMeaning } from "./meaning.ts";
import { chancesOf, read } from "./reading.ts";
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

export function loadClassifier(own?: OwnPhrases, readMeaning?: ReadMeaning): IntentClassifier {
  const { model, vocabulary, urgentCues, calmCues, transitionCues, severalCues } = learnIntents(own);
  const soundsUrgent = cueFinder(urgentCues);
  const soundsCalm = cueFinder(calmCues);
  const changesSubject = cueFinder(transitionCues);
  const reader: Reader = {
    read: (words, follows) => read(chancesOf(model, words), words.length, follows),
    changesSubject,
    announcesSeveral: cueFinder(severalCues),
  };

  function classify(fullText: string, follows: Antecedent[], meaning: number[] | null): Classification {
    const text = keepEnds(fullText, CHARACTERS_READ_AT_EACH_END).join("\n");
    const clauses = keepEnds(splitClauses(text), CLAUSES_READ_AT_EACH_END)
      .flat()
      .map((clause) => ({ ...clause, words: clause.words.map((word) => respell(word, vocabulary)) }));
    // What is denied has the words of a request, and would be taken for one.
    const meant = clauses.filter(
      ({ words }) =>
        !isNegated(words, words.length, words.length) || !isDenial(reader.read(words, follows).label),
    );
    const allWords = clauses.flatMap(({ joint, words }) => [...joint, ...words]);
    const familiar = familiarity(vocabulary, allWords);
    const kept = meant.length > 0 ? meant : clauses;
    const keptWords = wordsIn(kept);
    const byWords = chancesOf(model, keptWords);
    // The meaning is of the whole text, with whatever it denies.
    const chances =
      meaning && kept.length === clauses.length ? withMeaning(byWords, meaning, familiar) : byWords;
    const isByMeaning = meaning !== null && familiar < FAMILIAR_SHARE;
    const requests = isByMeaning
      ? [{ ...readByMeaning(text, chances, keptWords.length, follows), clauses }]
      : selectParts({ ...read(chances, keptWords.length, follows), clauses: kept }, follows, reader);
    const [best, ...others] = requests.map(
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
    const needed = isByMeaning ? SURE_CONFIDENCE : neededByWords(familiar);
    const fits = best !== undefined && best.confidence >= needed;
    return {
      intents: fits
        ? [best, ...others]
        : [{ intent: "question", topic: "general", confidence: 0, words: fullText }],
      sure: fits && best.confidence >= SURE_CONFIDENCE,
      isFamiliar: familiar >= FAMILIAR_SHARE,
      isByMeaning,
      urgent:
        clauses.some(({ words }) => soundsUrgent(words)) && !clauses.some(({ words }) => soundsCalm(words)),
      changesSubject: changesSubject(allWords),
    };
  }

  // The inbox, the desk and the router each ask about the same message.
  const recent = new LRUCache<string, Classification>({ max: 256, ttl: SECOND_MS });
  const classifier: IntentClassifier = {
    classify(text, follows = []) {
      const key = `${follows.join()}\n${text}`;
      const classification = recent.get(key) ?? classify(text, follows, null);
      recent.set(key, classification);
      return classification;
    },
    async withMeaningOf(message) {
      const meaning = await readMeaning?.(message);
      if (!meaning || isNonsense(meaning)) return classifier;
      return {
        ...classifier,
        classify(text, follows = []) {
          const byWords = classifier.classify(text, follows);
          return text === message
            ? betterOf(
                byWords,
                classify(text, follows, meaning),
                toWords(head(text, CHARACTERS_READ_AT_EACH_END)),
              )
            : byWords;
        },
      };
    },
  };
  return classifier;
}

function neededByWords(familiar: number): number {
  if (familiar === 0) return Number.POSITIVE_INFINITY;
  return familiar < FAMILIAR_SHARE ? CONFIDENT_THOUGH_UNFAMILIAR : FITTING_CONFIDENCE;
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
