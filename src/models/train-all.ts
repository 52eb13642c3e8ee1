import { readdirSync } from "node:fs";
import { basename } from "node:path";
import { packagePath } from "../infra/package-path.ts";
import { classifierFromExamples } from "./classifier/from-examples.ts";
import { loadClassifier } from "./intents/classifier.ts";

/** For the build, so that no start has to train anything. */
export function trainAll(): void {
  loadClassifier();
  for (const file of readdirSync(packagePath("src", "models", "examples")).filter((one) =>
    one.endsWith(".yaml"),
  ))
    classifierFromExamples(basename(file, ".yaml"));
}
