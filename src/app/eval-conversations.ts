import { replaceDemoPages } from "../demo/seed.ts";
import { allSavedAnswers, copySavedAnswers } from "../desk/answers/store.ts";
import { SetupError } from "../domain/errors.ts";
import { missingPlugins } from "../domain/procedures.ts";
import { Backstage } from "../eval/backstage.ts";
import type { ConversationCase } from "../eval/cases.ts";
import { playConversation } from "../eval/conversations.ts";
import type { ConversationResult } from "../eval/scores.ts";
import { StubbedPlugins } from "../eval/stubs.ts";
import type { Log } from "../infra/log.ts";
import { copyScratch } from "../infra/postgres/copies.ts";
import type { Storage } from "../infra/postgres/storage.ts";
import type { Encoder } from "../models/encoder/encoder.ts";
import { type Config, isolated, withDemoTriage } from "./config.ts";
import { openEmbedder } from "./readers.ts";
import { openStorage } from "./storage.ts";
import { openTerminalChat } from "./terminal-chat.ts";

interface ScratchOptions {
  config: Config;
  /** A folder of help pages, in place of the sample's. */
  docs: string | undefined;
  /** The real database, for a conversation that uses its saved answers. */
  real: Storage | null;
  encoder: Encoder | null;
  log: Log;
}

/** Each conversation gets the whole pipeline, on a throwaway copy of the sample data, with no platform and no mail. */
export class ScratchConversations {
  private readonly options: ScratchOptions;
  /** Made for the first conversation, and only ever copied. */
  private sample: Storage | null = null;

  constructor(options: ScratchOptions) {
    this.options = options;
  }

  async play(one: ConversationCase & { line: number }): Promise<ConversationResult> {
    const { config, real, log } = this.options;
    const storage = await copyScratch(this.sample ?? (await this.openSample()), config.settings, log);
    try {
      if (one.saved_answers && real) await copySavedAnswers(real.db, storage.db);
      return await this.playOn(storage, one);
    } catch (error) {
      throw error instanceof SetupError ? new SetupError(`Line ${one.line}: ${error.message}`) : error;
    } finally {
      await storage.close();
    }
  }

  async close(): Promise<void> {
    await this.sample?.close();
  }

  private async openSample(): Promise<Storage> {
    const { config, docs, encoder, log } = this.options;
    this.sample = await openStorage(config.settings, "scratch", log);
    if (docs) await replaceDemoPages(this.sample.db, docs, await openEmbedder(config.settings, encoder));
    return this.sample;
  }

  private async playOn(
    storage: Storage,
    one: ConversationCase & { line: number },
  ): Promise<ConversationResult> {
    const { config: real, encoder, log } = this.options;
    const plugins = new StubbedPlugins(one.stubs ?? [], real.policy.mcpServers, real.policy.procedures);
    const config = withDemoTriage(isolated(real, plugins.servers));
    const chat = await openTerminalChat(config, storage, log, encoder);
    try {
      const result = await playConversation(chat, one, new Backstage(storage.db, plugins));
      return result.passed ? result : { ...result, hints: await this.hintsFor(one, plugins, storage) };
    } finally {
      await chat.close();
    }
  }

  /** What the line lacked, which may be why it was missed. */
  private async hintsFor(one: ConversationCase, plugins: StubbedPlugins, { db }: Storage): Promise<string[]> {
    const hints = this.options.config.policy.procedures.flatMap((procedure) => {
      const missing = missingPlugins(procedure, Object.keys(plugins.servers)).join(" or ");
      return missing
        ? `The procedure ${procedure.name} was left out, since the line has no stubs for ${missing}.`
        : [];
    });
    if (one.saved_answers && (await allSavedAnswers(db)).length === 0)
      hints.push(
        "The database has no saved answers. Does DATABASE_URL or --demo name the one that has them?",
      );
    return hints;
  }
}
