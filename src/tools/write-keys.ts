import { OUTCOME_UNKNOWN, pluginOf, type ToolArguments, type Write } from "../domain/tools.ts";
import { sha256 } from "../infra/hashing.ts";

function withSortedKeys(_key: string, value: unknown): unknown {
  if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}

/** Tells a turn's writes apart, and gives each a key that is the same in every attempt at that turn. */
export class WriteKeys {
  /** The plugged-in writes of earlier attempts. */
  earlier: Write[] = [];
  private readonly turnId: string;
  private readonly isPinned: (tool: string, argument: string) => boolean;
  private readonly counts = new Map<string, number>();
  /** The writes that nobody knows the outcome of. */
  private readonly unknown: Write[] = [];

  /** A pinned argument tells no two calls apart, since a model may give it or leave it to Deskhand. */
  constructor(turnId: string, isPinned: (tool: string, argument: string) => boolean) {
    this.turnId = turnId;
    this.isPinned = isPinned;
  }

  resume(writes: Write[]): void {
    this.earlier = writes.filter(({ tool }) => pluginOf(tool) !== null);
    for (const write of this.earlier) this.noteOutcome(write);
  }

  noteOutcome(write: Write): void {
    if (write.result.outcome === OUTCOME_UNKNOWN.outcome) this.unknown.push(write);
  }

  /** Whether this very call, or another of its tool, went out earlier in the turn and got no answer. */
  doubtAbout(tool: string, args: ToolArguments): "this call" | "another call" | null {
    const doubtful = this.unknown.filter((write) => write.tool === tool);
    if (doubtful.length === 0) return null;
    const isThis = (write: Write): boolean =>
      write.args === null || this.fingerprint(tool, write.args) === this.fingerprint(tool, args);
    return doubtful.some(isThis) ? "this call" : "another call";
  }

  /** By the record, and never by text that a model chose, which differs between attempts. */
  forRecord(tool: string, id: unknown): string {
    return this.next(tool, String(Number(id) || "none"));
  }

  /** Nothing says which argument of a plug-in's tool names its record, so all of them count. */
  forArguments(tool: string, args: ToolArguments): string {
    // Version 0.1.0 kept no arguments, and numbered these writes in order. A turn that it began goes on that way.
    const isNumbered = this.earlier.some((write) => write.tool === tool && write.args === null);
    return this.next(tool, isNumbered ? "none" : this.fingerprint(tool, args));
  }

  private fingerprint(tool: string, args: ToolArguments): string {
    const chosen = Object.entries(args).filter(([argument]) => !this.isPinned(tool, argument));
    return sha256(JSON.stringify(Object.fromEntries(chosen), withSortedKeys)).toString("hex", 0, 12);
  }

  private next(tool: string, subject: string): string {
    const stem = `${this.turnId}:${tool}:${subject}`;
    const count = (this.counts.get(stem) ?? 0) + 1;
    this.counts.set(stem, count);
    return `${stem}:${count}`;
  }
}
