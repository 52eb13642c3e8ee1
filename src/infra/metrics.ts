import { Counter, Histogram, Registry } from "prom-client";

/** What this process has done. No label holds an id or a text. */
export const processMetrics = new Registry();

function counter<Label extends string>(name: string, help: string, ...labelNames: Label[]): Counter<Label> {
  return new Counter({ name: `deskhand_${name}_total`, help, labelNames, registers: [processMetrics] });
}

export const metrics = {
  messages: counter("messages", "Messages stored for the bot", "platform"),
  turns: counter(
    "turns",
    "Attempts at a turn: answered, silent, failed (set aside) or error (to be tried again)",
    "outcome",
  ),
  posts: counter("posts", "Attempts at a post: sent, retry, unknown or refused", "platform", "outcome"),
  modelCalls: counter("model_calls", "Calls to a model: ok or failed", "model", "outcome"),
  modelTokens: counter("model_tokens", "Tokens spent", "model"),
  turnSeconds: new Histogram({
    name: "deskhand_turn_seconds",
    help: "From the start of an attempt at a turn to its end",
    buckets: [0.025, 0.1, 0.25, 1, 2, 4, 8, 15, 30],
    registers: [processMetrics],
  }),
};
