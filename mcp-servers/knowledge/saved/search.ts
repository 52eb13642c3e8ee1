import type { Found, Passage } from "../../../src/domain/help.ts";
import { asPassage } from "../../../src/domain/saved-answers.ts";
import { respell } from "../../../src/domain/spelling.ts";
import { allWordsOf } from "../../../src/domain/words.ts";
import type { Sql } from "../../../src/infra/postgres/database.ts";
import type { Embedder } from "../../../src/models/embedder.ts";
import { isEveryday } from "../answering/thesaurus.ts";
import {
  coversAll,
  fit,
  isAlike,
  isClearlyAnother,
  isNear,
  readSaved,
  type SavedQuestion,
} from "./matching.ts";
import { meanTheSame } from "./meaning.ts";
import { publishedAnswers, publishedVersion } from "./published.ts";
import { type Reading, readQuestion, termsOf } from "./reading.ts";

const MOST_NEAR = 2;
const MOST_ALIKE = 3;
const FOR_THE_MODEL =
  "Our team's answer to the question in this title. For that question it overrides the pages";

interface Entry {
  passage: Passage;
  text: string;
  question: SavedQuestion;
  corrects: string[];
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

function readMended(text: string, words: Set<string>): Reading {
  const mend = (word: string): string => (isEveryday(word) ? word : respell(word, words));
  return readQuestion(text.replace(/\b[a-z]+\b/g, mend));
}

/** Finds saved answers, and notices a change by any process before the next search. */
export class SavedAnswerSearch {
  private readonly sql: Sql;
  private readonly embedder: Embedder | null;
  private loaded: Loaded = { version: "", entries: [], words: new Set() };

  constructor(sql: Sql, embedder: Embedder | null) {
    this.sql = sql;
    this.embedder = embedder;
  }

  async find(text: string): Promise<SavedMatches> {
    const { entries, words } = await this.current();
    if (entries.length === 0) return { answer: null, isWhole: false, near: [] };
    const asked = readMended(text, words);
    const fits = entries.map(({ question }) => fit(question, asked));
    const highest = fits.reduce((most, one) => Math.max(most, one));
    const alike = entries.filter(({ question }) => isAlike(question, asked)).slice(0, MOST_ALIKE);
    const best = highest > 0 ? entries[fits.indexOf(highest)] : await this.byMeaning(alike, text);
    if (best) return { answer: best.passage, isWhole: coversAll(best.question, asked), near: [] };
    const near = entries.filter(({ question }) => isNear(question, asked)).map(({ passage }) => passage);
    return { answer: null, isWhole: false, near: [...new Set(near)].slice(0, MOST_NEAR) };
  }

  /** The saved answer to a like question, if the pages would now repeat the very passage that it corrected. */
  async correctionOf(
    text: string,
    found: Found,
    search: (question: string) => Promise<Found>,
  ): Promise<Passage | null> {
    const [quoted] = found.passages;
    const corrections = this.loaded.entries.filter(
      ({ corrects }) => quoted && corrects.includes(quoted.url ?? quoted.path),
    );
    if (!quoted || !found.confident || corrections.length === 0) return null;
    const asked = readMended(text, this.loaded.words);
    const headingTerms = termsOf(quoted.heading ?? quoted.title);
    for (const { passage, text: question, question: saved } of corrections) {
      if (isClearlyAnother(saved, asked, headingTerms)) continue;
      const [wrong] = (await search(question)).passages;
      if (wrong?.path === quoted.path && wrong.text === quoted.text) return passage;
    }
    return null;
  }

  async read(path: string): Promise<Passage[]> {
    const entry = (await this.current()).entries.find(({ passage }) => passage.path === path);
    return entry ? [entry.passage] : [];
  }

  private async byMeaning(alike: Entry[], text: string): Promise<Entry | undefined> {
    for (const entry of alike)
      if (this.embedder && (await meanTheSame(this.embedder, entry.text, text))) return entry;
  }

  private async current(): Promise<Loaded> {
    const version = await publishedVersion(this.sql);
    if (version === this.loaded.version) return this.loaded;
    const saved = await publishedAnswers(this.sql);
    const entries = saved.flatMap((one) => {
      const passage = asPassage(one);
      return one.questions.map((text) => ({
        passage,
        text,
        question: readSaved(text, one.answer),
        corrects: one.corrects,
      }));
    });
    const words = new Set(saved.flatMap(({ questions }) => questions.flatMap(allWordsOf)));
    this.loaded = { version, entries, words };
    return this.loaded;
  }
}

/** The pages' passages, then the saved answers that are near. Code quotes none of these, but a model may. */
export function withNear(found: Found, near: Passage[], limit: number): Found {
  const pages = found.passages.slice(0, Math.max(1, limit - near.length));
  return {
    ...found,
    passages: [...pages, ...near.map((passage) => ({ ...passage, heading: FOR_THE_MODEL }))].slice(0, limit),
  };
}
