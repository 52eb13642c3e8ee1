import { errorText } from "../domain/text.ts";
import type { Log } from "../infra/log.ts";
import type { Database } from "../infra/postgres/database.ts";
import { MINUTE_MS } from "../infra/time.ts";
import type { ChatModel } from "../models/chat-model.ts";
import { storeLines } from "./store.ts";
import { inParts, type Lines, translate } from "./translate.ts";
import type { Voices } from "./voices.ts";

const PAUSE_MS = 10 * MINUTE_MS;

export interface TranslatorOptions {
  db: Database;
  voices: Voices;
  model: ChatModel;
  /** For all of a language's parts, which are asked for at once. */
  limitMs: number;
  log: Log;
}

/** Has a model translate the lines that a language lacks, and stores them. */
export class Translator {
  private readonly options: TranslatorOptions;
  private readonly running = new Map<string, Promise<void>>();
  private readonly pausedUntil = new Map<string, number>();

  constructor(options: TranslatorOptions) {
    this.options = options;
  }

  /** Turns that need the same language share one translation. A model's failure is not theirs. */
  async complete(language: string): Promise<void> {
    if (Date.now() < (this.pausedUntil.get(language) ?? 0)) return;
    const work =
      this.running.get(language) ??
      this.translateMissing(language).finally(() => this.running.delete(language));
    this.running.set(language, work);
    await work;
  }

  private async translateMissing(language: string): Promise<void> {
    const { db, voices, limitMs, log } = this.options;
    const missing = await voices.missing(db, language);
    const deadline = Date.now() + limitMs;
    const parts = await Promise.all(
      inParts(missing).map((part) => this.translatePart(language, part, deadline)),
    );
    const untranslated = parts.flat();
    if (untranslated.length === 0) return;
    this.pausedUntil.set(language, Date.now() + PAUSE_MS);
    log.warn(
      { language, untranslated },
      "Some lines stay untranslated; the policy's translations can give them",
    );
  }

  /** Returns the names of the lines that are still missing. */
  private async translatePart(language: string, part: Lines, deadline: number): Promise<string[]> {
    const { db, model, log } = this.options;
    try {
      const lines = await translate(model, language, part, deadline);
      await storeLines(db, language, part, lines);
      return Object.keys(part).filter((name) => !lines[name]);
    } catch (error) {
      log.warn({ language, error: errorText(error) }, "A translation failed");
      return Object.keys(part);
    }
  }
}
