import type { z } from "zod";
import type { ToolDescription } from "../domain/tools.ts";
import { metrics } from "../infra/metrics.ts";
import { one, type Sql } from "../infra/postgres/database.ts";
import { SECOND_MS } from "../infra/time.ts";
import { type Budget, type ChatAnswer, type ChatMessage, type ChatModel, ModelError } from "./chat-model.ts";

const FAILURES_TO_OPEN_CIRCUIT = 3;
const CIRCUIT_OPEN_MS = 30 * SECOND_MS;
const TODAY = "(now() at time zone 'UTC')::date";

/**
 * Counts a model's tokens against the day's cap, which all processes share, and is its circuit breaker:
 * while a model keeps failing, turns fall back at once instead of each waiting out its deadline.
 */
export class GuardedModel implements ChatModel {
  readonly name: string;
  private readonly model: ChatModel;
  private readonly sql: Sql;
  private readonly dailyTokens: number | undefined;
  private failures = 0;
  private circuitOpenUntil = 0;

  constructor(model: ChatModel, sql: Sql, dailyTokens: number | undefined) {
    this.name = model.name;
    this.model = model;
    this.sql = sql;
    this.dailyTokens = dailyTokens;
  }

  chat(messages: ChatMessage[], tools: ToolDescription[], budget: Budget): Promise<ChatAnswer> {
    return this.guard(budget, (counted) => this.model.chat(messages, tools, counted));
  }

  extract<Value>(messages: ChatMessage[], schema: z.ZodType<Value>, budget: Budget): Promise<Value> {
    return this.guard(budget, (counted) => this.model.extract(messages, schema, counted));
  }

  async check(): Promise<string | null> {
    return (await this.whyUnavailable().catch(() => null)) ?? this.model.check();
  }

  private async whyUnavailable(): Promise<string | null> {
    if (performance.now() < this.circuitOpenUntil)
      return "the model is paused after repeated failures (circuit open)";
    if (this.dailyTokens === undefined) return null;
    const { spent } = await one<{ spent: number }>(
      this.sql,
      `select coalesce(sum(tokens), 0)::float as spent from model_usage where day = ${TODAY}`,
    );
    return spent >= this.dailyTokens ? "today's OPENAI_DAILY_TOKENS are used up" : null;
  }

  private async guard<Result>(budget: Budget, call: (counted: Budget) => Promise<Result>): Promise<Result> {
    const obstacle = await this.whyUnavailable();
    if (obstacle) throw new ModelError(obstacle);
    // Half open: this one call finds out whether the model is back, while the others go on without it.
    if (this.failures >= FAILURES_TO_OPEN_CIRCUIT)
      this.circuitOpenUntil = performance.now() + CIRCUIT_OPEN_MS;

    const spent: number[] = [];
    const spend = (tokens: number): void => {
      spent.push(tokens);
      metrics.modelTokens.inc({ model: this.name }, tokens);
      budget.spend(tokens);
    };
    try {
      const result = await call({ deadline: budget.deadline, spend });
      metrics.modelCalls.inc({ model: this.name, outcome: "ok" });
      this.noteOutage(false);
      return result;
    } catch (error) {
      metrics.modelCalls.inc({ model: this.name, outcome: "failed" });
      this.noteOutage(error instanceof ModelError && !error.isBadOutput);
      throw error;
    } finally {
      if (spent.length > 0) await this.record(spent);
    }
  }

  private noteOutage(isOutage: boolean): void {
    this.failures = isOutage ? this.failures + 1 : 0;
    this.circuitOpenUntil =
      this.failures >= FAILURES_TO_OPEN_CIRCUIT ? performance.now() + CIRCUIT_OPEN_MS : 0;
  }

  private async record(spent: number[]): Promise<void> {
    await this.sql.query(
      `insert into model_usage as used values (${TODAY}, $1, $2, $3)
       on conflict (day, model) do update set calls = used.calls + excluded.calls, tokens = used.tokens + excluded.tokens`,
      [this.name, spent.length, spent.reduce((total, tokens) => total + tokens, 0)],
    );
  }
}
