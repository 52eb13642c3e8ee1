-- They are priced apart. What was used before this migration is in `tokens` alone, and has no cost.
alter table model_usage
  add column input_tokens bigint not null default 0,
  add column output_tokens bigint not null default 0;

-- The policy's `prices`, copied here so that SQL can count in them. Each is for a million tokens.
create table model_prices (
  model text primary key,
  input numeric not null,
  output numeric not null,
  currency text not null
);

create or replace view reporting.model_use as
  select day, model, calls, tokens,
         case when input_tokens + output_tokens > 0 then input_tokens end as input_tokens,
         case when input_tokens + output_tokens > 0 then output_tokens end as output_tokens,
         case when input_tokens + output_tokens > 0 then (input_tokens * input + output_tokens * output) / 1000000 end as cost,
         currency,
         case when currency is null then tokens else tokens - input_tokens - output_tokens end as unpriced_tokens
  from model_usage left join model_prices using (model);

comment on view reporting.model_use is 'Calls, tokens and cost for each model and day';
comment on column reporting.model_use.input_tokens is 'Prompt tokens; null where only the total was stored';
comment on column reporting.model_use.output_tokens is 'Completion and reasoning tokens; null where only the total was stored';
comment on column reporting.model_use.cost is 'Money, at the policy''s present prices. Null is unknown, not free';
comment on column reporting.model_use.currency is 'Of the cost; null when the policy has no price for the model';
comment on column reporting.model_use.unpriced_tokens is 'Tokens that the cost leaves out, for lack of a price or because only their total was stored';
