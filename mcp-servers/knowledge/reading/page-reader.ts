import { type ChildProcess, fork } from "node:child_process";
import { once } from "node:events";
import type { Socket } from "node:net";
import pLimit from "p-limit";
import { SetupError } from "../../../src/domain/errors.ts";
import { errorText } from "../../../src/domain/text.ts";
import { packagePath } from "../../../src/infra/package-path.ts";
import { SECOND_MS } from "../../../src/infra/time.ts";
import type { HelpPage } from "../page.ts";
import { MEGABYTE } from "./formats.ts";
import type { Answer, Limits, Request } from "./process/messages.ts";
import type { RawPage } from "./read-page.ts";

// A few kilobytes can keep a parser busy for minutes, or inflate to gigabytes. So pages are read in another process,
// which is killed at a limit. A thread would not do: its memory limits leave out buffers.

const MAX_MEGABYTES = 700;
/** Well under the limit, so that garbage is collected before it counts against a page. */
const HEAP_MEGABYTES = 560;
/** A process that has grown past this is replaced, so that the next page has room. */
const REUSABLE_BYTES = 300 * MEGABYTE;
const SECONDS = { least: 5, perMegabyte: 15, most: 30 };
const IDLE_MS = 10 * SECOND_MS;

/** The built file, also when this one runs from source. */
const PROGRAM = packagePath("dist/mcp-servers/knowledge/reading/process/main.js");

function limitsFor({ format, bytes }: RawPage): Limits {
  const bySize = Math.round(SECONDS.least + (SECONDS.perMegabyte * bytes.length) / MEGABYTE);
  // A PDF is compressed, so its size says little.
  const seconds = format === "pdf" ? SECONDS.most : Math.min(bySize, SECONDS.most);
  return { seconds, megabytes: MAX_MEGABYTES };
}

class ReadingProcess {
  private readonly child: ChildProcess;
  private readonly reasons: Socket;
  private reason = "";
  private idle: NodeJS.Timeout | undefined;

  constructor() {
    this.child = fork(PROGRAM, {
      execArgv: [`--max-old-space-size=${HEAP_MEGABYTES}`],
      serialization: "advanced",
      stdio: ["ignore", "ignore", "ignore", "ipc", "pipe"],
    });
    this.reasons = this.child.stdio[4] as Socket;
    this.reasons.unref().on("data", (text) => {
      this.reason ||= String(text);
    });
  }

  get isUsable(): boolean {
    return this.child.connected && !this.child.killed;
  }

  async read(request: Request): Promise<HelpPage | null> {
    this.setBusy(true);
    const answer = await this.ask(request).finally(() => this.setBusy(false));
    if (answer.residentBytes > REUSABLE_BYTES) this.child.kill();
    if ("reason" in answer) throw new Error(answer.reason);
    return answer.page;
  }

  private async ask(request: Request): Promise<Answer> {
    const done = new AbortController();
    try {
      const answered = once(this.child, "message", done).then(([answer]) => answer as Answer);
      const ended = once(this.child, "close", done).then(([code, signal]) => signal ?? `exit code ${code}`);
      // A failure to send shows as the end of the process.
      this.child.send(request, () => {});
      const first = await Promise.race([answered, ended]).catch((error: unknown) => {
        throw new SetupError(`Cannot start the process that reads pages: ${errorText(error)}.`);
      });
      if (typeof first === "object") return first;
      throw new Error(this.reason || endingReason(first));
    } finally {
      done.abort();
    }
  }

  /** An idle process neither keeps a command from ending nor stays beside a server. */
  private setBusy(isBusy: boolean): void {
    for (const handle of [this.child, this.child.channel, this.reasons]) handle?.[isBusy ? "ref" : "unref"]();
    clearTimeout(this.idle);
    if (!isBusy) this.idle = setTimeout(() => this.child.kill(), IDLE_MS).unref();
  }
}

function endingReason(ending: string): string {
  // Node aborts when its heap is full.
  return ending === "SIGABRT"
    ? `reading it takes more than the limit of ${MAX_MEGABYTES} MB of memory`
    : `the process that read it ended with ${ending}`;
}

const oneAtATime = pLimit(1);
let reader: ReadingProcess | undefined;

/** `readPage`, under limits on time and memory. A page that passes one fails with the reason, and harms no other. */
export function readPageWithinLimits(raw: RawPage, limits = limitsFor(raw)): Promise<HelpPage | null> {
  return oneAtATime(() => {
    if (!reader?.isUsable) reader = new ReadingProcess();
    return reader.read({ raw, limits });
  });
}
