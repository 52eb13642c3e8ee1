import { allSavedAnswers, versionOfSavedAnswers } from "../../../src/desk/answers/store.ts";
import type { Found, Passage } from "../../../src/domain/help.ts";
import { asPassage } from "../../../src/domain/saved-answers.ts";
import { respell } from "../../../src/domain/spelling.ts";
import { allWordsOf } from "../../../src/domain/words.ts";
import type { Sql } from "../../../src/infra/postgres/database.ts";
import { isEveryday } from "../answering/thesaurus.ts";
import { coversAll, fit, isNear, readSaved, type SavedQuestion } from "./matching.ts";
import { readQuestion } from "./reading.ts";

const MOST_NEAR = 2;

interface Entry {
  passage: Passage;
  question: SavedQuestion;
}

interface Loaded {
  version: string;
  /** The newest first. */
  entries: Entry[];
  words: Set<string>;
}

export interface SavedMatches {
  /** The saved answer to that very question. */
  answer: Passage | null;
  /** The text holds nothing but that question. */
  isWhole: boolean;
  near: Passage[];
}

/** Finds saved answers, and notices a change by any process before the next search. */
export class SavedAnswerSearch {
  private readonly sql: Sql;
  private loaded: Loaded = { version: "", entries: [], words: new Set() };

  constructor(sql: Sql) {
    this.sql = sql;
  }

  async find(text: string): Promise<SavedMatches> {
    const { entries, words } = await this.current();
    if (entries.length === 0) return { answer: null, isWhole: false, near: [] };
    const mend = (word: string): string => (isEveryday(word) ? word : respell(word, words));
    const asked = readQuestion(text.replace(/\b[a-z]+\b/g, mend));
    const fits = entries.map(({ question }) => fit(question, asked));
    const highest = fits.reduce((most, one) => Math.max(most, one));
    const best = highest > 0 ? entries[fits.indexOf(highest)] : undefined;
    if (best) return { answer: best.passage, isWhole: coversAll(best.question, asked), near: [] };
    const near = entries.filter(({ question }) => isNear(question, asked)).map(({ passage }) => passage);
    return { answer: null, isWhole: false, near: [...new Set(near)].slice(0, MOST_NEAR) };
  }

  async read(path: string): Promise<Passage[]> {
    const entry = (await this.current()).entries.find(({ passage }) => passage.path === path);
    return entry ? [entry.passage] : [];
  }

  private async current(): Promise<Loaded> {
    const version = await versionOfSavedAnswers(this.sql);
    if (version === this.loaded.version) return this.loaded;
    const saved = await allSavedAnswers(this.sql);
    const entries = saved.flatMap((one) => {
      const passage = asPassage(one);
      return one.questions.map((question) => ({ passage, question: readSaved(question, one.answer) }));
    });
    const words = new Set(saved.flatMap(({ questions }) => questions.flatMap(allWordsOf)));
    this.loaded = { version, entries, words };
    return this.loaded;
  }
}

/** The pages' passages, then the saved answers that are near. Code quotes none of these, but a model may. */
export function withNear(found: Found, near: Passage[], limit: number): Found {
  const pages = found.passages.slice(0, Math.max(1, limit - near.length));
  return { ...found, passages: [...pages, ...near].slice(0, limit) };
}
