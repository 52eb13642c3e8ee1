import { Command, InvalidArgumentError, Option } from "commander";
import { withShopIfDemo } from "../app/demo-shop.ts";
import { SetupError } from "../domain/errors.ts";
import { plural } from "../domain/text.ts";
import type { Replayed } from "../eval/replay/run.ts";
import { type Context, withContext } from "./common/context.ts";
import { encoderIfPrepared } from "./common/encoder.ts";
import { wholeNumber } from "./common/options.ts";
import { drawProgress, print, printJson, printNotice, printReply } from "./common/output.ts";
import type { QuestionFlags } from "./common/replay-questions.ts";

const DEFAULT_LIMIT = 50;
const SOME_FAILED = 2;
const INTERRUPTED = 130;

interface ReplayFlags extends QuestionFlags {
  withoutModel?: boolean;
  json?: boolean;
  csv?: boolean;
}

function positive(text: string): number {
  const number = wholeNumber(text);
  if (number === 0) throw new InvalidArgumentError("It must be 1 or more.");
  return number;
}

function ticketNumbers(text: string, earlier: number[] = []): number[] {
  return [...earlier, ...text.split(",").map((one) => wholeNumber(one.trim().replace(/^#/, "")))];
}

function announcement(count: number, model: string | null, { config }: Context): string {
  const plugins = Object.keys(config.policy.mcpServers);
  return [
    `Replaying ${plural(count, "question")}.`,
    model ? `Up to ${count} will go to the model ${model}.` : "None goes to a chat model.",
    ...(config.settings.OPENAI_EMBEDDING_MODEL
      ? [`Searches go to ${config.settings.OPENAI_EMBEDDING_MODEL}.`]
      : []),
    ...(plugins.length > 0 ? [`The bot may read from ${plugins.join(", ")}, but writes nothing there.`] : []),
  ].join(" ");
}

interface Progress {
  model: string | null;
  results: Replayed[];
}

/** It adds to `progress` as it goes, since Ctrl-C does not wait for it. */
async function replayAll(
  context: Context,
  path: string | undefined,
  flags: ReplayFlags,
  progress: Progress,
): Promise<void> {
  const [{ questionsOfDesk, questionsOfFile }, { openReplayBot }, run, { resultAsText }] = await Promise.all([
    import("./common/replay-questions.ts"),
    import("../app/replay.ts"),
    import("../eval/replay/run.ts"),
    import("../eval/replay/report.ts"),
  ]);
  if (flags.topic !== undefined) run.requireTopic(flags.topic);
  const found =
    path === undefined ? questionsOfDesk(context, flags) : await questionsOfFile(context, path, flags);
  const encoder = await encoderIfPrepared(context, true);
  const withoutModel = flags.withoutModel ?? false;
  const bot = await openReplayBot({ ...context, encoder, withoutModel, tell: printNotice });
  const questions = await run.chooseQuestions(bot, found, flags);
  if (questions.length === 0)
    throw new SetupError(
      path === undefined
        ? "No past question was found. Choose more widely, import tickets, or name a file of questions."
        : `The file has no question${flags.topic ? " of that topic" : ""}.`,
    );

  progress.model = bot.modelName;
  printNotice(announcement(questions.length, bot.modelName, context));
  for (const question of questions) {
    const result = context.signal.aborted ? null : await run.replayQuestion(bot, question);
    if (!result || context.signal.aborted) return;
    progress.results.push(result);
    if (!flags.json && !flags.csv) print(resultAsText(result));
    if (flags.json || flags.csv || !process.stdout.isTTY)
      drawProgress(progress.results.length, questions.length);
  }
}

async function replayAndReport(
  context: Context,
  path: string | undefined,
  flags: ReplayFlags,
): Promise<void> {
  const progress: Progress = { model: null, results: [] };
  await Promise.race([replayAll(context, path, flags, progress), context.interrupted]);
  const { model, results } = progress;
  const isComplete = !context.signal.aborted;
  if (!isComplete) {
    printNotice(`Stopped after ${plural(results.length, "question")}.`);
    process.exitCode = INTERRUPTED;
  } else if (results.some(({ outcome }) => outcome === "failed")) process.exitCode = SOME_FAILED;

  const { reportAsCsv, reportAsJson, summaryOf } = await import("../eval/replay/report.ts");
  if (flags.json) printJson(reportAsJson(results, { model, isComplete }));
  else if (flags.csv) process.stdout.write(reportAsCsv(results));
  else if (results.length > 0) printReply(summaryOf(results));
}

export const replay = new Command("replay")
  .description("run past questions through today's bot, beside staff's replies; nothing is sent or changed")
  .argument("[file]", "questions as CSV, xlsx or JSON Lines (default: those of conversations and tickets)")
  .option("--limit <count>", "how many: the newest, or a file's first", positive, DEFAULT_LIMIT)
  .option("--since <day>", "from this day on, as 2026-03-01 or 30d")
  .option("--until <day>", "up to the end of this day")
  .option("--topic <topic>", "only this topic, such as question or billing_dispute.refund")
  .option("--tag <tag>", "only tickets with this tag")
  .option("--ticket <numbers>", "only these tickets, such as 41,57", ticketNumbers)
  .option("--as <who>", "who asks a file's questions: guest or customer:ID (default: guest)")
  .option(
    "--map <field=column>",
    "read a file's question, subject or answer from this column; can be repeated",
    (entry: string, earlier: string[] = []) => [...earlier, entry],
  )
  .option("--sheet <name>", "which sheet of a workbook")
  .option("--encoding <name>", "if it is not UTF-8, UTF-16 or Windows-1252")
  .option("--without-model", "send no question to the chat model")
  .option("--json", "print the summary and every result as JSON")
  .addOption(new Option("--csv", "print every result as CSV, for a spreadsheet").conflicts("json"))
  .addHelpText("after", "\nExample:\n  deskhand replay --since 30d --limit 200 --csv > replay.csv")
  .action((path: string | undefined, flags: ReplayFlags, command: Command) =>
    withContext(command, { stopsItself: true }, async (context) => {
      const config = await withShopIfDemo(context.config, context.storage);
      await replayAndReport({ ...context, config }, path, flags);
    }),
  );
