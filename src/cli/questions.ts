import { createInterface } from "node:readline";
import { SetupError } from "../domain/errors.ts";

export type Ask = (message: string, options?: { isSecret?: boolean; fallback?: string }) => Promise<string>;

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
    if (isCancel(answer)) throw new SetupError("Nothing was written.");
    return String(answer ?? "").trim() || fallback;
  };
}
