import { join } from "node:path";
import type { Models } from "../../graphs/common/turn-model.ts";
import { SetupError } from "../domain/errors.ts";
import type { IntentClassifier } from "../domain/intent.ts";
import type { Settings } from "../infra/config/settings.ts";
import type { Sql } from "../infra/postgres/database.ts";
import type { ChatModel } from "../models/chat-model.ts";
import type { Embedder } from "../models/embedder.ts";
import { GuardedModel } from "../models/guarded-model.ts";
import { loadClassifier } from "../models/intents/classifier.ts";

/** Null when no model server is set. Local ones ask for no key, but the client insists on one. */
function serverOf({ OPENAI_API_KEY, OPENAI_BASE_URL }: Settings): { apiKey: string; baseUrl: string } | null {
  if (!OPENAI_API_KEY && !OPENAI_BASE_URL) return null;
  return { apiKey: OPENAI_API_KEY ?? "none", baseUrl: OPENAI_BASE_URL ?? "https://api.openai.com/v1" };
}

let builtInClassifier: IntentClassifier | undefined;

export function openClassifier({ DESKHAND_PHRASES: file, DATA_DIR }: Settings): IntentClassifier {
  if (file !== undefined) return loadClassifier({ file, cacheDir: join(DATA_DIR, "cache") });
  builtInClassifier ??= loadClassifier();
  return builtInClassifier;
}

/** With no database, as when measuring, tokens are neither counted nor capped. */
export async function openModels(settings: Settings, sql: Sql | null): Promise<Models | null> {
  const server = serverOf(settings);
  if (!server) return null;
  const { OpenAiChat } = await import("../models/openai/chat.ts");
  const open = (model: string): ChatModel => {
    const chat = new OpenAiChat({ ...server, model });
    return sql ? new GuardedModel(chat, sql, settings.OPENAI_DAILY_TOKENS) : chat;
  };
  const main = open(settings.OPENAI_MODEL);
  return { main, router: settings.OPENAI_ROUTER_MODEL ? open(settings.OPENAI_ROUTER_MODEL) : main };
}

export async function openEmbedder(settings: Settings): Promise<Embedder | null> {
  const { OPENAI_EMBEDDING_MODEL: model } = settings;
  if (!model) return null;
  const server = serverOf(settings);
  if (!server) throw new SetupError("OPENAI_EMBEDDING_MODEL needs OPENAI_API_KEY or OPENAI_BASE_URL too.");
  const { OpenAiEmbedder } = await import("../models/openai/embeddings.ts");
  return new OpenAiEmbedder({ ...server, model });
}
