import { TurnModel } from "../../graphs/common/turn-model.ts";
import { createKnowledgeServer } from "../../mcp-servers/knowledge/server.ts";
import type { Case } from "../eval/cases.ts";
import { sqlCheck } from "../eval/queries.ts";
import { type Evaluation, type RunOptions, runCases } from "../eval/run.ts";
import type { Log } from "../infra/log.ts";
import type { Storage } from "../infra/postgres/storage.ts";
import { SECOND_MS } from "../infra/time.ts";
import type { Encoder } from "../models/encoder/encoder.ts";
import { builtIn } from "../tools/built-in.ts";
import type { Config } from "./config.ts";
import { ScratchConversations } from "./eval-conversations.ts";
import { openModels } from "./models.ts";
import { openClassifier, openEmbedder } from "./readers.ts";
import { analyticsServer } from "./tools.ts";

interface EvalOptions extends Pick<RunOptions, "docs" | "removesSources" | "onProgress"> {
  /** Cases with SQL or saved answers need it. */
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
  const conversations = new ScratchConversations({ config, docs: asked.docs, real: storage, encoder, log });
  return runCases(cases, {
    ...asked,
    embedder,
    encoderName: encoder?.isReady ? encoder.model : null,
    classifier: openClassifier(settings, encoder),
    modelName: models?.router.name ?? null,
    newModel,
    checkSql: servers && sqlCheck(await Promise.all(servers.map(builtIn)), newModel, policy.hours.zone),
    play: (one) => conversations.play(one),
  }).finally(() => conversations.close());
}
