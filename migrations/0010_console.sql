-- A link works once, and is then replaced by a session. Only hashes are kept.
create table sign_ins (
  hash bytea primary key,
  kind text not null check (kind in ('link', 'session')),
  person jsonb not null,
  expires_at timestamptz not null
);
