import { Command } from "commander";
import { loadConfig } from "../app/config.ts";
import { type Reply, say } from "../domain/reply.ts";
import { truncate } from "../domain/text.ts";
import { readCases } from "../eval/cases.ts";
import type { Evaluation } from "../eval/run.ts";
import { confusionsOf, RANKS_THAT_COUNT, type Result, scoresOf } from "../eval/scores.ts";
import { readEnvironment } from "../infra/config/environment.ts";
import { createLog } from "../infra/log.ts";
import type { Storage } from "../infra/postgres/storage.ts";
import { withContext } from "./common/context.ts";
import { drawProgress, printJson, printNotice, printReply, table } from "./common/output.ts";

const REPLY_LENGTH = 600;

function whatWentWrong(result: Result): string {
  if ("sql" in result) return truncate(result.fault ?? "", 100);
  if ("faults" in result) return result.faults.join("; ");
  if ("intents" in result) return `${result.intents.join(", ")}, not ${result.expected}`;
  if (result.passed) return "a refusal, though a right page was found";
  return `${result.sources.slice(0, RANKS_THAT_COUNT).join(", ") || "nothing"}, not ${result.expected.join(" or ") || "a refusal"}`;
}

function isMiss(result: Result): boolean {
  return !result.passed || ("declined" in result && result.declined && result.expected.length > 0);
}

function titleOf(result: Result): string {
  return ("name" in result && result.name) || result.text;
}

/** What the bot said in a conversation that was missed. */
function detailsOf(result: Result): Reply {
  if (result.passed || !("replies" in result)) return [];
  const replies = result.replies.map(
    (reply, at) => `Reply ${at + 1}: ${truncate(reply.replace(/\s+/g, " "), REPLY_LENGTH) || "(nothing)"}`,
  );
  return [say([`Line ${result.line}:`, ...replies, ...(result.hints ?? [])].join("\n"))];
}

function describe({ model, modelFailures, encoder, results }: Evaluation): Reply {
  const scores = scoresOf(results).map(({ name, count, of }) => [
    name,
    `${((100 * count) / of).toFixed(1)}%`,
    `${count} of ${of}`,
  ]);
  const confusions = confusionsOf(results).map(({ expected, got, count }) => [expected, got, String(count)]);
  const misses = results
    .filter(isMiss)
    .map((result) => [String(result.line), truncate(titleOf(result), 70), whatWentWrong(result)]);
  return [
    say(`Model: ${model ?? "none"}${modelFailures > 0 ? `, which failed on ${modelFailures} lines` : ""}`),
    ...(encoder ? [say(`Encoder: ${encoder}`)] : []),
    ...table("Scores", ["Measure", "Share", "Count"], scores),
    ...(confusions.length > 0 ? table("Confusions", ["Expected", "Got", "Count"], confusions) : []),
    ...table("Misses", ["Line", "Text", "Got"], misses),
    ...results.flatMap(detailsOf),
  ];
}

function print(evaluation: Evaluation, asJson = false): void {
  const { results, ...run } = evaluation;
  if (asJson) printJson({ ...run, scores: scoresOf(results), confusions: confusionsOf(results), results });
  else printReply(describe(evaluation));
}

interface EvalFlags {
  docs?: string;
  json?: boolean;
  failOnMiss?: boolean;
  withoutSources?: boolean;
}

export const evaluate = new Command("eval")
  .description("score the router, the search, analytics or whole conversations; nothing is sent or changed")
  .argument("<file>", "JSON Lines of {text, intent}, {text, sources}, {text, sql} or {conversation}")
  .option("--docs <folder>", "the help pages; sources are paths under it")
  .option("--without-sources", "ask each question with its pages taken away, to see whether it is declined")
  .option("--json", "print the scores and every line's result as JSON")
  .option("--fail-on-miss", "exit with 1 if any line is missed, as a CI job needs")
  .addHelpText("after", "\nExample:\n  deskhand eval examples/eval.jsonl --docs examples/help-centre")
  .action(async (path: string, flags: EvalFlags, command: Command) => {
    const { docs, json, failOnMiss, withoutSources = false } = flags;
    const config = loadConfig(readEnvironment());
    const cases = readCases(path);
    const [{ evaluateCases }, { startEncoder }] = await Promise.all([
      import("../app/eval.ts"),
      import("../app/readers.ts"),
    ]);
    const log = createLog(config.settings.LOG_LEVEL ?? "error");
    const readsMessages = cases.some((one) => "intent" in one || "conversation" in one);
    const evaluateWith = async (storage: Storage | null): Promise<void> => {
      // A measure must not change with the data that it is run on, so the demo turns nothing on here.
      const encoder = startEncoder(config.settings, { isDemo: false, readsMessages, tell: printNotice });
      try {
        await encoder?.settled();
        const options = { docs, storage, encoder, removesSources: withoutSources, onProgress: drawProgress };
        const evaluation = await evaluateCases(config, cases, options, log);
        print(evaluation, json);
        if (failOnMiss && evaluation.results.some(isMiss)) process.exitCode = 1;
      } finally {
        await encoder?.close();
      }
    };
    await (cases.some((one) => "sql" in one || ("conversation" in one && one.saved_answers))
      ? withContext(command, {}, ({ storage }) => evaluateWith(storage))
      : evaluateWith(null));
  });
