create table conversations (
  id uuid primary key default gen_random_uuid(),
  key text not null unique,
  platform text not null,
  started_by text not null,
  -- Every run starts from this checkpoint, never from the latest.
  checkpoint_id text,
  checkpoint_at timestamptz,
  -- Grows with each lease, so that a worker which has lost its lease cannot write.
  fence integer not null default 0,
  -- When staff last wrote here without there being an escalation to claim.
  taken_at timestamptz,
  taken_until timestamptz,
  -- No worker may take the conversation before this: a lease, or the pause after a failure.
  busy_until timestamptz not null default '-infinity',
  created_at timestamptz not null default now()
);
create index on conversations (checkpoint_at) where checkpoint_id is not null;

create table turns (
  id uuid primary key default gen_random_uuid(),
  conversation_id uuid not null references conversations on delete cascade,
  attempts integer not null default 1,
  failures integer not null default 0,
  last_error text,
  -- Intents, opened tickets, sources and the trace.
  report jsonb,
  created_at timestamptz not null default now(),
  finished_at timestamptz
);
create index on turns (conversation_id);
create index on turns using brin (created_at);

create table inbox (
  id bigint primary key generated always as identity,
  key text not null unique,
  -- Null for a message that was not meant for the bot. Its text is not kept.
  conversation_id uuid references conversations on delete cascade,
  turn_id uuid references turns,
  sender text not null,
  place jsonb not null,
  content jsonb not null,
  addressee text not null,
  starts_thread boolean not null,
  -- It only announces a request ("hi"), and waits a moment for it.
  is_lead_in boolean not null default false,
  -- Its sender is flooding the bot.
  is_slowed boolean not null default false,
  not_before timestamptz not null default now(),
  status text not null check (status in ('pending', 'answered', 'silent', 'failed')),
  -- Why it is silent or failed.
  reason text,
  -- Follows the message through the log and into its posts.
  trace text,
  sent_at timestamptz not null,
  received_at timestamptz not null default now()
);
create index on inbox (conversation_id, id);
create index on inbox (turn_id);
create index on inbox (conversation_id, id) where status = 'pending';
create index on inbox (sender) where status = 'pending';
create index on inbox (sender, received_at);
create index on inbox (id) where status = 'failed';
create index on inbox using brin (received_at);

create table files (
  id bigint primary key generated always as identity,
  turn_id uuid not null references turns on delete cascade,
  position integer not null,
  conversation_id uuid not null references conversations on delete cascade,
  name text not null,
  mime_type text,
  bytes bytea,
  -- Why it could not be fetched.
  problem text,
  passed_on boolean not null default false,
  unique (turn_id, position)
);
create index on files (conversation_id) where not passed_on;

create table outbox (
  id bigint primary key generated always as identity,
  -- Goes out with the post, so that it can be recognised after an unknown outcome.
  marker uuid not null default gen_random_uuid(),
  kind text not null,
  conversation_id uuid references conversations on delete cascade,
  platform text not null,
  -- Posts in one lane are sent one at a time, oldest first.
  lane text not null,
  destination jsonb not null,
  body jsonb not null,
  guard jsonb,
  notices jsonb not null default '[]',
  under_id bigint references outbox on delete set null,
  file_id bigint references files on delete set null,
  -- What is left of the post if a person takes over first; null if it is never dropped.
  if_taken_over jsonb,
  status text not null check (status in ('held', 'pending', 'sent', 'failed', 'dropped')),
  pages_sent integer not null default 0,
  -- When the next page was handed to the platform with no answer yet.
  in_flight_since timestamptz,
  platform_post_id text,
  fence integer not null default 0,
  busy_until timestamptz not null default '-infinity',
  failures integer not null default 0,
  refusals integer not null default 0,
  last_error text,
  trace text,
  created_at timestamptz not null default now(),
  finished_at timestamptz
);
create index on outbox using brin (created_at);
create index on outbox (file_id) where file_id is not null;
create index on outbox (platform_post_id) where kind = 'card';
create index on outbox (under_id) where under_id is not null;
create index on outbox (lane, id) where status = 'pending';
create index on outbox (conversation_id, id);
create index on outbox (finished_at) where status = 'failed';

-- Carries "their" from a private answer into the asker's direct messages.
create table carried_focus (
  person text primary key,
  focus jsonb not null
);

-- What an adapter must remember between processes.
create table adapter_state (
  platform text,
  key text,
  value jsonb not null,
  primary key (platform, key)
);
