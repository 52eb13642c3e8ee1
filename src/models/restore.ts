import type { Traces } from "../infra/postgres/traces.ts";

export const MODEL_TRACES: Traces = {
  "public.model_usage": {
    putBack: `insert into model_usage as used select * from kept
      on conflict (day, model) do update set calls = used.calls + excluded.calls, tokens = used.tokens + excluded.tokens,
        input_tokens = used.input_tokens + excluded.input_tokens, output_tokens = used.output_tokens + excluded.output_tokens`,
  },
};
