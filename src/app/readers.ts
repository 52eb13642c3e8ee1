import { join } from "node:path";
import { SetupError } from "../domain/errors.ts";
import type { IntentClassifier } from "../domain/intent.ts";
import type { Settings } from "../infra/config/settings.ts";
import type { Embedder } from "../models/embedder.ts";
import { loadClassifier } from "../models/intents/classifier.ts";
import { serverOf } from "./models.ts";

let builtInClassifier: IntentClassifier | undefined;

export function openClassifier({ DESKHAND_PHRASES: file, DATA_DIR }: Settings): IntentClassifier {
  if (file !== undefined) return loadClassifier({ file, cacheDir: join(DATA_DIR, "cache") });
  builtInClassifier ??= loadClassifier();
  return builtInClassifier;
}

export async function openEmbedder(settings: Settings): Promise<Embedder | null> {
  const { OPENAI_EMBEDDING_MODEL: model } = settings;
  if (!model) return null;
  const server = serverOf(settings);
  if (!server) throw new SetupError("OPENAI_EMBEDDING_MODEL needs OPENAI_API_KEY or OPENAI_BASE_URL too.");
  const { OpenAiEmbedder } = await import("../models/openai/embeddings.ts");
  return new OpenAiEmbedder({ ...server, model });
}
