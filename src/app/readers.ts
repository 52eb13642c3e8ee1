import { join } from "node:path";
import { SetupError } from "../domain/errors.ts";
import type { IntentClassifier } from "../domain/intent.ts";
import type { Settings } from "../infra/config/settings.ts";
import type { Lesson } from "../models/classifier/by-meaning.ts";
import { lessonFromExamples } from "../models/classifier/from-examples.ts";
import type { Embedder } from "../models/embedder.ts";
import { readChoice } from "../models/encoder/choice.ts";
import { Encoder, type EncoderOptions } from "../models/encoder/encoder.ts";
import { loadClassifier } from "../models/intents/classifier.ts";
import { intentsLesson } from "../models/intents/learning.ts";
import { serverOf } from "./models.ts";

export interface EncoderUse {
  isDemo: boolean;
  /** To search alone, it need not learn the examples. */
  readsMessages: boolean;
  tell: EncoderOptions["tell"];
}

function lessonsFor(settings: Settings): Lesson[] {
  // Only a chat model makes claims.
  return [
    intentsLesson(settings.DESKHAND_PHRASES),
    ...(serverOf(settings) ? [lessonFromExamples("claims")] : []),
  ];
}

/** Null when it is off. Whoever starts it closes it. */
export function startEncoder(
  settings: Settings,
  { isDemo, readsMessages, tell }: EncoderUse,
): Encoder | null {
  const choice = readChoice(settings.DESKHAND_ENCODER ?? (isDemo ? "on" : "off"));
  if (!choice) return null;
  return new Encoder({
    choice,
    cacheDir: join(settings.DATA_DIR, "cache"),
    hubUrl: settings.HF_ENDPOINT,
    lessons: readsMessages ? lessonsFor(settings) : [],
    tell,
  });
}

let builtInClassifier: IntentClassifier | undefined;

export function openClassifier(
  { DESKHAND_PHRASES: file, DATA_DIR }: Settings,
  encoder: Encoder | null,
): IntentClassifier {
  const own = file === undefined ? undefined : { file, cacheDir: join(DATA_DIR, "cache") };
  if (own || encoder) return loadClassifier(own, encoder?.readerOf("intents"));
  builtInClassifier ??= loadClassifier();
  return builtInClassifier;
}

/** For searching. A server's embeddings, where they are set, come before the local encoder's. */
export async function openEmbedder(settings: Settings, encoder: Encoder | null): Promise<Embedder | null> {
  const { OPENAI_EMBEDDING_MODEL: model } = settings;
  if (!model) return encoder;
  const server = serverOf(settings);
  if (!server) throw new SetupError("OPENAI_EMBEDDING_MODEL needs OPENAI_API_KEY or OPENAI_BASE_URL too.");
  const { OpenAiEmbedder } = await import("../models/openai/embeddings.ts");
  return new OpenAiEmbedder({ ...server, model });
}
