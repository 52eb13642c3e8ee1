import { isDeepStrictEqual } from "node:util";
import type { LegacyMemory, Memory } from "../../../graphs/support/memory.ts";
import { ERASED } from "../../infra/erasure/mentions.ts";
import type { ErasurePart, Forgetting } from "../../infra/erasure/part.ts";
import { rewriteMemories } from "../../infra/postgres/checkpoints.ts";
import { OPENING_LENGTH } from "../../messaging/erasure/theirs.ts";
import type { WaitingProgress } from "../../procedures/progress.ts";

// Takes a customer out of what the support graph remembers of other people's conversations.

/** More than a checkpoint's history holds. */
const OPENINGS_KEPT = 100;

/** A message, known by the start of its first line, of a conversation in which the customer wrote or was looked up. */
interface Opening {
  opening: string;
  /** Its answer goes. */
  is_about_them: boolean;
  /** The message goes too. */
  goes: boolean;
  /** The customer wrote it. */
  is_own: boolean;
}

/** A checkpoint of release 0.1.0 holds its own copy of what was said. A later one holds none. */
function forgetInHistory(
  history: LegacyMemory["history"],
  openings: Opening[],
  { mentions, records }: Forgetting,
): LegacyMemory["history"] {
  // A request is remembered together with the greetings before it.
  const found = history.map(({ by, text }) => {
    const lines = text.split("\n").map((line) => [...line].slice(0, OPENING_LENGTH).join(""));
    return by === null ? [] : openings.filter(({ opening }) => opening !== "" && lines.includes(opening));
  });
  const theirNames = new Set(
    history.filter((_, index) => found[index]?.some(({ is_own }) => is_own)).map(({ by }) => by),
  );
  return history.map(({ by, text }, index) => {
    if (theirNames.has(by)) return { by: ERASED, text: ERASED };
    if (by !== null)
      return { by, text: found[index]?.some(({ goes }) => goes) ? ERASED : mentions.strip(text) };
    const asked = found[index - 1] ?? [];
    // What cannot be told from its words, such as a press, may have been about them.
    const isUnknown = openings.length > 0 && asked.length === 0;
    const answersThem =
      isUnknown ||
      theirNames.has(history[index - 1]?.by ?? null) ||
      asked.some(({ is_about_them }) => is_about_them);
    return { by, text: answersThem ? ERASED : records.outOfText(text) };
  });
}

/** The memory of a conversation that is not the customer's alone, less their part in it. */
function forgetIn(
  memory: Memory | LegacyMemory,
  openings: Opening[],
  forgetting: Forgetting,
): Memory | LegacyMemory {
  const others = Object.entries(memory.people).filter(([person]) => !forgetting.people.has(person));
  const people = forgetting.mentions.strip(Object.fromEntries(others));
  if (!("history" in memory)) {
    const mayBeAboutThem = openings.some(({ is_about_them }) => is_about_them);
    // Someone else's procedure goes whole, since its values are what it would write.
    const isUntouched = (progress: WaitingProgress): boolean =>
      !forgetting.people.has(progress.asker) &&
      !(mayBeAboutThem && progress.customerId === null) &&
      isDeepStrictEqual(forgetting.mentions.strip(progress), progress);
    const procedures = Object.fromEntries(
      Object.entries(memory.procedures ?? {}).filter(([, progress]) => isUntouched(progress)),
    );
    return {
      ...memory,
      people,
      ...(memory.figures && { figures: [] }),
      ...(memory.procedures && { procedures }),
    };
  }
  return { ...memory, people, history: forgetInHistory(memory.history, openings, forgetting) };
}

export const memoryErasure: ErasurePart = {
  strip: async (sql, forgetting) => ({
    memories: await rewriteMemories<Memory | LegacyMemory, Opening[]>(sql, {
      sieve: forgetting.mentions.sieve,
      threads: "select conversation_id::text from touched_conversations",
      context: (thread) => `array(
        select to_json(openings) from openings where conversation_id::text = ${thread}
        order by is_about_them desc, latest desc limit ${OPENINGS_KEPT})`,
      change: (memory, openings) => forgetIn(memory, openings, forgetting),
    }),
  }),
};
