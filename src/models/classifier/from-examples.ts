import { readFileSync } from "node:fs";
import { parse } from "yaml";
import { packagePath } from "../../infra/package-path.ts";
import { blend, type Lesson } from "./by-meaning.ts";
import { extractFeatures } from "./features.ts";
import { predict, toVector } from "./model.ts";
import { cached, TRAINED_BY_BUILD } from "./model-cache.ts";
import { train } from "./training.ts";
import { toWords } from "./words.ts";

const MEANING_SHARE = 0.5;

export interface ExampleClassifier<Label extends string> {
  /** They add up to 1. `byMeaning` is the encoder's opinion of the same text. */
  probabilities(text: string, byMeaning?: number[]): Record<Label, number>;
  /** By label, every word that its examples use. */
  vocabulary: Record<Label, Set<string>>;
}

function readExamples(name: string): string {
  return readFileSync(packagePath("src", "models", "examples", `${name}.yaml`), "utf8");
}

/** The same examples for the encoder, with the labels in the same order. */
export function lessonFromExamples(name: string): Lesson {
  const source = readExamples(name);
  return {
    name,
    source,
    textsByLabel: () => Object.values(parse(source, { schema: "failsafe" })),
    sampling: 20,
  };
}

/** Learns from `src/models/examples/NAME.yaml`, which lists examples under their labels, or reuses the build's result. */
export function classifierFromExamples<Label extends string>(name: string): ExampleClassifier<Label> {
  const source = readExamples(name);
  const { labels, model, vocabulary } = cached({ folder: TRAINED_BY_BUILD, name }, source, () => {
    const lists = Object.entries(parse(source, { schema: "failsafe" }) as Record<Label, string[]>);
    const wordsByLabel = lists.map(([, texts]) => (texts as string[]).map(toWords));
    const examples = wordsByLabel.flatMap((texts, label) => texts.map((words) => ({ words, label })));
    return {
      labels: lists.map(([label]) => label as Label),
      model: train(examples, lists.length),
      vocabulary: wordsByLabel.map((texts) => new Set(texts.flat())),
    };
  });
  const byLabel = <Value>(values: Value[]): Record<Label, Value> =>
    Object.fromEntries(labels.map((label, at) => [label, values[at]])) as Record<Label, Value>;
  return {
    probabilities(text, byMeaning) {
      const byWords = predict(model, toVector(model, extractFeatures(toWords(text))));
      return byLabel(byMeaning ? blend(byWords, byMeaning, MEANING_SHARE) : byWords);
    },
    vocabulary: byLabel(vocabulary),
  };
}
