import type { z } from "zod";
import type { ToolDescription } from "../domain/tools.ts";
import type { Log } from "../infra/log.ts";
import { metrics } from "../infra/metrics.ts";
import { one, type Sql } from "../infra/postgres/database.ts";
import { SECOND_MS } from "../infra/time.ts";
import {
  type Budget,
  type ChatAnswer,
  type ChatMessage,
  type ChatModel,
  ModelError,
  ModelRefusal,
  type Notice,
  type OnWords,
  type Usage,
} from "./chat-model.ts";
import type { Refusals } from "./refusals.ts";

const FAILURES_TO_OPEN_CIRCUIT = 3;
const CIRCUIT_OPEN_MS = 30 * SECOND_MS;
const TODAY = "(now() at time zone 'UTC')::date";

export interface Guards {
  sql: Sql;
  log: Log;
  dailyTokens: number | undefined;
  /** Shared by the models of one server, so that readiness hears of them all. */
  refusals: Refusals;
}

/**
 * Counts a model's tokens against the day's cap, which all processes share, and is its circuit breaker:
 * while a model keeps failing, turns fall back at once instead of each waiting out its deadline.
 * It also logs what the server refuses.
 */
export class GuardedModel implements ChatModel {
  readonly name: string;
  private readonly model: ChatModel;
  private readonly guards: Guards;
  private failures = 0;
  private circuitOpenUntil = 0;

  constructor(model: ChatModel, guards: Guards) {
    this.name = model.name;
    this.model = model;
    this.guards = guards;
  }

  chat(
    messages: ChatMessage[],
    tools: ToolDescription[],
    budget: Budget,
    onWords?: OnWords,
  ): Promise<ChatAnswer> {
    // Staff and customers are offered different tools.
    const kind = `${tools.length} tools, after a ${messages.at(-1)?.role} message`;
    return this.guard(kind, budget, (counted) => this.model.chat(messages, tools, counted, onWords));
  }

  extract<Value>(messages: ChatMessage[], schema: z.ZodType<Value>, budget: Budget): Promise<Value> {
    return this.guard("JSON", budget, (counted) => this.model.extract(messages, schema, counted));
  }

  async check(): Promise<string | null> {
    return (await this.whyUnavailable().catch(() => null)) ?? this.model.check();
  }

  refusalProblem(): string | null {
    return this.guards.refusals.problem();
  }

  private async whyUnavailable(): Promise<string | null> {
    const { sql, dailyTokens } = this.guards;
    if (performance.now() < this.circuitOpenUntil)
      return "the model is paused after repeated failures (circuit open)";
    if (dailyTokens === undefined) return null;
    const { spent } = await one<{ spent: number }>(
      sql,
      `select coalesce(sum(tokens), 0)::float as spent from model_usage where day = ${TODAY}`,
    );
    return spent >= dailyTokens ? "today's OPENAI_DAILY_TOKENS are used up" : null;
  }

  private async guard<Result>(
    kind: string,
    budget: Budget,
    call: (counted: Budget) => Promise<Result>,
  ): Promise<Result> {
    const obstacle = await this.whyUnavailable();
    if (obstacle) throw new ModelError(obstacle);
    // Half open: this one call finds out whether the model is back, while the others go on without it.
    if (this.failures >= FAILURES_TO_OPEN_CIRCUIT)
      this.circuitOpenUntil = performance.now() + CIRCUIT_OPEN_MS;

    const { log, refusals } = this.guards;
    const request = `${this.name}: ${kind}`;
    const spent: Usage[] = [];
    const spend = (usage: Usage): void => {
      spent.push(usage);
      metrics.modelTokens.inc({ model: this.name }, usage.input + usage.output);
      budget.spend(usage);
    };
    const note = (notice: Notice): void => {
      log.warn({ model: this.name, notice: notice.text }, "The model server needs its requests changed");
      budget.note?.(notice);
    };
    try {
      const result = await call({ deadline: budget.deadline, spend, note });
      metrics.modelCalls.inc({ model: this.name, outcome: "ok" });
      this.noteOutage(false);
      refusals.noteAnswer(request);
      return result;
    } catch (error) {
      metrics.modelCalls.inc({ model: this.name, outcome: "failed" });
      this.noteOutage(error instanceof ModelError && !error.isBadOutput);
      if (error instanceof ModelRefusal) refusals.noteRefusal(request, error);
      if (error instanceof ModelError)
        log.warn({ model: this.name, error: error.message }, "A model call failed");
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

  private async record(spent: Usage[]): Promise<void> {
    const sum = (part: keyof Usage): number => spent.reduce((total, usage) => total + usage[part], 0);
    await this.guards.sql.query(
      `insert into model_usage as used values (${TODAY}, $1, $2, $3::bigint + $4::bigint, $3, $4)
       on conflict (day, model) do update set calls = used.calls + excluded.calls, tokens = used.tokens + excluded.tokens,
         input_tokens = used.input_tokens + $3, output_tokens = used.output_tokens + $4`,
      [this.name, spent.length, sum("input"), sum("output")],
    );
  }
}
