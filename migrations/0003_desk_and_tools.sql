-- A person, or a channel, that acts for a customer.
create table links (
  address text primary key,
  customer_id integer not null references customers on delete cascade,
  created_at timestamptz not null default now()
);

create table handoffs (
  id bigint primary key generated always as identity,
  conversation_id uuid references conversations on delete cascade,
  ticket_id integer references tickets on delete cascade,
  person text not null,
  reason text not null,
  request text not null,
  -- Null when no triage channel is set.
  card_id bigint references outbox,
  created_at timestamptz not null default now()
);
create index on handoffs (ticket_id);
create index on handoffs (conversation_id);

create table confirmations (
  id uuid primary key default gen_random_uuid(),
  -- The same in every attempt at a turn, so that a retry proposes nothing twice.
  key text not null unique,
  kind text not null check (kind in ('change', 'offer')),
  conversation_id uuid not null references conversations on delete cascade,
  person text not null,
  -- Shown in the person's direct messages, so "yes" counts there too.
  shown_privately boolean not null,
  tool text not null,
  args jsonb not null,
  status text not null default 'pending' check (status in ('pending', 'confirmed', 'cancelled', 'replaced')),
  decided_in uuid,
  created_at timestamptz not null default now(),
  expires_at timestamptz not null
);
create index on confirmations (person, created_at);

create table tool_writes (
  key text primary key,
  turn_id uuid,
  tool text not null,
  result json not null,
  created_at timestamptz not null default clock_timestamp()
);
create index on tool_writes (turn_id);

-- Ids and field names only, never personal values.
create table audit_log (
  id bigint primary key generated always as identity,
  at timestamptz not null default now(),
  actor text not null,
  role text,
  audience text,
  turn_id uuid,
  action text not null,
  outcome text not null,
  ids jsonb not null,
  fields text[] not null
);
