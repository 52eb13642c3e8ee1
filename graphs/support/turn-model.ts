import { type ChatModel, ModelError } from "../../src/models/chat-model.ts";

/** The model for one turn: all calls share one deadline, and after an outage the turn goes on without it. */
export class TurnModel {
  /** A model is configured, but gave no usable answer. */
  hasFailed = false;
  private model: ChatModel | null;
  private readonly deadline: number;
  private used = false;
  private problem: string | null;

  constructor(model: ChatModel | null, limitMs: number) {
    this.model = model;
    this.deadline = Date.now() + limitMs;
    this.problem = model ? null : "no model is configured";
  }

  get isAvailable(): boolean {
    return this.model !== null;
  }

  /** Null when there is no model, or it failed. */
  async use<Result>(work: (model: ChatModel, deadline: number) => Promise<Result>): Promise<Result | null> {
    if (!this.model) return null;
    try {
      const result = await work(this.model, this.deadline);
      this.used = true;
      this.problem = null;
      return result;
    } catch (error) {
      if (!(error instanceof ModelError)) throw error;
      this.hasFailed = true;
      this.problem = `${error.message} (${this.model.name})`;
      if (!error.isBadOutput) this.model = null;
      return null;
    }
  }

  /** For the trace: the model's name if it answered since this was last asked, or why not. */
  takeReport(): string {
    const report = this.problem
      ? `none: ${this.problem}`
      : `${this.model?.name}${this.used ? "" : " (not needed)"}`;
    this.used = false;
    return report;
  }
}
