import type { Passage } from "./help.ts";

export const MOST_QUESTIONS = 10;
export const LONGEST_QUESTION = 500;
export const LONGEST_ANSWER = 4000;

const PATH_START = "saved-answer:";

/** All of a saved answer that is public. */
export interface AnswerText {
  /** The ways to ask for it. The first is shown as its source. */
  questions: string[];
  /** Markdown. */
  answer: string;
}

export interface SavedAnswer extends AnswerText {
  id: number;
  /** The help pages whose answers it corrects, each by its address or else its path. */
  corrects: string[];
}

/** Whether `asked` asks what the saved `question` does. */
export type IsSameQuestion = (question: string, answer: string, asked: string) => boolean;

/** The questions in a text that has one on each line. */
export function questionLines(text: string): string[] {
  return [...new Set(text.split("\n").flatMap((line) => line.trim() || []))];
}

export function pathOfSavedAnswer(id: number): string {
  return `${PATH_START}${id}`;
}

export function asPassage({ id, questions: [title = ""], answer }: SavedAnswer): Passage {
  return { path: pathOfSavedAnswer(id), title, heading: null, url: null, text: answer, internal: false };
}

export function isSavedAnswer(path: string): boolean {
  return path.startsWith(PATH_START);
}
