import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { readTextFile } from "../../infra/config/text-file.ts";
import { packagePath } from "../../infra/package-path.ts";
import type { Lesson } from "../classifier/by-meaning.ts";
import type { Model } from "../classifier/model.ts";
import { cached, TRAINED_BY_BUILD } from "../classifier/model-cache.ts";
import { train } from "../classifier/training.ts";
import { toWords } from "../classifier/words.ts";
import { buildExamples } from "./examples.ts";
import { LABELS } from "./labels.ts";
import { nonsense } from "./nonsense.ts";
import { withOwnPhrases } from "./own-phrases.ts";
import { type Phrases, parsePhrases } from "./phrases-file.ts";
import { featuresOf } from "./reading.ts";

// With so many phrases, a feature that few have is noise, and takes memory. Dropping some at each step keeps the model
// from resting on one word.
const TRAINING = { fewestUses: 3, droppedShare: 0.3 };

export interface Learned extends Omit<Phrases, "byLabel"> {
  model: Model;
  vocabulary: Set<string>;
}

/** A file of the operator's own phrases, and where to keep what is learnt from it. */
export interface OwnPhrases {
  file: string;
  cacheDir: string;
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

/** Ours and the operator's. Parsing is slow, so it waits until the cache has been tried. */
function allPhrases(ownFile: string | undefined): { source: string; parse(): Phrases } {
  const shipped = shippedPhrases();
  const own = ownFile ? readTextFile(ownFile) : "";
  return {
    source: shipped + own,
    parse: () => withOwnPhrases(parsePhrases(shipped, "src/models/examples/intents"), own, ownFile ?? ""),
  };
}

/** Trains on the example phrases, or reuses the result of the build. */
export function learnIntents(own?: OwnPhrases): Learned {
  const { source, parse } = allPhrases(own?.file);
  return cached({ folder: own?.cacheDir ?? TRAINED_BY_BUILD, name: "intents" }, source, () => learn(parse()));
}

/** Its last label, after those of `LABELS`, is for gibberish. */
export function intentsLesson(ownFile: string | undefined): Lesson {
  const { source, parse } = allPhrases(ownFile);
  const gibberish = nonsense();
  return {
    name: "intents",
    source: source + gibberish.join(),
    textsByLabel: () => [...parse().byLabel, gibberish],
    sampling: 8,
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
