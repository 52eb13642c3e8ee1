import type { Memory } from "../../../graphs/support/memory.ts";
import { ERASED, type Mentions } from "./mentions.ts";
import type { ShownRecords } from "./shown-records.ts";

export const OPENING_LENGTH = 200;

/** A message, known by the start of its first line, of a conversation in which the customer wrote or was looked up. */
export interface Opening {
  opening: string;
  /** Its answer goes. */
  is_about_them: boolean;
  /** The message goes too. */
  goes: boolean;
  /** The customer wrote it. */
  is_own: boolean;
}

export interface Forgetting {
  /** The customer's chat addresses. */
  people: Set<string>;
  mentions: Mentions;
  records: ShownRecords;
}

/** The memory of a conversation that is not the customer's alone, less their part in it. */
export function forgetIn(
  memory: Memory,
  openings: Opening[],
  { people, mentions, records }: Forgetting,
): Memory {
  // A request is remembered together with the greetings before it.
  const found = memory.history.map(({ by, text }) => {
    const lines = text.split("\n").map((line) => [...line].slice(0, OPENING_LENGTH).join(""));
    return by === null ? [] : openings.filter(({ opening }) => opening !== "" && lines.includes(opening));
  });
  const theirNames = new Set(
    memory.history.filter((_, index) => found[index]?.some(({ is_own }) => is_own)).map(({ by }) => by),
  );
  const history = memory.history.map(({ by, text }, index) => {
    if (theirNames.has(by)) return { by: ERASED, text: ERASED };
    if (by !== null)
      return { by, text: found[index]?.some(({ goes }) => goes) ? ERASED : mentions.strip(text) };
    const asked = found[index - 1] ?? [];
    // What cannot be told from its words, such as a press, may have been about them.
    const isUnknown = openings.length > 0 && asked.length === 0;
    const answersThem =
      isUnknown ||
      theirNames.has(memory.history[index - 1]?.by ?? null) ||
      asked.some(({ is_about_them }) => is_about_them);
    return { by, text: answersThem ? ERASED : records.outOfText(text) };
  });
  const others = Object.entries(memory.people).filter(([person]) => !people.has(person));
  return { ...memory, history, people: mentions.strip(Object.fromEntries(others)) };
}
