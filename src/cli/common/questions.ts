import { createInterface } from "node:readline";
import { SetupError } from "../../domain/errors.ts";

const TRIES = 3;
const NOTHING_WRITTEN = "Nothing was written.";

export type Ask = (message: string, options?: { isSecret?: boolean; fallback?: string }) => Promise<string>;

class Cancelled extends SetupError {}

/** In a terminal, secrets are hidden as they are typed. From a pipe, each line is one answer. */
export async function openQuestions(): Promise<Ask> {
  if (!process.stdin.isTTY) {
    const lines = createInterface({ input: process.stdin })[Symbol.asyncIterator]();
    return async (message, { fallback = "" } = {}) => {
      console.error(message);
      return (await lines.next()).value?.trim() || fallback;
    };
  }
  const { isCancel, password, text } = await import("@clack/prompts");
  return async (message, { isSecret, fallback = "" } = {}) => {
    const answer = await (isSecret ? password({ message }) : text({ message, placeholder: fallback }));
    if (isCancel(answer)) throw new Cancelled(NOTHING_WRITTEN);
    return String(answer ?? "").trim() || fallback;
  };
}

/** In a terminal, says what was wrong and asks again. From a pipe, the next line is meant for another question. */
export async function untilValid<Answer>(asking: () => Promise<Answer>): Promise<Answer> {
  for (let tries = 1; ; tries++) {
    try {
      return await asking();
    } catch (error) {
      if (!(error instanceof SetupError) || error instanceof Cancelled) throw error;
      if (!process.stdin.isTTY || tries === TRIES)
        throw new SetupError(`${error.message}\n${NOTHING_WRITTEN}`);
      console.error(error.message);
    }
  }
}
