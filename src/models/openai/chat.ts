import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import type { ToolDescription } from "../../domain/tools.ts";
import { backoffMs, HOUR_MS } from "../../infra/time.ts";
import {
  type Budget,
  type ChatAnswer,
  type ChatMessage,
  type ChatModel,
  ModelError,
  type OnWords,
} from "../chat-model.ts";
import { hasUnopenedReasoning, readAnswer, usageOf, withoutReasoning, wordsOf } from "./answer.ts";
import { type Completion, type Server, send } from "./client.ts";
import { CONTEXT_ADVICE, CutDetector, sizeOf } from "./context.ts";
import { readFailure, refusalError, retryAfterMs } from "./errors.ts";
import { readJson, readProse } from "./limits.ts";
import { listingProblem } from "./listing.ts";
import { maskRefusal } from "./masking.ts";
import { type Remedy, remediesFor } from "./remedies.ts";
import { type Dialect, firstDialect, type Question, type Request, shapeRequest } from "./request.ts";
import { answerSchema } from "./schemas.ts";
import type { Refusal } from "./transport.ts";

const SHORTENING_LASTS_MS = HOUR_MS;
const MAX_ATTEMPTS = 3;
const FIRST_BACKOFF_MS = 250;
/** For one call. Each of a plug-in's tools may need its own. */
const MAX_REMEDIES = 50;

export interface OpenAiSettings extends Server {
  reasoningEffort?: string | undefined;
}

/** The first remedy that leads to a request which has not been refused yet. */
function nextRemedy(
  question: Question,
  dialect: Dialect,
  refusal: Refusal,
  refused: Request[],
): Remedy | undefined {
  return remediesFor(refusal, shapeRequest(question, dialect), dialect).find(({ change }) => {
    const mended = shapeRequest(question, { ...dialect, ...change });
    return !refused.some((request) => isDeepStrictEqual(request, mended));
  });
}

/** Any server that speaks OpenAI's chat completions. */
export class OpenAiChat implements ChatModel {
  readonly name: string;
  private readonly settings: OpenAiSettings;
  private readonly cuts = new CutDetector();
  private dialect: Dialect;
  private shortenedAt = 0;
  private hasAnswered = false;

  constructor(settings: OpenAiSettings) {
    this.name = settings.model;
    this.settings = settings;
    this.dialect = firstDialect(settings.reasoningEffort);
  }

  async chat(
    messages: ChatMessage[],
    tools: ToolDescription[],
    budget: Budget,
    onWords?: OnWords,
  ): Promise<ChatAnswer> {
    const listener = onWords && ((soFar: string) => onWords(readProse(withoutReasoning(soFar))));
    const completion = await this.complete({ messages, tools, onWords: listener }, budget);
    if (hasUnopenedReasoning(completion)) this.dialect = { ...this.dialect, canStream: false };
    return readAnswer(completion);
  }

  async extract<Value>(messages: ChatMessage[], schema: z.ZodType<Value>, budget: Budget): Promise<Value> {
    const { $schema: _, ...jsonSchema } = z.toJSONSchema(schema);
    // Some servers hold the output to the schema without showing it to the model.
    const ask = `Answer with only JSON of this schema: ${JSON.stringify(jsonSchema)}`;
    const repair: ChatMessage = {
      role: "user",
      content: "That was not valid. Answer again, with only the JSON.",
    };
    const prompt = messages.map((message, index) =>
      index === 0 ? { ...message, content: `${message.content}\n\n${ask}` } : message,
    );

    for (const attempt of [prompt, [...prompt, repair]]) {
      const question = { messages: attempt, tools: [], schema: answerSchema(jsonSchema) };
      const parsed = schema.safeParse(readJson(wordsOf(await this.complete(question, budget))));
      if (parsed.success) return parsed.data;
    }
    throw new ModelError("the model's answer was not the JSON asked for", true);
  }

  check(): Promise<string | null> {
    return listingProblem(this.settings, this.hasAnswered);
  }

  /** The only layer that retries, and never past the deadline. Remedies are kept only once they have led to an answer. */
  private async complete(question: Question, budget: Budget): Promise<Completion> {
    const mask = (text: string): string => maskRefusal(text, question.messages, this.settings.apiKey);
    const remedies: Remedy[] = [];
    // One dense message can set a limit that is too low for all others, and a server can be given more room.
    if (Date.now() - this.shortenedAt > SHORTENING_LASTS_MS)
      this.dialect = { ...this.dialect, maxBytes: Number.POSITIVE_INFINITY };
    const refused: Request[] = [];
    const mended = (): Dialect => Object.assign({}, this.dialect, ...remedies.map(({ change }) => change));
    for (let attempt = 1; ; ) {
      const dialect = mended();
      const request = shapeRequest(question, dialect);
      const signal = AbortSignal.timeout(Math.max(budget.deadline - Date.now(), 0));
      const outcome = await send(this.settings, request, signal, question.onWords).catch((thrown) =>
        readFailure(thrown, question.messages),
      );
      if ("answer" in outcome) {
        this.dialect = mended();
        if (remedies.some(({ change }) => change.maxBytes)) this.shortenedAt = Date.now();
        for (const { notice } of remedies) budget.note?.(notice);
        this.account(request, outcome, budget);
        return outcome;
      }
      if (signal.aborted)
        throw new ModelError("the model did not answer in time; OPENAI_TIMEOUT_SECONDS sets the limit");

      const isRefusal = !(outcome instanceof ModelError);
      const remedy =
        isRefusal &&
        remedies.length < MAX_REMEDIES &&
        nextRemedy(question, dialect, outcome, [...refused, request]);
      if (remedy) {
        const text = `${remedy.notice.text} (the server said: ${mask(outcome.message) || outcome.status})`;
        remedies.push({ ...remedy, notice: { ...remedy.notice, text } });
        refused.push(request);
        continue;
      }
      const askedMs = retryAfterMs(outcome);
      const pauseMs = Math.max(askedMs ?? 0, backoffMs(attempt, FIRST_BACKOFF_MS));
      if (askedMs === null || attempt++ === MAX_ATTEMPTS || Date.now() + pauseMs >= budget.deadline)
        throw isRefusal ? refusalError(outcome, mask) : outcome;
      await sleep(pauseMs);
    }
  }

  /** Counts an answer's tokens, and heeds what they show of the server's context. */
  private account(request: Request, completion: Completion, budget: Budget): void {
    this.hasAnswered = true;
    const bytes = sizeOf(request);
    const usage = usageOf(completion, bytes);
    budget.spend(usage);
    const cut = this.cuts.observe(bytes, usage.input);
    if (!cut) return;
    if (cut.maxBytes) {
      this.dialect = { ...this.dialect, maxBytes: cut.maxBytes };
      this.shortenedAt = Date.now();
    }
    const text = `the server read only ${usage.input} tokens, and seems to have cut the prompt; ${CONTEXT_ADVICE}`;
    budget.note?.({ text, isLoss: true });
  }
}
