import {
  type Budget,
  type ChatModel,
  ModelError,
  type Notice,
  type Usage,
} from "../../src/models/chat-model.ts";

export interface Models {
  main: ChatModel;
  /** A cheaper one for routing, or the main one again. */
  router: ChatModel;
}

/** The models for one turn: all calls share one deadline, and after an outage the turn goes on without that model. */
export class TurnModel {
  /** A model is configured, but gave no usable answer. */
  hasFailed = false;
  private readonly models: Models | null;
  private readonly down = new Set<ChatModel>();
  private readonly deadline: number;
  private answeredBy: string | null = null;
  private problem: string | null;
  private tokens = 0;
  private readonly notices = new Set<string>();

  constructor(models: Models | null, limitMs: number) {
    this.models = models;
    this.deadline = Date.now() + limitMs;
    this.problem = models ? null : "no model is configured";
  }

  /** A question of the data takes more calls than any other turn, and gets four times as long. */
  forAnalysis(): TurnModel {
    return new TurnModel(this.isAvailable ? this.models : null, 4 * (this.deadline - Date.now()));
  }

  get isAvailable(): boolean {
    return this.models !== null && !this.down.has(this.models.main);
  }

  /** Null when there is no model, or it failed. */
  async use<Result>(
    role: keyof Models,
    work: (model: ChatModel, budget: Budget) => Promise<Result>,
  ): Promise<Result | null> {
    const model = this.models?.[role];
    if (!model || this.down.has(model)) return null;
    const spend = ({ input, output }: Usage): void => {
      this.tokens += input + output;
    };
    const note = ({ text }: Notice): void => {
      this.notices.add(text);
    };
    try {
      const result = await work(model, { deadline: this.deadline, spend, note });
      this.answeredBy = model.name;
      this.problem = null;
      return result;
    } catch (error) {
      if (!(error instanceof ModelError)) throw error;
      this.hasFailed = true;
      this.problem = `${error.message} (${model.name})`;
      if (!error.isBadOutput) this.down.add(model);
      return null;
    }
  }

  /** For the trace: the model that answered since this was last asked, or why none did, any notices, and the tokens spent. */
  takeReport(): { model: string; tokens: number } {
    const { problem, answeredBy, tokens } = this;
    this.answeredBy = null;
    this.tokens = 0;
    const outcome = problem ? `none: ${problem}` : (answeredBy ?? `${this.models?.main.name} (not needed)`);
    const model = [outcome, ...this.notices].join("; ");
    this.notices.clear();
    return { model, tokens };
  }
}
