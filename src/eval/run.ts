import { TurnModel } from "../../graphs/common/turn-model.ts";
import { intentsOf } from "../../graphs/support/routing-only.ts";
import { type HelpSearch, searchFolder } from "../../mcp-servers/knowledge/search.ts";
import type { Config } from "../app/config.ts";
import { openClassifier, openEmbedder, openModels } from "../app/models.ts";
import type { Storage } from "../app/storage.ts";
import { SetupError } from "../domain/errors.ts";
import type { Log } from "../infra/log.ts";
import { SECOND_MS } from "../infra/time.ts";
import type { Case, SourcesCase } from "./cases.ts";
import { RANKS_THAT_COUNT, type Result, type SourcesResult } from "./scores.ts";

const RANKING_LENGTH = 10;

export interface Evaluation {
  /** The router's model, if there is one. */
  model: string | null;
  /** The lines on which that model failed, and the classifier's guess stood. */
  modelFailures: number;
  results: Result[];
}

async function searchFor(
  pages: HelpSearch,
  { text, sources: given, line }: SourcesCase & { line: number },
): Promise<SourcesResult> {
  const expected = given.map((path) => path.replaceAll("\\", "/").replace(/^\.\//, ""));
  const { passages, confident } = await pages.search(text, { includeInternal: true, limit: RANKING_LENGTH });
  const sources = passages.map(({ path }) => path);
  const passed =
    expected.length === 0
      ? !confident
      : sources.slice(0, RANKS_THAT_COUNT).some((path) => expected.includes(path));
  return { line, text, passed, expected, sources, declined: !confident };
}

/** Runs each case through the real router, search or pipeline. It sends nothing, and changes no data. SQL needs `storage`. */
export async function runCases(
  config: Config,
  cases: Case[],
  { docs, storage }: { docs: string | undefined; storage: Storage | null },
  log: Log,
): Promise<Evaluation> {
  const { settings } = config;
  const needsPages = cases.find((one) => "sources" in one);
  if (needsPages && !docs)
    throw new SetupError(
      `Line ${needsPages.line} has sources, so --docs must name the folder that they are in.`,
    );
  const pages = needsPages && docs ? await searchFolder(docs, await openEmbedder(settings)) : null;
  const classifier = openClassifier(settings);
  const models = await openModels(settings, null);

  const checkSql = storage && (await (await import("./queries.ts")).openSqlCheck(config, storage, models));

  const evaluation: Evaluation = { model: models?.router.name ?? null, modelFailures: 0, results: [] };
  for (const one of cases) {
    if ("intent" in one) {
      const model = new TurnModel(models, settings.OPENAI_TIMEOUT_SECONDS * SECOND_MS);
      const intents = await intentsOf(one.text, classifier, model);
      if (model.hasFailed) evaluation.modelFailures++;
      evaluation.results.push({
        line: one.line,
        text: one.text,
        passed: intents[0] === one.intent,
        expected: one.intent,
        intents,
      });
    } else if ("conversation" in one) {
      evaluation.results.push(
        await (await import("./conversations.ts")).playConversation(config, docs, one, log),
      );
    } else if ("sql" in one) {
      if (checkSql) evaluation.results.push(await checkSql(one));
    } else if (pages) evaluation.results.push(await searchFor(pages, one));
  }
  return evaluation;
}
