import type { Models } from "../../graphs/common/turn-model.ts";
import type { Settings } from "../infra/config/settings.ts";
import type { Log } from "../infra/log.ts";
import type { Sql } from "../infra/postgres/database.ts";
import type { ChatModel } from "../models/chat-model.ts";
import { GuardedModel } from "../models/guarded-model.ts";
import { Refusals } from "../models/refusals.ts";

/** Null when no model server is set. Local ones ask for no key, but the client insists on one. */
export function serverOf({
  OPENAI_API_KEY,
  OPENAI_BASE_URL,
}: Settings): { apiKey: string; baseUrl: string } | null {
  if (!OPENAI_API_KEY && !OPENAI_BASE_URL) return null;
  return { apiKey: OPENAI_API_KEY ?? "none", baseUrl: OPENAI_BASE_URL ?? "https://api.openai.com/v1" };
}

/** With no database, as when measuring, tokens are neither counted nor capped. */
export async function openModels(
  settings: Settings,
  running: { db: Sql; log: Log } | null,
): Promise<Models | null> {
  const server = serverOf(settings);
  if (!server) return null;
  const { OpenAiChat } = await import("../models/openai/chat.ts");
  const guards = running && {
    sql: running.db,
    log: running.log,
    dailyTokens: settings.OPENAI_DAILY_TOKENS,
    refusals: new Refusals(),
  };
  const open = (model: string): ChatModel => {
    const chat = new OpenAiChat({ ...server, model, reasoningEffort: settings.OPENAI_REASONING_EFFORT });
    return guards ? new GuardedModel(chat, guards) : chat;
  };
  const main = open(settings.OPENAI_MODEL);
  return { main, router: settings.OPENAI_ROUTER_MODEL ? open(settings.OPENAI_ROUTER_MODEL) : main };
}
