-- A person, or a channel, that acts for a customer.
create table links (
  address text primary key,
  customer_id integer not null references customers on delete cascade,
  created_at timestamptz not null default now()
);

create table escalations (
  id bigint primary key generated always as identity,
  status text not null default 'open' check (status in ('open', 'claimed', 'resolved', 'handed_back')),
  conversation_ids uuid[] not null,
  place jsonb,
  asker jsonb not null,
  ticket_id integer references tickets on delete cascade,
  customer_id integer references customers on delete cascade,
  reason text not null,
  intents text[] not null default '{}',
  request text not null,
  tried text not null default '',
  priority text not null,
  triage text,
  leads text[] not null,
  card_id bigint references outbox on delete set null,
  owner jsonb,
  brief jsonb,
  opened_at timestamptz not null,
  respond_by timestamptz not null,
  resolve_by timestamptz not null,
  responded_at timestamptz,
  closed_at timestamptz,
  rating_asked_at timestamptz,
  rating text check (rating in ('good', 'bad'))
);
create index on escalations using gin (conversation_ids) with (fastupdate = off);
create index on escalations (ticket_id);
create index on escalations (card_id);
create index on escalations ((asker ->> 'id'));
create index on escalations (id) where status in ('open', 'claimed');

create table timers (
  kind text,
  subject text,
  due_at timestamptz not null,
  primary key (kind, subject)
);
create index on timers (due_at);

create table approvals (
  id bigint primary key generated always as identity,
  key text not null unique,
  -- Null for a call from outside any conversation.
  conversation_id uuid references conversations on delete cascade,
  place jsonb,
  asker jsonb not null,
  tool text not null,
  args jsonb not null,
  triage text,
  card_id bigint references outbox on delete set null,
  status text not null default 'pending' check (status in ('pending', 'approved', 'declined', 'expired')),
  decided_by text,
  decided_in uuid,
  created_at timestamptz not null default now(),
  expires_at timestamptz not null
);
create index on approvals (id) where status = 'pending';
create index on approvals (card_id);

create table drafts (
  id bigint primary key generated always as identity,
  post_ids bigint[] not null,
  asker jsonb not null,
  request text not null,
  answer text not null,
  link text,
  triage text not null,
  card_id bigint references outbox on delete set null,
  status text not null default 'pending' check (status in ('pending', 'sent', 'edited', 'discarded', 'overtaken')),
  sent_instead text,
  decided_by text,
  decided_at timestamptz,
  created_at timestamptz not null default now()
);
create index on drafts (card_id);

create table channel_modes (
  address text primary key,
  mode text not null check (mode in ('auto', 'mention', 'draft', 'off'))
);

-- Holds one row while answering is paused.
create table pause (
  paused boolean primary key default true check (paused),
  since timestamptz not null default now()
);

create table verifications (
  id bigint primary key generated always as identity,
  person text not null,
  -- Null when the address is on no account. Such a code is never mailed and never matches.
  customer_id integer references customers on delete cascade,
  code_hash text not null,
  tries integer not null default 0,
  created_at timestamptz not null default now(),
  expires_at timestamptz not null
);
create index on verifications (person);
create index on verifications (customer_id);

-- What a guest asked for before they were linked.
create table deferred_requests (
  person text primary key,
  content jsonb not null,
  created_at timestamptz not null default now()
);
