-- What became of questions for the help pages.
create table help_questions (
  id bigint primary key generated always as identity,
  turn_id uuid not null references turns on delete cascade,
  question text not null,
  outcome text not null check (outcome in ('unanswered', 'helpful', 'unhelpful')),
  created_at timestamptz not null default now()
);
create index on help_questions (turn_id);

create table model_usage (
  -- In UTC.
  day date,
  model text,
  calls integer not null,
  tokens bigint not null,
  primary key (day, model)
);
