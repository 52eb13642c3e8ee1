create table confirmations (
  id uuid primary key default gen_random_uuid(),
  -- The same in every attempt at a turn, so that a retry proposes nothing twice.
  key text not null unique,
  kind text not null check (kind in ('change', 'offer', 'choice')),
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
create index on confirmations (conversation_id);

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
  -- A chat address or a tool's name.
  subject text,
  ids jsonb not null,
  fields text[] not null
);

create function refuse_audit_change() returns trigger language plpgsql as $$
begin
  raise exception 'The audit log is append-only.';
end $$;
create trigger append_only before update or delete or truncate on audit_log
  for each statement execute function refuse_audit_change();
