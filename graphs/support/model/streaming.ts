import type { ShowWords } from "../../../src/domain/turn.ts";
import { SECOND_MS } from "../../../src/infra/time.ts";
import type { OnWords } from "../../../src/models/chat-model.ts";
import { wholeSentenceStarts } from "../checks/text.ts";

/** A model may say a few words before it calls a tool. One that writes on for this long is giving its answer. */
const PREAMBLE_MS = 800;
/** The strictest platform takes about one update a second. */
const PACE_MS = SECOND_MS;
/** Code and tags at the start may be a tool call written out, which is no answer. */
const NOT_PROSE = /^(?:[{<]|\[\s*\{|```)/;

/** Shows the model's answer as it is written, each sentence only after it has passed the checks. */
export class AnswerStream {
  private readonly show: ShowWords;
  private readonly passesChecks: (text: string) => Promise<boolean>;
  private shown = "";
  private isOver = false;
  private showing: Promise<void> | null = null;
  private dueAt: number | null = null;

  constructor(show: ShowWords, passesChecks: (text: string) => Promise<boolean>) {
    this.show = show;
    this.passesChecks = passesChecks;
  }

  /** For the model's next call. Words that were shown from an earlier one cannot be taken back, so that ends it. */
  async listen(): Promise<OnWords | undefined> {
    await this.showing;
    this.dueAt = null;
    this.isOver = this.shown !== "";
    return this.isOver ? undefined : (soFar) => this.hear(soFar);
  }

  async stop(): Promise<void> {
    this.isOver = true;
    await this.showing;
  }

  hasShownStartOf(answer: string): boolean {
    return this.shown !== "" && answer.startsWith(this.shown);
  }

  /** For an answer that fails a check: what was shown of it, and any further sentences before the first that fails. */
  async checkedStartOf(answer: string): Promise<string> {
    let checked = this.shown;
    for (const start of wholeSentenceStarts(answer).filter(({ length }) => length > this.shown.length)) {
      if (!(await this.passesChecks(start))) break;
      checked = start;
    }
    return checked;
  }

  private hear(soFar: string): void {
    if (this.isOver || this.showing || !soFar || NOT_PROSE.test(soFar)) return;
    this.dueAt ??= performance.now() + PREAMBLE_MS;
    if (performance.now() < this.dueAt) return;
    const text = wholeSentenceStarts(soFar).at(-1) ?? "";
    if (text.length <= this.shown.length) return;
    this.showing = this.showIfSound(text).finally(() => {
      this.showing = null;
      this.dueAt = performance.now() + PACE_MS;
    });
  }

  /** All of it is checked each time, since a later sentence can change what an earlier one says. */
  private async showIfSound(text: string): Promise<void> {
    const isSound = text.startsWith(this.shown) && (await this.passesChecks(text).catch(() => false));
    if (isSound && !this.isOver && (await this.show(text))) this.shown = text;
    else this.isOver = true;
  }
}
