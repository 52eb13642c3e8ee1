import type { TurnModel } from "../../graphs/common/turn-model.ts";
import { intentsOf } from "../../graphs/support/intents-only.ts";
import { type FolderSearch, type HelpSearch, searchFolder } from "../../mcp-servers/knowledge/search.ts";
import { SetupError } from "../domain/errors.ts";
import type { Found } from "../domain/help.ts";
import type { IntentClassifier } from "../domain/intent.ts";
import type { Embedder } from "../models/embedder.ts";
import type { Case, ConversationCase, SourcesCase, SqlCase } from "./cases.ts";
import { RANKS_THAT_COUNT, type Result, type SourcesResult } from "./scores.ts";

const RANKING_LENGTH = 10;

export interface Evaluation {
  /** The router's model, if there is one. */
  model: string | null;
  /** The lines on which that model failed, and the classifier's guess stood. */
  modelFailures: number;
  /** The local encoder, if one was in use. */
  encoder: string | null;
  results: Result[];
}

export interface RunOptions {
  /** The folder of the help pages. */
  docs: string | undefined;
  /** Each question is asked without the pages that answer it, and so should be declined. */
  removesSources: boolean;
  embedder: Embedder | null;
  encoderName: string | null;
  /** Counts the passages as they are embedded. */
  onProgress?(done: number, total: number): void;
  classifier: IntentClassifier;
  modelName: string | null;
  /** Each line gets its own, with a fresh limit of time. */
  newModel(): TurnModel;
  /** Null with no database. */
  checkSql: ((one: SqlCase & { line: number }) => Promise<Result>) | null;
  play(one: ConversationCase & { line: number }): Promise<Result>;
}

/** Asks the earlier messages first, to learn which page the bot would have quoted last. */
async function searchInThread(pages: HelpSearch, text: string, before: string[]): Promise<Found> {
  let page: string | undefined;
  const ask = (question: string, earlier: string[]): Promise<Found> =>
    pages.search(question, { includeInternal: true, limit: RANKING_LENGTH, earlier, page });
  for (const [at, question] of before.entries()) {
    const { passages, confident } = await ask(question, before.slice(0, at));
    if (confident) page = passages[0]?.path;
  }
  return ask(text, before);
}

async function searchFor(
  folder: FolderSearch,
  { text, before = [], sources: given, line }: SourcesCase & { line: number },
  removesSources: boolean,
): Promise<SourcesResult> {
  const paths = given.map((path) => path.replaceAll("\\", "/").replace(/^\.\//, ""));
  const [pages, expected] = removesSources ? [await folder.without(paths), []] : [folder, paths];
  const { passages, confident } = await searchInThread(pages, text, before);
  const sources = passages.map(({ path }) => path);
  const passed =
    expected.length === 0
      ? !confident
      : sources.slice(0, RANKS_THAT_COUNT).some((path) => expected.includes(path));
  return { line, text, passed, expected, sources, declined: !confident };
}

/** Runs each case through the real router, search or pipeline. It sends nothing, and changes no data. */
export async function runCases(cases: Case[], options: RunOptions): Promise<Evaluation> {
  const { docs, embedder, classifier, modelName, newModel, checkSql, play } = options;
  const needsPages = cases.find((one) => "sources" in one);
  if (needsPages && !docs)
    throw new SetupError(
      `Line ${needsPages.line} has sources, so --docs must name the folder that they are in.`,
    );
  const pages = needsPages && docs ? await searchFolder(docs, embedder, options.onProgress) : null;

  const evaluation: Evaluation = {
    model: modelName,
    modelFailures: 0,
    encoder: options.encoderName,
    results: [],
  };
  for (const one of cases) {
    if ("intent" in one) {
      const model = newModel();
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
      evaluation.results.push(await play(one));
    } else if ("sql" in one) {
      if (checkSql) evaluation.results.push(await checkSql(one));
    } else if (pages) evaluation.results.push(await searchFor(pages, one, options.removesSources));
  }
  return evaluation;
}
