import { createWording, type Reworded, TEMPLATES, type Template, type Voice } from "../domain/wording.ts";
import type { Sql } from "../infra/postgres/database.ts";
import { storedLines } from "./store.ts";
import type { Lines } from "./translate.ts";

export interface VoiceOptions {
  botName: string;
  templates: Reworded;
  /** The operator's own, by language. They win over a model's. */
  translations: Record<string, Reworded>;
  formatTime(time: Date, locale?: string): string;
}

/** The bot's own lines in each language. A line with no translation keeps its source wording. */
export class Voices {
  /** For staff, and for a conversation in no other language. */
  readonly standard: Voice;
  private readonly options: VoiceOptions;
  /** Only languages that lack nothing are kept, since another process may add to the rest at any time. */
  private readonly complete = new Map<string, Lines>();

  constructor(options: VoiceOptions) {
    this.options = options;
    this.standard = this.voiceWith(null, {});
  }

  /** It never waits for a model. */
  async of(sql: Sql, language: string | null): Promise<Voice> {
    if (!language) return this.standard;
    const stored = await this.stored(sql, language);
    return this.voiceWith(language, { ...stored, ...this.options.translations[language] });
  }

  /** The source wording of the lines that neither the operator nor a model has translated. */
  async missing(sql: Sql, language: string): Promise<Lines> {
    const stored = await this.stored(sql, language);
    return Object.fromEntries(Object.entries(this.sourcesFor(language)).filter(([name]) => !stored[name]));
  }

  private sourcesFor(language: string): Lines {
    const { templates, translations } = this.options;
    const names = (Object.keys(TEMPLATES) as Template[]).filter((name) => !translations[language]?.[name]);
    return Object.fromEntries(names.map((name) => [name, templates[name] ?? TEMPLATES[name]]));
  }

  private async stored(sql: Sql, language: string): Promise<Lines> {
    const cached = this.complete.get(language);
    if (cached) return cached;
    const sources = this.sourcesFor(language);
    const lines = await storedLines(sql, language, sources);
    if (Object.keys(sources).every((name) => lines[name])) this.complete.set(language, lines);
    return lines;
  }

  private voiceWith(language: string | null, translated: Reworded): Voice {
    const { botName, templates, formatTime } = this.options;
    // A French date would look odd in a sentence that is still English.
    const locale = language && (translated.reply_due || translated.out_of_hours) ? language : undefined;
    return {
      language,
      wording: createWording(botName, { ...templates, ...translated }),
      formatTime: (time) => formatTime(time, locale),
    };
  }
}
