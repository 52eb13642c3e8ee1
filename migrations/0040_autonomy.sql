-- What the bot's answers in draft mode are about: a help page, a kind of request or a procedure.
create table answer_topics (
  id integer primary key generated always as identity,
  key text not null unique,
  name text not null,
  is_automatic boolean not null default false,
  -- Grows with each decision, so that a button from before one does nothing.
  version integer not null default 1,
  -- The last decision. Only the drafts since then count towards the next.
  record_since timestamptz not null default clock_timestamp(),
  -- Only a lead's grant sets aside the complaints and corrections before it.
  granted_at timestamptz,
  -- Of all time, so that retention cannot change them.
  unchanged integer not null default 0,
  edited integer not null default 0,
  discarded integer not null default 0,
  automatic integer not null default 0
);

-- One row for each topic of each such answer. It holds no words, and has no key to what retention removes.
create table topic_answers (
  id bigint primary key generated always as identity,
  topic_id integer not null references answer_topics on delete cascade,
  turn_id uuid,
  conversation_id uuid,
  draft_id bigint,
  -- An erasure leaves a random value in `asker`, and in `customer` too if the account goes.
  asker text not null,
  -- The asker's account, or else the asker. All the people of one account count as one customer.
  customer text not null,
  -- `elsewhere` is for an answer that was given outside draft mode, and is here only because a lead corrected it.
  outcome text not null check (outcome in ('held', 'unchanged', 'edited', 'discarded', 'automatic', 'elsewhere')),
  -- When it was written, and then when staff decided on it.
  at timestamptz not null default clock_timestamp(),
  disliked_at timestamptz,
  corrected_at timestamptz,
  unique (turn_id, topic_id)
);
create index on topic_answers (topic_id, at);
create index on topic_answers (topic_id) where disliked_at is not null or corrected_at is not null;
create index on topic_answers (conversation_id);
create index on topic_answers (draft_id);

-- What the leads are asked: to let a topic answer by itself, or to restore one that was withdrawn.
create table topic_questions (
  id bigint primary key generated always as identity,
  topic_id integer not null references answer_topics on delete cascade,
  topic_version integer not null,
  kind text not null check (kind in ('proposal', 'withdrawal')),
  figures text not null,
  triage text,
  card_id bigint references outbox on delete set null,
  -- Null while it waits.
  outcome text,
  created_at timestamptz not null default now()
);
create unique index on topic_questions (topic_id) where outcome is null;
create index on topic_questions (card_id);

create trigger notify after insert or update on answer_topics for each row execute function notify_subject('decisions');
create trigger notify after insert or update or delete on topic_questions for each row execute function notify_subject('decisions');
