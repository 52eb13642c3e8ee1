import { HOUR_MS } from "../infra/time.ts";
import type { ModelRefusal } from "./chat-model.ts";

const REFUSALS_TO_DEGRADE = 3;

/** Refusals in a row, for each kind of request: a server may take every summary and refuse every tool's result. */
export class Refusals {
  private readonly runs = new Map<string, { count: number; summary: string; at: number }>();

  noteAnswer(kind: string): void {
    this.runs.delete(kind);
  }

  noteRefusal(kind: string, { summary }: ModelRefusal): void {
    this.runs.set(kind, { count: (this.runs.get(kind)?.count ?? 0) + 1, summary, at: performance.now() });
  }

  /** A rare kind may never be asked again, so a run counts for an hour after its last refusal. */
  problem(): string | null {
    const run = [...this.runs.values()].find(
      ({ count, at }) => count >= REFUSALS_TO_DEGRADE && performance.now() - at < HOUR_MS,
    );
    return run
      ? `${run.summary}, ${run.count} times in a row; the log and \`deskhand doctor\` give its reason`
      : null;
  }
}
