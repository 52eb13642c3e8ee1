-- Answers that a lead has published. Anyone may be given them.
create table saved_answers (
  id integer primary key generated always as identity,
  -- The ways to ask for it, one on each line.
  questions text not null,
  -- Markdown.
  answer text not null,
  saved_by text,
  saved_by_name text,
  -- Whose messages the questions came from, so that an erasure can find their names here.
  askers text[] not null default '{}',
  saved_at timestamptz not null default now()
);

-- What a lead was shown in chat. An edit makes a new row, so a press publishes only the words above its button.
create table answer_previews (
  id uuid primary key default gen_random_uuid(),
  questions text not null,
  answer text not null,
  origin jsonb not null,
  status text not null default 'open' check (status in ('open', 'edited', 'published', 'discarded')),
  created_at timestamptz not null default now()
);

-- The bot's answers in whose place a lead has published another.
create table corrected_turns (
  turn_id uuid primary key references turns on delete cascade,
  created_at timestamptz not null default now()
);

create view answer_corrections as select turn_id, created_at from corrected_turns;

-- Set once a saved answer has closed this gap.
alter table help_questions add column saved_answer_id integer references saved_answers on delete set null;
create index on help_questions (saved_answer_id) where saved_answer_id is not null;
