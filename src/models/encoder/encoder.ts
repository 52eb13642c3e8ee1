import { EventEmitter, once } from "node:events";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { errorText } from "../../domain/text.ts";
import { MINUTE_MS, within } from "../../infra/time.ts";
import { type Lesson, learnByMeaning, type ReadMeaning } from "../classifier/by-meaning.ts";
import { type Embedder, unitVector } from "../embedder.ts";
import { cacheFolder, fetchInto, wholeCopy } from "./cache.ts";
import { type EncoderChoice, type HubModel, nameOf } from "./choice.ts";
import { EncoderProcess } from "./encoder-process.ts";
import { filesIn, type ModelFiles } from "./files.ts";

const RETRY_MS = 10 * MINUTE_MS;
/** Progress is told in so many steps. */
const STEPS = 10;

type Stage = "loading" | "asking the hub" | "downloading" | "learning" | "ready" | "failed";

export interface EncoderOptions {
  choice: EncoderChoice;
  cacheDir: string;
  hubUrl: string;
  /** What it is to classify, besides embedding. */
  lessons: Lesson[];
  /** Hears of progress and of trouble, in a sentence. */
  tell(news: string, isTrouble: boolean): void;
  retryMs?: number;
}

/** The local encoder. It gets ready in the background; until then, and after a failure, the bot goes by words. */
export class Encoder implements Embedder {
  /** As the operator knows it. */
  readonly model: string;
  stage: Stage = "loading";
  /** Why it failed. */
  problem: string | null = null;
  private readonly options: EncoderOptions;
  private readonly changes = new EventEmitter();
  private readonly closing = new AbortController();
  private readonly learned = new Map<string, ReadMeaning>();
  private running: EncoderProcess | null = null;
  private work: Promise<void>;
  private retry: NodeJS.Timeout | undefined;
  private lastNews = "";

  constructor(options: EncoderOptions) {
    this.options = options;
    this.model = nameOf(options.choice);
    this.work = this.run();
  }

  get isReady(): boolean {
    return this.stage === "learning" || this.stage === "ready";
  }

  get name(): string {
    return this.isReady && this.running ? this.running.name : "no encoder";
  }

  async embed(texts: string[], signal?: AbortSignal): Promise<number[][]> {
    if (!this.isReady || !this.running) throw new Error(this.problem ?? "it is not ready");
    return this.running.embed(texts, signal);
  }

  /** Reads by one of the lessons, once that is learnt. */
  readerOf(lesson: string): ReadMeaning {
    return async (text) => (await this.learned.get(lesson)?.(text)) ?? null;
  }

  /** Resolves when it is ready or has failed. */
  settled(): Promise<void> {
    return this.leaves("loading", "asking the hub", "downloading", "learning");
  }

  /** The same, but it waits for no download and no learning, and only so long for the hub to answer. */
  async settledOrSlow(hubPatienceMs: number): Promise<void> {
    await this.leaves("loading");
    await within(hubPatienceMs, this.leaves("asking the hub")).catch(() => {});
  }

  private async leaves(...stages: Stage[]): Promise<void> {
    while (stages.includes(this.stage)) await once(this.changes, "stage");
  }

  async close(): Promise<void> {
    this.closing.abort();
    this.enter("failed");
    clearTimeout(this.retry);
    this.running?.close();
    await this.work;
  }

  /** Lasts as long as the process does. */
  private async run(): Promise<void> {
    try {
      const { choice } = this.options;
      const files = "folder" in choice ? await filesIn(choice.folder) : await this.fromHub(choice);
      this.closing.signal.throwIfAborted();
      this.running = new EncoderProcess(files);
      unitVector((await this.running.embed(["help"]))[0]);
      for (const lesson of this.options.lessons) await this.learn(this.running, lesson);
      this.problem = null;
      this.enter("ready");
      this.tell("is ready");
      this.fail(await this.running.ended);
    } catch (error) {
      this.fail(errorText(error));
    }
  }

  private async fromHub(model: HubModel): Promise<ModelFiles> {
    const { cacheDir, hubUrl } = this.options;
    const folder = cacheFolder(cacheDir, model);
    const kept = await wholeCopy(folder);
    if (kept) return kept;
    if (existsSync(folder)) this.tell(`has a damaged copy in ${folder}, which must be fetched again`, true);
    this.enter("asking the hub");
    return fetchInto(folder, model, {
      hubUrl,
      signal: this.closing.signal,
      onProgress: (done, total) => this.advance("downloading", done / total, `${Math.ceil(total / 1e6)} MB`),
    });
  }

  private async learn(running: EncoderProcess, lesson: Lesson): Promise<void> {
    const reader = await learnByMeaning(running, lesson, {
      cacheDir: join(this.options.cacheDir, "meanings", running.id),
      onProgress: (done, total) => this.advance("learning", done / total, `the examples of ${lesson.name}`),
    });
    this.learned.set(lesson.name, reader);
  }

  private fail(problem: string): void {
    this.running?.close();
    this.learned.clear();
    this.problem = problem;
    this.enter("failed");
    if (this.closing.signal.aborted) return;
    this.tell(`is not in use: ${problem}. The bot goes on without it; see docs/encoder.md`, true);
    this.retry = setTimeout(() => {
      this.work = this.run();
    }, this.options.retryMs ?? RETRY_MS).unref();
  }

  private advance(stage: Stage, share: number, what: string): void {
    this.enter(stage);
    this.tell(`is ${stage} ${what}: ${(Math.floor(share * STEPS) * 100) / STEPS}%`);
  }

  private enter(stage: Stage): void {
    this.stage = stage;
    this.changes.emit("stage");
  }

  private tell(news: string, isTrouble = false): void {
    if (news !== this.lastNews) this.options.tell(`The encoder ${this.model} ${news}.`, isTrouble);
    this.lastNews = news;
  }
}
