-- Answers that a lead has published. Anyone may be given them.
create table saved_answers (
  id integer primary key generated always as identity,
  -- The ways to ask for it, one on each line.
  questions text not null,
  -- Markdown.
  answer text not null,
  saved_by text,
  saved_by_name text,
  -- The help pages whose answers it corrects, each by its address or else its path.
  corrects text[] not null default '{}',
  saved_at timestamptz not null default now()
);

-- For the search. `version` changes with any write, also an erasure's.
create view published_answers as
  select id, questions, answer, corrects, saved_at, id || ':' || xmin as version from saved_answers;

-- What a lead was shown in chat. An edit makes a new row, so a press publishes only the words above its button.
create table answer_previews (
  id uuid primary key default gen_random_uuid(),
  questions text not null,
  answer text not null,
  origin jsonb not null,
  -- Of the saved answers that it said it would replace.
  version text not null,
  status text not null default 'open' check (status in ('open', 'edited', 'published', 'discarded')),
  created_at timestamptz not null default now()
);

-- Set once a saved answer has closed this gap.
alter table help_questions add column saved_answer_id integer references saved_answers on delete set null;
create index on help_questions (saved_answer_id) where saved_answer_id is not null;
