import { type ChildProcess, fork } from "node:child_process";
import { once } from "node:events";
import { LRUCache } from "lru-cache";
import pLimit from "p-limit";
import { packagePath } from "../../infra/package-path.ts";
import { MINUTE_MS } from "../../infra/time.ts";
import type { Embedder } from "../embedder.ts";
import type { ModelFiles } from "./files.ts";
import type { Answer } from "./process/messages.ts";

/** The built file, also when this one runs from source. */
const PROGRAM = packagePath("dist/src/models/encoder/process/main.js");
/** Without these, what loading has freed stays with the process: about 250 MB. */
const FRUGAL = { execArgv: ["--expose-gc"], env: { MALLOC_MMAP_THRESHOLD_: "16384" } };

const LOADING_LIMIT_MS = 3 * MINUTE_MS;
const TEXT_LIMIT_MS = MINUTE_MS / 2;

/** Runs an ONNX encoder in a process of its own, so that it neither holds up the event loop nor takes the bot down. */
export class EncoderProcess implements Embedder {
  /** The same files have the same id wherever they lie, and no others have it. */
  readonly id: string;
  readonly name: string;
  readonly isReady = true;
  /** Resolves, with the cause, when the process has ended. */
  readonly ended: Promise<string>;
  private readonly child: ChildProcess;
  private readonly oneAtATime = pLimit(1);
  // The desk, the router and the search each ask about the same message.
  private readonly recent = new LRUCache<string, number[]>({ max: 500, ttl: 10 * MINUTE_MS });
  private limitMs = LOADING_LIMIT_MS;
  private cause: string | null = null;

  constructor({ folder, graph, checksum }: ModelFiles) {
    this.id = checksum.slice(0, 16);
    this.name = `the local encoder ${this.id}`;
    this.child = fork(PROGRAM, [folder, graph], { ...FRUGAL, stdio: ["ignore", "ignore", "ignore", "ipc"] });
    this.ended = once(this.child, "close").then(
      ([code, signal]) => this.cause ?? `its process ended with ${signal ?? `exit code ${code}`}`,
      (error: Error) => `its process could not be started (${error.message})`,
    );
  }

  /** A text at a time, so that a customer's message need not wait for a whole sync. */
  async embed(texts: string[], signal?: AbortSignal): Promise<number[][]> {
    const vectors: number[][] = [];
    for (const text of texts) {
      const vector = this.recent.get(text) ?? (await this.oneAtATime(() => this.ask(text, signal)));
      this.recent.set(text, vector);
      vectors.push(vector);
    }
    return vectors;
  }

  close(cause: string | null = null): void {
    this.cause ??= cause;
    this.child.kill("SIGKILL");
  }

  private async ask(text: string, signal: AbortSignal | undefined): Promise<number[]> {
    signal?.throwIfAborted();
    if (!this.child.connected) throw new Error(await this.ended);
    const done = new AbortController();
    const answered = once(this.child, "message", done).then(([answer]) => answer as Answer);
    const died = once(this.child, "close", done).then(async () => ({ reason: await this.ended }));
    // A failure to send shows as the end of the process.
    this.child.send(text, () => {});
    const limit = setTimeout(() => this.close("its process stopped answering"), this.limitMs);
    const answer = await Promise.race([answered, died]).finally(() => {
      clearTimeout(limit);
      done.abort();
    });
    this.limitMs = TEXT_LIMIT_MS;
    if ("reason" in answer) throw new Error(answer.reason);
    return answer.vector;
  }
}
