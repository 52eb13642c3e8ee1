import { resolve } from "node:path";
import { Command } from "commander";
import { allSavedAnswers } from "../desk/answers/store.ts";
import { findGaps } from "../desk/help-gaps.ts";
import { SetupError } from "../domain/errors.ts";
import { minute, plural, truncate } from "../domain/text.ts";
import { evalLinesOf } from "../eval/saved-answers.ts";
import { withContext } from "./common/context.ts";
import { awaitedEncoder } from "./common/encoder.ts";
import { wholeNumber } from "./common/options.ts";
import { drawProgress, print, printJson, printNotice, printTable } from "./common/output.ts";

export const docs = new Command("docs")
  .description("manage the help pages that the bot answers from")
  .addHelpText("after", "\nExample:\n  deskhand docs sync ./docs --base-url https://help.example.com");

docs
  .command("sync")
  .description("read a folder or a site; run it again to take in changed and deleted pages")
  .argument("<source>", "a folder of Markdown, MDX, HTML, text and PDF, or a site with a sitemap")
  .option("--internal", "for staff audiences only")
  .option("--base-url <address>", "where a folder's pages are published, so that sources can be links")
  .addHelpText("after", "\nExample:\n  deskhand docs sync https://help.example.com")
  .action(
    (
      source: string,
      { internal = false, baseUrl }: { internal?: boolean; baseUrl?: string },
      command: Command,
    ) => {
      if (baseUrl !== undefined && !(URL.canParse(baseUrl) && /^https?:/.test(baseUrl))) {
        throw new SetupError("--base-url must be an address, such as https://help.example.com.");
      }
      return withContext(command, {}, async (context) => {
        const { config, storage } = context;
        const [{ syncPages }, { openEmbedder }] = await Promise.all([
          import("../../mcp-servers/knowledge/sync.ts"),
          import("../app/readers.ts"),
        ]);
        const embedder = await openEmbedder(
          config.settings,
          config.settings.OPENAI_EMBEDDING_MODEL ? null : await awaitedEncoder(context),
        );
        const { failed, ...counts } = await syncPages(storage.db, source, {
          internal,
          baseUrl,
          embedder,
          onProgress: drawProgress,
          onWait: printNotice,
        });
        const totals = Object.entries(counts).map(([what, count]) => `${count} ${what}`);
        print(`Pages: ${totals.join(", ")}, ${failed.length} failed.`);
        if (failed.length > 0)
          printTable(
            "Skipped",
            ["Page", "Why"],
            failed.map(({ path, reason }) => [path, reason]),
          );
      });
    },
  );

docs
  .command("list")
  .description("show what has been synced")
  .addHelpText("after", "\nExample:\n  deskhand docs list")
  .action((_options: object, command: Command) =>
    withContext(command, {}, async ({ storage }) => {
      const sources = await (await import("../../mcp-servers/knowledge/store.ts")).listSources(storage.db);
      const rows = sources.map(({ name, pages, internal, syncedAt }) => [
        name,
        String(pages),
        internal ? "staff" : "everyone",
        minute(syncedAt),
      ]);
      printTable("Sources", ["Source", "Pages", "For", "Synced (UTC)"], rows);
    }),
  );

docs
  .command("remove")
  .description("forget a source's pages")
  .argument("<source>", "as `docs list` shows it")
  .addHelpText("after", "\nExample:\n  deskhand docs remove ./docs")
  .action((source: string, _options: object, command: Command) =>
    withContext(command, {}, async ({ storage: { db } }) => {
      const { removeSource } = await import("../../mcp-servers/knowledge/store.ts");
      const removed = (await removeSource(db, source)) || (await removeSource(db, resolve(source)));
      if (removed === 0)
        throw new SetupError(`Nothing has been synced from ${source}. See \`deskhand docs list\`.`);
      print(`Removed ${plural(removed, "page")}.`);
    }),
  );

docs
  .command("gaps")
  .description("group the questions that went unanswered, or whose answer did not help")
  .option("--days <count>", "how far back to look", wholeNumber, 30)
  .option("--json", "print JSON")
  .addHelpText("after", "\nExample:\n  deskhand docs gaps --days 7")
  .action(({ days, json }: { days: number; json?: boolean }, command: Command) =>
    withContext(command, {}, async ({ storage }) => {
      const gaps = await findGaps(storage.db, days);
      if (json) return printJson(gaps.map(({ id: _, ...gap }) => gap));
      const rows = gaps.map(({ question, unanswered, unhelpful, variants }) => [
        String(unanswered),
        String(unhelpful),
        truncate([question, ...variants].join(" | "), 140),
      ]);
      printTable("Gaps", ["Unanswered", "Not helpful", "Asked as"], rows);
    }),
  );

docs
  .command("answers")
  .description("show the answers that leads have saved")
  .option("--eval", "print them as JSON Lines for `deskhand eval`")
  .addHelpText("after", "\nExample:\n  deskhand docs answers --eval > answers.jsonl")
  .action((flags: { eval?: boolean }, command: Command) =>
    withContext(command, {}, async ({ storage }) => {
      const saved = await allSavedAnswers(storage.db);
      if (flags.eval) return print(saved.flatMap(evalLinesOf).join("\n"));
      const rows = saved.map(({ id, questions, answer, savedAt }) => [
        String(id),
        truncate(questions.join(" | "), 70),
        truncate(answer, 70),
        minute(savedAt),
      ]);
      printTable("Saved answers", ["Number", "Question", "Answer", "Saved (UTC)"], rows);
    }),
  );
