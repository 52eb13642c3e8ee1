import { TurnModel } from "../../graphs/common/turn-model.ts";
import { createKnowledgeServer } from "../../mcp-servers/knowledge/server.ts";
import { replaceDemoPages } from "../demo/seed.ts";
import type { Case } from "../eval/cases.ts";
import { playConversation } from "../eval/conversations.ts";
import { sqlCheck } from "../eval/queries.ts";
import { type Evaluation, type RunOptions, runCases } from "../eval/run.ts";
import type { Log } from "../infra/log.ts";
import type { Storage } from "../infra/postgres/storage.ts";
import { SECOND_MS } from "../infra/time.ts";
import type { Encoder } from "../models/encoder/encoder.ts";
import { builtIn } from "../tools/built-in.ts";
import { type Config, isolated, withDemoTriage } from "./config.ts";
import { openModels } from "./models.ts";
import { openClassifier, openEmbedder } from "./readers.ts";
import { openStorage } from "./storage.ts";
import { openTerminalChat } from "./terminal-chat.ts";
import { analyticsServer } from "./tools.ts";

/** Each conversation gets the whole pipeline, on a throwaway copy of the sample data, with no platform and no mail. */
function playOnScratch(
  real: Config,
  docs: string | undefined,
  encoder: Encoder | null,
  log: Log,
): RunOptions["play"] {
  const config = withDemoTriage(isolated(real));
  return async (conversation) => {
    const storage = await openStorage(config.settings, "scratch", log);
    try {
      if (docs) await replaceDemoPages(storage.db, docs, await openEmbedder(config.settings, encoder));
      return await playConversation(await openTerminalChat(config, storage, log, encoder), conversation);
    } finally {
      await storage.close();
    }
  };
}

interface EvalOptions extends Pick<RunOptions, "docs" | "removesSources" | "onProgress"> {
  /** Cases with SQL need it. */
  storage: Storage | null;
  encoder: Encoder | null;
}

export async function evaluateCases(
  config: Config,
  cases: Case[],
  { storage, encoder, ...asked }: EvalOptions,
  log: Log,
): Promise<Evaluation> {
  const { settings, policy } = config;
  const embedder = await openEmbedder(settings, encoder);
  const models = await openModels(settings, null);
  const newModel = (): TurnModel => new TurnModel(models, settings.OPENAI_TIMEOUT_SECONDS * SECOND_MS);
  const servers = storage && [
    analyticsServer(config, storage.db, encoder),
    createKnowledgeServer(storage.db, embedder),
  ];
  return runCases(cases, {
    ...asked,
    embedder,
    encoderName: encoder?.isReady ? encoder.model : null,
    classifier: openClassifier(settings, encoder),
    modelName: models?.router.name ?? null,
    newModel,
    checkSql: servers && sqlCheck(await Promise.all(servers.map(builtIn)), newModel, policy.hours.zone),
    play: playOnScratch(config, asked.docs, encoder, log),
  });
}
