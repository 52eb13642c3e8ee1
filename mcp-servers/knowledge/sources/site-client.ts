import { setTimeout as sleep } from "node:timers/promises";
import pLimit from "p-limit";
import { SetupError } from "../../../src/domain/errors.ts";
import { backoffMs, MINUTE_MS, SECOND_MS } from "../../../src/infra/time.ts";
import { Busy, type Download, download, type SizeLimit } from "./download.ts";

/** Doubling from a second, so many outlast a limit that is counted by the minute. */
const MAX_WAITS = 6;
/** For one address, all its waits together. */
const MAX_WAIT_MS = 2 * MINUTE_MS;

export interface WaitOptions {
  /** Hears a sentence for the operator as each wait begins. */
  onWait?: ((notice: string) => void) | undefined;
  /** The first wait for a site that names none. */
  firstWaitMs?: number;
}

type Request = () => Promise<Download>;

function inSeconds(ms: number): string {
  return `${Math.ceil(ms / SECOND_MS)} s`;
}

function asBusy(error: unknown): Busy {
  if (error instanceof Busy) return error;
  throw error;
}

/** The requests of one sync to one site. When the site tells one of them to wait, all wait. */
export class SiteClient {
  readonly origin: string;
  /** Set once the site is given up on. Nothing is sent after that. */
  failure: SetupError | undefined;
  private readonly options: WaitOptions;
  /** Refused requests are repeated one at a time and ahead of new ones, so that none loses every race. */
  private readonly inTurn = pLimit(1);
  private resumeAt = 0;
  private lastPage: Request | undefined;

  constructor(origin: string, options: WaitOptions) {
    this.origin = origin;
    this.options = options;
  }

  async get(url: URL, limit: SizeLimit): Promise<Download> {
    const request: Request = () => download(url, this.origin, limit);
    await this.inTurn(() => this.ready());
    const answer = await request().catch(asBusy);
    if (!(answer instanceof Busy)) return answer;
    this.holdBack(answer, 1);
    return this.inTurn(() => this.repeat(request, answer));
  }

  async getPage(url: URL, limit: SizeLimit): Promise<Download> {
    const page = await this.get(url, limit);
    this.lastPage = () => download(page.url, this.origin, limit);
    return page;
  }

  private async repeat(request: Request, refusal: Busy): Promise<Download> {
    let answer: Download | Busy = refusal;
    let waitedMs = 0;
    for (let tries = 1; answer instanceof Busy; tries++) {
      if (this.failure) throw this.failure;
      const waitMs = this.waitFor(answer, tries);
      // 503 is also what one broken page answers, and that must not hold up the rest.
      if (answer.status === 503 && (tries > 1 || waitMs > MAX_WAIT_MS) && (await this.servesPages()))
        return request();
      if (waitMs > MAX_WAIT_MS)
        this.giveUp(
          answer,
          `asks for a wait of ${inSeconds(waitMs)}, over the limit of ${inSeconds(MAX_WAIT_MS)}`,
        );
      if (tries > MAX_WAITS || waitedMs + waitMs > MAX_WAIT_MS)
        this.giveUp(answer, `still refuses after ${tries} tries and ${inSeconds(waitedMs)} of waiting`);
      if (tries > 1) this.holdBack(answer, tries);
      await this.ready();
      waitedMs += waitMs;
      answer = await request().catch(asBusy);
    }
    return answer;
  }

  private waitFor({ askedMs }: Busy, tries: number): number {
    return askedMs ?? backoffMs(tries, this.options.firstWaitMs);
  }

  private holdBack(refusal: Busy, tries: number): void {
    const waitMs = this.waitFor(refusal, tries);
    if (waitMs > MAX_WAIT_MS || this.failure) return;
    const now = Date.now();
    if (this.resumeAt <= now)
      this.options.onWait?.(`${this.origin} answered ${refusal.statusText}. Waiting ${inSeconds(waitMs)}.`);
    this.resumeAt = Math.max(this.resumeAt, now + waitMs);
  }

  private async ready(): Promise<void> {
    if (this.failure) throw this.failure;
    // A request that was already on its way may lengthen the wait.
    while (Date.now() < this.resumeAt) await sleep(this.resumeAt - Date.now());
  }

  /** Whether a page that was served before still is. A sitemap would not tell, as it is often a static file. */
  private async servesPages(): Promise<boolean> {
    return Boolean(await this.lastPage?.().catch(() => null));
  }

  private giveUp({ statusText }: Busy, reason: string): never {
    this.failure = new SetupError(
      `${this.origin} answered ${statusText}, and ${reason}. No page was changed. Sync again later, or have the site let the user agent Deskhand through.`,
    );
    throw this.failure;
  }
}
